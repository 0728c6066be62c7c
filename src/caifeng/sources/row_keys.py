"""Tells the rows of a table apart: by id or link, or else by content and by how many equal rows went before."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b

from caifeng.records import Row
from caifeng.sources.addresses import without_tokens


def keyed(rows: Sequence[Row], earlier: Mapping[str, int] | None = None) -> list[Row]:
    """Gives each row of a page its key. `earlier` has the `bare_contents` of the list's pages before it.

    A link or an id that different rows of the page share does not tell them apart by itself.
    """
    marks, contents = list(map(_mark, rows)), list(map(_content, rows))
    sharers = Counter(mark for mark, _ in set(zip(marks, contents, strict=True)))
    twins, by_key = Counter(earlier), {}
    for row, mark, content in zip(rows, marks, contents, strict=True):
        twins[content] += not mark
        key = mark if mark and sharers[mark] == 1 else f"{mark or twins[content]} {content}"
        by_key[key] = replace(row, key=_digest(key))
    return list(by_key.values())


def keyed_beside(rows: Sequence[Row], unchanged: Sequence[Row], absent: Sequence[Row]) -> list[Row]:
    """Gives keys to a file's new and edited rows. The table's stored rows are `unchanged` in the file or `absent`.

    A row takes the place of an absent one with its link or id, unless other stored rows have that too.
    """
    bearers = Counter(map(_mark, (*unchanged, *absent)))
    staying = [*unchanged, *(row for row in absent if (mark := _mark(row)) and bearers[mark] > 1)]
    return keyed([*staying, *rows])[len(keyed(staying)) :] if rows else []


def bare_contents(rows: Sequence[Row]) -> Counter[str]:
    """Counts the rows that have neither id nor link, by a digest of their values."""
    return Counter(_content(row) for row in rows if not (row.id or row.url))


def _mark(row: Row) -> str | None:
    link = row.url and (without_tokens(row.url) or row.url)
    return f"{row.id} {(link or '').partition('?')[0]}" if row.id else link


def _content(row: Row) -> str:
    """Names and order are left out, so that a row keeps its key when its columns are renamed."""
    return _digest(repr(sorted(map(repr, row.fields.values()))))


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=12).hexdigest()
