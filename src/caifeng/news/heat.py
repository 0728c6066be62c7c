"""How much attention a topic has, and which way it is going. Times are Unix seconds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from math import log2, sqrt
from statistics import median
from typing import NamedTuple

import numpy as np

from caifeng.news.results import Point, Stage, Unit
from caifeng.records import BEIJING

HOUR, DAY = 3600, 86400
SECONDS: dict[Unit, int] = {"hour": HOUR, "day": DAY, "week": 7 * DAY}
_MONDAY = datetime(2001, 1, 1, tzinfo=BEIJING).timestamp()
_ROUTINE = 0.05
_RIVAL = 0.4
_RISING, _FADING = 1.3, 0.6
_TOO_LITTLE = 0.2
"""With less than this part of the usual collected, finding nothing on a topic says nothing."""


class Sighting(NamedTuple):
    """One article."""

    topic: int
    development: int
    routine: bool
    story: int
    time: float
    source: str | None
    record: int


class Period:
    """A stretch of time, with a clock that runs only as articles are collected. So a day off cools nothing."""

    def __init__(self, start: float, end: float, hours: Sequence[tuple[int, int]]) -> None:
        self.start, self.end = start, end
        self._hours, self._counts = np.array(hours, float).reshape(-1, 2).T
        self._edges = (np.repeat(self._hours, 2) + np.tile([0, 1], len(hours))).clip(start / HOUR, end / HOUR) * HOUR
        self._clock = self._running(self._counts)
        self.collected = int(self._counts.sum())

    def age(self, time: float) -> float:
        """The part of the period's articles that came later."""
        return self.ages([time])[0]

    def ages(self, times: Sequence[float]) -> list[float]:
        ages: list[float] = (1 - np.interp(times, self._edges, self._clock)).tolist() if times else []
        return ages

    def stage(self, times: Sequence[float], born: float) -> Stage:
        """From the topic's articles in each third of the period, with thirds measured in articles on other topics."""
        if not times:
            return "fading"
        own = np.bincount(np.searchsorted(self._hours, np.floor_divide(times, HOUR)), minlength=len(self._hours))
        ticks = np.interp([born, *times], self._edges, self._running(self._counts - own + 0.5))
        early, middle, late = np.bincount(np.minimum(ticks[1:] * 3, 2).astype(int), minlength=3)
        if born > self.start and ticks[0] >= 2 / 3:
            return "new"
        return "fading" if late < _FADING * max(early, middle) else "rising" if late > _RISING * middle else "peak"

    @staticmethod
    def _running(counts: np.ndarray) -> np.ndarray:
        """The part collected by the start and by the end of each hour."""
        totals = np.cumsum(counts)
        return np.asarray(np.column_stack([totals - counts, totals]).ravel() / (counts.sum() or 1))


class Heat(NamedTuple):
    heat: float
    leaders: list[Sighting]
    """The articles of the hottest few developments, from which the headline is taken."""


def heat(articles: Iterable[Sighting], period: Period) -> Heat:
    """Of one topic. The nth hottest development counts 1/n, so a broad theme cannot outweigh an event."""
    developments, days = defaultdict(list), set()
    for article in articles:
        developments[article.development].append(article)
        days.add((article.time - _MONDAY) // DAY)
    ages = period.ages([own[-1].time for own in developments.values()])
    ranked = sorted(
        (Heat(strength(own) / (1 + 2 * age), own) for own, age in zip(developments.values(), ages, strict=True)),
        key=lambda found: -found.heat,
    )
    total = sum(found.heat / rank for rank, found in enumerate(ranked, 1))
    leaders = [article for found in ranked[:8] if found.heat >= _RIVAL * ranked[0].heat for article in found.leaders]
    return Heat(total * (1 + log2(len(days) or 1) / 8), leaders)


def strength(development: Sequence[Sighting]) -> float:
    """Volume times breadth, from articles in order of time. A source that only reposted counts half."""
    discount = _ROUTINE if development[0].routine else 1
    if len(development) == 1:
        return discount
    carriers: defaultdict[int, dict[str | None, None]] = defaultdict(dict)
    for article in development:
        carriers[article.story][article.source] = None
    volume = sum(sqrt(len(sources)) for sources in carriers.values())
    independent = {next(iter(sources)) for sources in carriers.values()}
    breadth = log2(1 + (len(independent) + len({article.source for article in development})) / 2)
    return float(discount * volume**0.75 * breadth)


def slots(start: float, end: float, unit: Unit) -> range:
    """The starts of the hours, days or weeks in Beijing that a period touches."""
    return range(_slot(start, unit), int(end) + 1, SECONDS[unit])


def by_slot(hours: Iterable[tuple[int, int]], unit: Unit) -> Counter[int]:
    collected: Counter[int] = Counter()
    for hour, count in hours:
        collected[_slot(hour * HOUR, unit)] += count
    return collected


def curve(id: str, articles: Iterable[Sighting], collected: Counter[int], starts: range, unit: Unit) -> list[Point]:
    """`level` scales the count by how many articles on other topics came, against how many usually do."""
    sources = defaultdict(list)
    for article in articles:
        sources[_slot(article.time, unit)].append(article.source)
    usual = median([total - len(sources[start]) for start, total in collected.items()] or [0])

    def point(start: int) -> Point:
        own, total = len(sources[start]), collected[start]
        level = round(own * (usual + 2) / (total - own + 2), 2) if own or total > _TOO_LITTLE * usual else None
        return Point(id, moment(start), own, len(set(sources[start]) - {None}), total, level)

    return list(map(point, starts))


def moment(time: float) -> datetime:
    return datetime.fromtimestamp(time, BEIJING)


def _slot(time: float, unit: Unit) -> int:
    return int(time - (time - _MONDAY) % SECONDS[unit] + 0.5)
