"""Advice in words, for the terminal and for pages."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import islice

from caifeng.output.wording import Wording, per_cent
from caifeng.records import Offer
from caifeng.shop.advice import terms
from caifeng.shop.advice.results import Advice, Basis, Comparison, Pick, Standing
from caifeng.shop.prices import in_yuan
from caifeng.shop.results import Listing, Price

_TAGS = 3


class Sentences:
    def __init__(self, t: Wording) -> None:
        self._t = t

    def name(self, category: str) -> str:
        return category if self._t.language == "zh" else terms.goods().english(category)

    def _names(self, categories: Sequence[str]) -> str:
        return self._t("page.comma").join(map(self.name, categories))

    def reading(self, advice: Advice) -> str:
        need, query = advice.read_as, advice.read_as.query
        parts = {
            "kind": query.kind,
            "brand": query.brand,
            "without": self._t("page.comma").join(need.without),
            "least": query.least and _yuan(query.least),
            "most": query.most is not None and _yuan(query.most),
            "words": query.words not in (query.kind, query.brand) and query.words,
            "aspects": self._names(need.aspects),
        }
        said = [self._t(f"advice.read_{name}", value=value) for name, value in parts.items() if value]
        said += [] if need.aspects else [self._t("advice.read_no_aspects")]
        return self._t("advice.read", parts=self._t("reviews.clause").join(said))

    def outcome(self, advice: Advice) -> str:
        said = self._t(f"advice.lack_{advice.lack}" if advice.lack else "advice.among", n=advice.matching)
        unmet = [self._t("advice.unmet", words=" ".join(advice.unmet))] if advice.unmet else []
        return self._t("page.space").join([said, *unmet])

    def offer(self, advice: Advice, pick: Pick) -> str:
        unsure = pick.cheapest is None and advice.read_as.has_budget()
        return self._t("advice.maybe_over") if unsure else self.price(pick.cheapest)

    def price(self, listing: Listing | None) -> str:
        if listing is None or listing.offer.price is None:
            return self._t("advice.no_price")
        offer, days = listing.offer, int(listing.age_days)
        parts = [money(offer, listing.offer.price), listing.variant, offer.site, offer.seller]
        parts.append(self._t("advice.days_ago", n=days) if days else self._t("advice.today"))
        return " · ".join(filter(None, parts))

    def likeness(self, comparison: Comparison) -> str:
        prices = self._t("advice.alike" if comparison.variant else "advice.unlike", variant=comparison.variant)
        return prices + self._t("page.space") + self._t("advice.shares") if comparison.categories else prices

    def rows(self, comparison: Comparison) -> list[list[str | None]]:
        """A heading and then a cell for each product."""
        t, products = self._t, comparison.products
        rows: list[list[str | None]] = [
            [t("advice.price"), *(self.price(own.cheapest) for own in products)],
            [
                t("advice.variants"),
                *(t("reviews.clause").join(map(_variant, own.variants)) or None for own in products),
            ],
            [t("advice.history"), *(self._history(own.cheapest, own.history) or None for own in products)],
        ]
        for n, category in enumerate(comparison.categories):
            standings = (own.aspects[n] for own in products)
            rows.append([self.name(category), *(self._briefly(one) if one else None for one in standings)])
        faults = (self.name(own.drawback.category) if own.drawback else self.no_drawback(own.basis) for own in products)
        return [*rows, [t("advice.drawback"), *faults]]

    def _history(self, listing: Listing | None, prices: Sequence[Price]) -> str:
        if listing is None or len(prices) < 2:
            return self._t("advice.seen_once") if prices else ""
        low, high = (money(listing.offer, end(own.price for own in prices)) for end in (min, max))
        key = "advice.steady" if low == high else "advice.ranged"
        return self._t(key, low=low, high=high, since=prices[0].observed.date())

    def standing(self, own: Standing, *, against: bool = False) -> str:
        parts = []
        if judged := own.praise + own.complaints:
            key, count = ("advice.faulted", own.complaints) if against else ("advice.praised", own.praise)
            parts.append(self._t(key, count=count, n=judged))
            if own.share is not None and abs(own.share - own.praise / judged) >= 0.03:
                parts[-1] += self._t("advice.corrected", share=per_cent(1 - own.share if against else own.share))
        if tags := own.against if against else {**own.tags, **own.against}:
            parts.append(self._tags(tags))
        return self._t("reviews.clause").join(parts)

    def _briefly(self, own: Standing) -> str:
        judged, good, bad = own.praise + own.complaints, sum(own.tags.values()), sum(own.against.values())
        parts = [self._t("advice.share", share=per_cent(own.share), n=judged)] if judged else []
        parts += [self._t(f"advice.tags_{side}", n=n) for side, n in (("for", good), ("against", bad)) if n]
        return self._t("reviews.clause").join(parts)

    def _tags(self, tags: Mapping[str, int]) -> str:
        shown = (f"{phrase} ×{count:,}" for phrase, count in islice(tags.items(), _TAGS))
        return self._t("advice.tags", tags=self._t("page.comma").join(shown))

    def no_drawback(self, basis: Basis) -> str:
        return self._t("advice.no_drawback" if basis.counted else "advice.no_reviews")

    def unknown(self, pick: Pick) -> str:
        return self._t("advice.unknown", names=self._names(pick.unknown)) if pick.unknown else ""

    def basis(self, basis: Basis) -> str:
        return self._t("page.space").join(self._basis(basis)) or self._t("advice.nothing")

    def _basis(self, basis: Basis) -> Iterator[str]:
        t = self._t
        if basis.read:
            partial = basis.total and basis.total > basis.read
            yield t("advice.some" if partial else "advice.reviews", n=basis.read, total=basis.total)
            yield t("advice.counted", n=basis.counted, unhappy=basis.unhappy)
            if basis.sampling != "plain":
                yield t(f"advice.{basis.sampling}")
        if basis.tagged:
            yield t("advice.tagged", n=basis.tagged)
        if basis.rating is not None:
            yield t("advice.rating", rating=basis.rating)


def _variant(listing: Listing) -> str:
    return f"{listing.variant} {money(listing.offer, listing.offer.price or Decimal())}".strip()


def _yuan(amount: Decimal) -> str:
    return f"¥{amount:,.2f}".removesuffix(".00")


def money(offer: Offer, amount: Decimal) -> str:
    return _yuan(amount) if in_yuan(offer) else f"{amount:,.2f} {offer.currency}"
