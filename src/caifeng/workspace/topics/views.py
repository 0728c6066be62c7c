"""Hot lists and curves from the stored topics."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

from caifeng.errors import UsageError
from caifeng.news import heat, timeline
from caifeng.news.heat import DAY, SECONDS, Heat, Period, Sighting
from caifeng.news.results import Point, Topic, Unit
from caifeng.records import BEIJING
from caifeng.store import ledger, topics
from caifeng.store.database import Database
from caifeng.store.topic_memory import Placement

_SHORTLIST = 15
"""Developments looked at for each topic that a hot list is to show."""
_SAMPLE = 50
_MOST_POINTS = 20_000


def period(db: Database, days: float | None, end: datetime | None) -> Period:
    """It ends with the newest story unless told otherwise, so an archive has a hot list too."""
    if days is not None and not days > 0:
        raise UsageError("The period must be longer than 0 days.")
    first, last = topics.extent(db) or (0, 0)
    if end:
        last = (end if end.tzinfo else end.replace(tzinfo=BEIJING)).timestamp()
    start = min(first, last) - 1 if days is None else max(last - days * DAY, -1)
    return Period(start, last, topics.collected(db, start, last))


def hot(db: Database, when: Period, limit: int | None, muted: bool) -> list[Topic]:
    hidden = [] if muted else [number for number, said in topics.decisions(db).items() if said.get("mute")]
    shortlist = topics.leading(db, when.start, when.end, limit and _SHORTLIST * max(limit, 20), hidden)
    articles = _articles(db, shortlist, when.start, when.end)
    heats = {number: heat.heat(own, when) for number, own in articles.items()}
    ranked = sorted(heats, key=lambda number: (-heats[number].heat, number))[:limit]
    return _described(db, {number: heats[number] for number in ranked}, articles, when)


def one(db: Database, number: int, when: Period) -> Topic:
    articles = _articles(db, [number], when.start, when.end)
    [topic] = _described(db, {number: heat.heat(articles[number], when)}, articles, when)
    return topic


def curves(
    db: Database, numbers: Sequence[int], unit: Unit | None, days: float | None, end: datetime | None
) -> list[Point]:
    """Over the topics' whole lives, unless a period is given."""
    lives = topics.lives(db, numbers).values()
    first, last = min((life[0] for life in lives), default=0), max((life[1] for life in lives), default=0)
    if days or end:
        when = period(db, days, end)
        first, last = when.start + 1 if days else min(first, when.end), when.end
    unit = unit or ("hour" if last - first <= 2 * DAY else "day" if last - first <= 120 * DAY else "week")
    starts = heat.slots(first, last, unit)
    if len(starts) > _MOST_POINTS:
        raise UsageError(f"That would be over {_MOST_POINTS:,} points. Choose a longer unit or a shorter period.")
    start, stop = starts.start, starts.start + len(starts) * SECONDS[unit] - 1e-3
    articles, totals = _articles(db, numbers, start - 1e-3, stop), heat.by_slot(topics.collected(db, start, stop), unit)
    return [p for n in numbers for p in heat.curve(ledger.spell("topic", n), articles[n], totals, starts, unit)]


def _articles(db: Database, numbers: Collection[int], start: float, end: float) -> defaultdict[int, list[Sighting]]:
    found = defaultdict(list)
    for row in topics.sightings(db, numbers, start, end):
        found[row[0]].append(Sighting._make(row))
    for own in found.values():
        own.sort(key=lambda article: article.time)
    return found


def _sample(db: Database, articles: Sequence[Sighting]) -> list[Placement]:
    return topics.placements(db, [article.record for article in articles[:: len(articles) // _SAMPLE + 1]])


def _described(
    db: Database, heats: Mapping[int, Heat], articles: Mapping[int, Sequence[Sighting]], when: Period
) -> list[Topic]:
    lives, decisions = topics.lives(db, heats), topics.decisions(db)

    def describe(number: int) -> Topic:
        own, (degree, leaders), (first, last) = articles[number], heats[number], lives[number]
        said: Mapping[Any, Any] = decisions.get(number, {})
        face = timeline.most_typical(
            _sample(db, leaders) or topics.placements(db, [topics.founder(db, number)]),
            _sample(db, own) if len(own) > len(leaders) else (),
            when.age if leaders else None,
        )
        return Topic(
            id=ledger.spell("topic", number),
            headline=said.get("name") or face.title,
            url=face.url,
            development=face.development if leaders else None,
            heat=round(degree, 3),
            attention=round(len(own) / (when.collected or 1), 5),
            stage=when.stage([article.time for article in own], first),
            stories=len({article.story for article in own}),
            articles=len(own),
            sources=timeline.sources(article.source for article in own),
            first=heat.moment(first),
            last=heat.moment(last),
            routine=bool(leaders and leaders[0].routine),
            followed=bool(said.get("follow")),
            muted=bool(said.get("mute")),
        )

    return list(map(describe, heats))
