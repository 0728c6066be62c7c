"""Which offers are worth a look for a query, and how well each answers it."""

import re
from collections.abc import Callable, Iterator
from math import log1p
from typing import NamedTuple

from caifeng.shop.matching import differences
from caifeng.shop.models import with_digits
from caifeng.shop.results import Query
from caifeng.shop.titles import Title, cut, read, spelled
from caifeng.shop.vocabulary import Vocabulary

_RUN = re.compile(r"[a-z]+|\d+|[^\W\da-z_]+")
_WORD = re.compile(r"[a-z\d]+(?:\.\d+[a-z]*)?(?:\+\+|#)?|[^\W\da-z_]+")
_FILLERS = frozenset("的了和与及买要想个款代")
_MOST_WORDS = 12
ENOUGH = 0.3
"""The least score of an offer that is shown."""

Wanted = list[list[str]]
"""Terms of the index: an offer must hold one from each list."""


def terms(title: Title) -> str:
    """What the index holds for a title: Latin letters and digits by runs, and Chinese by twos."""
    found = _terms(with_digits(title.text), ends=True)
    found += [_facet("kind", kind) for kind in title.kinds] + [_facet("brand", title.brand or "")]
    return " ".join(dict.fromkeys([*found, title.isbn or ""]))


def _terms(text: str, *, ends: bool = False) -> list[str]:
    """With `ends`, every character begins a term, so that a lone one is found as a prefix."""
    runs = _RUN.findall(text)
    return [
        t for run in runs for t in ([run] if run.isascii() else (run[n : n + 2] for n in range(len(run) - 1 + ends)))
    ]


def _facet(name: str, value: str) -> str:
    return f"{name}0{''.join(_RUN.findall(value))}"


class _Word(NamedTuple):
    text: str
    weight: float
    wanted: Wanted
    pattern: re.Pattern[str]


class Ranking:
    def __init__(self, query: Query, known: Vocabulary, total: int, holders: Callable[[str], int]) -> None:
        """`holders` counts the offers that hold a term, out of `total`."""
        self._query, self._known, self._total, self._holders = query, known, total, holders
        self._title = read(query.words, known=known, is_query=True)
        self._kinds = known.families.get(query.kind or "", {query.kind} - {None})
        mentions = known.mentions(query.words)
        # 手机 in 手机支架 stays a word, and 华为 in 华为荣耀 does not.
        meant = {query.brand, query.kind, *(maker for maker, offshoot in known.offshoots if offshoot == query.brand)}
        apart = (m._replace(name=" " if m.name in meant else f" {m.name} ") for m in mentions)
        runs = _WORD.findall(with_digits(spelled(query.words, list(apart))))
        words = (word for run in runs for word in ([run] if run.isascii() or run in known.spellings() else _cut(run)))
        self._words = [self._word(word) for word in dict.fromkeys(words) if word not in _FILLERS][:_MOST_WORDS]
        if not (self._words or query.brand or query.kind):  # it is all sales talk or fillers, as a book's name may be
            self._words = [self._word(run) for run in _WORD.findall(query.words)[:_MOST_WORDS]]
        self._whole = sum(word.weight for word in self._words)

    def _word(self, text: str) -> _Word:
        own = _terms(text)
        rarest = min(map(self._holders, own), default=self._total // 10)
        # A word that no title has should not sink those that hold the rest, unless it is a model.
        weight = log1p(self._total / rarest) + 1 if rarest else 6 if text.isascii() else 2
        if not text.isascii():
            return _Word(
                text, weight * min(len(text) / 2, 1.5), [[term] for term in own or [f"{text}*"]], re.compile(text)
            )
        atoms = re.findall(r"[a-z]+|\d+|.", text)
        before, after = (r"[\d.]" if edge.isdigit() else "[a-z]" for edge in (text[0], text[-1]))
        if sized := re.fullmatch(r"\d+[gt]b?", text):
            atoms[-1], own = f"{atoms[-1][0]}", own[:1]
        body = "[ -]?".join(map(re.escape, atoms))
        pattern = re.compile(f"(?<!{before}){body}" + ("" if sized else f"(?!{after.replace('.', '')})"))
        return _Word(text, weight * (1.3 if len(atoms) > 1 else 1), [[term] for term in own], pattern)

    def attempts(self) -> Iterator[Wanted]:
        """From the strictest to the loosest."""
        brand, kind = self._query.brand, self._query.kind
        facets = [[_facet("brand", brand)]] if brand else []
        facets += [sorted(_facet("kind", own or "") for own in self._kinds)] if kind else []
        words = [word.wanted for word in sorted(self._words, key=lambda word: -word.weight)]
        every = [term for word in words for term in word]
        yield facets + every
        if facets:
            yield [[term] for term in _terms(f"{brand or ''} {kind or ''}")] + every
        for dropped in reversed(range(len(words))):
            yield facets + [term for n, word in enumerate(words) if n != dropped for term in word]
        for word in words[:3]:
            yield facets + word
        for kept in (*([facet] for facet in facets), []):
            yield kept + every
        yield facets
        yield facets + [[term for (term,) in every]]

    def score(self, title: Title) -> float:
        """Up to 1. Titles name what they fit and what they rival, so holding the words is not enough."""
        query, text = self._query, title.text
        held = sum(word.weight * self._presence(word, title) for word in self._words)
        # A brand and a kind are half of what a query asks for, however many its other words.
        given = self._whole * (0.25 * bool(query.brand) + 0.35 * bool(query.kind))
        score = (held + given) / (self._whole + given) if self._whole else 1.0
        if query.brand and title.brand != query.brand:
            score *= 0.6 if query.brand in text or any(word.text in title.lines for word in self._words) else 0.25
        if query.kind and title.kind not in self._kinds:
            score *= 0.7 if query.kind in title.kinds else 0.5 if query.kind in text else 0.25 if title.kind else 0.4
        if title.accessory and not self._title.accessory:
            score *= 0.65
        if self._title.models and set(title.grades) - set(self._title.grades):
            score *= 0.93
        if self._is_other_variant(title):
            score *= 0.85
        return score * (1 - 0.05 * min(len(title.words) / 40, 1))

    def is_asked_variant(self, title: Title) -> bool:
        return any(value for _, value in self._title.configuration) and not self._is_other_variant(title)

    def _is_other_variant(self, title: Title) -> bool:
        stated = tuple(pair for pair in self._title.configuration if pair[1] and pair[0] != "bundle")
        return bool(stated) and any(differences(stated, title.configuration))

    def _presence(self, word: _Word, title: Title) -> float:
        text = title.text
        if word.text == title.isbn:
            return 1
        if found := word.pattern.search(text) or (word.text.isdigit() and word.pattern.search(with_digits(text))):
            # G502 is not quite G502X.
            runs_on = word.text[-1].isdigit() and found.string[found.end() : found.end() + 1].islower()
            return (0.85 if runs_on else 1) * (0.85 + 0.15 / (1 + found.start() / 25))
        if word.text.isascii():
            parts = _RUN.findall(word.text)
            apart = len(parts) > 1 and all(re.search(rf"(?<!\d){part}(?!\d)", text) for part in parts)
            return 0.6 if word.text in text else 0.4 * apart * (1 + (len(parts[0]) > 2))
        pairs = _terms(word.text)
        return 0.6 * sum(pair in text for pair in pairs) / len(pairs) if len(pairs) > 1 else 0


def _cut(run: str) -> list[str]:
    """Lone characters in a row are mostly a name that the segmenter does not know."""
    words: list[str] = []
    lone = False
    for word in cut(run):
        was, lone = lone, len(word) == 1 and word not in _FILLERS
        words[len(words) - (was and lone) :] = [words[-1] + word if was and lone else word]
    return words
