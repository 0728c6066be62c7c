"""Which column of a table gives which field, and its rows read by that plan."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from caifeng.errors import CaifengError, UsageError
from caifeng.sources.tables import cells, names, readers
from caifeng.sources.tables.cells import Reader
from caifeng.sources.tables.table import Cells, Faults, Table

KEPT = "extra."
"""Starts the header of a column that was exported from `extra`."""
_BYLINES = ("author", "作者")


class Column(NamedTuple):
    field: str
    read: Reader
    spelling: str | None = None


class Layout:
    """`shape` is a kind of record, or `plain` with the `fields` to take. `chosen` has the user's headers by field."""

    def __init__(
        self, table: Table, shape: str, chosen: Mapping[str, str], now: datetime, fields: Sequence[str] = ()
    ) -> None:
        self.table, self.shape, self._now = table, shape, now
        self.columns: dict[str, Column] = {}
        self.doubts: list[UsageError] = []
        self._usual = {field: keys for field, keys in names.usual_names(shape).items() if not fields or field in fields}
        self._keys = {header: names.key(header) for header in table.header}
        self._key_set = set(self._keys.values())
        self._others: dict[str, str | None] = {}
        self.exported = not fields and self._usual.keys() - {"extra"} <= set(table.header)
        """Whether caifeng wrote the table, so that there is nothing to guess or to tidy."""
        platform = names.platform_of(table.header)
        self.platform = platform if platform and platform.kind == shape else None
        for field, header in {**(self.platform.columns if self.platform else {}), **chosen}.items():
            self._take_chosen(field, header)
        for weak in (False, True):
            for field in self._usual:
                self._take_usual(field, weak=weak)

    @property
    def fields(self) -> dict[str, str]:
        """The first header of each field."""
        return {column.field: header for header, column in reversed(self.columns.items())}

    def require(self, *fields: str) -> None:
        """Fails unless a column gives one of these."""
        if not self.fields.keys() & fields:
            raise CaifengError(
                f"{self.table.name} has no column that is known to hold the {fields[0]}. Name one with --column "
                f"{fields[0]}=HEADER, or by its number if the file has no header. {self._listing()}"
            )
        if self.doubts:
            raise self.doubts[0]

    def describe(self) -> str:
        """In the form that `--column` takes."""
        taken = []
        for header in filter(self.columns.__contains__, self.table.header):
            field, _, spelling = self.columns[header]
            spelt = f"{header}:{spelling}" if spelling else header
            taken.append(field if spelt == field else f"{field}={spelt}")
        return f"Columns: {_some(taken)}."

    def describe_others(self) -> str:
        others = [header for header in self.table.header if header not in self.columns]
        parts = {
            "Kept under `extra`": [name for header in others if (name := self._kept_as(header))],
            "Left out as personal": [header for header in others if not self._kept_as(header)],
        }
        return "".join(f" {label}: {_some(headers)}." for label, headers in parts.items() if headers)

    def keep_text_verbatim(self) -> None:
        for header, column in self.columns.items():
            if column.field == "text":
                self.columns[header] = column._replace(read=_untouched)

    def read(self, faults: Faults) -> Iterator[tuple[int, Cells, dict[str, Any]]]:
        """Each row's number, its cells and its known fields."""
        columns, others = self.columns, self._others
        for number, row in self.table.rows:
            fields: dict[str, Any] = {}
            extra: dict[str, object] = {}
            for header, cell in row.items():
                if cell is None or cell == "":
                    continue
                column = columns.get(header) or (header not in others and self._adopt(header, row))
                if not column:
                    self._keep(extra, others[header], cell)
                elif (value := column.read(cell)) is not None:
                    fields[column.field] = value
                elif not _says_nothing(cell) and column.read is not cells.person:
                    faults.add(Faults.CELL, self.table.name, number, f"{header} gives no {column.field}", cell)
                    self._keep(extra, self._kept_as(header), cell)
            if "extra" in fields:
                extra |= self._anonymous(fields.pop("extra"))
            if extra:
                fields["extra"] = extra
            yield number, row, fields

    def _listing(self) -> str:
        return f"Its columns are: {_some(self.table.header)}."

    def _take_chosen(self, field: str, choice: str) -> None:
        if field not in self._usual:
            raise UsageError(f"--column knows no field {field!r} here. The fields are: {', '.join(self._usual)}.")
        self._usual = {**self._usual, field: []}
        name, _, spelling = choice.rpartition(":")
        if spelling not in readers.spellings(field):
            name, spelling = choice, ""
        if name:
            alike = (header for header, key in self._keys.items() if key == names.key(name))
            header = name if name in self._keys else next(alike, None)
            if header is None:
                raise UsageError(f"{self.table.name} has no column {name!r}. {self._listing()}")
            self.columns[header] = self._column(header, field, self.table.values(header), spelling)

    def _take_usual(self, field: str, *, weak: bool) -> None:
        """Takes the best column that suits, and any that stands in for it in other rows, as JSON objects allow."""
        keys = names.weak_names(self.shape, field) if weak and self._usual[field] else self._usual[field] * (not weak)
        if self._key_set.isdisjoint(keys):
            return
        headers = sorted((h for h in self._keys if self._keys[h] in keys), key=lambda h: keys.index(self._keys[h]))
        samples = {header: self.table.values(header) for header in headers}
        for header in sorted(headers, key=lambda header: not samples[header] and not self.exported):
            rivals = [other for other, column in self.columns.items() if column.field == field]
            if header in self.columns or any(header in r and o in r for o in rivals for r in self.table.sample):
                continue
            doubts = len(self.doubts)
            column = self._column(header, field, samples[header])
            sure = header == field and (self.exported or field in ("id", "text", "title"))
            if sure or len(self.doubts) > doubts or _suits(column, samples[header], weak=weak):
                self.columns[header] = column

    def _adopt(self, header: str, row: Cells) -> Column | None:
        """Settles a column that is not taken yet. A JSON key may first appear after the sample."""
        if header not in self._keys:
            present = {self.columns[other].field for other in row if other in self.columns}
            for field, keys in self._usual.items():
                if names.key(header) in keys and field not in present:
                    self.columns[header] = self._column(header, field, [])
                    return self.columns[header]
        self._others[header] = self._kept_as(header)
        return None

    def _column(self, header: str, field: str, sample: list[Any], spelling: str | None = None) -> Column:
        if field == "author" and (self.shape == "review" or (names.is_personal(header) and header not in _BYLINES)):
            return Column(field, cells.person)
        if field in ("left", "right"):
            return Column(field, lambda cell: cell)
        try:
            spelling = spelling or (None if self.exported else readers.spelling_of(self.shape, field, sample))
        except readers.AmbiguousError as error:
            example, choices = error.args
            options = " or ".join(f"--column {field}={header}:{choice}" for choice in choices)
            message = f"{self.table.name}: {example!r} in column {header} can be read in more than one way."
            self.doubts.append(UsageError(f"{message} Say which with {options}."))
            spelling = choices[0]
        read = readers.scaled(
            readers.reader_for(self.shape, field, spelling, self._now), field, names.multiple_in(header)
        )
        return Column(field, _untouched if self.exported and read in (cells.prose, cells.word) else read, spelling)

    def _kept_as(self, header: str) -> str | None:
        name = header.removeprefix(KEPT)
        return None if self.shape == "plain" or self._is_private(name) else name

    def _is_private(self, name: str) -> bool:
        return self.shape in ("review", "article") and names.is_personal(name)

    def _keep(self, extra: dict[str, object], name: str | None, cell: Any) -> None:
        """As text, so that a table gives the same records in every format."""
        if name and (value := self._anonymous(cell) if isinstance(cell, (list, dict)) else cells.word(cell)):
            extra[name] = value

    def _anonymous(self, value: Any, depth: int = 0) -> Any:
        if depth > 20:
            return None
        if isinstance(value, dict):
            return {name: self._anonymous(v, depth + 1) for name, v in value.items() if not self._is_private(name)}
        return [self._anonymous(part, depth + 1) for part in value] if isinstance(value, list) else value


def _untouched(cell: Any) -> str | None:
    return cell if isinstance(cell, str) else cells.prose(cell)


def _says_nothing(cell: Any) -> bool:
    text = cells.verbatim(cell).strip()
    return text in ("", "[]", "{}") or text.lower() in names.UNKNOWN or text in names.NULL


def _suits(column: Column, sample: list[Any], *, weak: bool) -> bool:
    """Whether the cells bear out the header: `评论` may hold reviews or their number, and `score` a probability."""
    has_zeros = any(cells.number(cell) == 0 for cell in sample[:100])
    sample = [cell for cell in sample[:100] if not _says_nothing(cell)]
    texts = list(map(cells.verbatim, sample))
    fitting = sum(column.read(cell) is not None for cell in sample)
    if column.read is cells.person:
        fitting = len(sample)  # a masked name gives no pseudonym, but is a name
    elif column.field == "text":
        fitting -= sum(len(text) < 12 and text.strip()[0].isdecimal() and bool(cells.count(text)) for text in texts)
    elif column.field == "stars":
        # Neither labels of 0 and 1 nor averages such as 9.3 are one reviewer's stars.
        numbers = [value for cell in sample if (value := cells.number(cell))]
        labels = max(numbers, default=0) <= 1 and (has_zeros or min(numbers, default=1) < 1)
        fitting -= sum(labels or value % 0.5 > 0 for value in numbers)
    elif weak and column.field == "subject":
        repeated = 2 * len(set(texts)) <= len(texts)
        fitting = repeated * sum(not cells.stars(text, out_of=5) for text in texts)
    elif weak and column.field == "seller":
        fitting -= sum(text in names.SITES for text in texts)
    elif weak and column.field == "site":
        fitting = sum(text in names.SITES for text in texts)
    return 2 * fitting > len(sample) or (not weak and 2 * fitting == len(sample))


def _some(headers: Sequence[str]) -> str:
    return ", ".join(header[:40] for header in headers[:40]) + ", …" * (len(headers) > 40)
