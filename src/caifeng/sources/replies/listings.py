"""Finds the lists of objects in a reply, and lays each out as a table whose columns are paths."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from caifeng.sources.jsonp import is_id, members, unpacked
from caifeng.sources.replies.fragments import objects_in
from caifeng.sources.replies.keys import Path, fit, name_of, vocabulary, words_along, words_in

T = TypeVar("T")
Scalar = str | int | float | bool
Row = dict[Path, Scalar]

_NO_WORDS = re.compile(r"(?:https?:)?//\S+|[a-z]+_[a-z_]+\d+")  # a picture, or an emoticon's code
_DEEPEST = 24
_DEEPEST_FIELD = 5
_SAMPLE = 60
_MOST_COLUMNS = 2000


class JsonItem(NamedTuple):
    row: Row
    holder: "JsonItem | None"
    """The item of another list that this one lies within."""


class JsonColumn(NamedTuple):
    path: Path
    values: list[Scalar]
    """Those that are not empty, from a sample of the items."""

    @property
    def name(self) -> frozenset[str]:
        return name_of(self.path)[0]

    @property
    def describes_writer(self) -> bool:
        """Whether it describes the writer, as `user.level` and `userStar` do."""
        return bool(words_along(self.path) & vocabulary("$person"))


@dataclass
class JsonList:
    """All the objects that stand in a list at one path."""

    path: Path
    holder: "JsonList | None"
    items: list[JsonItem] = field(default_factory=list)

    @cached_property
    def columns(self) -> list[JsonColumn]:
        values = defaultdict(list)
        for item in self.items[:: len(self.items) // _SAMPLE + 1]:
            for path, value in item.row.items():
                values[path].append(value)
        return [JsonColumn(*column) for column in islice(values.items(), _MOST_COLUMNS)]

    @cached_property
    def paths(self) -> dict[Path, JsonColumn]:
        return {column.path: column for column in self.columns}

    @cached_property
    def own_path(self) -> Path:
        """The keys between the items of the holder and this list."""
        return self.path[len(self.holder.path) :] if self.holder else self.path

    @cached_property
    def words(self) -> frozenset[str]:
        """The words in the items' keys, apart from those of what they quote and of their writers."""
        elsewhere = vocabulary("$person $trim $quoted")
        own = (column for column in self.columns if not words_along(column.path[:-1]) & elsewhere)
        return frozenset().union(*(words_along(column.path) for column in own))

    def ranked(self, field: str, accepts: Callable[[JsonColumn], object], about: str = "") -> list[JsonColumn]:
        """Returns the columns that may hold a field, the likeliest first. One that few items fill ranks lower."""
        size = min(len(self.items), _SAMPLE)
        scored = [
            (score + min(len(column.values) / size, 1), column)
            for column in self.columns
            if (score := fit(field, column.path, about)) and accepts(column)
        ]
        return [column for _, column in sorted(scored, key=lambda pair: -pair[0])]

    def best(self, field: str, accepts: Callable[[JsonColumn], object], about: str = "") -> JsonColumn | None:
        return next(iter(self.ranked(field, accepts, about)), None)


def mostly(test: Callable[[Scalar], object]) -> Callable[[JsonColumn], bool]:
    """Makes a test that a column passes if most of its values pass `test`."""
    return lambda column: 2 * sum(bool(test(value)) for value in column.values) > len(column.values)


def cell(item: JsonItem, column: JsonColumn | None, read: Callable[[Scalar], T]) -> T | None:
    value = item.row.get(column.path) if column else None
    return None if value is None else read(value)


def listings_in(reply: object) -> list[JsonList]:
    """Finds the lists of objects in a reply. Each comes before the lists within its items."""
    listings: dict[Path, JsonList] = {}

    def visit(value: object, path: Path, within: JsonList | None, holder: JsonItem | None) -> None:
        if len(path) > _DEEPEST:
            return
        if found := members(value):
            path = (*path, "")  # so that a list and the lists in its items never share a path
            listing = listings.get(path) or listings.setdefault(path, JsonList(path, within))
            for member in found:
                listing.items.append(item := JsonItem(row_of(member), holder))
                descend(member, path, listing, item)
        elif isinstance(value, dict):
            descend(value, path, within, holder)

    def descend(value: dict[str, Any], path: Path, within: JsonList | None, holder: JsonItem | None) -> None:
        for key, inner in value.items():
            if isinstance(inner := unpacked(inner), dict | list) and inner:
                visit(inner, (*path, key), within, holder)
            elif not within and isinstance(inner, str) and "</" in inner:
                visit(objects_in(inner), (*path, "comments"), None, None)

    visit(unpacked(reply), (), None, None)
    return list(listings.values())


def row_of(value: dict[str, Any]) -> Row:
    """Flattens an object into its non-empty values by path. Nested lists of other things are left out."""
    return dict(_leaves(value, ()))


def _leaves(value: dict[str, Any], path: Path) -> Iterator[tuple[Path, Scalar]]:
    for key, inner in value.items():
        inner = unpacked(inner)
        if isinstance(inner, list):
            inner = _as_one(key, inner) if inner else None
        if isinstance(inner, dict):
            if len(path) < _DEEPEST_FIELD and not is_id(key):
                yield from _leaves(inner, (*path, key))
        elif isinstance(inner, Scalar) and inner != "":
            yield (*path, key), inner


def _as_one(key: str, values: list[Any]) -> object:
    """Reduces a list to one value: its pieces of text joined, the comment that it quotes, or its first picture."""
    words = words_in(key)
    if words & vocabulary("content text rich body message segment element price") and not words & vocabulary(
        "$comment"
    ):
        runs = [_run_text(run) for run in values]
        are_sections = isinstance(values[0], dict) and "name" in words_along(tuple(values[0]))
        return None if None in runs else ("\n" if are_sections else "").join(filter(None, runs))
    return values[0] if words & vocabulary("$quoted $picture $follow_up grade") else None


def _run_text(run: object) -> str | None:
    """Returns the text of a piece of rich text, or None for an object with a time or a title of its own."""
    if not isinstance(run, dict):
        return run if isinstance(run, str) else ""
    if words_along(tuple(run)) & vocabulary("time date created ctime title price"):
        return None
    texts = (value for key, value in run.items() if key.lower() in ("text", "content", "insert", "value", "txt"))
    return next((text for text in texts if isinstance(text, str) and not _NO_WORDS.fullmatch(text)), "")
