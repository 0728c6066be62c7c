"""Chooses the reader for a column. What one cell leaves open, such as a scale or a date's order, its column settles."""

import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache, partial, wraps
from inspect import unwrap
from types import NoneType
from typing import Any

from caifeng.records import Offer
from caifeng.sources.tables import cells
from caifeng.sources.tables.cells import Reader

TIMES = ("published", "observed", "time")
_GLANCE = 200
_PRICES = ("price", "list_price")
_BARE_NUMBER = re.compile(r"\d[\d.,]*+(?!.*[万千亿元wk])", re.IGNORECASE)
_LISTS = "aliases genres regions languages directors writers cast site_tags watch same_as"
_COUNTS = ("likes", "total", "season", "episodes", "rating_count", "review_count", "sales")
_READERS: dict[str, Reader] = {
    **dict.fromkeys(_LISTS.split(), cells.words),
    **dict.fromkeys(("text", "title", "query"), cells.prose),
    **dict.fromkeys(("subject_id", "parent", "user", "item"), cells.reference),
    **dict.fromkeys(("url", "image", "poster"), cells.address),
    "id": cells.identifier,
    "site": cells.site,
    "currency": cells.currency,
    "year": cells.year,
    "minutes": cells.minutes,
    "format": cells.film_format,
    "in_stock": cells.flag,
    "domain": cells.one_of("film", "shop"),
    "star_shares": cells.structure(tuple[float, ...]),
    "conditional_prices": cells.prices,
    "specs": cells.structure(dict[str, str]),
    "review_tags": cells.structure(dict[str, int]),
    "extra": cells.structure(dict[str, Any]),
}
_SPELLINGS = {
    **dict.fromkeys((*TIMES, "release_dates"), ("dmy", "mdy", "ymd")),
    **dict.fromkeys(_PRICES, ("point", "comma")),
    **dict.fromkeys(("stars", "rating"), ("5", "10", "50", "100")),
}


class AmbiguousError(Exception):
    """The cells can be read in two ways. Its arguments are an example and the spellings to choose from."""


def spellings(field: str) -> tuple[str, ...]:
    """Returns what may follow the header in `--column FIELD=HEADER:SPELLING`."""
    return _SPELLINGS.get(field, ())


def spelling_of(shape: str, field: str, sample: list[Any]) -> str | None:
    """Tells a column's unusual spelling from its cells, or raises `AmbiguousError` if two are possible."""
    if field in TIMES:
        return _date_order(sample)
    if field == "release_dates":
        with suppress(AmbiguousError):  # they then stay as they are written
            return _date_order(sample)
    if field in _PRICES:
        return _decimal_mark(sample)
    if field == "stars" or (field == "rating" and shape != "plain"):
        return _scale(sample, 10 if shape == "film" else 5)
    return None


def reader_for(shape: str, field: str, spelling: str | None, now: datetime) -> Reader:
    if field in TIMES:
        return _remembering(lambda cell: cells.time(cell, now, spelling))
    if field == "release_dates":
        return partial(cells.release_dates, now=now, order=spelling)
    if field in _PRICES:
        return _remembering(cells.price_with_decimal_comma if spelling == "comma" else cells.price)
    if field in _COUNTS:
        return _remembering(cells.count)
    if field == "stars":
        return _remembering(partial(cells.stars, out_of=int(spelling or 5)))
    if field == "rating":
        if shape == "plain":
            return _remembering(_any_rating)
        top = 5 if shape == Offer.kind else 10
        return partial(cells.rating, top=top, out_of=int(spelling or top))
    return _READERS.get(field, cells.word)


def scaled(read: Reader, field: str, multiple: str | None) -> Reader:
    """Makes a reader apply the multiplier of a header such as `价格(万元)`, unless the cell names its own unit."""
    if not multiple or not (field in _PRICES or field in _COUNTS):
        return read
    return lambda cell: read(_BARE_NUMBER.sub(rf"\g<0>{multiple}", cells.verbatim(cell), 1))


def _remembering(read: Reader) -> Reader:
    """Caches a slow reader, for columns with few distinct values."""
    known = lru_cache(4096, typed=True)(read)
    return wraps(read)(lambda cell: read(cell) if type(cell) in (list, dict) else known(cell))


def read_all(read: Reader, column: list[Any]) -> list[Any]:
    """Reads many cells, and each distinct one once if they repeat. An empty one gives None."""
    read, types = unwrap(read), set(map(type, column)) - {NoneType}
    # Lists are no keys, and 1, 1.0 and True are one key.
    if types not in ({str}, {int}) or len(set(column[:_GLANCE])) > 0.9 * _GLANCE:
        return [None if cell is None or cell == "" else read(cell) for cell in column]
    distinct = set(column) - {None, ""}
    values = dict(zip(distinct, map(read, distinct), strict=True))
    return list(map(values.get, column))


def _any_rating(cell: Any) -> float | None:
    value = cells.number(cell)
    return cells.stars(cell, out_of=5) if value is None else value


def _date_order(sample: list[Any]) -> str | None:
    dates = [found for cell in sample if isinstance(cell, str) and (found := cells.DAY_AND_MONTH.match(cell))]
    if not dates:
        return None
    if all(found[0][found.end(1)] == "." and len(found[3]) == 4 for found in dates):
        return "dmy"  # nobody writes month.day.year
    orders = ["dmy", "mdy", *(["ymd"] if all(len(found[3]) == 2 for found in dates) else [])]
    misfits = {
        order: sum(int(found[order.index("m") + 1]) > 12 or int(found[order.index("d") + 1]) > 31 for found in dates)
        for order in orders
    }
    best = [order for order in orders if misfits[order] == min(misfits.values())]
    if len(best) > 1 and ("ymd" in best or any(int(found[1]) != int(found[2]) for found in dates)):
        raise AmbiguousError(dates[0][0].strip(), best)
    return best[0]


def _decimal_mark(sample: list[Any]) -> str | None:
    texts = [cell for cell in sample if isinstance(cell, str)]
    points = [text for text in texts if re.search(r"\d\.\d", text)]
    if any(not re.search(r"(?<![\d,])[1-9]\d{0,2}(\.\d{3})+(?![\d万亿])", text) for text in points):
        return None
    if any(re.search(r"\d,\d\d?(?!\d)", text) for text in texts):
        return "comma"
    if points and all(text.count(".") == 1 for text in points):
        raise AmbiguousError(points[0].strip(), ["point", "comma"])
    return None


def _scale(sample: list[Any], usual: int) -> str | None:
    """Returns the scale of ratings if many exceed the usual top. A few that do are taken for typing errors."""
    numbers = [value for cell in sample if "/" not in str(cell) and (value := cells.number(cell))]
    above = sorted(value for value in numbers if value > usual)
    if not above or 5 * len(above) < len(numbers):
        return None
    if len(above) == 1 < len(numbers):
        raise AmbiguousError(f"{above[0]:g}", [str(usual), "10" if above[0] <= 10 else "100"])
    if above[len(above) * 9 // 10] <= 10:
        return "10"
    return "50" if usual == 5 and all(value <= 50 and value % 5 == 0 for value in above) else "100"
