"""Whether two records tell of the same film. Remakes, sequels and other seasons do not."""

import re
from collections.abc import Hashable, Iterator
from itertools import product
from typing import NamedTuple

from rapidfuzz import fuzz

from caifeng.film.titles import Title, bare, parse_title
from caifeng.linking import Evidence, Matcher, conflict
from caifeng.records import Film


class Profile(NamedTuple):
    title: Title
    names: frozenset[str]
    year: int | None
    season: int | None
    format: str | None
    imdb: str | None
    directors: frozenset[str]
    cast: frozenset[str]
    minutes: int | None


def first_year(film: Film) -> int | None:
    """Of the first release that the record knows."""
    dated = (int(found[0]) for date in film.release_dates if (found := re.search(r"(18|19|20)\d\d", date)))
    return min(filter(None, (film.year, *dated)), default=None)


def profile(film: Film) -> Profile:
    title = parse_title(film.title)
    others = (parse_title(name).name for name in (film.original_title, *film.aliases) if name)
    return Profile(
        title,
        frozenset(filter(None, (title.name, *others))),
        title.year or first_year(film),
        film.season or title.season,
        film.format,
        film.imdb,
        frozenset(filter(None, map(bare, film.directors))),
        frozenset(filter(None, map(bare, film.cast))),
        film.minutes,
    )


def _keys(film: Profile) -> set[Hashable]:
    name = film.title.name
    keys: set[Hashable] = {("name", name) for name in film.names} | {("imdb", film.imdb or name)}
    keys |= {("dated", name, film.year), *(("pair", name[n : n + 2]) for n in range(len(name) - 1))}
    return keys | {("person", person) for person in film.directors | film.cast}


def _weigh(left: Profile, right: Profile) -> Iterator[Evidence]:
    yield from _instalments(left, right)
    yield _names(left, right)
    if left.imdb and right.imdb:
        yield Evidence("same IMDb id", 8) if left.imdb == right.imdb else conflict("another IMDb id")
    if left.format and right.format and left.format != right.format:
        yield Evidence("another format", -5)
    if left.year and right.year:
        # A distant year is no conflict, because sites give the dates of re-releases.
        gap = abs(left.year - right.year)
        yield Evidence("same year", 2) if gap == 0 else Evidence(f"years differ by {gap}", 1 if gap == 1 else -3.5)
    yield from _people("director", left.directors, right.directors, shared=3, differing=-4)
    yield from _people("actor", left.cast, right.cast, shared=2, differing=-1)
    if left.minutes and right.minutes:
        gap = abs(left.minutes - right.minutes)
        if gap <= 3:
            yield Evidence("same running time", 2)
        elif gap > 0.1 * max(left.minutes, right.minutes):
            yield Evidence("another running time", -2)


def _instalments(left: Profile, right: Profile) -> Iterator[Evidence]:
    if (left.season or 1) != (right.season or 1):
        yield conflict("another season")
    if left.title.part and right.title.part and left.title.part != right.title.part:
        yield conflict("another part")
    if (left.title.sequel or 1) != (right.title.sequel or 1) and left.names.isdisjoint(right.names):
        yield conflict("another film of the series")


def _names(left: Profile, right: Profile) -> Evidence:
    ours, theirs = left.title.name, right.title.name
    if ours and ours == theirs:
        return Evidence("same title", 6)
    if ours in right.names or theirs in left.names:
        return Evidence("one's title is the other's alias", 5)
    if left.names & right.names:
        return Evidence("a shared alias", 3)
    if fuzz.ratio(ours, theirs) >= 80 or (min(len(ours), len(theirs)) > 1 and (ours in theirs or theirs in ours)):
        return Evidence("a similar title", -0.5)
    return Evidence("another title", -3)


def _people(
    role: str, left: frozenset[str], right: frozenset[str], *, shared: float, differing: float
) -> Iterator[Evidence]:
    # Names in different scripts prove nothing, and transliterations of one name vary.
    pairs = [(a, b) for a, b in product(left, right) if a.isascii() == b.isascii()]
    if any(a == b or (min(len(a), len(b)) > 3 and fuzz.ratio(a, b) >= 70) for a, b in pairs):
        yield Evidence(f"same {role}", shared)
    elif pairs:
        yield Evidence(f"no {role} in common", differing)


SAME_FILM = Matcher(_keys, _weigh, threshold=5, margin=1.5)
