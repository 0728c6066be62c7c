"""A user's table as the input of an analysis. Nothing is stored, and every row gets an answer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from caifeng.errors import CaifengError
from caifeng.inputs.files import File, open_table
from caifeng.messages import Message, joined, msg
from caifeng.records import Record
from caifeng.sources.tables.choices import Choices
from caifeng.sources.tables.formats import tables_in
from caifeng.sources.tables.json_rows import lines_table
from caifeng.sources.tables.layout import Layout
from caifeng.sources.tables.records import CONTENT, lacks, layout_of, record_fields
from caifeng.sources.tables.table import Cells, Faults, Table, shown
from caifeng.store.folder import Data, Folder

R = TypeVar("R", bound=Record)


class Entry(NamedTuple, Generic[R]):
    cells: Cells
    """The row as the file has it, by header."""
    record: R
    header: Sequence[str]


def read_records(
    folder: Folder, file: Data, cls: type[R], columns: Mapping[str, str] | None, *, unnamed: str | None = None
) -> Iterator[R]:
    """Yields a record for each row, even if its text is empty. A row without an id gets its position, from 1.

    A film with neither a title nor a synopsis is a fault. Texts in a list give the field `unnamed`, by default the
    one that the kind cannot do without.
    """
    return map(itemgetter(1), _read(folder, file, cls, columns or {}, unnamed))


def read_entries(folder: Folder, file: Data, cls: type[R], columns: Mapping[str, str] | None) -> Iterator[Entry[R]]:
    """As `read_records`, with what it takes to write the user's table back."""
    return (Entry(*entry) for entry in _read(folder, file, cls, columns or {}))


def read_rows(
    folder: Folder,
    file: Data,
    required: Sequence[str],
    optional: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
) -> Iterator[dict[str, Any]]:
    """Rows that are no records, with the `plain` fields of `names.toml`."""
    names, position = [*required, *optional], 0
    needed = [name for name in required if name != "id"]
    with open_table(file, "plain", needed) as opened, reporting(folder, opened.name) as faults:
        for layout in layouts_in(folder, opened, "plain", columns or {}, faults, fields=names, needed=needed):
            folder.notify(_described(layout))
            for _, _, fields in layout.read(faults):
                position += 1
                fields.setdefault("id", str(position))
                yield {name: fields.get(name) for name in names}


def read_columns(
    folder: Folder, file: Data, required: Sequence[str], optional: Sequence[str], columns: Mapping[str, str] | None
) -> list[list[Any]]:
    """Returns a list for each of some `plain` fields, with texts left as they are. It is quicker than `read_rows`."""
    found: dict[str, list[Any]] = {name: [] for name in (*required, *optional)}
    with open_table(file, "plain", required) as opened, reporting(folder, opened.name) as faults:
        for layout in layouts_in(folder, opened, "plain", columns or {}, faults, fields=[*found], needed=required):
            folder.notify(_described(layout))
            layout.keep_text_verbatim()
            for fields in layout.read_columns(faults):
                for name, values in found.items():
                    values += fields.get(name) or [None] * len(fields[required[0]])
    return list(found.values())


def _read(
    folder: Folder, file: Data, cls: type[R], columns: Mapping[str, str], unnamed: str | None = None
) -> Iterator[tuple[Cells, R, Sequence[str]]]:
    position, needs_title = 0, CONTENT[cls.kind] == ("title",)
    bare = [unnamed or CONTENT[cls.kind][0]]
    with open_table(file, cls.kind, bare) as opened, reporting(folder, opened.name) as faults:
        for layout in layouts_in(folder, opened, cls.kind, columns, faults, enough=bare if opened.in_memory else ()):
            folder.notify(_described(layout))
            layout.keep_text_verbatim()  # answers may point into it
            for number, cells, fields in record_fields(layout, faults):
                position += 1
                if "id" not in fields:
                    fields["id"] = str(position)
                if needs_title and not fields.get("title"):
                    fields["title"] = fields.get("original_title", "")
                    if not fields["title"] and "title" in layout.fields:
                        # A program pairs the results with its rows by their order, so none of those is left out.
                        sort = Faults.CELL if "synopsis" in fields or opened.in_memory else Faults.ROW
                        faults.add(sort, layout.table.name, number, lacks(cls.kind), shown(cells))
                        if sort == Faults.ROW:
                            continue
                yield cells, cls(**fields), layout.table.header


def _described(layout: Layout) -> Message:
    return msg("{table}. {columns}", table=layout.table.name, columns=layout.describe())


def layouts_in(
    folder: Folder,
    file: File,
    shape: str | None,
    columns: Mapping[str, str],
    faults: Faults,
    *,
    fields: Sequence[str] = (),
    needed: Sequence[str] = (),
    enough: Sequence[str] = (),
    takes: Callable[[Table], bool] = lambda _: False,
) -> Iterator[Layout]:
    """Yields the layout of each usable table. The others are named to the user, or raised if none is usable.

    A table must have every `needed` field, and its kind's content or else a field that is `enough`. One that
    the caller `takes` as it is needs no layout.
    """
    choices, used, errors = Choices(columns), False, []
    for table in _tables(file, choices, faults):
        if takes(table):
            used = True
            continue
        try:
            layout = layout_of(table, shape, choices, file.modified, fields)
            for name in needed:
                layout.require(name)
            if layout.shape in CONTENT:
                layout.require(*CONTENT[layout.shape], *enough)
        except CaifengError as error:
            errors.append(error)
        else:
            used = True
            yield layout
            if layout.privacy.scrubs and (taken_out := layout.privacy.describe()):
                folder.notify(joined([table.name, taken_out], ": "))
    if not used and (errors or not file.in_memory):  # a program's filter may well leave no rows
        raise errors[0] if errors else CaifengError(msg("{name} has no rows of data.", name=file.name))
    for unused in errors:
        folder.notify(msg("Left out: {error}", error=unused))


def _tables(file: File, choices: Choices, faults: Faults) -> Iterator[Table]:
    """Yields the tables that have rows."""
    name, stream = file.name, file.stream
    for table in [lines_table(name, stream, faults)] if file.in_memory else tables_in(name, stream, choices, faults):
        table.in_memory = file.in_memory
        if table.sample:
            yield table


@contextmanager
def reporting(folder: Folder, name: str) -> Iterator[Faults]:
    """Shows what could not be read, however the reading ends."""
    faults = Faults()
    try:
        yield faults
    finally:
        folder.incomplete |= faults.counts[Faults.ROW] > 0
        for message in faults.messages(name):
            folder.notify(message)
