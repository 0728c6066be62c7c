"""The workspace's optional `caifeng.toml`."""

from caifeng.sources.recipes import Recipe
from caifeng.workspace.folder import Folder


def recipes(folder: Folder) -> tuple[Recipe, ...]:
    return ()
