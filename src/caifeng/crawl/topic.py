"""How relevant a page is to a topic, which widens as relevant pages are found."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from caifeng.crawl.terms import Floats, Ids, Terms
from caifeng.records import Reading

PAGES_REMEMBERED = 2000
_READ_AT_MOST, _LEAD = 4000, 25
_LINES_REMEMBERED = 200_000
_KEYWORDS_OF_EXAMPLES = 12
C = dict(title=4, lead=1.5, kw=2.5, kw0=1.1, z=3.0, seed=1.0, rounds=2, shrink=3, every=25, smooth=2.0)


@dataclass(slots=True)
class Judged:
    terms: Ids
    counts: Floats
    """Weighted by place, and scaled to a page of ordinary length."""
    prior: float
    relevance: float = 0


class Topic:
    def __init__(self, words: str, examples: Sequence[Reading] = ()) -> None:
        self.terms = Terms()
        self.pages: deque[Judged] = deque(maxlen=PAGES_REMEMBERED)
        self.widenings = 0
        self._lines: Counter[int] = Counter()
        self._examples = [self._count(example, prior=10) for example in examples]
        self._given = np.unique(self.terms.of(words))
        self.keywords = self._given
        self.odds = np.zeros(0)
        """By term: the log of how much likelier it is on a relevant page."""
        self._idf = self._direction = np.zeros(0)
        self._middle = 0.0
        self._unwidened = 0
        if examples:
            self._widen()

    def judge(self, reading: Reading, *, is_seed: bool = False) -> float:
        """From 0 to 1. The topic learns from the page."""
        page = self._count(reading, prior=C["seed"] if is_seed else 0)
        self.pages.append(page)
        self._unwidened += 1
        if self._unwidened * C["every"] >= len(self.pages):
            self._widen()
        else:
            rows = np.zeros(len(page.terms), np.int32)
            evidence = self._keyword_evidence(rows, page.terms, page.counts, 1) + page.prior
            likeness = self._likeness(rows, page.terms, self._unit(rows, page.terms, page.counts, 1), 1)
            page.relevance = float(sigmoid(evidence + C["z"] * likeness)[0])
        return page.relevance

    def similarities(self, texts: list[str]) -> Floats:
        """The textbook measure: each text's cosine with the topic's own words."""
        terms, rows = self.terms.of_each(texts)
        pairs, counts = np.unique(rows.astype(np.int64) << 32 | terms, return_counts=True)
        hits = np.bincount(pairs >> 32, counts * np.isin(pairs & 0xFFFFFFFF, self.keywords), len(texts))
        return hits / np.sqrt(np.maximum(np.bincount(pairs >> 32, counts**2, len(texts)) * len(self.keywords), 1))

    def _count(self, reading: Reading, prior: float) -> Judged:
        if len(self._lines) > _LINES_REMEMBERED:
            self._lines.clear()
        # A line that several pages have shown is the site's menu or footer.
        lines = [line for line in dict.fromkeys(reading.text[: 4 * _READ_AT_MOST].split("\n")) if line.strip()]
        own = "\n".join(line for line in lines if self._lines[hash(line)] < 2)
        self._lines.update(map(hash, lines))
        title, body = self.terms.of(reading.title or ""), self.terms.of(own[:_READ_AT_MOST])
        weights = np.full(len(title) + len(body), 450 / (len(body) + 100))
        weights[len(title) : len(title) + _LEAD] += C["lead"]
        weights[: len(title)] = C["title"]
        terms, places = np.unique(np.concatenate((title, body)), return_inverse=True)
        return Judged(terms, np.log1p(np.bincount(places, weights)), prior)

    def _widen(self) -> None:
        """Judges all pages again: by the keywords, then also by their likeness to those found relevant."""
        pages, size = [*self._examples, *self.pages], self.terms.count
        rows = np.repeat(np.arange(len(pages)), [len(page.terms) for page in pages])
        terms, counts = np.concatenate([p.terms for p in pages]), np.concatenate([p.counts for p in pages])
        seen_in = np.bincount(terms, minlength=size)
        self._idf = np.log((len(pages) + 2) / (seen_in + 1))
        unit = self._unit(rows, terms, counts, len(pages))
        if self._examples:
            shown = rows < len(self._examples)
            salience = np.bincount(terms[shown], counts[shown] ** 2, size) * np.sqrt(self._idf)
            best = np.argsort(-salience)[:_KEYWORDS_OF_EXAMPLES]
            self.keywords = np.union1d(self._given, best[salience[best] > 0]).astype(np.int32)
        evidence = self._keyword_evidence(rows, terms, counts, len(pages)) + [page.prior for page in pages]
        relevance = sigmoid(evidence)
        for _ in range(C["rounds"]):
            shares = relevance / (relevance.sum() + C["shrink"]) - (1 - relevance) / (
                (1 - relevance).sum() + C["shrink"]
            )
            self._direction = np.bincount(terms, unit * shares[rows], size)
            # Without its own share, a page would always resemble the side that it is on.
            along = np.bincount(rows, unit * self._direction[terms], len(pages)) - shares
            high, low = (side @ along / (side.sum() + 1) for side in (relevance, 1 - relevance))
            spread = max(high - low, 0) + 0.005
            self._direction /= spread
            self._middle = (high + low) / 2 / spread
            relevance = sigmoid(evidence + C["z"] * np.clip(along / spread - self._middle, -1.5, 1.5))
        for page, value in zip(pages, relevance.tolist(), strict=True):
            page.relevance = value
        base = (relevance.sum() + 1) / (len(pages) + 2)
        among = (np.bincount(terms, relevance[rows], size) + C["smooth"] * base) / (seen_in + C["smooth"])
        self.odds = logit(among) - logit(base)
        self.widenings += 1
        self._unwidened = 0

    def _keyword_evidence(self, rows: Ids, terms: Ids, counts: Floats, pages: int) -> Floats:
        found = np.bincount(rows, counts * np.isin(terms, self.keywords, kind="table"), pages)
        return C["kw"] * (found / np.sqrt(max(len(self.keywords), 1)) - C["kw0"])

    def _unit(self, rows: Ids, terms: Ids, counts: Floats, pages: int) -> Floats:
        weights = counts * look_up(self._idf, terms, self._idf.max(initial=1))
        return weights / np.sqrt(np.bincount(rows, weights**2, pages))[rows]

    def _likeness(self, rows: Ids, terms: Ids, unit: Floats, pages: int) -> Floats:
        return np.clip(np.bincount(rows, unit * look_up(self._direction, terms), pages) - self._middle, -1.5, 1.5)


def look_up(table: Floats, ids: Ids, default: float = 0) -> Floats:
    """For a table made before some of these ids were."""
    return np.where(ids < len(table), table.take(ids, mode="clip"), default)


def sigmoid(x: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(x, -30, 30)))


def logit(p: Floats) -> Floats:
    return np.log(p / (1 - p))
