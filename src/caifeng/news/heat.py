"""What a topic is about, and how much attention it has."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import log2

from caifeng.news.reposts import fold_reposts
from caifeng.news.vectors import terms
from caifeng.records import BEIJING, Article

_HALF_LIFE = timedelta(days=2)


@dataclass(frozen=True, slots=True)
class Story:
    """An article and its reposts."""

    title: str
    published: datetime | None
    url: str | None
    sources: tuple[str, ...]
    """The earliest first."""


@dataclass(frozen=True, slots=True)
class Topic:
    id: str
    headline: str
    heat: float
    articles: int
    sources: tuple[str, ...]
    first: datetime | None
    last: datetime | None
    stories: tuple[Story, ...]


def describe(id: str, articles: Sequence[Article], end: datetime) -> Topic:
    """The topic as it stands at `end`."""
    copies = [[articles[place] for place in story] for story in fold_reposts(articles)]
    stories = tuple(Story(_title(story[0]), story[0].published, story[0].url, _sources(story)) for story in copies)
    sources = _sources([article for story in copies for article in story])
    attention = sum(
        _breadth(story.sources) * 0.5 ** ((end - _time(original, end)) / _HALF_LIFE)
        for story, (original, *_) in zip(stories, copies, strict=True)
    )
    times = [article.published for article in articles if article.published]
    return Topic(
        id=id,
        headline=_title(_most_typical([story[0] for story in copies])),
        heat=round(attention * _breadth(sources), 3),
        articles=len(articles),
        sources=sources,
        first=min(times, default=None),
        last=max(times, default=None),
        stories=stories,
    )


def hot_list(topics: Mapping[str, Sequence[Article]], days: int | None = None) -> list[Topic]:
    """The topics by their heat in the last days of the collection, or in all of it."""
    now = datetime.now(BEIJING)
    times = (article.published for articles in topics.values() for article in articles if article.published)
    end = max((time for time in times if time <= now), default=now)
    described = (
        describe(id, recent, end)
        for id, articles in topics.items()
        if (recent := [article for article in articles if not days or (end - _time(article, end)).days < days])
    )
    return sorted(described, key=lambda topic: -topic.heat)


def _time(article: Article, end: datetime) -> datetime:
    return min(article.published or article.observed or end, end)


def _breadth(sources: Sequence[str]) -> float:
    return log2(1 + max(len(sources), 1))


def _sources(articles: Sequence[Article]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for article in articles if (name := article.site or article.source)))


def _title(article: Article) -> str:
    return article.title or article.text.partition("\n")[0][:40]


def _most_typical(stories: Sequence[Article]) -> Article:
    if len(stories) < 3:
        return stories[0]
    own = [terms(story) for story in stories]
    spread = Counter(term for found in own for term in found)
    fit = [sum((spread[term] - 1) * n for term, n in found.items()) / (found.total() + 20) for found in own]
    return stories[fit.index(max(fit))]
