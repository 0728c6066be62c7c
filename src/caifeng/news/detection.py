"""Topic detection: each batch of new stories is linked with itself and with the topics so far."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from caifeng.news.linkage import average_linkage
from caifeng.news.reposts import fold_reposts
from caifeng.news.vectors import vectorise
from caifeng.records import Article

_THRESHOLD = 0.05
"""The average cosine between the stories of two groups that makes them one topic."""
_HALF_LIFE = 30 * 86400
_FLOOR = 0.6
"""What is left of a similarity after any length of time, since a topic can wake again."""
_BATCH = 1000


def detect(articles: Sequence[Article], known: Mapping[int, int] | None = None) -> list[list[int]]:
    """The places of each topic's articles, earliest topic first.

    `known` gives the topic that an earlier run found, by place. Such topics grow and merge, but never split.
    """
    stories, known = fold_reposts(articles), known or {}
    originals = [articles[story[0]] for story in stories]
    # A topic is labelled by one of its stories.
    labels, settled = np.arange(len(stories)), np.zeros(len(stories), bool)
    first_of: dict[int, int] = {}
    for n, story in enumerate(stories):
        for topic in {known[place] for place in story if place in known}:
            label = labels[first_of.setdefault(topic, n)]
            labels[labels == labels[n] if settled[n] else n] = label
            settled[n] = True
    if len(new := np.flatnonzero(~settled)):
        vectors = vectorise(originals)
        times = np.array([story.published.timestamp() if story.published else np.nan for story in originals])
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            settled[batch] = True
            labels = _link(batch, labels, settled, vectors, times)
    topics: dict[int, list[int]] = {}
    for label, story in zip(labels.tolist(), stories, strict=True):
        topics.setdefault(label, []).extend(story)
    return list(topics.values())


def _link(
    batch: NDArray[np.intp],
    labels: NDArray[np.intp],
    settled: NDArray[np.bool_],
    vectors: csr_array,
    times: NDArray[np.float64],
) -> NDArray[np.intp]:
    """The labels once the batch has been linked with the two topics nearest to each of its stories."""
    total, stories = len(labels), np.flatnonzero(settled)
    owners = labels[stories]
    sizes = np.bincount(owners, minlength=total).astype(np.float32)
    means = coo_array((1 / sizes[owners], (owners, stories)), shape=(total, total)).tocsr() @ vectors

    near = (vectors[batch] @ means.T).tocoo()
    close = np.flatnonzero((near.data >= _THRESHOLD) & ~np.isin(near.col, batch, kind="table"))
    close = close[np.lexsort((-near.data[close], near.row[close]))]
    rank = np.arange(len(close)) - np.searchsorted(near.row[close], near.row[close])
    nodes = np.union1d(batch, near.col[close[rank < 2]])

    first, last = np.full(total, np.nan), np.full(total, np.nan)
    np.fmin.at(first, owners, times[stories])
    np.fmax.at(last, owners, times[stories])
    similarity = (means[nodes] @ means[nodes].T).toarray() * _decay(first[nodes], last[nodes])
    renamed = np.arange(total)
    renamed[nodes] = nodes[average_linkage(similarity, sizes[nodes], _THRESHOLD)]
    return renamed[labels]


def _decay(first: NDArray[np.float64], last: NDArray[np.float64]) -> NDArray[np.float32]:
    """From the gap between each two spans of time. An unknown time makes no gap."""
    after = np.fmax(first[:, None] - last, 0).astype(np.float32)
    return np.asarray(_FLOOR + (1 - _FLOOR) * np.exp2(-np.maximum(after, after.T) / _HALF_LIFE), np.float32)
