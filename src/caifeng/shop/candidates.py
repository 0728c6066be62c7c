"""The products that fit a need, each with the evidence on it."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple, cast

import msgspec

from caifeng.records import Offer
from caifeng.shop import tables as offers
from caifeng.shop.analysis.advice.demands import Claims, Shortlist, sells
from caifeng.shop.analysis.advice.evidence import Quotes, Reviewed, ShopTag
from caifeng.shop.analysis.advice.facts import FactPattern, Stated, stated
from caifeng.shop.analysis.advice.pooled import PooledEvidence
from caifeng.shop.analysis.advice.scores import MANY_PRODUCTS, Contender
from caifeng.shop.analysis.index_terms import facet
from caifeng.shop.analysis.search import Ranking
from caifeng.shop.analysis.titles import Title
from caifeng.shop.analysis.vocabulary import Vocabulary, cut
from caifeng.shop.offers import titles_of
from caifeng.shop.results.advice import Need
from caifeng.shop.search import too_cheap
from caifeng.shop.tables import evidence
from caifeng.store import records
from caifeng.store.database import Database
from caifeng.store.encoded import decoder
from caifeng.text.normalise import fold

_LOOKED_AT, _SCORED, _CONSULTED = 50_000, 5000, 6
_FITS, _NEARLY = 0.5, 0.85
"""The least score of a title, and its least share of the best."""

_title = decoder(msgspec.msgpack.Decoder(Title))
_summary = decoder(msgspec.msgpack.Decoder(Reviewed))
_tags = decoder(msgspec.msgpack.Decoder(list[ShopTag]))
_quotes = decoder(msgspec.msgpack.Decoder(Quotes))


@dataclass(slots=True)
class Candidate:
    product: int | None
    """None for goods that have reviews and no offer."""
    title: str = ""
    """Of goods that have no offer."""
    offers: list[int] = field(default_factory=list)
    """The product's that fit the need, the best fit first."""
    subjects: list[int] = field(default_factory=list)
    price: float | None = None
    fit: float = 0
    cheapest: int | None = None
    reading: Title | None = None
    """Of the cheapest offer's title."""


class Fitting(NamedTuple):
    candidates: list[Candidate]
    """The best fit first."""
    lacking: tuple[str, ...] = ()
    """The must-haves that ruled out all that fitted otherwise."""


def fitting(db: Database, known: Vocabulary, need: Need, *, judged_only: bool = True) -> Fitting:
    """An accessory, another kind or another brand never fits, however well it is reviewed."""
    query = need.query
    ranking = Ranking(query, known, offers.count(db), cache(partial(offers.holders, db)))
    kinds = known.families.get(query.kind, {query.kind}) if query.kind else set()

    def fit(title: Title) -> float:
        refused = title.brand in need.without or any((own, title.brand) in known.offshoots for own in need.without)
        return ranking.score(title) if ranking.is_of_kind_and_brand(title) and not refused else 0

    filters = offers.Filters(None, None, *(None if end is None else float(end) for end in (query.least, query.most)))
    fits: dict[int, float] = {}
    owners: dict[int, int] = {}
    titles: dict[int, Title] = {}
    for wanted in ranking.attempts(as_typed=False):
        if wanted and all(wanted):
            found = offers.find(db, wanted, filters, "relevance", _LOOKED_AT)
            owners = evidence.products_of(db, found, judged_only=judged_only)
            titles = titles_of(db, list(owners)[:_SCORED])
            fits = {n: fit(title) for n, title in titles.items()}
            if max(fits.values(), default=0) >= _FITS:
                break
    fits |= dict.fromkeys(too_cheap(db, ranking, titles), 0)
    # Goods that have reviews and no offer go by the negated number of their summary.
    names = {}
    for n, name, packed in evidence.unlinked(db, kinds):
        names[-n], titles[-n] = name, _title(packed)
        fits[-n] = fit(titles[-n])
    least = max(_FITS, _NEARLY * max(fits.values(), default=0))
    close = sorted((n for n in fits if fits[n] >= least), key=lambda n: -fits[n])
    if need.goods and not query.kind:
        close = _selling(db, need.goods, {n: titles[n] for n in close})
    shortlist = Shortlist(need, {n: Claims(titles[n], partial(_specs, db, n)) for n in close})
    cheapest = evidence.cheapest(db, shortlist.kept)
    candidates: dict[Hashable, Candidate] = {}
    for n in shortlist.kept:
        title = titles[n]
        if n in names:
            same = (title.brand, title.kind, title.models, title.grades) if title.models else names[n]
            candidates.setdefault(same, Candidate(None, names[n], fit=fits[n], reading=title)).subjects.append(-n)
        elif (product := owners[n]) in cheapest or not judged_only:
            offer, price = cheapest.get(product, (n, None))
            new = Candidate(product, price=price, fit=fits[n], cheapest=offer, reading=titles[offer])
            candidates.setdefault(product, new).offers.append(n)
    return Fitting(list(candidates.values()), shortlist.lacking)


def _selling(db: Database, goods: str, titles: Mapping[int, Title]) -> list[int]:
    """For a kind that no list holds: the offers shelved or titled as such goods, else those that name them."""
    shelves, words = offers.categories(db, titles), cut(goods)
    selling = [n for n in titles if goods in fold(shelves.get(n, "")).split("/") or sells(titles[n], goods)]
    return selling or [n for n in titles if all(word in titles[n].text for word in words)]


def _specs(db: Database, n: int) -> Mapping[str, str]:
    return cast(Offer, records.get(db, n)).specs if n > 0 else {}


def evidence_on(db: Database, candidates: Sequence[Candidate]) -> list[PooledEvidence]:
    """Also gives each product its subjects."""
    products = [own.product for own in candidates if own.product]
    subjects, tags, ratings = defaultdict(list), defaultdict(list), defaultdict(list)
    for product, n in evidence.subjects_of(db, products):
        subjects[product].append(n)
    for product, site, rating, raters, packed in evidence.of_offers(db, products):
        if packed:
            tags[product].append((site, _tags(packed)))
        if rating is not None or raters:
            ratings[product].append((rating, raters or 1))
    for own in candidates:
        own.subjects = subjects[own.product] if own.product else own.subjects
    summaries = evidence.summaries(db, (n for own in candidates for n in own.subjects))
    return [
        PooledEvidence(
            (_summary(summaries[n]) for n in own.subjects), tags[own.product or 0], ratings[own.product or 0]
        )
        for own in candidates
    ]


def contenders(
    db: Database, known: Vocabulary, candidates: Sequence[Candidate], wanted: Sequence[FactPattern]
) -> list[Contender]:
    def maker_of(own: Candidate) -> tuple[str, str] | None:
        return (own.reading.brand, own.reading.kind or "") if own.reading and own.reading.brand else None

    # Good telephones say little of a maker's air conditioners, so a record is kept by kind.
    judged: dict[tuple[str, str] | None, set[Hashable]] = defaultdict(set)
    for own in candidates:
        if maker := maker_of(own):
            if maker not in judged:
                terms = map(facet, ("brand", "kind"), filter(None, maker))
                judged[maker].update(evidence.judged_products(db, terms, MANY_PRODUCTS + 1))
            judged[maker].add(own.product or own.title)
    found = []
    for own, body in zip(candidates, evidence_on(db, candidates), strict=True):
        maker = maker_of(own)
        record = min(len(judged[maker] - {own.product or own.title}), MANY_PRODUCTS)
        brand = maker[0] if maker else None
        text = " ".join(
            [own.reading.text if own.reading else "", *(tag.phrase for tag in body.tags.values() if tag.praises)]
        )
        found.append(Contender(body, own.price, _stated(db, own, wanted), brand, record, brand in known.brands, text))
    return found


def _stated(db: Database, own: Candidate, wanted: Sequence[FactPattern]) -> dict[str, Stated]:
    if not (wanted and own.reading):
        return {}
    numbers = list(dict.fromkeys(filter(None, [own.cheapest, *own.offers])))[:_CONSULTED]
    listed = (cast(Offer, records.get(db, n)) for n in numbers) if numbers else [Offer(title=own.title)]
    return stated(wanted, own.reading.configuration, listed)


def quotes_on(db: Database, candidate: Candidate) -> list[Quotes]:
    """Those of the most reviewed listing first."""
    return list(map(_quotes, sorted(evidence.quotes(db, candidate.subjects), key=len, reverse=True)))
