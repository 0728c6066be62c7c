"""Films and TV: merged records and flat tags."""

from caifeng.workspace.folder import Folder


class FilmJobs:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
