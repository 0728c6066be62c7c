"""Shops: the same product across shops."""

from caifeng.workspace.folder import Folder


class ShopJobs:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
