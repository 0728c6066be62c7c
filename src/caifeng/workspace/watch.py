"""Collects on a schedule, and sends alerts."""

from caifeng.workspace.folder import Folder


class WatchJobs:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
