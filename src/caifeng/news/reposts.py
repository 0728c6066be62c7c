"""Copies of one story."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta

from caifeng.records import Article

_BREAK = re.compile(r"[\W_]+")
_SHORTEST_CLAUSE = 5
_SHARED = 0.7
"""The part of their clauses, by length, that a repost and its original have in common."""
_LATEST = timedelta(days=3)
_RIVALS = 20
"""How many of the last stories with a clause are looked at: a disclaimer ends thousands."""


def in_time_order(articles: Sequence[Article]) -> list[int]:
    """The places of the articles, with the undated ones last."""
    times = [article.published.timestamp() if article.published else float("inf") for article in articles]
    return sorted(range(len(articles)), key=times.__getitem__)


def fold_reposts(articles: Sequence[Article]) -> list[list[int]]:
    """The places of each story's copies. Stories and copies both come earliest first."""
    stories: list[list[int]] = []
    lengths: list[int] = []
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for place in in_time_order(articles):
        clauses = _clauses(articles[place])
        length = sum(clauses.values())
        shared: Counter[int] = Counter()
        for clause in clauses.keys() & holders.keys():
            for story in holders[clause][-_RIVALS:]:
                shared[story] += clauses[clause]
        for story, common in shared.most_common(3):
            if 2 * common >= _SHARED * (length + lengths[story]) and _near(
                articles[stories[story][0]], articles[place]
            ):
                stories[story].append(place)
                break
        else:
            for clause in clauses:
                holders[clause].append(len(stories))
            stories.append([place])
            lengths.append(length)
    return stories


def _clauses(article: Article) -> dict[int, int]:
    """Lengths by hash, which takes less memory than the text."""
    text = article.text or article.title or ""
    return {hash(part): len(part) for part in _BREAK.split(text) if len(part) >= _SHORTEST_CLAUSE}


def _near(first: Article, later: Article) -> bool:
    return not (first.published and later.published) or later.published - first.published <= _LATEST
