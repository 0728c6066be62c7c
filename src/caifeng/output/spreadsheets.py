"""Rows as CSV, XLSX or JSON Lines files. Text stays text."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from io import BytesIO
from itertools import chain, count
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import msgspec

from caifeng.batches import batched
from caifeng.errors import CaifengError
from caifeng.messages import msg
from caifeng.output.files import replacing, suffix_of
from caifeng.output.json_lines import write_json_lines
from caifeng.records import BEIJING

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

Row = Mapping[str, object]

CELL_TEXT = 16_000
"""Cut a text to so many characters where it need not be whole, and any cell holds it."""

_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CHARACTERS, _XLSX_DIGITS = 1_048_575, 16_384, 32_767, 15
_XLSX_LIMITS = {"rows": _XLSX_ROWS, "columns": _XLSX_COLUMNS, "characters": _XLSX_CHARACTERS}
_SHEET_IS_FULL = msg(
    "{file}, row {row:,}: a sheet holds at most {rows:,} rows, {columns:,} columns "
    "and {characters:,} characters in a cell. Write .csv or .jsonl instead."
)
# Apostrophes that were there already get one more, so that reading can always take one away.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_FORMULA_STARTS = frozenset("'=+-@\t\r")
_BATCH = 500
_LIST_MARKS = re.compile(r"[/|、;；,，\[]")
_EMPTY: tuple[object, ...] = ({}, (), [])
_encode = msgspec.json.Encoder(decimal_format="number").encode


def write_table(rows: Iterable[Row], file: str | Path, header: Sequence[str] | None = None) -> int:
    """Writes in the format that the name asks for, and counts the rows. The header defaults to the first row's keys."""
    if table_suffix(path := Path(file)) != ".jsonl":
        return write_grid(_grid(rows, header), path)
    written = 0
    with replacing(path) as stream:
        for some in batched(rows, _BATCH):
            write_json_lines(some, stream)
            written += len(some)
    return written


def write_grid(grid: Iterable[Sequence[object]], path: Path) -> int:
    """Writes a header and rows of its length as CSV or XLSX, and counts those rows."""
    tally = count()
    counted = map(itemgetter(0), zip(grid, tally, strict=False))
    with replacing(path) as stream:
        if table_suffix(path) == ".csv":
            _write_csv(counted, stream)
        else:
            _write_xlsx({"Sheet1": counted}, stream, path)
    return next(tally) - 1


def write_workbook(sheets: Mapping[str, Iterable[Row]], file: str | Path) -> None:
    """An XLSX file with a sheet for each name."""
    with replacing(Path(file)) as stream:
        _write_xlsx({name: _grid(rows, None) for name, rows in sheets.items()}, stream, Path(file))


def workbook_bytes(sheets: Mapping[str, Iterable[Row]], within: Path) -> bytes:
    """Returns what `write_workbook` writes, to be put `within` another file."""
    _write_xlsx({name: _grid(rows, None) for name, rows in sheets.items()}, stream := BytesIO(), within)
    return stream.getvalue()


def write_form(rows: Sequence[Row], file: str | Path, prose: str, choices: Mapping[str, Sequence[str]]) -> None:
    """An XLSX file to be filled in. The column `prose` is wide and wraps, and those of `choices` offer lists."""
    place = {name: n for n, name in enumerate(rows[0])}

    def dress(book: "Workbook", sheet: "Worksheet") -> None:
        sheet.set_column(0, len(place) - 1, 14, book.add_format({"valign": "top"}))
        sheet.set_column(place[prose], place[prose], 80, book.add_format({"valign": "top", "text_wrap": True}))
        for name, some in choices.items():
            sheet.data_validation(1, place[name], len(rows), place[name], {"validate": "list", "source": [*some]})

    with replacing(Path(file)) as stream:
        _write_xlsx({"Sheet1": _grid(rows, None)}, stream, Path(file), dress)


def _widen(_: "Workbook", sheet: "Worksheet") -> None:
    """Makes room for a time, which would show as ####. Widening all columns would take megabytes for each sheet."""
    sheet.set_column(0, 255, 19)


def table_suffix(path: Path) -> str:
    """Refuses a name that tells no format, which a long job will want to know before it starts."""
    return suffix_of(path, (".csv", ".xlsx", ".jsonl"))


def _grid(rows: Iterable[Row], header: Sequence[str] | None) -> Iterator[Sequence[object]]:
    rest = iter(rows)
    first = next(rest, None)
    names = list(header or first or ())
    yield names
    if first is not None:
        for row in chain([first], rest):
            yield [*map(row.get, names)]


def cell_text(value: object) -> str:
    """Returns a value as a CSV file spells it."""
    if isinstance(value, datetime):
        return _time_text(value)
    return str(value) if isinstance(value, str | int | float | Decimal) else _flat(value)


def _flat(value: object) -> str:
    """What has no cell type of its own: a list of plain words as `剧情 / 爱情`, anything else as JSON."""
    if value in _EMPTY:
        return ""
    if isinstance(value, list | tuple) and all(isinstance(v, str) and v and not _LIST_MARKS.search(v) for v in value):
        return " / ".join(value)
    return _encode(value).decode()


def _write_csv(grid: Iterable[Sequence[object]], stream: BinaryIO) -> None:
    """Writes what the `csv` module would, in a third of its time, by working on columns."""
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    stream.write(BOM_UTF8)
    rest = iter(grid)
    for rows in chain([[next(rest)]], batched(rest, _BATCH)):
        columns = list(map(_csv_column, zip(*rows, strict=True)))
        if len(columns) == 1:  # readers pass over an empty line
            columns = [[cell or '""' for cell in columns[0]]]
        # Line by line, for one emoji would widen every character of a joined text.
        stream.write(b"\r\n".join([*map(str.encode, map(",".join, zip(*columns, strict=True))), b""]))


def _csv_column(values: Sequence[Any]) -> Iterable[str]:
    first = values[0]
    # Equal numbers may be spelt differently, as 1, 1.0 and True are.
    has_one_spelling = isinstance(first, str | datetime | None) or (type(first) in (dict, tuple, list) and not first)
    if has_one_spelling and first == values[-1] and values.count(first) == len(values):
        return [_csv_cell(first)] * len(values)
    types = set(map(type, values))
    if types == {str} and first == values[len(values) // 50]:  # as a site or a subject is repeated
        return map({text: _csv_text(text) for text in set(values)}.__getitem__, values)
    spell = _CSV_SPELLINGS.get(types.pop(), _csv_cell) if len(types) == 1 else _csv_cell
    return map(spell, values)


def _csv_cell(value: object) -> str:
    if value is None:
        return ""
    return cell_text(value) if isinstance(value, int | float | Decimal) else _csv_text(cell_text(value))


def _csv_text(text: str) -> str:
    if text[:1] in _FORMULA_STARTS and _FORMULA.match(text):
        text = "'" + text
    if '"' in text:
        return '"' + text.replace('"', '""') + '"'
    return f'"{text}"' if "," in text or "\n" in text or "\r" in text else text


@lru_cache(4096)
def _time_text(time: datetime) -> str:
    return _beijing(time).isoformat(" ")


_CSV_SPELLINGS: dict[type, Callable[[Any], str]] = {str: _csv_text, int: str, datetime: _time_text}


def _beijing(time: datetime) -> datetime:
    """Spreadsheets know no time zones."""
    return datetime.combine(there := time.astimezone(BEIJING), there.time()) if time.tzinfo else time


def _write_xlsx(
    sheets: Mapping[str, Iterable[Iterable[Any]]],
    stream: BinaryIO,
    path: Path,
    dress: Callable[["Workbook", "Worksheet"], None] = _widen,
) -> None:
    from tempfile import TemporaryDirectory

    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss", "nan_inf_to_errors": True}
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(stream, {**options, "tmpdir": scratch, "use_zip64": True})
        for name, grid in sheets.items():
            name = re.sub(r"[\[\]:*?/\\']", " ", name)[:31]
            taken = any(name.lower() == sheet.name.lower() for sheet in book.worksheets())
            sheet = book.add_worksheet(None if taken else name)
            sheet.freeze_panes(1, 0)
            sheet.set_row(0, None, book.add_format({"bold": True}))
            dress(book, sheet)
            for r, row in enumerate(grid):
                for c, value in enumerate(row):
                    if value is not None and _write_cell(sheet, r, c, value):
                        raise CaifengError(_SHEET_IS_FULL.filled(file=path, row=r + 1, **_XLSX_LIMITS))
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _write_cell(sheet: "Worksheet", r: int, c: int, value: object) -> Any:
    """Nonzero if it does not fit."""
    if isinstance(value, bool):
        return sheet.write_boolean(r, c, value)
    if isinstance(value, float | Decimal) or (isinstance(value, int) and abs(value) < 10**_XLSX_DIGITS):
        return sheet.write_number(r, c, value)
    if isinstance(value, datetime):
        time = _beijing(value)
        if time.year > 1900 and not time.microsecond:
            return sheet.write_datetime(r, c, time)
        value = time.isoformat(" ")
    text = value if isinstance(value, str) else _flat(value)
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would pass this on as its own markup
        return sheet.write_rich_string(r, c, text[:1], text[1:2], text[2:])
    return text and sheet.write_string(r, c, text)
