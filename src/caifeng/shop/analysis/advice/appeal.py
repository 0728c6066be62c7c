"""How each item appeals to anybody. A history teaches what counts: its earlier part must foretell its later."""

from typing import NamedTuple

import numpy as np

from caifeng.shop.analysis.advice.affinities import affinities
from caifeng.shop.analysis.advice.history import SHRINKAGE, History
from caifeng.shop.analysis.advice.links import Floats, Ints
from caifeng.shop.analysis.advice.neighbours import signals_of

_HALF_LIVES = 0.01, 0.05, 0.2
"""As shares of all the rows, so that they suit a history of weeks and one of decades."""
_USUAL = np.array([-0.3, 0.15, 0.35, 0.1, 0, 0.3, -0.3, 1])
"""The weights of the signals, and last that of affinity. A short history stays near them."""
_FIRMNESS, _ROUNDS = 30, 12
_LEAST_AFFINITY = 0.5
"""Even where it foretells little, a list stays personal."""
_CUT, _USERS = 0.9, 1000


class _Trial(NamedTuple):
    """What was known at one moment, and what users went on to among the items that they had not met."""

    signals: Floats
    known: Floats
    """1 for each item that anybody had met."""
    users: Ints
    items: Ints
    affinity: Floats
    """Of those pairs, which are the ones that are near or had met."""
    unmet: Floats
    """0 where they had met, and else 1."""
    by_user: Floats
    by_item: Floats
    """How much each went on to, or was gone on to."""
    chosen_affinity: float
    """Summed over those choices."""


def appeal(history: History) -> Floats:
    """Returns a score for each item, to which a user's affinity for it can be added.

    Where users keep to circles of their own, affinity weighs more, and so these scores are spread less.
    """
    trial = _trial(history, int(_CUT * len(history.users)))
    weights = _fit(trial) if trial else _USUAL
    return _signals(history) @ weights[:-1] / max(weights[-1], _LEAST_AFFINITY)


def approval(history: History) -> Floats:
    """How far above the usual each item is rated, in stars of five, and less for few ratings."""
    known = np.isfinite(history.likings)
    above = np.where(known, history.likings - history.likings[known].sum() / max(known.sum(), 1), 0)
    return 5 * history.by_item(above) / (history.by_item(known.astype(float)) + SHRINKAGE)


def _signals(history: History) -> Floats:
    """For each item: how many met it ever and lately, how old it is, how it is liked and how avid its audience is."""
    ages, counts = history.ages, history.by_item()
    first = np.zeros(len(counts))
    np.maximum.at(first, history.items, ages)
    avidity = np.log1p(np.bincount(history.users))[history.users]
    return np.column_stack(
        [
            np.log1p(counts),
            *(np.log(0.3 + history.by_item(np.exp2(-ages / life))) for life in _HALF_LIVES),
            np.log(first + 0.02),
            approval(history),
            history.by_item(avidity - avidity.mean()) / (counts + SHRINKAGE),
        ]
    )


def _trial(history: History, cut: int) -> _Trial | None:
    past, size = history.before(cut), len(history.user_numbers)
    known, users, items = np.sign(past.by_item()), history.users[cut:], history.items[cut:]
    counted = (known[items] > 0) & (np.bincount(past.users, minlength=size)[users] > 0)
    asked = np.flatnonzero(np.bincount(users[counted]))
    if not len(asked := asked[:: len(asked) // _USERS + 1]):
        return None
    counted &= np.isin(users, asked, kind="table")
    users, items = np.searchsorted(asked, users[counted]), items[counted]
    weights = np.bincount(users) ** -0.5  # avid users count for more than others, but not in proportion
    taken = weights[users]
    pairs = []
    for block in affinities(past, signals_of(past, with_words=False), asked, items[:0], 0):
        rows, columns = block.scores.nonzero()
        pairs.append((block.rows.start + rows, block.items[columns], block.scores[rows, columns]))
    near_users, near_items, scores = map(np.concatenate, zip(*pairs, strict=True))
    affinity, unmet = np.maximum(scores, 0), np.isfinite(scores).astype(float)
    chosen = np.isin(near_users * len(known) + near_items, users * len(known) + items)
    chosen_affinity = affinity[chosen] @ weights[near_users[chosen]]
    by_user, by_item = np.bincount(users, taken).astype(float), np.bincount(items, taken, len(known)).astype(float)
    return _Trial(_signals(past), known, near_users, near_items, affinity, unmet, by_user, by_item, chosen_affinity)


def _fit(trial: _Trial) -> Floats:
    """A conditional logit, by Newton's method with short steps."""
    weights = _USUAL
    for _ in range(_ROUNDS):
        slope, curvature = _derivatives(trial, weights)
        step = np.linalg.solve(curvature + _FIRMNESS * np.eye(len(_USUAL)), slope - _FIRMNESS * (weights - _USUAL))
        weights = weights + step / max(1, np.abs(step).max())
        if np.abs(step).max() < 0.02:
            break
    return weights


def _derivatives(trial: _Trial, weights: Floats) -> tuple[Floats, Floats]:
    """The slope of the likelihood, and nearly its curvature.

    A sum over a user's choices is that over all items, corrected for the few that are near or met.
    """
    signals, known, users, items, affinity, unmet, by_user, by_item, chosen_affinity = trial
    scores, lifts = signals @ weights[:-1], unmet * np.exp(weights[-1] * affinity)
    excess = lifts - 1
    odds = known * np.exp(scores - scores.max())
    rates = by_user / np.maximum(odds.sum() + np.bincount(users, excess * odds[items], len(by_user)), 1e-9)
    expected = odds * (rates.sum() + np.bincount(items, excess * rates[users], len(odds)))
    centred = signals - expected @ signals / by_item.sum()
    near = affinity * lifts * odds[items] * rates[users]
    across = np.bincount(items, near, len(odds)) @ centred
    own = near @ affinity - np.bincount(users, near, len(by_user)) ** 2 @ (1 / by_user)
    slope = np.append((by_item - expected) @ signals, chosen_affinity - near.sum())
    return slope, np.block([[(centred.T * expected) @ centred, across[:, None]], [across, own]])
