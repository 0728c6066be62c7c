"""Ranked flat tags for a title, each with its evidence."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from caifeng.film.library import Entry, Library
from caifeng.film.matching import first_year
from caifeng.records import Film
from caifeng.text.normalise import fold

_HIGH_RATING = 8.5

Clue = tuple[Entry, float, str]
"""A tag, how sure this alone makes it, and why."""


@dataclass(frozen=True, slots=True)
class Tag:
    name: str
    facet: str
    score: float
    evidence: tuple[str, ...]


def tag(film: Film, library: Library, count: int = 10) -> list[Tag]:
    """The best `count` tags, or fewer when the record supports no more. Clues add up as independent chances."""
    clues: dict[Entry, dict[str, float]] = {}
    for entry, chance, why in (*_facts(film, library), *_content(film, library)):
        clues.setdefault(entry, {}).setdefault(why, chance)
    tags = [
        Tag(entry.name, entry.facet, round(1 - prod(1 - chance for chance in found.values()), 3), tuple(found))
        for entry, found in clues.items()
    ]
    return sorted(tags, key=lambda tag: -tag.score)[:count]


def _facts(film: Film, library: Library) -> Iterator[Clue]:
    """The first of each kind ranks high. The rest only fill places that content leaves."""
    listed = {
        "format": [film.format] if film.format else [],
        "region": film.regions[:2],
        "language": film.languages[:1],
        "director": film.directors[:2],
        "cast": film.cast[:3],
    }
    for facet, values in listed.items():
        for place, value in enumerate(values):
            entry = None if facet in ("director", "cast") else library.flatten(value)
            chance = (0.45 if facet == "cast" else 0.8) if place == 0 else 0.35 - 0.05 * place
            yield entry if entry and entry.facet == facet else Entry(value, facet), chance, f"{facet}: {value}"
    if year := first_year(film):
        decade = year // 10 * 10
        yield Entry(f"{decade % 100 if 1930 <= decade < 2000 else decade}年代", "time"), 0.8, f"year: {year}"
    if film.rating and film.rating >= _HIGH_RATING:
        yield Entry("高分", "rating"), 0.6, f"rating: {film.rating}"


def _content(film: Film, library: Library) -> Iterator[Clue]:
    for source, given, chance in (("genre", film.genres, 0.9), ("site's word", film.site_tags, 0.7)):
        for word in given:
            if word != film.title and (entry := library.flatten(word)):
                yield entry, chance, f"{source}: {word}"
    for source, text in (("title", film.title), ("synopsis", film.synopsis or "")):
        for cue, entry in library.cued(fold(text)):
            yield entry, 0.28, f"{source}: {cue}"
