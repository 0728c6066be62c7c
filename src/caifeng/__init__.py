"""caifeng (采风) collects the Chinese web and makes sense of it. Start from `Workspace`."""

from caifeng.errors import CaifengError, UsageError
from caifeng.version import __version__
from caifeng.workspace import Workspace

__all__ = ["CaifengError", "UsageError", "Workspace", "__version__"]
