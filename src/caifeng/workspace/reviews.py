"""Reviews: what people praise and fault."""

from caifeng.workspace.folder import Folder


class ReviewJobs:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
