"""What the commands that take several files share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from caifeng.errors import CaifengError, UsageError
from caifeng.output.messages import say
from caifeng.workspace import Workspace

T = TypeVar("T")


def each_file(workspace: Workspace, files: Sequence[Path], job: Callable[[Path], Iterable[T]]) -> Iterator[T]:
    """A bad file among several costs only itself."""
    for file in files:
        try:
            yield from job(file)
        except CaifengError as error:
            if len(files) == 1 and isinstance(error, UsageError):
                raise
            say(f"caifeng: {error}")
            workspace.incomplete = True


def gist(value: object) -> object:
    """A text cut to fit a table."""
    if not isinstance(value, str) or value.startswith("http"):
        return value
    return " ".join(value[:60].split()) + "…" * (len(value) > 60)
