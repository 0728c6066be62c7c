"""Who reviewed what and when, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np

from caifeng.shop.analysis.advice.links import Floats, Ints

_DISLIKE, _DISLIKED = 0.5, 0.25
"""A liking below the first, as one or two stars of five are, counts for the second."""
SHRINKAGE = 5
"""With fewer reviews than this, little is known of an item."""
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class History:
    """The arrays have one entry for each user and item that met, the oldest first."""

    user_numbers: dict[str, int]
    """In the order of the table."""
    item_numbers: dict[str, int]
    users: Ints
    items: Ints
    times: Floats
    likings: Floats
    """From 0 to 1, or NaN."""
    texts: Sequence[str | None]

    def before(self, end: int) -> "History":
        arrays = self.users[:end], self.items[:end], self.times[:end], self.likings[:end], self.texts[:end]
        return History(self.user_numbers, self.item_numbers, *arrays)

    @cached_property
    def ages(self) -> Floats:
        """The share of the entries that came later."""
        return 1 - np.searchsorted(self.times, self.times, "right") / len(self.times)

    @cached_property
    def welcome(self) -> Floats:
        """What each entry counts for: less if the user disliked the item."""
        return np.where(self.likings < _DISLIKE, _DISLIKED, 1.0)

    def by_item(self, values: Floats | None = None) -> Floats:
        """Sums values, or counts entries."""
        return np.bincount(self.items, values, len(self.item_numbers)).astype(float)

    @cached_property
    def by_user(self) -> Ints:
        """The entries, user by user."""
        return np.argsort(self.users, kind="stable")

    def latest(self, most: int) -> Ints:
        """Returns so many of each user's last entries."""
        ends = np.cumsum(np.bincount(self.users))[self.users[self.by_user]]
        return self.by_user[ends - np.arange(len(ends)) <= most]


def history_of(
    users: Sequence[str],
    items: Sequence[str],
    ratings: Sequence[float | None],
    times: Sequence[datetime | None],
    texts: Sequence[str | None],
) -> History:
    """Takes the columns of a table. Of a repeated pair the latest row counts. Rows without a time are the oldest."""
    (user_numbers, who), (item_numbers, what) = _numbered(users), _numbered(items)
    start: Any = next(filter(None, times), None)  # within a zone, a difference takes a third of a timestamp's time
    moments = np.array([(time - start).total_seconds() if time else -np.inf for time in times])
    # Rows of one moment are shuffled, so that the order of the file says nothing.
    pairs = (who * len(item_numbers) + what).astype(np.uint64) * _SCRAMBLER
    order = np.lexsort((pairs, moments))
    _, from_end = np.unique(pairs[order][::-1], return_index=True)
    kept = order[np.sort(len(order) - 1 - from_end)]
    texts = [texts[row] for row in kept.tolist()]
    likings = _likings(np.array(ratings, float)[kept], texts)
    return History(user_numbers, item_numbers, who[kept], what[kept], moments[kept], likings, texts)


def _numbered(names: Sequence[str]) -> tuple[dict[str, int], Ints]:
    """Numbers follow the alphabet, so that ties do not depend on the order of the file."""
    numbers = dict.fromkeys(names, 0)
    numbers.update(zip(sorted(numbers), range(len(numbers)), strict=True))
    return numbers, np.fromiter(map(numbers.__getitem__, names), np.intp, len(names))


def _likings(ratings: Floats, texts: Sequence[str | None]) -> Floats:
    """The rating on a scale of any length. Where there is none, the tone of the text."""
    likings = ratings
    if (rated := np.isfinite(ratings)).any():
        low = min(ratings[rated].min(), 0)
        likings = (ratings - low) / (ratings[rated].max() - low or np.nan)
    if unrated := [n for n in np.flatnonzero(~rated).tolist() if texts[n]]:
        from caifeng.reviews.sentiment import bundled

        likings[unrated] = 0.3 + 0.7 * bundled(None).probabilities([texts[n] or "" for n in unrated])
    return np.where(np.isfinite(likings), likings, np.nan)
