"""What the pages fetched so far say about each URL that they link to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np

from caifeng.crawl.terms import Ids, Terms
from caifeng.crawl.topic import CrawlTopic, JudgedPage
from caifeng.learn.characters import Floats
from caifeng.learn.logistic import sigmoid
from caifeng.records import ANCHOR_PLACE, Link

FIRST_WEIGHTS = {
    "always": -3.6,
    "parents' relevance": 1.1,
    "one parent alone": -0.3,
    "shape's yield": 8.0,
    "parents' yield": 1.0,
    "parents' lift": 0.7,
    "form's yield": 1.4,
    "form's lift": 0.5,
    "ending's lift": 0.4,
    "lead-in's yield": 5.8,
    "lead-in's lift": 0.7,
    "anchor's lift": 1.5,
    "anchor's keywords": 2.7,
    "anchor's likeness": 0.6,
    "anchor's rarity": 0.8,
    "anchor's yield": 3.0,
    "context's keywords": 0.9,
    "context's likeness": 0.8,
    "context's rarity": 0.7,
    "context's yield": 6.0,
    "context's promise": 27.0,
    "neighbours' promise": 0.5,
}
"""In log odds: where a crawl starts from, before it has seen what holds on its own sites."""
_ENDINGS = 4096


@dataclass(slots=True)
class Parent:
    """A fetched page and its links."""

    url: int
    judged: JudgedPage
    targets: Ids
    looks: Ids
    """A row for each link: its anchor's form, its anchor's ending, and the ending of the text that leads in to it."""
    anchors: tuple[Ids, Ids]
    contexts: tuple[Ids, Ids]
    """Their terms, and the URL that each term speaks of."""

    @classmethod
    def of(cls, url: int, judged: JudgedPage, links: Sequence[Link], targets: Ids, terms: Terms) -> Self:
        """Reads the links of a page. `url` and `targets` are the numbers of its URL and of theirs."""
        looks = [(_form(link.anchor), _ending(link.anchor), _lead_in(link.context)) for link in links]
        anchors, in_anchor = terms.of_each([link.anchor for link in links])
        contexts, in_context = terms.of_each([link.context for link in links])
        rows = np.array(looks, np.int16).reshape(-1, 3)
        return cls(url, judged, targets, rows, (anchors, targets[in_anchor]), (contexts, targets[in_context]))


def _form(anchor: str) -> int:
    """Numbers an anchor's length and capitals, which tell a name or a headline from a common noun or a menu's word."""
    words = anchor.split() or [""]
    length = min(len(words) if anchor.isascii() else len(anchor).bit_length(), 4)
    return 4 * length + 2 * words[0][:1].isupper() + words[-1][:1].isupper()


def _lead_in(context: str) -> int:
    return _ending(context.partition(ANCHOR_PLACE)[0])


def _ending(text: str) -> int:
    """Numbers the last three letters, or the last Chinese character."""
    return crc32(text.rstrip().rpartition(" ")[2].encode(errors="replace")[-3:].lower()) % _ENDINGS


def evidence(parents: Sequence[Parent], shapes: Ids, topic: CrawlTopic) -> Floats:
    """Returns a row for each URL, with the columns of FIRST_WEIGHTS. `shapes` numbers the shape of each URL."""
    graph = _Graph(parents, len(shapes))
    parent = _Trait(graph, graph.source, graph.target, 0.5)
    looks = np.concatenate([page.looks for page in parents]).T
    form, ending, lead_in = (
        _Trait(graph, values, graph.target, doubt) for values, doubt in zip(looks, (0.1, 0.1, 1), strict=True)
    )
    anchors = np.concatenate([page.anchors for page in parents], axis=1)
    contexts = np.concatenate([page.contexts for page in parents], axis=1)
    anchor, context = _Trait(graph, anchors[0], anchors[1], 0.2), _Trait(graph, contexts[0], contexts[1], 5)
    columns = [
        np.ones(len(shapes)),
        parent.mean(graph.relevance[graph.source] - 0.5),
        1 / graph.inlinks,
        _yields(*(np.bincount(shapes, by_url).astype(float) for by_url in (graph.surprise, graph.fetched)))[shapes],
        parent.yields(),
        parent.lift(),
        form.yields(),
        form.lift(),
        ending.lift(),
        lead_in.yields(),
        lead_in.lift(),
        anchor.lift(),
    ]
    for words in (anchor, context):
        keywords, likeness, rarity = (words.mean(table[words.values]) for table in topic.by_term())
        columns += np.sqrt(keywords), np.arcsinh(likeness), rarity, words.yields()
    # Far more links are seen than fetched, so the columns above judge them all, and then they vouch for each other.
    hopes = sigmoid(np.array([*FIRST_WEIGHTS.values()][: len(columns)]) @ columns)
    hopes[graph.urls] = graph.relevance
    hopes -= hopes.mean()
    columns += context.promise(hopes), parent.mean(graph.around(hopes[graph.target]))
    return np.stack(columns, axis=1)


class _Graph:
    """Arrays by parent (`urls`, `relevance`), by link (`source`, `target`) and by URL (the rest)."""

    def __init__(self, parents: Sequence[Parent], size: int) -> None:
        self.urls = np.array([parent.url for parent in parents])
        self.relevance = np.array([parent.judged.relevance for parent in parents])
        self.source = np.repeat(np.arange(len(parents)), [len(parent.targets) for parent in parents])
        self.target = np.concatenate([parent.targets for parent in parents])
        self.inlinks = np.bincount(self.target, minlength=size).clip(1)
        self.fetched, self.found = np.zeros(size), np.zeros(size)
        self.fetched[self.urls], self.found[self.urls] = 1, self.relevance
        self.surprise = self.found - self.fetched * (self.relevance.sum() + 1) / (len(parents) + 2)

    def around(self, by_link: Floats) -> Floats:
        """Returns the sum over the three links on either side on the same page; nearer ones count more."""
        sums = np.zeros(len(by_link))
        for step in (1, 2, 3):
            weight = (self.source[step:] == self.source[:-step]) / step
            sums[step:] += weight * by_link[:-step]
            sums[:-step] += weight * by_link[step:]
        return sums


class _Trait:
    """Something that URLs share, such as a word of their anchors. Each of `values` was seen with one of `urls`.

    Each method gives a URL the mean over its values, drawn towards 0 as if by `doubt` more.
    """

    def __init__(self, graph: _Graph, values: Ids, urls: Ids, doubt: float) -> None:
        self._graph, self.values, self._urls = graph, values.astype(np.intp), urls.astype(np.intp)
        self._counts = np.bincount(self._urls, minlength=len(graph.inlinks)) + doubt
        self._votes = (1 / graph.inlinks)[self._urls]  # a URL counts once, however many links lead to it
        self._holders = np.bincount(self.values, self._votes)

    def mean(self, by_sighting: Floats) -> Floats:
        """Takes a number for each sighting of a value."""
        return np.bincount(self._urls, by_sighting, len(self._counts)) / self._counts

    def yields(self) -> Floats:
        """How far the fetched pages that share the value beat the mean relevance."""
        return self.mean(_yields(self._total(self._graph.surprise), self._total(self._graph.fetched))[self.values])

    def lift(self) -> Floats:
        """How much more common the value is among relevant pages than among all known URLs, as a logarithm."""
        found = self._graph.found
        return self.mean(np.log((self._total(found) + 1) / (self._holders * found.mean() + 1))[self.values])

    def promise(self, hopes: Floats) -> Floats:
        """The mean hope of the other URLs that share the value."""
        own = self._votes * hopes[self._urls]
        others = self._holders[self.values] - self._votes
        return self.mean((np.bincount(self.values, own)[self.values] - own) / (others + 2))

    def _total(self, by_url: Floats) -> Floats:
        return np.bincount(self.values, self._votes * by_url[self._urls]).astype(float)


def _yields(surprise: Floats, fetched: Floats) -> Floats:
    """Returns the mean surprise of a fetch, drawn towards 0 as if by two more."""
    return surprise / (fetched + 2)
