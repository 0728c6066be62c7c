"""Stores a user's tables and saved pages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

from caifeng.errors import CaifengError, UsageError
from caifeng.records import RECORD_TYPES, Kind, Offer, Outcome, Page, Reading, Record, Review
from caifeng.sources.saved import Format, is_small_enough, saved_format
from caifeng.sources.tables.layout import Layout
from caifeng.sources.tables.records import CONTENT, record_fields
from caifeng.sources.tables.table import Faults
from caifeng.store import pages, records
from caifeng.workspace.bundles import PAGE_SUFFIXES, TABLE_SUFFIXES, files_in
from caifeng.workspace.exporting import is_archive
from caifeng.workspace.folder import Folder
from caifeng.workspace.inputs import File, layouts_in, name_of, reporting

_BATCH = 2000


@dataclass(slots=True)
class Imported:
    file: str
    read: Counter[str] = field(default_factory=Counter)
    """Records by kind. Each is new, updates a stored one or is known already."""
    new: int = 0
    updated: int = 0
    known: int = 0
    pages: int = 0
    """Those newly stored."""
    unreadable: int = 0
    """Rows, and files of a folder or a ZIP, that gave nothing. `notify` is told of them."""

    def count(self, batch: Iterable[records.Packed], added: records.Added) -> None:
        self.read.update(row.kind for row in batch)
        self.new += added.new
        self.updated += added.updated
        self.known += added.known


def import_file(folder: Folder, path: str | Path, *, kind: Kind | None, columns: Mapping[str, str]) -> Imported:
    if kind and kind not in RECORD_TYPES:
        raise UsageError(f"There is no kind {kind!r}. Choose from {', '.join(RECORD_TYPES)}.")
    if is_archive(path):
        from caifeng.workspace.archives import import_warc

        return import_warc(folder, Path(path))
    job = _Import(folder, kind, columns, Imported(name_of(path)))
    for opener, one_of_several in files_in(folder, path, (*PAGE_SUFFIXES, *TABLE_SUFFIXES)):
        try:
            with opener() as file:
                job.take(file)
        except CaifengError as error:
            if not one_of_several:
                raise
            folder.notify(str(error))
            folder.incomplete = True
            job.result.unreadable += 1
    return job.result


@dataclass
class _Import:
    folder: Folder
    kind: Kind | None
    columns: Mapping[str, str]
    result: Imported

    def take(self, file: File) -> None:
        format = saved_format(file.name, file.stream)
        if format == "reply":
            # JSON is a site's reply if a parser knows it, and else a table.
            if not self.columns and is_small_enough(file.stream, format) and self._take_pages(file, format):
                return
            file.stream.seek(0)
        elif format and not file.name.lower().endswith(".xls"):
            if not self._take_pages(file, format):
                kept = "" if format == "har" else " The page itself is stored."
                self.folder.notify(f"{file.name}: no {self.kind or 'record'} was found in it.{kept}")
            return
        self._take_tables(file)

    def _take_tables(self, file: File) -> None:
        with reporting(self.folder, file.name) as faults:
            for layout in layouts_in(self.folder, file, self.kind, self.columns, faults):
                self.folder.notify(
                    f"{layout.table.name}, as {layout.shape}s. {layout.describe()}{layout.describe_others()}"
                )
                self._store(_records(layout, faults), file.name, file.modified)
        self.result.unreadable += faults.counts[Faults.ROW]

    def _take_pages(self, file: File, format: Format) -> bool:
        """Whether they gave any record. A HAR holds a whole session, so of that the records alone are kept."""
        from caifeng.workspace.extracting import readings, refusal_message
        from caifeng.workspace.settings import recipes

        # With no address to go by, an "article" in JSON is only the general reader's guess at a table.
        kinds = ({self.kind} if self.kind else set(RECORD_TYPES)) - ({"article"} if format == "reply" else set())
        found, refused = False, None
        for page, reading in readings(file, format, recipes(self.folder)):
            reading = replace(reading, records=tuple(r for r in reading.records if r.kind in kinds))
            found = found or bool(reading.records)
            if reading.refusal:
                refused = refused or reading
            elif format in ("har", "reply"):
                self._store(reading.records, file.name, page.fetched)
            else:
                self._store_page(page, reading, file.name)
        # JSON that a site's parser cannot make out may well be a table of that site's data.
        if refused and not found and not (format == "reply" and refused.refusal == Outcome.LAYOUT_CHANGED):
            raise CaifengError(refusal_message(file.name, refused))
        return found

    def _store_page(self, page: Page, reading: Reading, name: str) -> None:
        db = self.folder.database(create=True)
        packed = pages.pack(replace(page, url=page.url or Path(name).absolute().as_uri()), reading)
        outcome, added = pages.add(db, packed)
        self.result.pages += outcome == Outcome.STORED
        self.result.count(packed.records, records.add(db, packed.records) if outcome == Outcome.REPEAT else added)
        self._show_progress()

    def _store(self, found: Iterable[Record], name: str, observed: datetime) -> None:
        origin, rest, namesakes = PurePath(name).name, iter(found), _Namesakes()
        while some := list(islice(rest, _BATCH)):
            batch = list(map(namesakes.tell_apart, some, records.pack(some, origin, observed)))
            self.result.count(batch, records.add(self.folder.database(create=True), batch))
            self._show_progress()

    def _show_progress(self) -> None:
        self.folder.progress(f"{self.result.file}: {self.result.read.total():,} records read")


class _Namesakes:
    """Rows of one file that nothing identifies are told apart by their order: ninety of 好评 are ninety reviews."""

    def __init__(self) -> None:
        self._reviews: Counter[bytes] = Counter()
        self._prices: dict[bytes, dict[object, int]] = {}

    def tell_apart(self, record: Record, row: records.Packed) -> records.Packed:
        place = 0
        if isinstance(record, Review) and not (record.id or record.author or record.published):
            place = self._reviews[row.key]
            self._reviews[row.key] += 1
        elif isinstance(record, Offer) and not (record.id or record.url):
            # The same title at another time is a change of price, and at the same time another offer.
            prices = self._prices.setdefault(row.key + str(row.observed).encode(), {})
            place = prices.setdefault(record.price, len(prices))
        return row._replace(key=row.key + place.to_bytes(4)) if place else row


def _records(layout: Layout, faults: Faults) -> Iterator[Record]:
    cls: Any = RECORD_TYPES[layout.shape]  # type: ignore[index]
    content = {*CONTENT[layout.shape], "stars", "follow_up"}
    # A post or a comment may be only a picture.
    may_be_empty = "text" in content and (layout.platform or layout.exported)
    for number, cells, fields in record_fields(layout, faults):
        if may_be_empty or any(map(fields.get, content)):
            yield cls(**fields)
        else:
            shown = " | ".join(str(cell) for cell in cells.values() if cell not in (None, ""))
            faults.add(Faults.ROW, layout.table.name, number, f"it has no {CONTENT[layout.shape][0]}", shown)
