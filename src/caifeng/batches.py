"""Work in parts, so that memory and transactions stay small."""

from collections.abc import Iterable, Iterator
from itertools import islice
from math import ceil
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def even_parts(places: range, most: int) -> list[range]:
    """Of even size, so that the last is not left with a handful."""
    size = ceil(len(places) / ceil(len(places) / most)) if places else 1
    return [places[start : start + size] for start in range(0, len(places), size)]
