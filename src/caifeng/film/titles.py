"""What a title says besides the name: a year, a season, a sequel's number, an edition."""

import re
from typing import NamedTuple

from caifeng.text.normalise import fold

_DIGITS = "零一二三四五六七八九"
_YEAR = re.compile(r"(?<=.)\(((?:19|20)\d\d)\)")
_SEASON = re.compile(r"(?<=.)(?:第([\d一二三四五六七八九十]{1,3})季|season (\d{1,3}))")
_NOTE = re.compile(r"(?<=.)[(\[【]([^()\[\]【】]{1,12})[)\]】]")
_PART = re.compile(r"[上中下][集部]?|\d+")
_SEQUEL = re.compile(r"(?<=[^\d.])(\d{1,2}|(?<![a-z])(?:ii|iii|iv))(?=$|[\s:之])")
_ROMAN = {"ii": 2, "iii": 3, "iv": 4}
_MARKS = re.compile(r"[\W_]+")


class Title(NamedTuple):
    name: str
    """Folded, and without punctuation, year, season or notes such as （普通话）."""
    year: int | None
    season: int | None
    sequel: int | None
    part: str | None
    """上 or 下."""


def bare(text: str) -> str:
    return _MARKS.sub("", fold(text))


def parse_title(title: str) -> Title:
    text = fold(title)
    year, season = _YEAR.search(text), _SEASON.search(text)
    text = _SEASON.sub("", _YEAR.sub("", text))
    parts = [note[0] for note in _NOTE.findall(text) if _PART.fullmatch(note)]
    text = _NOTE.sub("", text).strip()
    sequel = _SEQUEL.search(text)
    return Title(
        _MARKS.sub("", text) or text,
        int(year[1]) if year else None,
        _number(season[1] or season[2]) if season else None,
        _ROMAN.get(sequel[1]) or int(sequel[1]) if sequel else None,
        parts[0] if parts else None,
    )


def _number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    tens, ten, units = text.rpartition("十")
    return (10 * max(_DIGITS.find(tens), 1) if ten else 0) + max(_DIGITS.find(units), 0)
