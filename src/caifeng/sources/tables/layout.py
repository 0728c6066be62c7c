"""Which column of a table gives which field, and its rows read by that plan."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import product
from typing import Any, NamedTuple

from caifeng.batches import batched
from caifeng.errors import CaifengError, UsageError
from caifeng.locale.labels import FIELDS, labelled
from caifeng.messages import Message, joined, msg
from caifeng.sources.tables import cells, names, readers
from caifeng.sources.tables.cells import Reader
from caifeng.sources.tables.choices import COLUMNS, either, split_choice
from caifeng.sources.tables.evidence import ColumnSample, says_nothing
from caifeng.sources.tables.privacy import LEFT_OUT, Privacy
from caifeng.sources.tables.table import SAMPLE_ROWS, Cells, Faults, Table

KEPT = "extra."
"""Starts the header of a column that was exported from `extra`."""
_BYLINES = ("author", "作者", "byline", "reporter", "记者")
_BOOKS = ("书名", "图书", "书籍", "图书名称", "书籍名称", "图书名", "书籍名", "book", "bookname", "booktitle", "isbn")
_BOOK_AUTHORS = ("作者", "图书作者", "书籍作者", "author", "bookauthor")
_LONGEST_HARMLESS = 5
_MOST_GUESSES = 50
_NO_COLUMN = msg(
    "{table} has no column that is known to hold the {field}. "
    "Name one with {option} {key}=HEADER, or by its number if the file has no header."
)
_NO_COLUMN_IN_MEMORY = msg("{table} has no column that is known to hold the {field}. Name one with {example}.")
_AMBIGUOUS = msg("{table}: {example!r} in column {header} can be read in more than one way. Say which with {options}.")

_Step = tuple[str, Reader, Reader | None]
"""A column's field, its reader, and what then takes people's details out."""


class FieldColumn(NamedTuple):
    field: str
    read: Reader
    spelling: str | None = None


class Layout:
    """Which column of a table gives which field.

    Args:
        table: Its header and first rows are judged.
        shape: A kind of record, or `plain` for rows that are none.
        chosen: The headers that the user named, by field.
        now: The time that relative dates count from.
        fields: For `plain` rows, the fields to take.
    """

    def __init__(
        self, table: Table, shape: str, chosen: Mapping[str, str], now: datetime, fields: Sequence[str] = ()
    ) -> None:
        self.table, self.shape, self._now = table, shape, now
        self.columns: dict[str, FieldColumn] = {}
        self.doubts: list[UsageError] = []
        self._usual = {field: keys for field, keys in names.usual_names(shape).items() if not fields or field in fields}
        self._keys = {header: names.key(header) for header in table.header}
        self._forms = {form for header in table.header for form in names.forms(header)}
        self.privacy = Privacy(shape)
        self.guessed: set[str] = set()
        """The fields that were told by their cells alone."""
        self._kept: dict[str, str | None] = {}
        self._others: dict[str, str | None] = {}
        self.exported = not fields and self._usual.keys() - {"extra"} <= set(table.header)
        """Whether caifeng wrote the table, so that there is nothing to guess or to tidy."""
        platform = names.platform_of(table.header)
        self.platform = platform if platform and platform.kind == shape else None
        for field, header in {**(self.platform.columns if self.platform else {}), **chosen}.items():
            self._take_chosen(field, header)
        self._of_books = self._authors_of_books()
        for field in self._usual:
            self._take_usual(field)
        if not self.exported and not names.is_notes_sheet(table.sheet):
            for field, ranks in names.weak_names(shape).items():
                if self._usual.get(field) and field not in self.fields:
                    self._take_likeliest(field, ranks)
        self.privacy.scrubs = not self.exported

    @property
    def fields(self) -> dict[str, str]:
        """The first header of each field."""
        return {column.field: header for header, column in reversed(self.columns.items())}

    def has_header_for(self, field: str) -> bool:
        """Whether a column that gives nothing has one of this field's usual names."""
        return bool(self._candidates(self._usual.get(field, {})))

    def require(self, *fields: str) -> None:
        """Fails unless a column gives one of these."""
        if not self.fields.keys() & fields:
            name, field = self.table.name, labelled(fields[0], FIELDS)
            if self.table.in_memory:
                missing = _NO_COLUMN_IN_MEMORY.filled(table=name, field=field, example=f'columns={{"{fields[0]}": …}}')
            else:
                missing = _NO_COLUMN.filled(table=name, field=field, option=COLUMNS, key=fields[0])
            raise CaifengError(joined([missing, self._listing()]))
        if self.doubts:
            raise self.doubts[0]

    def describe(self) -> Message:
        """Says which column gives which field, in the form that `--column` takes."""
        taken: list[str] = []
        for header in filter(self.columns.__contains__, self.table.header):
            field, _, spelling = self.columns[header]
            spelt = f"{header[:40]}:{spelling}" if spelling else header[:40]
            taken.append(field if spelt == field else joined([labelled(field, FIELDS), spelt], "="))
        return joined([self.table.headless and msg("It has no header."), msg("Columns: {columns}.", columns=taken)])

    def describe_others(self) -> Message:
        """Says what becomes of the columns that give no field."""
        others = [header for header in self.table.header if header not in self.columns]
        kept = _some([name for header in others if (name := self.kept_as(header))])
        personal = _some([header for header in others if not self.kept_as(header)])
        return joined(
            [
                kept and msg("Kept under `extra`: {columns}.", columns=kept),
                personal and LEFT_OUT.filled(columns=personal),
            ]
        )

    def keep_text_verbatim(self) -> None:
        """Turns off masking and tidying of the text, for rows that are analysed and not stored."""
        self.privacy.scrubs = False
        for header, column in self.columns.items():
            if column.field == "text":
                self.columns[header] = column._replace(read=_untouched)

    def read(self, faults: Faults, **common: object) -> Iterator[tuple[int, Cells, dict[str, Any]]]:
        """Yields each row's number, its cells and its fields. Those in `common` hold unless a cell says otherwise."""
        steps: dict[str, _Step | None] = {}
        writers = self._writer_headers()
        self.privacy.note_writers(cell for header in writers for cell in self.table.values(header))
        for number, row in self.table.rows:
            if writers:
                self.privacy.note_writers(map(row.get, writers))
            fields: dict[str, Any] = common.copy()
            extra: dict[str, object] = {}
            for header, cell in row.items():
                if cell is None or cell == "":
                    continue
                step = steps[header] if header in steps else steps.setdefault(header, self._step(header, row))
                if not step:
                    self._keep(extra, self._others[header], cell)
                    continue
                field, read, clean = step
                if (value := read(cell)) is not None:
                    fields[field] = clean(value) if clean else value
                elif self._is_fault(faults, number, header, cell):
                    self._keep(extra, self.kept_as(header), cell)
            if "extra" in fields:
                extra |= self.privacy.clean("extra", fields.pop("extra"))
            if extra:
                fields["extra"] = extra
            yield number, row, fields

    def read_columns(self, faults: Faults) -> Iterator[dict[str, list[Any]]]:
        """Yields the fields of many rows at a time, with None for what a row lacks. Nothing is masked or kept aside."""
        for batch in batched(self.table.rows, 4 * SAMPLE_ROWS):
            numbers, rows = zip(*batch, strict=True)
            for header in sorted(set().union(*rows).difference(self.columns, self._others)):
                self._adopt(header, next(row for row in rows if header in row))
            fields: dict[str, list[Any]] = {}
            for header, (field, read, _) in self.columns.items():
                values = readers.read_all(read, [row.get(header) for row in rows])
                for n in [n for n, value in enumerate(values) if value is None] if not all(values) else ():
                    if rows[n].get(header) not in (None, ""):
                        self._is_fault(faults, numbers[n], header, rows[n][header])
                    values[n] = fields[field][n] if field in fields else None
                fields[field] = values
            yield fields

    def _step(self, header: str, row: Cells) -> _Step | None:
        """Returns what to do with a column's cells, or None if it gives no field."""
        column = self.columns.get(header) or self._adopt(header, row)
        return (column.field, column.read, self.privacy.cleaners().get(column.field)) if column else None

    def _is_fault(self, faults: Faults, number: int, header: str, cell: Any) -> bool:
        """Notes a cell that gave no value, unless it was not meant to give one."""
        field, read, _ = self.columns[header]
        if is_fault := not says_nothing(cell) and read is not cells.person:
            cause = msg("{header} gives no {field}", header=header, field=labelled(field, FIELDS))
            faults.add(Faults.CELL, self.table.name, number, cause, cell)
        return is_fault

    def _writer_headers(self) -> list[str]:
        """Returns the author's column and any other that names the writer, as a nickname beside a user id does."""
        taken = [header for header, column in self.columns.items() if column.field == "author"]
        return taken + self._candidates(self._usual.get("author", {}))

    def _listing(self) -> Message:
        return msg("Its columns are: {columns}.", columns=_some(self.table.header))

    def _take_chosen(self, field: str, choice: str) -> None:
        if field not in self._usual:
            raise UsageError(
                msg(
                    "{option} knows no field {field!r} here. The fields are: {fields}.",
                    option=COLUMNS,
                    field=field,
                    fields=[*self._usual],
                )
            )
        self._usual = {**self._usual, field: {}}
        name, spelling = split_choice(field, choice)
        if name:
            alike = (header for header, key in self._keys.items() if key == names.key(name))
            header = name if name in self._keys else next(alike, None)
            if header is None:
                missing = msg("{table} has no column {name!r}.", table=self.table.name, name=name)
                raise UsageError(joined([missing, self._listing()]))
            self.columns[header] = self._column(header, field, self.table.values(header), spelling)

    def _candidates(self, ranks: names.Ranks) -> list[str]:
        """Returns the unassigned columns whose headers are in `ranks`, best first."""
        if self._forms.isdisjoint(ranks):
            return []
        free = (header for header in self._keys if header not in self.columns and header not in self._of_books)
        ranked = {header: rank for header in free if (rank := names.rank(header, ranks)) is not None}
        return sorted(ranked, key=ranked.__getitem__)

    def _authors_of_books(self) -> set[str]:
        """Finds the `作者` that names who wrote the book under review: it never differs within one book."""
        books = [header for header, key in self._keys.items() if key in _BOOKS and self.shape == "review"]
        found = set()
        for book, header in product(books[:1], (h for h, key in self._keys.items() if key in _BOOK_AUTHORS)):
            pairs = [
                (str(row[book]), str(row[header])) for row in self.table.sample if row.get(book) and row.get(header)
            ]
            if len(set(pairs)) == len(dict(pairs)):
                found.add(header)
                if len(set(pairs)) < len(pairs):  # with one review of each book, it may yet be the reviewer
                    self._kept[header] = header
        return found

    def _take_usual(self, field: str) -> None:
        """Takes the best column that suits, and any that stands in for it in other rows, as JSON objects allow."""
        headers = self._candidates(self._usual[field])
        if self.exported:
            headers = [header for header in headers if header == field]
        elif len(headers) > 1:
            headers.sort(key=lambda header: ColumnSample(self.table, header).is_doubtful(field))
        for header in headers:
            rivals = [other for other, column in self.columns.items() if column.field == field]
            if any(header in row and other in row for other in rivals for row in self.table.sample):
                continue
            doubts = len(self.doubts)
            column = self._column(header, field, self.table.values(header))
            sure = header == field and (self.exported or field in ("id", "text", "title", "url"))
            if (
                sure
                or len(self.doubts) > doubts
                or ColumnSample(self.table, header).suits(self.shape, field, column.read)
            ):
                self.columns[header] = column

    def _take_likeliest(self, field: str, ranks: names.Ranks) -> None:
        """Takes the column whose cells look most like the field, of those whose headers do not speak against it."""
        best: tuple[float, str, FieldColumn, list[UsageError]] | None = None
        settled = self.doubts
        for header in self._candidates(ranks)[:_MOST_GUESSES]:
            self.doubts = []
            sample, column = ColumnSample(self.table, header), self._column(header, field, self.table.values(header))
            likeness = sample.likeness(field, column.read)
            allowed = likeness and (
                field in ("author", "seller") or self.kept_as(header) or "review" in names.meaning(header)
            )
            if allowed and likeness > (best[0] if best else 0) and sample.suits(self.shape, field, column.read):
                best = likeness, header, column, self.doubts
        self.doubts = settled + (best[3] if best else [])
        if best:
            self.columns[best[1]] = best[2]
            self.guessed.add(field)

    def _adopt(self, header: str, row: Cells) -> FieldColumn | None:
        """Settles a column that is not taken yet. A JSON key may first appear after the sample."""
        if header not in self._keys:
            present = {self.columns[other].field for other in row if other in self.columns}
            for field, ranks in self._usual.items():
                if field not in present and names.rank(header, ranks) is not None:
                    self.columns[header] = self._column(header, field, [])
                    return self.columns[header]
        if not self.kept_as(header) and header not in self._keys:
            self.privacy.note_dropped(header)
        self._others[header] = self.kept_as(header)
        return None

    def _column(self, header: str, field: str, sample: list[Any], spelling: str | None = None) -> FieldColumn:
        if field == "author" and (self.shape == "review" or names.key(header) not in _BYLINES):
            return FieldColumn(field, cells.person)
        if field in ("left", "right"):
            return FieldColumn(field, lambda cell: cell)
        try:
            spelling = spelling or (None if self.exported else readers.spelling_of(self.shape, field, sample))
        except readers.AmbiguousError as error:
            example, choices = error.args
            options = either(COLUMNS, [f"{field}={header}:{choice}" for choice in choices])
            doubt = _AMBIGUOUS.filled(table=self.table.name, example=example, header=header, options=options)
            self.doubts.append(UsageError(doubt))
            spelling = choices[0]
        read = readers.scaled(
            readers.reader_for(self.shape, field, spelling, self._now), field, names.multiple_in(header)
        )
        return FieldColumn(field, _untouched if self.exported and read in (cells.prose, cells.word) else read, spelling)

    def kept_as(self, header: str) -> str | None:
        """Returns a column's name under `extra`, or None if it is left out."""
        if header not in self._kept:
            name = header.removeprefix(KEPT)
            private = self.shape == "plain" or self.privacy.is_private_column(name, self.table.values(header))
            self._kept[header] = None if private else name
        return self._kept[header]

    def _keep(self, extra: dict[str, object], name: str | None, cell: Any) -> None:
        """Puts a cell under `extra`. Numbers become text, so that every file format gives the same records."""
        value = cell if type(cell) in (list, dict) else cells.word(cell)
        if name and value and (type(value) is not str or len(value) > _LONGEST_HARMLESS):
            value = self.privacy.clean(name, value)
        if name and value:
            extra[name] = value


def _untouched(cell: Any) -> str | None:
    return cell if isinstance(cell, str) else cells.prose(cell)


def _some(headers: Sequence[str]) -> list[str]:
    return [header[:40] for header in headers[:40]] + ["…"] * (len(headers) > 40)
