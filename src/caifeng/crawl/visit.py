"""What a strategy is told, and what it answers."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from caifeng.records import Link, Reading


class Visit(NamedTuple):
    url: str
    depth: int
    reading: Reading
    """Empty when the URL gave no page."""
    links: Sequence[Link]
    """Those within the crawl's scope, known or not."""
    new: Sequence[Link]
    relevance: float = 0


Strategy = Callable[[Visit], Mapping[str, float]]
"""Gives a priority to each new link, and to any other URL that it now judges differently."""
