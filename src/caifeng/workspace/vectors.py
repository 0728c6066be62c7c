"""Word vectors."""

from caifeng.workspace.folder import Folder


class VectorJobs:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
