"""What the commands that take several files share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from caifeng.errors import CaifengError, UsageError
from caifeng.output.messages import say

T = TypeVar("T")


class EachFile:
    """A bad file among several costs only itself."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files
        self.failed = False

    def run(self, job: Callable[[Path], Iterable[T]]) -> Iterator[T]:
        for file in self._files:
            try:
                yield from job(file)
            except CaifengError as error:
                if len(self._files) == 1 and isinstance(error, UsageError):
                    raise
                say(f"caifeng: {error}")
                self.failed = True


def gist(value: object) -> object:
    """A text cut to fit a table."""
    if not isinstance(value, str) or value.startswith("http"):
        return value
    return " ".join(value[:60].split()) + "…" * (len(value) > 60)
