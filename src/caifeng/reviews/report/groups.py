"""Splits reviews into the groups that a report shows side by side."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from caifeng.output.wording import Wording
from caifeng.reviews.analyser import Judged
from caifeng.reviews.periods import UNITS, DateRange, day_of

_MOST, _MOST_SUBJECTS = 40, 12


class Groups(NamedTuple):
    by: str
    members: dict[str, list[Judged]]
    ordered: bool
    """Whether they have an order of their own, as dates and numbers do. Else the best liked comes first."""


def by_ranges(t: Wording, reviews: Sequence[Judged], ranges: Sequence[DateRange]) -> Groups:
    members = {dates.name: [one for one in reviews if dates.holds(one.review.published)] for dates in ranges}
    return Groups(t("reviews.by_period"), members, True)


def by_unit(t: Wording, reviews: Sequence[Judged], unit: str) -> Groups:
    names = [one.review.published and UNITS[unit](day_of(one.review.published)) for one in reviews]
    members = _gathered(t, reviews, names)
    return Groups(t("reviews.by_period"), _largest(t, dict(sorted(members.items())), _MOST), True)


def by_subject(t: Wording, reviews: Sequence[Judged]) -> Groups:
    keys = [(one.review.site, one.review.subject_id or one.review.subject) for one in reviews]
    titles = {key: one.review.subject or key[1] for key, one in zip(keys, reviews, strict=True)}
    uses = Counter(titles.values())
    names = {
        key: f"{title} ({' '.join(filter(None, key))})" if title and uses[title] > 1 else title
        for key, title in titles.items()
    }
    members = _gathered(t, reviews, [names[key] for key in keys])
    return Groups(t("reviews.by_subject"), _largest(t, members, _MOST_SUBJECTS), False)


def by_values(t: Wording, reviews: Sequence[Judged], column: str, values: Sequence[object]) -> Groups:
    names = [
        None if value is None else str(int(value) if isinstance(value, float) and value % 1 == 0 else value).strip()
        for value in values
    ]
    members = _gathered(t, reviews, names)
    try:
        numbers = {name: float(name) for name in members if name != t("reviews.blank")}
    except ValueError:
        return Groups(column, _largest(t, members, _MOST), False)
    in_order = sorted(members.items(), key=lambda pair: numbers.get(pair[0], float("inf")))
    return Groups(column, _largest(t, dict(in_order), _MOST), True)


def _gathered(t: Wording, reviews: Sequence[Judged], names: Sequence[str | None]) -> dict[str, list[Judged]]:
    members = defaultdict(list)
    for one, name in zip(reviews, names, strict=True):
        members[name or t("reviews.blank")].append(one)
    return members


def _largest(t: Wording, members: dict[str, list[Judged]], most: int) -> dict[str, list[Judged]]:
    """The rest are pooled, so that every review is in some group."""
    if len(members) <= most:
        return dict(members)
    kept = set(sorted(members, key=lambda name: -len(members[name]))[: most - 1])
    rest = [one for name, some in members.items() if name not in kept for one in some]
    others = t("reviews.others", n=len(members) - len(kept))
    return {name: some for name, some in members.items() if name in kept} | {others: rest}
