"""The tasks that read a whole file, or all stored articles, and store nothing."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar, get_args

import numpy as np

from caifeng.batches import batched
from caifeng.errors import CaifengError, UsageError, check_choice
from caifeng.inputs.files import is_given, is_path, name_of, open_file
from caifeng.inputs.rows import read_records, read_rows
from caifeng.messages import Option, msg
from caifeng.news.analysis import stream, tasks
from caifeng.news.analysis.heat import DAY
from caifeng.news.analysis.stories import Lead, headline, time_of, whole
from caifeng.news.analysis.stream import Arrival, Assignment
from caifeng.news.results import Linked, Method, Named, Novelty, Placed, Segmented, Stance, Tracked
from caifeng.records import Article, Offer
from caifeng.sources.tables.records import offers_in
from caifeng.store import ledger, records
from caifeng.store.folder import Columns, Data, Folder
from caifeng.text.charsets import decode
from caifeng.text.normalise import fold, squeeze

T = TypeVar("T")

_BATCH = 1000
_TOO_MANY = msg("{method} takes at most {n:,} articles. The default method takes any number.")
_NOT_AMONG = msg("{file}, pair {row}: {name!r} is no text, and no story has that id in {among}.")
_NO_STORIES = msg("{file}, pair {row}: {name!r} is no text, and no story has that id, as {option} was not given.")


def detect(folder: Folder, file: Data | None, columns: Columns, method: Method, granularity: float) -> list[Placed]:
    arrivals = in_time_order(_articles(folder, file, columns))
    folder.progress(msg("Finding topics among {n:,} articles", n=len(arrivals)))
    found = stream.detect(arrivals, granularity) if method == "average-link" else classic(arrivals, method, granularity)
    numbers = {topic: n for n, topic in enumerate(dict.fromkeys(own.topic for own in found), 1)}
    # Another method's topics must not be mistaken for those that the workspace keeps.
    ids = {topic: ledger.spell("topic", n) if file is not None else f"c{n}" for topic, n in numbers.items()}
    return [
        Placed(article.id, ids[own.topic], own.development, own.story, own.routine, headline(article), article.url)
        for (_, _, article), own in sorted(zip(arrivals, found, strict=True))
    ]


def classic(arrivals: Sequence[Arrival], method: Method, granularity: float) -> list[Assignment]:
    """Clusters by one of the textbook methods. They have no developments, so each story counts as one."""
    from caifeng.news.analysis.methods import METHODS, MOST_ARTICLES
    from caifeng.news.analysis.stories import lead

    check_choice(msg("The method"), method, get_args(Method))
    if len(arrivals) > MOST_ARTICLES:
        raise UsageError(_TOO_MANY.filled(method=method, n=MOST_ARTICLES))
    if not arrivals:
        return []
    stories = tasks.stories_of(arrivals)
    labels, firsts = METHODS[method](stories.vectors, granularity).tolist(), [arrivals[n] for n in stories.originals]
    found = [
        Assignment(label, n, n, lead(article).routine) for label, (n, _, article) in zip(labels, firsts, strict=True)
    ]
    return [found[place] for place in stories.places]


def segment(folder: Folder, file: Data, columns: Columns) -> Iterator[Segmented]:
    from caifeng.news.analysis.segments import starts

    for article in _bulletins(folder, file, columns):
        found = starts(article.text)
        yield Segmented(article.id, tuple(found), tuple(squeeze(article.text[n : n + 30]) for n in found))


def new_events(folder: Folder, file: Data | None, columns: Columns) -> list[Novelty]:
    arrivals = in_time_order(_articles(folder, file, columns))
    if not arrivals:
        return []
    ids = [arrival.article.id or arrival.article.url for arrival in arrivals] + [None]
    return [
        Novelty(article.id, novelty >= tasks.NEW, round(novelty, 3), ids[nearest], headline(article))
        for (_, _, article), novelty, nearest in sorted(
            zip(arrivals, *(own.tolist() for own in tasks.novelties(arrivals)), strict=True)
        )
    ]


def link(folder: Folder, pairs: Data, among: Data | None, columns: Columns) -> list[Linked]:
    """A side is a story's text, an object with `title` and `text`, or the id or URL of a story `among` others."""
    rows = list(read_rows(folder, pairs, ["left", "right"], ["id"], columns))
    articles = _articles(folder, among, None) if is_given(among) else []
    known = _names(articles)

    def place(side: Offer, row: str) -> int:
        text = str(side.extra.get("text") or "")
        name = side.title + text or side.id or ""
        if name not in known:
            if name and name.isascii() and " " not in name:
                fault = _NOT_AMONG if is_given(among) else _NO_STORIES
                tables = {"file": name_of(pairs), "among": is_given(among) and name_of(among)}
                raise CaifengError(fault.filled(row=row, name=name, option=Option("stories"), **tables))
            known[name] = len(articles)
            articles.append(Article(title=side.title, text=text) if text else Article(text=side.title))
        return known[name]

    lefts, rights = (offers_in([row[side] for row in rows]) for side in ("left", "right"))
    given = zip(rows, lefts, rights, strict=True)
    sides = np.array([[place(side, row["id"]) for side in pair] for row, *pair in given])
    if not rows:
        return []
    arrivals = in_time_order(articles)
    scores = tasks.links(arrivals, *_ranks(arrivals)[sides].T).tolist()
    return [Linked(row["id"], score >= tasks.LINKED, round(score, 3)) for row, score in zip(rows, scores, strict=True)]


def track(folder: Folder, file: Data | None, columns: Columns, examples: Sequence[str], phrase: str) -> list[Tracked]:
    if not examples and not phrase.strip():
        fault = msg("Say what to track: a phrase, or the ids of a few stories with {option}.")
        raise UsageError(fault.filled(option=Option("examples", "--example")))
    articles = _articles(folder, file, columns)
    known, arrivals = _names(articles), in_time_order(articles)
    if unknown := [example for example in examples if example not in known]:
        place = name_of(file) if is_given(file) else msg("the workspace")
        raise CaifengError(msg("No story in {place} has the id or URL {name}.", place=place, name=unknown[0]))
    if not articles:
        return []
    stories, ranks = tasks.stories_of(arrivals, [Lead(fold(phrase), "", False)]), _ranks(arrivals)
    if not examples and not stories.extras.nnz:
        raise UsageError(msg("{phrase!r} has no word that could tell one topic from another.", phrase=phrase))
    scores = tasks.track(stories, tasks.topics_of(arrivals), [ranks[known[example]] for example in examples])[
        ranks
    ].tolist()
    return [
        Tracked(own.id, score >= tasks.ON_TOPIC, round(score, 3), own.published, headline(own), own.url)
        for own, score in zip(articles, scores, strict=True)
    ]


def names(folder: Folder, file: Data, columns: Columns) -> Iterator[Named]:
    from caifeng.news.analysis.names import names as names_in

    for batch in _in_batches(folder, _bulletins(folder, file, columns)):
        for article, (people, organisations, places) in zip(batch, names_in(list(map(whole, batch))), strict=True):
            yield Named(article.id, tuple(people), tuple(organisations), tuple(places), headline(article))


def tone(folder: Folder, file: Data, subject: str | None, columns: Columns) -> Iterator[Stance]:
    from caifeng.news.analysis.tone import tones_towards

    if subject is None:
        rows = read_rows(folder, file, ["text", "subject"], ["id", "title"], columns)
        pairs = ((Article(id=row["id"], title=row["title"], text=row["text"] or ""), row["subject"]) for row in rows)
    elif subject.strip():
        pairs = ((article, subject) for article in read_records(folder, file, Article, columns))
    else:
        raise UsageError(
            msg("{option} is empty. Give the name of a firm, a person or a brand.", option=Option("subject"))
        )
    for batch in _in_batches(folder, pairs):
        found = tones_towards([article for article, _ in batch], [name or "" for _, name in batch])
        for (article, name), label in zip(batch, found, strict=True):
            yield Stance(article.id, name, label or "neutral", label is not None, headline(article))


def in_time_order(articles: Sequence[Article]) -> list[Arrival]:
    """Numbers the articles from 1 and sorts them by time. An undated one takes the time of the one before it."""
    times = [seconds and seconds / DAY for seconds in map(time_of, articles)]
    time, arrivals = next(filter(None, times), 0.0), []
    for number, (article, own) in enumerate(zip(articles, times, strict=True), 1):
        arrivals.append(Arrival(number, time := own or time, article))
    return sorted(arrivals, key=lambda arrival: arrival.time)


def _in_batches(folder: Folder, rows: Iterable[T]) -> Iterator[list[T]]:
    for number, batch in enumerate(batched(rows, _BATCH)):
        yield batch
        folder.progress(msg("{n:,} articles read", n=number * _BATCH + len(batch)))


def _articles(folder: Folder, file: Data | None, columns: Columns) -> list[Article]:
    if file is None:
        return [row.record for row in records.scan(folder.database(), Article)]
    return list(read_records(folder, file, Article, columns))


def _bulletins(folder: Folder, file: Data, columns: Columns) -> Iterable[Article]:
    """A text file is one bulletin. As a table, each of its paragraphs would be one."""
    if columns or not is_path(file) or Path(file).suffix.lower() != ".txt":
        return read_records(folder, file, Article, columns)
    with open_file(file) as opened:
        return [Article(id="1", text=decode(opened.stream.read(), opened.name))]


def _names(articles: Sequence[Article]) -> dict[str, int]:
    return {name: n for n, article in enumerate(articles) for name in (article.id, article.url) if name}


def _ranks(arrivals: Sequence[Arrival]) -> np.ndarray:
    """For each article as given, its place in order of time."""
    return np.argsort([arrival.number for arrival in arrivals])
