"""Stores a user's tables and saved pages."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from hashlib import sha256
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, cast

from msgspec import structs

from caifeng.batches import batched
from caifeng.collect.counts import ROWS
from caifeng.collect.results import Imported, report_outdated
from caifeng.errors import CaifengError, StoreError, check_choice
from caifeng.inputs.bundles import PAGE_SUFFIXES, TABLE_SUFFIXES, Opener, files_in
from caifeng.inputs.failures import sparing_the_rest
from caifeng.inputs.files import File, is_archive, is_path, name_of, open_table
from caifeng.inputs.rows import layouts_in, reporting
from caifeng.locale.labels import KINDS, labelled
from caifeng.messages import in_context, joined, msg
from caifeng.records import RECORD_TYPES, Kind, Outcome, Page, Reading, RecordKind
from caifeng.sources.saved import Format, is_small_enough, saved_format
from caifeng.sources.tables.layout import Layout
from caifeng.sources.tables.records import CONTENT, lacks, record_fields
from caifeng.sources.tables.table import Faults, Table, shown
from caifeng.store import corrections, imports, packer, pages, records
from caifeng.store.clues import Fields
from caifeng.store.database import Database
from caifeng.store.earlier_tables import SHEET, SPARE_SHEET
from caifeng.store.folder import Data, Folder
from caifeng.store.identity import RowMatcher

_BATCH = 2000
_REVIEW_BATCH = 10_000  # they are short and come in millions
_AT_HAND = 250
"""Rows that are packed together, while the processor's cache still has them."""
_ROW_NUMBERS = re.compile(r"\s*(序[号號]?|行[号號]|排名|名次|no\.?|index|idx|row|#|unnamed: 0|)\s*", re.IGNORECASE)
_UNNAMED = re.compile(r"(sheet|worksheet|工作表) ?\d*", re.IGNORECASE)


def import_file(folder: Folder, path: Data, *, kind: RecordKind | None, columns: Mapping[str, str]) -> Imported:
    if kind:
        check_choice(msg("The kind"), kind, RECORD_TYPES)
    job = _Import(folder, path, kind)
    try:
        for opener, one_of_several in _openers(folder, path, kind):
            job.result.unreadable += 1
            with sparing_the_rest(folder, one_of_several=one_of_several), opener() as file:
                _FileImport(job, file, columns, one_of_several=one_of_several).take()
                job.result.unreadable -= 1
    except CaifengError as error:
        if not isinstance(error, StoreError):
            job.finish()
        raise
    job.finish()
    report_outdated(folder, job.result)
    return job.result


def _openers(folder: Folder, data: Data, kind: RecordKind | None) -> Iterable[tuple[Opener, bool]]:
    if is_path(data):
        return files_in(folder, data, (*PAGE_SUFFIXES, *TABLE_SUFFIXES, ".warc"))
    shape = kind if kind and kind != "row" else "review"
    return [(partial(open_table, data, shape, CONTENT.get(shape, ("text",))[:1]), False)]


def page_format(file: File, columns: Mapping[str, str]) -> Format | None:
    """Returns the format in which a file is read as pages, or None for a table.

    JSON is a site's `reply` only if a parser then finds records in it. Many sites export HTML tables as `.xls`.
    """
    if file.in_memory:
        return None
    format = saved_format(file.name, file.stream)
    if format == "reply":
        return format if not columns and is_small_enough(file.stream, format) else None
    return None if file.name.lower().endswith(".xls") else format


class _Import:
    """One entry in the list of imports. It is made, as the workspace is, when the first thing is stored."""

    def __init__(self, folder: Folder, data: Data, kind: RecordKind | None) -> None:
        self.path = Path(data) if is_path(data) else None
        self.folder, self.kind, self.result = folder, kind, Imported(name_of(self.path or data))
        self._number: int | None = None

    def number(self, state: str | None) -> int:
        """`state` describes a single file. The same file in the same state is the same import again."""
        if self._number is None:
            db = self.folder.database(create=True)
            name = name_of(self.path.absolute().name) if self.path else self.result.file
            signature = sha256(f"{name} {self.kind} {state or self._listing()}".encode(errors="replace")).hexdigest()
            self._number = imports.begin(db, "file", name, signature)
            if self.path:
                imports.note_file(db, name_of(self.path.resolve()))
        return self._number

    def finish(self) -> None:
        if self._number is not None:
            imports.drop_empty(db := self.folder.database(), self._number)
            self.result.id = f"i{self._number}" if imports.entries(db, self._number) else None

    def _listing(self) -> str:
        files = sorted(file for file in (self.path, *self.path.rglob("*")) if file.is_file()) if self.path else []
        return repr([(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files])


class _FileImport:
    def __init__(self, job: _Import, file: File, columns: Mapping[str, str], *, one_of_several: bool) -> None:
        self.folder, self.kind, self.result = job.folder, job.kind, job.result
        self._job, self._file, self._columns, self._one_of_several = job, file, columns, one_of_several
        self._origin = PurePath(file.name).name

    def take(self) -> None:
        file = self._file
        if file.path and is_archive(file.path):
            from caifeng.collect.archives import import_warc

            import_warc(self.folder, file.path, self.result, self._store_page)
            return
        format = page_format(file, self._columns)
        if format and self._take_pages(file, format):
            return
        if format in (None, "reply"):
            file.stream.seek(0)
            self._take_tables(file)
            return
        kind = labelled(self.kind, KINDS) if self.kind else in_context("kind", "record")
        nothing = msg("{file}: no {kind} was found in it.", file=file.name, kind=kind)
        self.folder.notify(joined([nothing, format != "har" and msg("The page itself is stored.")]))

    def _take_tables(self, file: File) -> None:
        digest = self._digest  # before a reader holds the stream
        with reporting(self.folder, file.name) as faults:
            for layout in layouts_in(self.folder, file, self.kind, self._columns, faults, takes=self._take_rows):
                read_as = msg("{table}, as {kinds}.", table=layout.table.name, kinds=ROWS[f"{layout.shape}s"])
                self.folder.notify(joined([read_as, layout.describe(), layout.describe_others()]))
                # Read as another kind, a table gives other records, and corrects none.
                sheet, alone = layout.table.sheet, layout.table.name == file.name
                part = f", sheet {sheet}" if sheet and not alone else ""  # stored digests depend on this spelling
                if sheet and alone and (_UNNAMED.fullmatch(sheet) or sheet == PurePath(file.name).stem):
                    sheet = None  # the program that saved it chose that name
                self._store_table(layout, _records(layout, sheet, faults), f"{digest} {layout.shape} {part}")
        self.result.unreadable += faults.counts[Faults.ROW]

    def _take_rows(self, table: Table) -> bool:
        """Stores a table as rows, if that was asked for or if it was exported from rows."""
        if not (self.kind == "row" or (not self.kind and not self._columns and table.holds_rows)):
            return False
        from caifeng.collect.row_files import rows_in

        self.folder.notify(msg("{table}, as {kinds}.", table=table.name, kinds=ROWS["rows"]))
        name = PurePath(self._origin).stem + (f" {table.sheet}" if table.name != self._file.name else "")
        source = packer.source_of(f"{self._digest} row {table.sheet}")
        origin = packer.Origin(self._origin, self._file.modified, source, self._number)
        for line, some in enumerate(batched(rows_in(table, self._db, name, self._file.modified), _BATCH), 1):
            self._store(packer.pack_reply(some, line, origin), RowMatcher(self._db))
        return True

    def _store_table(self, layout: Layout, found: Iterator[tuple[int, Fields]], name: str) -> None:
        kind = cast("Kind", layout.shape)
        source, is_numbered = packer.source_of(name), _ROW_NUMBERS.fullmatch(layout.fields.get("id", "id"))

        def pack(some: list[tuple[int, Fields]]) -> list[packer.Packed]:
            origin = packer.Origin(self._origin, self._file.modified, source, self._number)
            return packer.pack_table(kind, some, origin, numbered=bool(is_numbered))

        packed = chain.from_iterable(map(pack, batched(found, _AT_HAND)))
        for place, rows in enumerate(batched(packed, _REVIEW_BATCH if kind == "review" else _BATCH)):
            if not place:
                self._matcher.begin(exported=layout.exported)
            self._store(rows, self._matcher)
            rows.clear()  # or two batches would be held at once

    def _take_pages(self, file: File, format: Format) -> bool:
        """Whether they gave any record. A HAR holds a whole session, so of that the records alone are kept."""
        from caifeng.collect.extractor import readings, refusal_message
        from caifeng.collect.settings import recipes

        kinds = {self.kind} if self.kind else set(RECORD_TYPES)
        found, refused = False, None
        for line, (page, reading) in enumerate(readings(file, format, recipes(self.folder)), 1):
            reading = replace(reading, records=tuple(r for r in reading.records if r.kind in kinds))
            found = found or bool(reading.records)
            if reading.refusal:
                refused = refused or reading
            elif format not in ("har", "reply"):
                self._store_page(replace(page, url=page.url or Path(file.name).absolute().as_uri()), reading)
                self._show_progress()
            elif reading.records:
                source = packer.source_of(f"{self._digest} {line}")
                origin = packer.Origin(self._origin, page.fetched, source, self._number)
                self._store(packer.pack_reply(reading.records, line, origin), RowMatcher(self._db))
        # JSON that a site's parser cannot make out may well be a table of that site's data.
        if refused and not found and not (format == "reply" and refused.refusal == Outcome.LAYOUT_CHANGED):
            raise CaifengError(refusal_message(file.name, refused))
        return found

    def _store(self, rows: Sequence[packer.Packed], matcher: RowMatcher) -> None:
        with self._db.transaction():
            imports.note_source(self._db, self._number, rows[0].source, self._origin)
            self.result.count(rows, corrections.add_rows(self._db, rows, matcher).added)
        self._show_progress()

    def _store_page(self, page: Page, reading: Reading) -> None:
        db, number, url, packed = self._db, self._number, page.url or "", pages.pack(page, reading)
        packed = packed._replace(records=[structs.replace(row, given_by=number) for row in packed.records])
        with db.transaction():
            imports.note_source(db, number, packer.source_of(url), url)
            imports.note_page(db, number, url, packed.digest, page.fetched.timestamp())
            outcome, added = pages.add(db, packed)
            # The same bytes under another address can give other records.
            self.result.count(packed.records, records.add(db, packed.records) if outcome is Outcome.REPEAT else added)
        self.result.pages += outcome is Outcome.STORED

    def _show_progress(self) -> None:
        self.folder.progress(msg("{file}: {n:,} records read", file=self.result.file, n=self.result.read.total()))

    @cached_property
    def _db(self) -> Database:
        return self.folder.database(create=True)

    @cached_property
    def _matcher(self) -> RowMatcher:
        return RowMatcher(self._db)

    @cached_property
    def _digest(self) -> str:
        return _digest(self._file)

    @cached_property
    def _number(self) -> int:
        paths = [name_of(self._file.path.resolve())] if self._file.path else []
        state = f"{self._digest} {self._file.modified}"
        with self._db.transaction():
            imports.note_file(self._db, f"{self._digest} {self._origin}", *paths)
            return self._job.number(None if self._one_of_several else state)


def _digest(file: File) -> str:
    """A file is known by its bytes, for two may share a name and a time."""
    stream: IO[bytes] = getattr(file.stream, "fileobj", file.stream)  # of a gzip file, the packed ones
    digest, position = sha256(), stream.tell()
    stream.seek(0)
    while block := stream.read(1 << 20):
        digest.update(block)
    stream.seek(position)
    return digest.hexdigest()


def _records(layout: Layout, sheet: str | None, faults: Faults) -> Iterator[tuple[int, Fields]]:
    """Yields each row's number and fields. `sheet` is kept under `extra`."""
    content = {*CONTENT[layout.shape], "stars", "follow_up"}
    main = CONTENT[layout.shape][0]
    # A post or a comment may be only a picture.
    may_be_empty = "text" in content and (layout.platform or layout.exported)
    key = SPARE_SHEET if SHEET in map(layout.kept_as, layout.table.header) else SHEET
    for number, cells, fields in record_fields(layout, faults):
        if may_be_empty or fields.get(main) or any(map(fields.get, content)):
            if sheet and not layout.exported:
                fields["extra"] = {key: sheet, **fields.get("extra", {})}
            yield number, fields
        else:
            faults.add(Faults.ROW, layout.table.name, number, lacks(layout.shape), shown(cells))
