"""The strategies that go by links alone, on the graph that the crawl has seen so far."""

from array import array
from collections.abc import Callable, Mapping

import numpy as np

from caifeng.crawl.terms import Ids
from caifeng.crawl.visit import Strategy, Visit
from caifeng.learn.characters import Floats

_ROUNDS, _DAMPING = 20, 0.85


def pagerank(sources: Ids, targets: Ids, size: int) -> Floats:
    rank = np.full(size, 1 / size)
    shares = _DAMPING / np.bincount(sources, minlength=size)[sources]
    for _ in range(_ROUNDS):
        rank = np.bincount(targets, rank[sources] * shares, size)
        rank += (1 - rank.sum()) / size
    return rank


def hits(sources: Ids, targets: Ids, size: int) -> Floats:
    """Each page's authority."""
    authority = np.ones(size)
    for _ in range(_ROUNDS):
        hub = np.bincount(sources, authority[targets], size)
        votes = np.bincount(targets, hub[sources], size)
        authority = votes / votes.sum()
    return authority


def by_link_analysis(analyse: Callable[[Ids, Ids, int], Floats]) -> Strategy:
    """Analyses the graph again whenever it has grown by a tenth."""
    ids: dict[str, int] = {}
    sources, targets = array("i"), array("i")
    analysed = 0

    def rank(visit: Visit) -> Mapping[str, float]:
        nonlocal analysed
        sources.extend([ids.setdefault(visit.url, len(ids))] * len(visit.links))
        targets.extend(ids.setdefault(link.url, len(ids)) for link in visit.links)
        if len(targets) <= 1.1 * analysed:
            return {link.url: 0 for link in visit.new}
        analysed = len(targets)
        return dict(zip(ids, analyse(np.array(sources), np.array(targets), len(ids)).tolist(), strict=True))

    return rank
