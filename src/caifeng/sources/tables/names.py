"""What headers mean, as `names.toml` has it."""

import re
from collections.abc import Collection
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from caifeng.records import Kind
from caifeng.text.files import bundled_toml

_DATA = bundled_toml(__file__, "names.toml")
_NOISE = re.compile(r"\([^()]*\)|/[十百千]?[万千亿]?元$|[\s_\-:*\"'\ufeff\u200b]")
_MULTIPLE = re.compile(r"[(/][^()]*?([十百千]?万|千|亿)(?![克米瓦卡])")

UNKNOWN = frozenset(_DATA["unknown"].split())
NULL = frozenset(_DATA["null"].split())
SITES: dict[str, str] = {name: site for site, names in _DATA["sites"].items() for name in (site, *names.split())}


class Platform(NamedTuple):
    site: str
    kind: Kind
    columns: dict[str, str]


def key(header: str) -> str:
    """What is left of a header when its spelling does not count."""
    return _NOISE.sub("", normalize("NFKC", header).lower())


def multiple_in(header: str) -> str | None:
    """The 万 of `价格(万元)`."""
    found = _MULTIPLE.search(normalize("NFKC", header))
    return found[1] if found else None


def _keys(names: str) -> list[str]:
    return names.replace("_", "").split()


@cache
def usual_names(shape: str) -> dict[str, list[str]]:
    """Keys by field, best first, for a kind of record or for `plain` rows."""
    own, common = _DATA["fields"][shape], {} if shape == "plain" else _DATA["fields"]["all"]
    return {field: _keys(f"{field} {own.get(field, '')} {common.get(field, '')}") for field in {**own, **common}}


def weak_names(shape: str, field: str) -> list[str]:
    return _keys(_DATA["weak"].get(shape, {}).get(field, ""))


@cache
def all_names() -> frozenset[str]:
    return frozenset(name for shape in _DATA["fields"] for names in usual_names(shape).values() for name in names)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(_DATA[name], re.VERBOSE)


def is_personal(header: str) -> bool:
    name = key(header)
    return bool(_pattern("personal").search(name)) and not _pattern("not_personal").search(name)


def domain_of(headers: Collection[str]) -> str | None:
    keys = set(map(key, headers))
    return next((domain for domain, names in _DATA["domains"].items() if keys.intersection(_keys(names))), None)


def platform_of(headers: Collection[str]) -> Platform | None:
    for entry in _DATA["platforms"]:
        if {*entry["has"].split(), *entry["columns"].values()}.issubset(headers):
            return Platform(entry["site"], entry["kind"], entry["columns"])
    return None
