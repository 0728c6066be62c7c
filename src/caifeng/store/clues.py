"""What a record can be recognised by, and what tells two records apart. Both work on stored fields."""

import re
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

import msgspec

from caifeng.records import RELATIVE_TIME

Fields = Mapping[str, Any]

decode = msgspec.json.Decoder(dict[str, Any]).decode
_encode = msgspec.json.Encoder().encode
_new_digest, _as_number = blake2b(digest_size=7).copy, int.from_bytes
_PERMALINK = re.compile(r"(comment|review|reply|answer)s?[/=_-]?(id=)?\d{4}", re.IGNORECASE)
_VARIANT = re.compile(
    r"[规規]格|[颜顏]色|版本|尺[码碼寸]|型[号號]|套餐|容量|内存|款式|配置|口味|属性|成色|sku|variant|spec|colou?r|size|model",
    re.IGNORECASE,
)
_AS_A_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[,.\s]\d{3})+)(?:\.00?)?")
_CHOSEN = re.compile(r"[?&](?:sku_?id|sku|variant)=([^&#]+)", re.IGNORECASE)
_SIZE_OR_COLOUR = (
    r"(?i)\d+(?:\.\d+)? ?(?:[gt]b?|ml|l|kg|[克升斤码]|英?寸)(?![a-z])|\d+(?=\+\d)|(?<=\d\+)\d+(?![\d.]* ?[gt])"
    r"|(?<!\w)\w{1,2}[黑白红蓝绿金银灰紫粉黄色](?!\w)|[黑白红蓝绿金银灰紫粉黄]色"
)
_EXCLUSIVE = {
    "article": ("site",),
    "film": ("site", "season"),
    "review": ("site", "subject_id"),
    "offer": ("site", "seller", "currency"),
    "row": ("table", "key"),
}
"""Fields that one thing cannot have two values of."""
_SAID = ("title", "text", "stars", "price", "specs", "year", "rating", "published", "subject", "variant", "author")
_NAMING = ("id", "site", "url", "title", "seller", "year", "season")
_PROSE = ("title", "text", "synopsis")
_CREDITS = ("author", "source", "brand", "directors", "year", "stars")
_OF_ONE_THING = re.compile(r"(?!.*(?:list|search|cat(?:egory)?(?:_?id)?[=/])).*\d{5}", re.IGNORECASE)
"""An address with the number of a page, and no sign of being a list's."""
_STOCK_PHRASE = 7
"""Characters of the longest headline or text that two stories or reviews may well have in common."""
_SIMILAR, _SAME_STORY = 60, 90
"""How alike two texts are at least, in percent. Notices and bulletins follow templates, so they need more."""
_COMPARED = 500
"""Characters of a text."""


def given_id(kind: str, fields: Fields) -> str | None:
    """The source's id, however a spreadsheet has spelt it. For a review without one, the address of its own page."""
    id: str | None = fields.get("id")
    if not id:
        return fields["url"] if kind == "review" and "url" in fields and _PERMALINK.search(fields["url"]) else None
    if not (id.isascii() and id.isalnum()) and (number := _AS_A_NUMBER.fullmatch(id)):
        return "".join(str(int(digit)) for digit in number[1] if digit.isdecimal())
    return id


def clue(kind: str, fields: Fields) -> int:
    """A hash that equal rows share. It is positive if it is evidence of identity, and negative if only of content.

    Evidence is a URL, an author with a time, or a seller with a title. Reviews share their subject's URL.
    """
    sign = 1
    if kind != "review" and "url" in fields:
        parts: object = _address(fields["url"])
    elif "extra" in fields and has_relative_time(fields):
        sign, parts = 1 if "author" in fields else -1, [*map(fields.get, ("author", "subject_id", "text"))]
    elif "author" in fields and "published" in fields:
        parts = fields["author"], fields["published"]
    elif "seller" in fields:
        parts = fields["seller"], fields.get("title")
    else:
        sign, parts = -1, _content(kind, fields)
    digest = _new_digest()
    digest.update(_encode((kind, parts)))
    return sign * _as_number(digest.digest())


def _content(kind: str, fields: Fields) -> tuple[object, ...]:
    get = fields.get
    match kind:
        case "review":
            return get("text"), get("stars"), get("published"), get("subject_id"), get("subject"), get("url")
        case "article":
            return get("title"), get("text"), get("published"), get("source")
        case "film":
            return get("title"), get("year"), get("season")
        case "offer":
            return (get("title"),)
        case "row":
            return get("table"), get("key")
    raise KeyError(kind)


def _address(url: str) -> str:
    if "?" in url:
        from caifeng.text.urls import canonical

        # After a # may stand the only difference between two addresses.
        url = (canonical(url) or url) + "".join(url.partition("#")[1:])
    return url.removeprefix("https:").removeprefix("http:").rstrip("/")


def name(fields: Fields) -> str:
    """Its title, else its text."""
    return str(fields.get("title") or fields.get("text", ""))


def similar(one: str, other: str, least: int = _SIMILAR) -> bool:
    """Whether one text could be the other, corrected or cut short."""
    if one == other:
        return True
    from rapidfuzz.fuzz import ratio

    short, long = sorted((one[:_COMPARED].rstrip("…."), other[:_COMPARED].rstrip("….")), key=len)
    return (len(short) > 5 and short in long) or ratio(short, long) >= least


def is_row_number(id: str) -> bool:
    return id.isdecimal() and len(id) < 4


def variant(fields: Fields) -> dict[str, object]:
    """Of an offer: its size, colour and the like, by the name of the column."""
    kept = {**fields.get("specs", {}), **fields.get("extra", {})}
    if chosen := _CHOSEN.search(fields.get("url", "")):
        kept["variant in the address"] = chosen[1]
    return {column: value for column, value in kept.items() if _VARIANT.search(column)}


def differ(one: Fields, other: Fields, *names: str) -> bool:
    """Whether both know one of these fields, with different values."""
    return any(name in one and name in other and one[name] != other[name] for name in names)


def exclude(kind: str, one: Fields, other: Fields) -> bool:
    """Whether they are two things, whatever else they share."""
    if differ(one, other, *_EXCLUSIVE[kind]):
        return True
    if kind != "offer":
        return False
    own = variant(one)
    return (bool(own) and differ(own, variant(other), *own)) or _name_variants(name(one), name(other))


def _name_variants(title: str, other: str) -> bool:
    """Whether two titles are the same but for a size or a colour that each names."""
    if title == other or len({"".join(re.sub(_SIZE_OR_COLOUR, "", own).split()) for own in (title, other)}) > 1:
        return False
    ours, theirs = (
        {re.sub("[ b色]", "", mark.lower()).removesuffix("g") for mark in re.findall(_SIZE_OR_COLOUR, own)}
        for own in (title, other)
    )
    return bool(ours - theirs and theirs - ours)


def at_odds(one: Fields, other: Fields) -> bool:
    """Whether they name different authors, days, subjects or variants. A correction could have changed that."""
    days = {fields["published"][:10] for fields in (one, other) if _has_day(fields)}
    same_subject = "subject_id" in one and "subject_id" in other
    return len(days) > 1 or differ(one, other, "author", "variant", *["subject"] * (not same_subject))


def marks(fields: Fields) -> dict[str, Any]:
    """What tells it from other things on the same page, and seldom changes as prices and counts do."""
    found = {name: fields[name] for name in (*_PROSE, *_CREDITS) if name in fields}
    return found | {"day": fields["published"][:10]} if _has_day(fields) else found


def clashes(kind: str, one: Fields, other: Fields) -> set[str]:
    """The marks that two rows with one link both have, with values that differ by more than a correction."""
    least = _SAME_STORY if kind == "article" and not _OF_ONE_THING.match(one["url"]) else _SIMILAR
    ours, theirs = marks(one), marks(other)
    return {name for name in ours.keys() & theirs.keys() if not _resemble(name, ours[name], theirs[name], least)}


def _resemble(name: str, one: Any, other: Any, least: int) -> bool:
    if name in _PROSE:
        return similar(one, other, least)
    return not set(one).isdisjoint(other) if isinstance(one, list) else bool(one == other)


def are_two_things(kind: str, one: Fields, other: Fields) -> bool:
    """Of two rows with one link: whether more speaks against their being one thing, since edited, than for it."""
    against = clashes(kind, one, other) - {"stars"}  # they change with the text
    if kind == "review" and "author" in against:
        return True
    shared = (one.keys() & other.keys() & {*_PROSE, "author", "directors"}) - against
    if kind in ("article", "review"):
        shared = {name for name in shared if name not in _PROSE or len(one[name]) > _STOCK_PHRASE}
    same_moment = has_time_of_day(one) and one["published"] == other.get("published")
    return len(against) > len(shared) + same_moment + bool(_OF_ONE_THING.match(one["url"]))


def agree(one: Fields, other: Fields) -> bool:
    """Whether they could be one row that was written twice. Counts and kept columns may have moved meanwhile."""
    return not differ(one, other, *_SAID)


def has_relative_time(fields: Fields) -> bool:
    return "extra" in fields and RELATIVE_TIME.items() <= fields["extra"].items()


def _has_day(fields: Fields) -> bool:
    return "published" in fields and not has_relative_time(fields)


def has_time_of_day(fields: Fields) -> bool:
    return fields.get("published", "")[11:19] not in ("", "00:00:00")


def naming(fields: Fields) -> dict[str, object]:
    """What is kept of a withdrawn record, to know it again."""
    return {name: fields[name] for name in _NAMING if name in fields} | {"extra": variant(fields)}
