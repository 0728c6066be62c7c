"""How relevant a page is to a topic, which widens as relevant pages are found."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from caifeng.crawl.terms import Ids, Terms, look_up
from caifeng.learn.characters import Floats
from caifeng.learn.logistic import sigmoid
from caifeng.records import Reading

PAGES_REMEMBERED = 2000
_LINES_REMEMBERED = 200_000
_CHARACTERS_READ, _LEAD_TERMS = 4000, 25
_TITLE_WEIGHT, _LEAD_WEIGHT = 4, 1.5
_KEYWORDS_OF_EXAMPLES = 12
_MAIN_WORDS, _MAIN_WEIGHT = 2, 2.5
"""People name their subject first, and then add words that only go with it."""
_GROWTH = 12
"""The topic widens whenever one page in so many is new."""

# Weights of the evidence, in log odds.
_KEYWORDS, _ENOUGH_KEYWORDS, _LIKENESS, _SEED, _EXAMPLE = 1.2, 1.1, 3.0, 1.0, 10.0


@dataclass(slots=True)
class JudgedPage:
    terms: Ids
    counts: Floats
    """Logarithms, weighted by place and scaled to a page of ordinary length."""
    prior: float
    relevance: float = 0


class _Matrix:
    """Pages by terms, sparse."""

    def __init__(self, pages: Sequence[JudgedPage]) -> None:
        self.size = len(pages)
        self.rows = np.repeat(np.arange(len(pages)), [len(page.terms) for page in pages])
        self.terms = np.concatenate([page.terms for page in pages])
        self.counts = np.concatenate([page.counts for page in pages])
        self.priors = np.array([page.prior for page in pages])

    def by_page(self, values: Floats) -> Floats:
        return np.bincount(self.rows, values, self.size).astype(float)

    def unit_vectors(self, idf: Floats) -> Floats:
        weights = self.counts * look_up(idf, self.terms, idf.max())
        return weights / np.sqrt(self.by_page(weights**2))[self.rows]


class CrawlTopic:
    def __init__(self, words: str, examples: Sequence[Reading] = ()) -> None:
        self.terms = Terms()
        self.pages: deque[JudgedPage] = deque(maxlen=PAGES_REMEMBERED)
        self.widenings = 0
        self.keywords = self._given = np.unique(self.terms.of(words))
        self._main = self.terms.of(" ".join(words.split()[:_MAIN_WORDS]))
        self._lines: Counter[int] = Counter()
        self._examples = [self._count(example, _EXAMPLE) for example in examples]
        self._idf = self._direction = self._emphasis = np.zeros(1)
        self._middle = 0.0
        self._unwidened = 0

    def judge(self, reading: Reading, *, is_seed: bool = False) -> float:
        """From 0 to 1. The topic learns from the page."""
        page = self._count(reading, _SEED * is_seed if reading.text else -_EXAMPLE)
        self.pages.append(page)
        self._unwidened += 1
        if self._unwidened * _GROWTH >= len(self.pages):
            self._widen()
        else:
            alone = _Matrix([page])
            likeness = alone.by_page(alone.unit_vectors(self._idf) * look_up(self._direction, page.terms))
            page.relevance = float(self._relevance(alone, likeness - self._middle)[0])
        return page.relevance

    def similarities(self, texts: list[str]) -> Floats:
        """The textbook measure: each text's cosine with the keywords."""
        terms, rows = self.terms.of_each(texts)
        pairs, counts = np.unique(rows.astype(np.int64) << 32 | terms, return_counts=True)
        hits = np.bincount(pairs >> 32, counts * np.isin(pairs & 0xFFFFFFFF, self.keywords, kind="table"), len(texts))
        squares = np.bincount(pairs >> 32, counts**2, len(texts))
        return hits / np.sqrt(np.maximum(squares * len(self.keywords), 1))

    def by_term(self) -> tuple[Floats, Floats, Floats]:
        """Returns each term's weight as a keyword, its pull towards the relevant pages, and its rarity."""
        terms = np.arange(self.terms.count)
        idf = look_up(self._idf, terms, self._idf.max())
        return look_up(self._emphasis, terms), look_up(self._direction, terms) * idf, idf / idf.max()

    def _count(self, reading: Reading, prior: float) -> JudgedPage:
        if len(self._lines) > _LINES_REMEMBERED:
            self._lines.clear()
        # A line that several pages have shown is the site's menu or footer, and an anchor is about another page.
        anchors = set() if reading.is_feed else {link.anchor for link in reading.links}
        lines = dict.fromkeys(reading.text[: 10 * _CHARACTERS_READ].split("\n"))
        own = "\n".join([line for line in lines if self._lines.get(hash(line), 0) < 2 and line.strip() not in anchors])
        self._lines.update(map(hash, lines))
        title, body = self.terms.of(reading.title or ""), self.terms.of(own[:_CHARACTERS_READ])
        weights = np.full(len(title) + len(body), 450 / (len(body) + 100))
        weights[: len(title)] = _TITLE_WEIGHT
        weights[len(title) : len(title) + _LEAD_TERMS] += _LEAD_WEIGHT
        terms, places = np.unique(np.concatenate((title, body)), return_inverse=True)
        return JudgedPage(terms, np.log1p(np.bincount(places, weights)), prior)

    def _widen(self) -> None:
        """Judges all pages again: by the keywords, then also by their likeness to those that the keywords pick."""
        pages, size = [*self._examples, *self.pages], self.terms.count
        matrix = _Matrix(pages)
        self._idf = np.log((len(pages) + 2) / (np.bincount(matrix.terms, minlength=size) + 1))
        if self._examples:
            self.keywords = np.union1d(self._given, self._keywords_of_examples())
        self._emphasis = np.zeros(size)
        self._emphasis[self.keywords] = 1
        self._emphasis[self._main] = _MAIN_WEIGHT
        self._emphasis *= len(self.keywords) / max(self._emphasis.sum(), 1)

        # Rocchio's direction, from the irrelevant pages to the relevant, scaled so that they lie 1 apart.
        picked = self._relevance(matrix, np.zeros(len(pages)))
        shares = picked / (picked.sum() + 3) - (1 - picked) / ((1 - picked).sum() + 3)
        unit = matrix.unit_vectors(self._idf)
        direction = np.bincount(matrix.terms, unit * shares[matrix.rows], size)
        # With its own share left in, a page would always resemble the side that it is on.
        along = matrix.by_page(unit * direction[matrix.terms]) - shares
        high, low = (side @ along / (side.sum() + 1) for side in (picked, 1 - picked))
        # Until some pages are plainly relevant, the direction is noise.
        plain = np.count_nonzero(picked > 0.5)
        spread = (max(high - low, 0) + 0.005) * (plain + 1) / (plain + 0.001)
        self._direction, self._middle = direction / spread, (high + low) / 2 / spread

        relevance = self._relevance(matrix, along / spread - self._middle)
        for page, value in zip(pages, relevance.tolist(), strict=True):
            page.relevance = value
        self.widenings += 1
        self._unwidened = 0

    def _keywords_of_examples(self) -> Ids:
        examples = _Matrix(self._examples)
        salience = np.bincount(examples.terms, examples.counts**2, len(self._idf)) * np.sqrt(self._idf)
        best = np.argsort(-salience)[:_KEYWORDS_OF_EXAMPLES]
        return best[salience[best] > 0]

    def _relevance(self, matrix: _Matrix, likeness: Floats) -> Floats:
        found = matrix.by_page(matrix.counts * look_up(self._emphasis, matrix.terms)) / np.sqrt(
            max(len(self.keywords), 1)
        )
        return sigmoid(matrix.priors + _KEYWORDS * (found - _ENOUGH_KEYWORDS) + _LIKENESS * likeness.clip(-1.5, 1.5))
