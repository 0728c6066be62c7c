"""Shops: the same product across shops."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from caifeng import linking
from caifeng.errors import UsageError
from caifeng.records import Offer
from caifeng.shop.matching import SAME_PRODUCT, Relation, profile, relate
from caifeng.shop.search import OfferIndex
from caifeng.store import records
from caifeng.workspace.folder import Folder
from caifeng.workspace.grouped import grouped

Columns = Mapping[str, str] | None


@dataclass(frozen=True, slots=True)
class Related:
    id: str | None
    relation: Relation
    left: str
    right: str
    evidence: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Hit:
    """A product, or a single offer."""

    id: str | None
    title: str
    score: float
    offers: list[Offer]
    """The cheapest that can be bought first; then those out of stock, and those with no price."""


@dataclass(frozen=True, slots=True)
class Answer:
    id: str | None
    query: str
    results: list[Hit]


class ShopJobs:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def match(self, pairs: str | Path, *, columns: Columns = None) -> Iterator[Related]:
        """How the `left` and `right` offer of each row are related."""
        from caifeng.workspace.inputs import read_rows

        for row in read_rows(self._folder, pairs, ("left", "right"), ("id",), columns):
            relation, comparison = relate(profile(row["left"]), profile(row["right"]))
            yield Related(row["id"], relation, row["left"].title, row["right"].title, comparison.reasons)

    def search(self, query: str, *, each_offer: bool = False, limit: int = 10) -> Answer:
        """The stored products that answer a query, each with every shop's offer."""
        if not any(map(str.isalnum, query)):
            raise UsageError("The query has no words. Try a kind, a brand or a model, as in 3000以内 手机.")
        return next(self._answers([(None, query)], each_offer, limit))

    def search_file(
        self, queries: str | Path, *, each_offer: bool = False, limit: int = 10, columns: Columns = None
    ) -> Iterator[Answer]:
        """The same for each `query` of a table."""
        from caifeng.workspace.inputs import read_rows

        rows = read_rows(self._folder, queries, ("query",), ("id",), columns)
        return self._answers([(row["id"], row["query"] or "") for row in rows], each_offer, limit)

    def _answers(self, queries: Iterable[tuple[str | None, str]], each_offer: bool, limit: int) -> Iterator[Answer]:
        db = self._folder.database()
        if each_offer:
            found = [(row.record.id, [row.record]) for row in records.scan(db, Offer)]
        else:
            products = grouped(db, "product", Offer, self._regroup)
            found = [(id, sorted(offers.values(), key=_cost)) for id, offers in products.items()]
        owners = [(n, offer) for n, (_, offers) in enumerate(found) for offer in offers]
        index = OfferIndex([offer for _, offer in owners])
        for id, query in queries:
            hits: dict[int, Hit] = {}
            for place, score in index.search(query):
                n, offer = owners[place]
                hits.setdefault(n, Hit(found[n][0], offer.title, round(score, 3), found[n][1]))
                if len(hits) == limit:
                    break
            yield Answer(id, query, list(hits.values()))

    def _regroup(self, offers: Mapping[int, Offer]) -> list[list[int]]:
        self._folder.progress(f"Matching {len(offers):,} offers")
        return linking.group(SAME_PRODUCT, {n: profile(offer) for n, offer in offers.items()})


def _cost(offer: Offer) -> tuple[bool, bool, bool, str, Decimal]:
    """Prices compare only within a currency."""
    currency = offer.currency or "CNY"
    return offer.price is None, offer.in_stock is False, currency != "CNY", currency, offer.price or Decimal()
