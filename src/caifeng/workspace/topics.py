"""News: topics and their heat."""

from caifeng.workspace.folder import Folder


class TopicJobs:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
