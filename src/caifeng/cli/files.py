"""What the commands that take several files share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from caifeng.workspace import Workspace
from caifeng.workspace.files.sparing import sparing_the_rest

T = TypeVar("T")


def each_file(workspace: Workspace, files: Sequence[Path], job: Callable[[Path], Iterable[T]]) -> Iterator[T]:
    for file in files:
        with sparing_the_rest(workspace, one_of_several=len(files) > 1):
            yield from job(file)


def gist(value: object) -> object:
    """A text cut to fit a table."""
    if not isinstance(value, str) or value.startswith("http"):
        return value
    return " ".join(value[:60].split()) + "…" * (len(value) > 60)
