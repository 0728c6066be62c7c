"""One record from several sites' accounts of a film."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from caifeng.film.matching import first_year
from caifeng.records import Film

_NAMES = [field.name for field in fields(Film)]
_LISTS = [field.name for field in fields(Film) if field.default == () and field.name != "star_shares"]


def merge(films: Sequence[Film]) -> Film:
    """The fullest record, with its gaps filled and its lists extended from the others."""
    films = sorted(films, key=lambda film: -sum(bool(getattr(film, name)) for name in _NAMES))
    merged: dict[str, Any] = {
        name: value for film in reversed(films) for name in _NAMES if (value := getattr(film, name))
    }
    for name in _LISTS:
        merged[name] = tuple(dict.fromkeys(item for film in films for item in getattr(film, name)))
    titles = dict.fromkeys((*merged["aliases"], *(film.title for film in films)))
    rated = [(film.rating, film.rating_count or 1) for film in films if film.rating]
    votes = sum(count for _, count in rated)
    merged |= {
        "aliases": tuple(title for title in titles if title != films[0].title),
        "year": min(filter(None, map(first_year, films)), default=None),
        "rating": round(sum(rating * count for rating, count in rated) / votes, 1) if rated else None,
        "rating_count": sum(film.rating_count or 0 for film in films) or None,
    }
    return replace(films[0], **merged)
