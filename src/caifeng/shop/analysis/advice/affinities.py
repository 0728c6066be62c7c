"""How near each item is to what each user has met."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from caifeng.shop.analysis.advice.history import History
from caifeng.shop.analysis.advice.links import Floats, Ints, Links, Paths, blocks, narrowed, summed
from caifeng.shop.analysis.advice.neighbours import LATEST, Signal

_MEMORY = 0.3
"""The half-life of a user's own choices, as a share of all the rows."""


class Affinity(NamedTuple):
    """What one signal adds to the scores of a block."""

    scores: Floats
    paths: Paths
    """From the users, through their own items, to others."""
    cells: Ints
    """Where each path ends, counted row by row."""


class Block(NamedTuple):
    """Some users, and the items that are near their own."""

    rows: slice
    items: Ints
    """Of the columns."""
    parts: list[Affinity]
    scores: Floats
    """The sum of the parts, and minus infinity for what a user has met."""
    liked: Links
    """The links with which the paths begin, weighing 0 where the user disliked the item."""


def affinities(history: History, signals: Sequence[Signal], users: Ints, leaders: Ints, limit: int) -> Iterator[Block]:
    """Yields the users in order. A block has enough of the first `leaders` to give each of them `limit` new items."""
    size, latest = len(history.item_numbers), history.latest(LATEST)
    places = np.full(len(history.user_numbers), len(users))  # the other users come last
    places[users] = np.arange(len(users))
    owners, weights = places[history.users], np.exp2(-history.ages / _MEMORY) * history.welcome
    seen = Links.of(owners, history.items, weights, len(users))
    tastes = Links.of(owners[latest], history.items[latest], weights[latest], len(users))
    liked = Links.of(owners[latest], history.items[latest], (history.welcome[latest] == 1).astype(float), len(users))
    for rows in blocks(len(users), size):
        met, paths = seen[rows], [tastes[rows].through(signal.near) for signal in signals]
        needed = met.targets, leaders[: limit + np.diff(met.starts).max()], *(own.targets for own in paths)
        items, (barred, _, *ends) = narrowed(needed, size)
        parts, total = [], np.zeros((len(met), len(items)))
        for signal, own, columns in zip(signals, paths, ends, strict=True):
            cells = own.sources * len(items) + columns
            scores = summed(cells, own.weights, len(met), len(items))
            scores *= signal.weight / (scores.max(axis=1, keepdims=True) + 1e-12)
            total += scores
            parts.append(Affinity(scores, own, cells))
        total[met.sources, barred] = -np.inf
        yield Block(rows, items, parts, total, liked[rows])
