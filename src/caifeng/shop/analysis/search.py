"""Which offers are worth a look for a query, and how well each answers it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import log1p
from typing import NamedTuple

from caifeng.shop.analysis.capabilities import asserts, capabilities_in
from caifeng.shop.analysis.configurations import differing, have_one_size
from caifeng.shop.analysis.index_terms import LATIN, facet, may_be_book, terms_in
from caifeng.shop.analysis.kinds import BOOK
from caifeng.shop.analysis.models import ModelCode, with_digits
from caifeng.shop.analysis.titles import Title, TitleSummary, read, spelled
from caifeng.shop.analysis.vocabulary import Vocabulary, cut
from caifeng.shop.results import Query

_WORD = re.compile(r"[a-z\d]+(?:\.\d+[a-z]*)?(?:\+\+|#|\+(?![a-z\d]))?|[^\W\da-z_]+")
_FILLERS = frozenset("的了和与及买要想个款代版")
_MEASURE = "英寸|寸|万|匹|升"
_FACET = 2.5
"""What a brand or a kind weighs beside the other words."""
_KINDS_SAY = 0.7
"""And a kind at least this much of all that they weigh."""
_EXTRAS = "bundle", "fill", "condition"
"""Sets, samples and used goods, which come after the thing itself."""
_MOST_WORDS = 12
_LOW_PRICE, _DOUBTFUL_PRICE, _ODD_PRICE, _IMPOSSIBLE_PRICE = 0.4, 0.15, 0.05, 0.02
"""Shares of the usual price of what is asked for."""
_CLOSE = 0.85
"""The share of the best score that the best answers have."""
_HELD = 0.7
"""The presence of a word that a title holds whole."""
ENOUGH = 0.3
"""The least score of an offer that is shown."""

Wanted = list[list[str]]
"""Terms of the index: an offer must hold one from each list."""


class _Word(NamedTuple):
    text: str
    weight: float
    wanted: Wanted
    pattern: re.Pattern[str]


class Departure(NamedTuple):
    """How far an offer is from the very thing asked for. The gravest respect comes first, and 0 is none."""

    kind: bool
    """Another kind or brand."""
    model: bool
    capability: bool
    variant: int
    """1 if the title does not say, and 2 if it is another."""
    condition: bool
    """Used, locked or a deposit, unless that was asked for."""


class Ranking:
    def __init__(self, query: Query, known: Vocabulary, total: int, holders: Callable[[str], int]) -> None:
        """`holders` counts the offers that hold a term, out of `total`."""
        self._query, self._known, self._total, self._holders = query, known, total, holders
        # What a size such as 7T is depends on the kind.
        self._title = read(f"{query.words} {query.kind or ''}".strip(), known=known, is_query=True)
        self._chosen = {name for name, value in self._title.configuration if value}
        self._kinds = known.families.get(query.kind or "", {query.kind} - {None})
        mentions = known.mentions(query.words)
        self._spelling = next((query.words[m.start : m.end] for m in mentions if m.name == query.kind), "")
        # 手机 in 手机支架 stays a word, and 华为 in 华为荣耀 does not.
        meant = {query.brand, query.kind, *(maker for maker, offshoot in known.offshoots if offshoot == query.brand)}
        apart = (m._replace(name=" " if m.name in meant else f" {m.name} ") for m in mentions)
        runs = _WORD.findall(with_digits(spelled(query.words, list(apart))))
        words = (word for run in runs for word in ([run] if run.isascii() or run in known.spellings() else _cut(run)))
        self._words = [self._word(word) for word in dict.fromkeys(words) if word not in _FILLERS][:_MOST_WORDS]
        if not (self._words or query.brand or query.kind):  # it is all sales talk or fillers, as a book's name may be
            self._words = [self._word(run) for run in _WORD.findall(query.words)[:_MOST_WORDS]]
        self._capabilities = [own for own, _ in capabilities_in(query.words, query.kind, known)] if query.kind else []
        self._whole = sum(word.weight for word in self._words)

    def _word(self, text: str) -> _Word:
        own = terms_in(text)
        rarest = min(map(self._holders, own), default=self._total // 10)
        # A word that no title has should not sink those that hold the rest, unless it is a model.
        weight = log1p(self._total / rarest) + 1 if rarest else 6 if text.isascii() else 2
        weight *= 0.5 + 0.5 * self._known.weight(text)
        weight *= 0.3 if self._known.department.get(text) and self._title.accessory else 1
        if not text.isascii():
            return _Word(
                text, weight * min(len(text) / 2, 1.5), [[term] for term in own or [f"{text}*"]], re.compile(text)
            )
        atoms = re.findall(r"[a-z]+|\d+|.", text)
        before, after = r"[\d.]" if text[0].isdigit() else "[a-z]", r"\d" if text[-1].isdigit() else "[a-z]"
        after += r"|\+\+|#" * (len(text) == 1)  # C is not C++
        after += r"|\+(?![a-z\d一-鿿])" * (text[0].isalpha() and text[-1].isdigit())  # nor S10 an S10+
        if sized := re.fullmatch(r"\d+[gt]b?", text):
            atoms[-1], own = f"{atoms[-1][0]}", own[:1]
        elif text.isdigit() and not re.search(rf"{text} ?(?:{_MEASURE})", self._query.words):
            after += rf"|\.\d|{_MEASURE}"
        body = "[ -]?".join(map(re.escape, atoms))
        pattern = re.compile(f"(?<!{before}){body}" + ("" if sized else f"(?!{after})"))
        return _Word(text, weight * (1.3 if len(atoms) > 1 else 1), [[term] for term in own], pattern)

    def attempts(self, as_typed: bool) -> Iterator[Wanted]:
        """From the strictest to the loosest. `as_typed` begins with the query's own word for its kind."""
        brand, kind = self._query.brand, self._query.kind
        facets = [[facet("brand", brand)]] if brand else []
        facets += [sorted(facet("kind", own or "") for own in self._kinds)] if kind else []
        words = [word.wanted for word in sorted(self._words, key=lambda word: (self._is_size(word), -word.weight))]
        every = [term for word in words for term in word]
        if kind and not as_typed:  # in order of price, what merely names the kind would fill the list
            yield [*facets[:-1], sorted(facet("main", own or "") for own in self._kinds), *every]
        if as_typed and self._spelling != (kind or ""):
            yield facets + every + [[term] for term in terms_in(self._spelling)]
        yield facets + every
        if facets:
            yield [[term] for term in terms_in(f"{brand or ''} {kind or ''}")] + every
        for dropped in reversed(range(len(words))):
            yield facets + [term for n, word in enumerate(words) if n != dropped for term in word]
        for word in words[:3]:
            yield facets + word
        for kept in (*([own] for own in facets), []):
            yield kept + every
        yield facets
        yield [*facets, [term for (term,) in every]]

    def score(self, title: Title) -> float:
        """Up to 1. Titles name what they fit and what they rival, so holding the words is not enough."""
        held = sum(word.weight * self._presence(word, title) for word in self._words)
        # However rare the other words are, 婴儿沐浴露 asks for a wash before anything else for babies.
        given = _FACET * bool(self._query.brand) + max(_FACET, _KINDS_SAY * self._whole) * bool(self._query.kind)
        score = (held + given) / (self._whole + given) if self._whole else 1.0
        plainness = 1 - 0.04 * min(len(title.words) / 40, 1) - 0.02 * (len(title.kinds) != 1)
        plainness -= 0.01 * (("bundle", "套装") in title.configuration and "bundle" not in self._chosen)
        factors = self._by_brand(title) * self._by_kind(title) * self._by_model(title) * self._by_name(title)
        return score * factors * plainness

    def _by_name(self, title: Title) -> float:
        """Books and cosmetics are asked for by name, and plenty of others borrow that name further on."""
        if not (title.phrase and self._words):
            return 1
        asked = sum(len(word) for word in title.name if word in self._query.words) / len(title.phrase)
        is_extra = any(value and name in _EXTRAS and name not in self._chosen for name, value in title.configuration)
        return (0.92 + 0.08 * asked) * (0.94 if is_extra else 1)

    def _by_brand(self, title: Title) -> float:
        brand = self._query.brand
        if not brand:
            return 1
        if title.brand == brand:  # sellers put a famous name before the real maker's, as in 小米石头
            makers = (own for word in title.marked.brands for own in self._known.mentions(word) if own.role == "brand")
            return (
                0.97
                if any(own.name != brand and (own.name, brand) not in self._known.offshoots for own in makers)
                else 1
            )
        named = brand in title.text
        if (brand, title.brand) in self._known.offshoots:
            return 0.85 if named else 0.7
        if self._title.accessory and (named or any(line in title.text for line in self._title.lines)):
            return 0.9  # the query names what it is to fit
        return 0.45 if named else 0.25

    def _by_kind(self, title: Title) -> float:
        kind, asked = self._query.kind, self._title
        is_unwanted = title.accessory and not asked.accessory and title.kind not in self._kinds
        factor = 1 if not is_unwanted else 0.65 if kind or asked.brand or asked.models else 0.95
        if not kind:
            return factor
        if kind == BOOK and may_be_book(title):
            return 1
        if title.kind in self._kinds:
            return factor * (1 if title.kind == kind else 0.98) * (1 if self._spelling in title.text else 0.95)
        if kind in title.kinds:
            return factor * (0.6 if asked.accessory else 0.75)
        return factor * (0.5 if kind in title.text else 0.25 if title.kind else 0.4)

    def _by_model(self, title: Title) -> float:
        asked, factor = self._title, 0.85 if self._is_other_variant(title) else 1
        if asked.models and not any(self._is_asked_model(model) for model in title.models[:1]):
            factor *= 0.94
        if asked.screens and title.screens and not have_one_size(asked, title):
            factor *= 0.7
        if (asked.models or asked.lines) and set(title.grades) - set(asked.grades):
            factor *= 0.94
        return factor

    def _is_asked_model(self, model: ModelCode) -> bool:
        """`9` asks for an iPhone 9, but not for a CC9."""
        like = (asked for asked in self._title.models if asked.is_like(model))
        return any(asked.series or not 0 < len(model.series) < 3 for asked in like)

    def agreed(self, scores: Mapping[int, float], kinds: Mapping[int, Sequence[str]]) -> dict[int, float]:
        """A query that names no kind means the one that most of its best answers are of."""
        best = max(scores.values(), default=0)
        votes = Counter(kinds[n][:1] for n, score in scores.items() if score >= _CLOSE * best and kinds[n])
        if self._query.kind or not votes:
            return dict(scores)
        most = max(votes.values())
        return {n: score * (0.92 + 0.08 * votes[kinds[n][:1]] / most) for n, score in scores.items()}

    def is_too_cheap(self, title: Title, share: float, *, off_shelf: bool) -> bool:
        """A strap's title may read as a watch's, but its price gives it away. The more doubt, the sooner.

        `share` is its price over the usual, and `off_shelf` whether the shop keeps it apart from such goods.
        """
        if off_shelf:
            return share < _LOW_PRICE
        others, goods = set(title.kinds) - self._kinds, title.marked.kinds
        has_accessory = any(self._known.department[kind] == "accessories" for kind in others)
        if has_accessory or not all(map(self.is_name_of_kind, goods[:1])):
            return share < _DOUBTFUL_PRICE
        ends_in_others = others and not all(map(self.is_name_of_kind, goods[-1:]))
        return share < (_ODD_PRICE if ends_in_others else _IMPOSSIBLE_PRICE)

    def is_name_of_kind(self, text: str) -> bool:
        """Whether a folded phrase ends in the kind that is asked for. Any does if none is."""
        heads = (own.name for own in self._known.mentions(text) if not text[own.end : own.end + 2].isalpha())
        return not self._kinds or not self._kinds.isdisjoint(heads)

    def is_of_kind_and_brand(self, title: Title) -> bool:
        brand, kind = self._query.brand, self._query.kind
        is_kind = title.kind in self._kinds or (kind == BOOK and may_be_book(title))
        is_brand = brand in (None, title.brand) or (brand, title.brand) in self._known.offshoots
        return is_brand and (is_kind if kind else not title.accessory or not (brand or self._title.models))

    def departure(self, title: Title) -> Departure:
        asked, stated = self._title, dict(title.configuration)
        is_silent = any(value and name not in stated for name, value in asked.configuration)
        return Departure(
            not self.is_of_kind_and_brand(title) and not (asked.accessory and title.kind in self._kinds),
            not asked.accessory and self._is_other_model(title),
            any(
                asserts(title.text, own.unless) or not asserts(title.text, own.stated_by) for own in self._capabilities
            ),
            2 if self._is_other_variant(title) else int(is_silent),
            title.condition not in ("", None, asked.condition),
        )

    def sells_what_is_named(self, title: Title) -> bool:
        """For a kind that no list holds, such as 跳绳: whether the reader takes the query's last word for the goods."""
        last = self._words[-1].text if self._words and not self._query.kind else ""
        return any(kind.endswith(last) for kind in title.marked.kinds) or not last or last.isascii()

    def lacking(self, title: Title) -> list[str]:
        """The query's words that the title lacks. Sizes are left to `departure`, as `8+128G` is also `8GB 128GB`."""
        return [own.text for own in self._words if not self._is_size(own) and self._presence(own, title) < _HELD]

    def presumed_kind(self, scores: Mapping[int, float], titles: Mapping[int, Title]) -> str | None:
        """A query for a model, such as `iPad Pro 256G`, means the kind that most of its best answers are of."""
        if self._query.kind or not (self._query.brand and any(own.text.isascii() for own in self._words)):
            return None
        best = max(scores.values(), default=0)
        votes = Counter(
            titles[n].kind for n, score in scores.items() if score >= _CLOSE * best and not titles[n].accessory
        )
        return max(votes, key=votes.__getitem__, default=None)

    def _is_size(self, word: _Word) -> bool:
        sizes = (value.lower() for _, value in self._title.configuration)
        return word.text[0].isdigit() and any(word.text in (size, size[:-1], size[:-2]) for size in sizes)

    def _is_other_model(self, title: Title) -> bool:
        asked = self._title
        codes = [own for own in asked.models if float(own.number) not in title.screens]  # an iPad Pro 11 has 11 inches
        if codes and title.models and not any(map(self._is_asked_model, title.models[:2])):
            return True
        if asked.screens and title.screens and not have_one_size(asked, title):
            return True
        return bool(asked.models or asked.grades) and set(title.grades) != set(asked.grades)

    def _is_other_variant(self, title: TitleSummary) -> bool:
        stated = tuple(pair for pair in self._title.configuration if pair[1] and pair[0] != "bundle")
        return bool(stated) and any(differing(stated, title.configuration))

    def _presence(self, word: _Word, title: Title) -> float:
        text = title.text
        if word.text == title.isbn:
            return 1
        if found := word.pattern.search(text) or (word.text.isdigit() and word.pattern.search(with_digits(text))):
            # G502 is not quite G502X.
            runs_on = word.text[-1].isdigit() and found.string[found.end() : found.end() + 1].islower()
            is_fitted = (
                not self._title.accessory and text.count(word.text) <= " ".join(title.marked.fits).count(word.text) > 0
            )
            return (0.85 if runs_on or is_fitted else 1) * (0.85 + 0.15 / (1 + found.start() / 25))
        if word.text.isdigit() and self._title.grades and float(word.text) in title.screens:
            return _HELD
        if word.text.isascii():
            parts = LATIN.findall(word.text)
            apart = len(parts) > 1 and all(re.search(rf"(?<!\d){part}(?!\d)", text) for part in parts)
            return 0.6 if word.text in text else 0.4 * apart * (1 + (len(parts[0]) > 2))
        pairs = terms_in(word.text)
        return 0.6 * sum(pair in text for pair in pairs) / len(pairs) if len(pairs) > 1 else 0


def _cut(run: str) -> list[str]:
    """Lone characters in a row are mostly a name that the segmenter does not know."""
    words: list[str] = []
    lone = False
    for word in cut(run):
        was, lone = lone, len(word) == 1 and word not in _FILLERS
        words[len(words) - (was and lone) :] = [words[-1] + word if was and lone else word]
    return words
