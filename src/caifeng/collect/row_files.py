"""Reads a table's file as rows: those that `export rows` wrote, or any others."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from caifeng.output.spreadsheets import cell_text
from caifeng.records import Record, Row
from caifeng.sources.picking import writable
from caifeng.sources.row_keys import keyed_beside
from caifeng.sources.tables.table import ROW_COLUMNS, Cells, Table
from caifeng.store import rows
from caifeng.store.database import Database
from caifeng.text.dates import parse_date

_SECOND = timedelta(seconds=1)


def rows_in(table: Table, db: Database, name: str, now: datetime) -> Iterator[Record]:
    """Yields a row for each line. One that names no table belongs to the table `name`."""
    found: defaultdict[str, list[Row]] = defaultdict(list)
    for _, cells in table.rows:
        if (row := _row(cells, name, now, is_exported=table.holds_rows)).fields:
            found[row.table].append(row)
    for own, given in found.items():
        # A spreadsheet turns lists and numbers into texts, which must not replace the values that they stand for.
        held: defaultdict[object, list[Row]] = defaultdict(list)
        seen: dict[str, datetime | None] = {}
        for row in rows.scan(db, own):
            held[_spelt(row)].append(row)
            seen[row.key] = row.observed
        unchanged: list[Row] = []
        others: list[Row] = []
        for row in given:
            if same := held.get(_spelt(row)):
                unchanged.append(same.pop(0))
            else:
                others.append(row)
        yield from unchanged
        for other in keyed_beside(others, unchanged, [row for left in held.values() for row in left]):
            # One that differs from the row that it was exported from has been edited since.
            exported = other.observed if other.observed == seen.get(other.key) else None
            yield replace(other, observed=max(now, exported + _SECOND)) if exported else other


def _row(cells: Cells, name: str, now: datetime, *, is_exported: bool) -> Row:
    fields = {key: _value(cell) for key, cell in cells.items() if cell not in (None, "", [], {})}
    url, id = str(fields.pop("url", "")) or None, fields.get("id")
    row = Row(table=name, key="", id=None if id is None else cell_text(id), url=url, fields=fields)
    if not is_exported:
        return row
    name, observed = str(fields.pop("table", name)), parse_date(str(fields.pop("observed", "")), now)
    # An export puts `_` after a field that is called as one of its own columns.
    fields = {key[:-1] if key[:-1] in ROW_COLUMNS and key[-1] == "_" else key: own for key, own in fields.items()}
    return replace(row, table=name, observed=observed, fields=fields)


def _value(cell: object) -> object:
    if isinstance(cell, float) and cell.is_integer():  # a workbook has no whole numbers
        return int(cell)
    return writable(cell) if isinstance(cell, str | int | float | list | dict) else cell_text(cell)


def _spelt(row: Row) -> object:
    return row.url, frozenset((name, cell_text(_value(value)).strip()) for name, value in row.fields.items())
