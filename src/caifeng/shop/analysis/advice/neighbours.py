"""The items that are near each item of a history: by its users, by the order of their choices, and by its words."""

from array import array
from collections import defaultdict
from dataclasses import replace
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from caifeng.shop.analysis.advice.history import SHRINKAGE, History
from caifeng.shop.analysis.advice.links import Floats, Ints, Links, nearest

LATEST = 50
"""So many of a user's rows shape their taste. The pairs among them are quadratic."""
_NEIGHBOURS, _STEPS = 20, 5
_ITEM_WORDS, _WORD_ITEMS, _OPENING = 40, 25, 400


class Signal(NamedTuple):
    ground: Literal["same_people", "same_time", "same_words"]
    weight: float
    """What it adds to the score of the item that is nearest to a user's own."""
    near: Links


def signals_of(history: History, *, with_words: bool) -> list[Signal]:
    found = [Signal("same_people", 1.3, _by_people(history)), Signal("same_time", 0.6, _by_time(history))]
    return [*found, Signal("same_words", 0.3, _by_words(history))] if with_words else found


def needs_words(history: History) -> bool:
    """Whether a third of the items have too few users to be linked by them. Elsewhere texts add only their cost."""
    return any(history.texts) and bool(np.mean(history.by_item() < SHRINKAGE) >= 1 / 3)


def _by_people(history: History) -> Links:
    """Links items that the same users met. A user who meets many says less of each pair."""
    latest = history.latest(LATEST)
    users, items = history.users[latest], history.items[latest]
    weights = _damping(history)[items] * (np.bincount(users)[users] + 1) ** -0.25
    chosen = Links.of(users, items, weights * history.welcome[latest], len(history.user_numbers))
    return nearest(Links.of(items, users, weights, len(history.item_numbers)), chosen, _NEIGHBOURS)


def _by_time(history: History) -> Links:
    """Links items that a user met within a few steps of each other."""
    users, items, size = history.users[history.by_user], history.items[history.by_user], len(history.item_numbers)
    damping, welcome = _damping(history), history.welcome[history.by_user]
    pairs: list[tuple[Ints, Ints, Floats]] = []
    for gap in range(1, _STEPS + 1):
        places = np.flatnonzero(users[gap:] == users[:-gap])
        before, after = items[places], items[places + gap]
        weights = gap**-0.5 * damping[before] * damping[after]
        pairs += (before, after, weights * welcome[places + gap]), (after, before, weights * welcome[places])
    sources, targets, weights = map(np.concatenate, zip(*pairs, strict=True))
    itself = Links.of(np.arange(size), np.arange(size), np.ones(size), size)
    return nearest(itself, Links.of(sources, targets, weights, size), _NEIGHBOURS)


def _by_words(history: History) -> Links:
    """Links items by the cosine of their reviews' most telling words."""
    telling = _weighted_words(history).heaviest(_ITEM_WORDS)
    lengths = np.sqrt(np.bincount(telling.sources, telling.weights**2) + 1e-9)
    vectors = replace(telling, weights=telling.weights / lengths[telling.sources])
    holders = vectors.reversed(int(vectors.targets.max(initial=0)) + 1).heaviest(_WORD_ITEMS)
    return nearest(vectors, holders, _NEIGHBOURS)


def _weighted_words(history: History) -> Links:
    """Links each item to the words of its reviews, by TF-IDF."""
    size = len(history.item_numbers)
    pairs, repeats = np.unique(_word_pairs(history), return_counts=True)
    holders = np.bincount(pairs // size)
    rarity = np.log((size + 1) / (holders + 1)) * (holders > 1)
    return Links.of(pairs % size, pairs // size, np.log1p(repeats) * rarity[pairs // size], size)


def _word_pairs(history: History) -> Ints:
    """Returns a number for each word of each review: the word's times the count of items, plus the item's."""
    from caifeng.text.words import pieces

    numbers = defaultdict[str, int](count(0, len(history.item_numbers)).__next__)
    found = array("q")
    for item, text in zip(history.items.tolist(), history.texts, strict=True):
        words = dict.fromkeys(pieces((text or "")[:_OPENING]))
        found.fromlist([numbers[word] + item for word in words if len(word) > 1])
    return np.asarray(found, np.intp)


def _damping(history: History) -> Floats:
    """Keeps what everybody meets from being near everything."""
    return np.asarray((history.by_item() + SHRINKAGE) ** -0.5)
