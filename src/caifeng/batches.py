"""Work in parts, so that memory and transactions stay small."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from math import ceil
from os import PathLike
from typing import Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")

TRIES = 3
"""Work that has been lost with so many workers is taken to be what kills them."""


class Map(Protocol):
    def __call__(self, function: Callable[[T], R], batches: Iterable[T], /) -> Iterator[R]:
        """As the built-in one, but perhaps elsewhere, so the function and the batches must pickle."""


def several(given: str | PathLike[str] | Iterable[str | PathLike[str]]) -> tuple[str, ...]:
    """A caller may give one in place of a list. It must not be read letter by letter."""
    return (str(given),) if isinstance(given, str | PathLike) else tuple(map(str, given))


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def weighed(items: Iterable[T], weight: Callable[[T], int], full: int) -> Iterator[list[T]]:
    """Batches that end once they weigh so much."""
    batch, held = [], 0
    for item in items:
        batch.append(item)
        if (held := held + weight(item)) >= full:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch


def even_parts(places: range, most: int) -> list[range]:
    """Of even size, so that the last is not left with a handful."""
    size = ceil(len(places) / ceil(len(places) / most)) if places else 1
    return [places[start : start + size] for start in range(0, len(places), size)]
