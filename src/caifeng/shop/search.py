"""Ranks offers for a shopper's query."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from math import log1p

from caifeng.records import Offer
from caifeng.shop.titles import bundled_vocabulary
from caifeng.text.normalise import fold

_RUN = re.compile(r"[a-z]+|\d+|[^\W\da-z_]+")
_BUDGET = re.compile(r"(?<![a-z\d])(\d{2,7}) ?[元块]?(?:以内|以下|之内)")
_COVERAGE = 0.5
"""The least part of a query, weighted by rarity, that a title must hold."""
_DEMOTION = 0.6


class OfferIndex:
    def __init__(self, offers: Sequence[Offer]) -> None:
        self._offers = offers
        self._places: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for n, offer in enumerate(offers):
            for place, term in enumerate(_terms(f"{offer.brand or ''} {offer.title}")):
                self._places[term].setdefault(n, place)

    def search(self, query: str) -> list[tuple[int, float]]:
        """The places of the offers that answer, with scores up to 1, best first."""
        budget = _BUDGET.search(text := fold(query))
        text = _BUDGET.sub(" ", text)
        scores = self._scores(text)
        if budget:
            prices = {n: self._offers[n].price for n in scores}
            scores = {n: scores[n] for n, price in prices.items() if price is not None and price <= Decimal(budget[1])}
        read = bundled_vocabulary().read
        wanted = read(text)
        for n in scores:
            found = read(self._offers[n].title, self._offers[n].brand)
            # Titles name what they fit and what they rival, so the words alone mislead.
            misses = (
                found.accessory != wanted.accessory,
                wanted.brand and found.brand != wanted.brand,
                wanted.kind and found.kind != wanted.kind,
            )
            scores[n] *= _DEMOTION ** sum(map(bool, misses))
        return sorted(scores.items(), key=lambda item: (-item[1], item[0]))

    def _scores(self, query: str) -> dict[int, float]:
        """How much of the query each title holds, less a little for holding it late."""
        held: defaultdict[int, float] = defaultdict(float)
        scores: defaultdict[int, float] = defaultdict(float)
        # Any spelling of a brand will do, though the one typed ranks higher.
        spelled = bundled_vocabulary().brands.pattern.findall(query)
        optional = {term for term in _terms(" ".join(spelled)) if not term.startswith("=")}
        total = needed = 0.0
        for term in dict.fromkeys(_terms(query)):
            places = self._places.get(term, {})
            # A pair of characters that no title has mostly straddles two words.
            rarity = log1p(len(self._offers) / (len(places) or 1)) if places or term.isascii() else 0.5
            total += rarity
            need = 0 if term in optional else rarity
            needed += need
            for n, place in places.items():
                held[n] += need
                scores[n] += rarity * (0.7 + 0.3 / (1 + place / 20))
        return {n: score / total for n, score in scores.items() if held[n] >= _COVERAGE * needed}


def _terms(text: str) -> list[str]:
    """Runs of letters or digits, and Chinese by ones and twos, after the names of any brand and kind."""
    vocabulary, text = bundled_vocabulary(), fold(text)
    names = dict.fromkeys((*vocabulary.brands.all(text), *vocabulary.kinds.all(text)))
    terms = [f"={name}" for name in names]
    for run in _RUN.findall(" ".join((text, *names))):
        terms += [run] if run.isascii() else [run[n : n + size] for n in range(len(run)) for size in (1, 2)]
    return terms
