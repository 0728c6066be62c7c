"""How well each product's evidence answers a need, and what is to be said for and against it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log, sqrt
from statistics import fmean, median

from caifeng.shop.advice import terms
from caifeng.shop.advice.evidence import Quotes
from caifeng.shop.advice.results import Need, Standing
from caifeng.shop.advice.weighing import Evidence, unhappy_share

PRICE = "价格"
FEW = 3
"""Fewer voices than this on an aspect are next to nothing."""
_USUAL_PRAISE, _PRIOR_REVIEWS = 0.75, 6
_TAG_WORTH, _TAGS_AT_MOST, _HIDDEN_BY_TAGS = 0.6, 60, 0.1
"""Shops show only the flattering tags, so any number of them is worth a few dozen reviews, some of them complaints."""
_CHANCE_MENTIONS, _SALIENCE = 8, 0.8
_OVERALL, _CHEAPNESS, _BELIED = 0.35, 0.7, 1.5
_HUMBLE = 0.3
"""A budget also tells the class of goods: under this share of it they are likely of another."""
_MISREAD = 0.1
"""A smaller share of complaints may be no more than the analyser's mistakes."""
_QUOTES = 2


def scores(
    need: Need, products: Sequence[Evidence], titles: Sequence[str], prices: Sequence[float | None]
) -> list[float]:
    """On a scale of log odds. The worst of the wanted aspects counts twice, since a buyer wants them all."""
    wanted, humble = need.aspects, _HUMBLE * float(need.query.most or 0)
    voices = [_voices(own) for own in products] if wanted else []
    everyone: dict[str, Counter[str]] = defaultdict(Counter)
    for some in voices:
        for source, praised in some.items():
            everyone[source].update(praised)
    usual = {name: {source: all_[name] / all_.total() for source, all_ in everyone.items()} for name in wanted}
    typical = median([price for price in prices if price] or [1])
    found = []
    for n, own in enumerate(products):
        merits = [
            _assured(*_sides(own, name))
            + _SALIENCE * _salience(voices[n], name, usual[name])
            - _BELIED * terms.belies(titles[n], name)
            for name in wanted
        ]
        score = fmean([*merits, min(merits)]) + _OVERALL * _overall(own) if wanted else _overall(own)
        if PRICE in wanted:
            score -= _CHEAPNESS * max(log((prices[n] or typical) / typical), -1)
        elif (price := prices[n]) and price < humble:
            score -= _CHEAPNESS * log(humble / price)
        found.append(score)
    return found


def _assured(praise: float, complaints: float) -> float:
    """The log odds of praise, drawn towards the usual and less one standard error: few reviews assure little."""
    praise += _PRIOR_REVIEWS * _USUAL_PRAISE
    complaints += _PRIOR_REVIEWS * (1 - _USUAL_PRAISE)
    return log(praise / complaints) - sqrt(1 / praise + 1 / complaints)


def _with_tags(own: Evidence, category: str | None, praise: float, complaints: float) -> tuple[float, float]:
    good, bad = (sum(own.tagged(category, praising=side).values()) for side in (True, False))
    worth = _TAG_WORTH / (1 + _TAG_WORTH * (good + bad) / _TAGS_AT_MOST)
    return praise + worth * good * (1 - _HIDDEN_BY_TAGS), complaints + worth * (bad + good * _HIDDEN_BY_TAGS)


def _sides(own: Evidence, category: str) -> tuple[float, float]:
    return _with_tags(own, category, own.praise.get(category, 0), own.complaints.get(category, 0))


def _overall(own: Evidence) -> float:
    pleased, unhappy = own.pleased, own.unhappy
    if own.rating is not None and own.raters > pleased + unhappy:
        unhappy = own.raters * unhappy_share(own.rating)
        pleased = own.raters - unhappy
    return _assured(*_with_tags(own, None, pleased, unhappy))


def _voices(own: Evidence) -> dict[str, Counter[str]]:
    """Praise by category, apart for reviews and for each shop's tags, which have their own habits."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    incidental = terms.listed("incidental")
    for category in own.praise.keys() - incidental:
        if praise := round(own.praise[category]):
            found[""][category] = praise
    for (shop, _), tag in own.tags.items():
        if tag.praises and tag.category not in incidental:
            found[f"tags {shop}"][tag.category] += tag.count
    return found


def _salience(voices: dict[str, Counter[str]], category: str, usual: dict[str, float]) -> float:
    """Pleased buyers praise everything, so what they bring up more than those of like goods do is a real strength."""
    found = sum(praised[category] for praised in voices.values())
    expected = sum(usual[source] * praised.total() for source, praised in voices.items())
    return min(max(log((found + _CHANCE_MENTIONS) / (expected + _CHANCE_MENTIONS)), -1), 1)


def voices_on(own: Evidence, category: str) -> int:
    return sum(own.counts(category)) + sum(tag.count for tag in own.tags.values() if tag.category == category)


def is_faulted(own: Evidence, category: str) -> bool:
    praise, complaints = _sides(own, category)
    return complaints > praise


def strengths(own: Evidence) -> list[str]:
    """The most praised first."""
    praised = sum(_voices(own).values(), Counter[str]())
    return [category for category, _ in praised.most_common() if not is_faulted(own, category)]


def standing(own: Evidence, category: str, quotes: Sequence[Quotes]) -> Standing:
    praise, complaints = own.counts(category)
    judged = own.praise.get(category, 0) + own.complaints.get(category, 0)
    good, bad = (
        tuple(quote for some in quotes if category in some for quote in some[category][side])[:_QUOTES]
        for side in (0, 1)
    )
    return Standing(
        category,
        terms.goods().english(category),
        praise,
        complaints,
        round(own.praise[category] / judged, 3) if judged else None,
        own.tagged(category, praising=True),
        own.tagged(category, praising=False),
        good,
        bad,
    )


def drawback(own: Evidence, quotes: Sequence[Quotes]) -> Standing | None:
    """The aspect that is faulted most often and most surely. It must be shown by a quotation or a tag."""

    def gravity(found: Standing) -> float:
        complaints = found.complaints + sum(found.against.values())
        return complaints**2 / (complaints + found.praise + sum(found.tags.values()) + _PRIOR_REVIEWS)

    standings = (standing(own, name, quotes) for name in own.categories() if name not in terms.listed("incidental"))
    shown = (one for one in standings if one.complaints * bool(one.complaint_quotes) + sum(one.against.values()) > 1)
    shown = (one for one in shown if one.against or one.complaints >= _MISREAD * (one.praise + one.complaints))
    return max(shown, key=gravity, default=None)
