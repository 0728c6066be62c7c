"""Pools the evidence on a product, and corrects it for how it was collected."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import sqrt

from caifeng.shop.advice.evidence import Reviewed, Tag
from caifeng.shop.advice.results import Basis, Sampling

USUAL_UNHAPPY = 0.05
"""The share of three stars or fewer that Chinese shops show for most goods."""
_PLAUSIBLE_UNHAPPY = 0.12
_ENOUGH, _TOO_MANY_WITHOUT_FAULT = 30, 100
_STARS_LOST = 3.5
"""By an unhappy buyer, on average."""


class Evidence:
    """On one product. `praise` and `complaints` are corrected counts by category; `counts` are as they were found."""

    def __init__(
        self,
        reviews: Iterable[Reviewed],
        tags: Iterable[tuple[str, Sequence[Tag]]],
        ratings: Iterable[tuple[float, int]],
    ) -> None:
        """Tags come with their shop, and ratings with the number of people who gave them."""
        self.reviews = _distinct(reviews)
        widest: tuple[float | None, int] = max(ratings, key=lambda pair: pair[1], default=(None, 0))
        self.rating, self.raters = widest
        # A shop shows the same tags on every colour and size of a product.
        self.tags: dict[tuple[str, str], Tag] = {}
        for shop, some in tags:
            for tag in some:
                if (held := self.tags.get((shop, tag.phrase))) is None or held.count < tag.count:
                    self.tags[shop, tag.phrase] = tag
        self.pleased = self.unhappy = 0.0
        self.praise: dict[str, float] = defaultdict(float)
        self.complaints: dict[str, float] = defaultdict(float)
        for own in self.reviews:
            self._add(own)

    def _add(self, own: Reviewed) -> None:
        sampling = sampling_of(own)
        trust, weight = 1 - own.paid / own.read, self._unhappy_weight(own, sampling)
        unseen = _odds(self._expected_unhappy(own)) if sampling == "only_praise" else 0
        self.pleased += trust * own.pleased
        self.unhappy += weight * own.unhappy + unseen * own.pleased
        for category, n in own.aspects.items():
            self.praise[category] += trust * n.pleased_praise + weight * n.unhappy_praise
            self.complaints[category] += n.pleased_complaints + weight * n.unhappy_complaints
            self.complaints[category] += unseen * n.pleased_praise

    def _unhappy_weight(self, own: Reviewed, sampling: Sampling) -> float:
        if sampling in ("plain", "only_praise") or not own.unhappy:
            return 1
        found = own.unhappy / (own.pleased or _ENOUGH)
        odds = _odds(self._expected_unhappy(own))
        if sampling == "likely_by_stars" and self.rating is None:
            # The goods may really be that bad, so go only halfway: more complaints still rank lower.
            return min(1, max(sqrt(odds * found), _odds(_PLAUSIBLE_UNHAPPY)) / found)
        return min(1, odds / found)

    def _expected_unhappy(self, own: Reviewed) -> float:
        if self.rating is not None:
            return unhappy_share(self.rating)
        pleased, unhappy = own.unfiltered
        return (unhappy + USUAL_UNHAPPY * _ENOUGH) / (pleased + unhappy + _ENOUGH)

    def counts(self, category: str) -> tuple[int, int]:
        """Reviews that praise and that fault it."""
        found = [own.aspects[category] for own in self.reviews if category in own.aspects]
        praise = sum(n.pleased_praise + n.unhappy_praise for n in found)
        return praise, sum(n.pleased_complaints + n.unhappy_complaints for n in found)

    def tagged(self, category: str | None, *, praising: bool) -> Mapping[str, int]:
        found: Counter[str] = Counter()
        for tag in self.tags.values():
            if category in (None, tag.category) and tag.praises == praising:
                found[tag.phrase] += tag.count
        return dict(found.most_common()) if found else {}

    def categories(self) -> list[str]:
        return list(dict.fromkeys([*self.praise, *(tag.category for tag in self.tags.values())]))

    def basis(self) -> Basis:
        unhappy, judged = sum(own.unhappy for own in self.reviews), self.pleased + self.unhappy
        return Basis(
            read=sum(own.read for own in self.reviews),
            counted=sum(own.pleased for own in self.reviews) + unhappy,
            total=max((own.total or 0 for own in self.reviews), default=0) or self.raters or None,
            unhappy=unhappy,
            pleased=round(self.pleased / judged, 3) if self.pleased else None,
            sampling=sampling_of(self.reviews[0]) if self.reviews else "plain",
            tagged=sum(tag.count for tag in self.tags.values()),
            rating=self.rating,
        )


def sampling_of(own: Reviewed) -> Sampling:
    """Files seldom say that they were collected by star filter, but their stars show it."""
    rated, counted = own.low_stars + own.high_stars, own.pleased + own.unhappy
    if own.total and own.read >= own.total:
        return "plain"
    if own.filtered:
        return "by_stars" if own.unhappy else "only_praise"
    if sum(own.unfiltered) > counted / 2:
        return "plain"
    if not own.low_stars and rated >= _TOO_MANY_WITHOUT_FAULT:
        return "only_praise"
    return "likely_by_stars" if rated >= _ENOUGH and own.low_stars > _PLAUSIBLE_UNHAPPY * rated else "plain"


def unhappy_share(rating: float) -> float:
    return min(max((5 - rating) / _STARS_LOST, 0.01), 0.99)


def _odds(share: float) -> float:
    return share / (1 - share)


def _distinct(reviews: Iterable[Reviewed]) -> list[Reviewed]:
    """The largest first, and none that mostly repeats a larger one."""
    kept: list[Reviewed] = []
    seen: set[int] = set()
    for own in sorted(reviews, key=lambda own: -own.read):
        if len(own.sketch & seen) <= len(own.sketch) / 2:
            kept.append(own)
            seen |= own.sketch
    return kept
