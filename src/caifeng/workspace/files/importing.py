"""Stores a user's tables and saved pages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, partial
from hashlib import sha256
from pathlib import Path, PurePath
from typing import IO, Any

from caifeng.batches import batched
from caifeng.errors import CaifengError, check_choice
from caifeng.records import RECORD_TYPES, Kind, Offer, Outcome, Record, Review
from caifeng.sources.saved import Format, is_small_enough, saved_format
from caifeng.sources.tables.layout import Layout
from caifeng.sources.tables.records import CONTENT, record_fields
from caifeng.sources.tables.table import Faults, shown
from caifeng.store import corrections, records
from caifeng.workspace.files.bundles import PAGE_SUFFIXES, TABLE_SUFFIXES, files_in
from caifeng.workspace.files.inputs import layouts_in, reporting
from caifeng.workspace.files.opening import File, is_archive, name_of
from caifeng.workspace.files.results import Imported
from caifeng.workspace.files.sparing import sparing_the_rest
from caifeng.workspace.folder import Folder

_BATCH = 2000
_REVIEW_BATCH = 10_000  # they are short and come in millions, and each commit rewrites much of the index of keys


def import_file(folder: Folder, path: str | Path, *, kind: Kind | None, columns: Mapping[str, str]) -> Imported:
    if kind:
        check_choice("The kind", kind, RECORD_TYPES)
    job = _Import(folder, kind, columns, Imported(name_of(path)))
    for opener, one_of_several in files_in(folder, path, (*PAGE_SUFFIXES, *TABLE_SUFFIXES, ".warc")):
        job.result.unreadable += 1
        with sparing_the_rest(folder, one_of_several=one_of_several), opener() as file:
            job.take(file)
            job.result.unreadable -= 1
    job.result.tell_of_outdated(folder)
    return job.result


_Found = tuple[int, Record, object]
"""A line, its record, and what else tells a review from its like in the same file: a masked name, say."""


@dataclass
class _Import:
    folder: Folder
    kind: Kind | None
    columns: Mapping[str, str]
    result: Imported

    def take(self, file: File) -> None:
        if file.path and is_archive(file.path):
            from caifeng.workspace.files.archives import import_warc

            self.result.include(import_warc(self.folder, file.path))
            return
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
        digest = _digest(file)
        with reporting(self.folder, file.name) as faults:
            for layout in layouts_in(self.folder, file, self.kind, self.columns, faults):
                self.folder.notify(
                    f"{layout.table.name}, as {layout.shape}s. {layout.describe()}{layout.describe_others()}"
                )
                # Read as another kind, a table gives other records, and corrects none.
                source = f"{digest} {layout.shape} {layout.table.name.removeprefix(file.name)}"
                size = _REVIEW_BATCH if layout.shape == "review" else _BATCH
                self._store(_records(layout, faults), source, file.name, file.modified, size)
        self.result.unreadable += faults.counts[Faults.ROW]

    def _take_pages(self, file: File, format: Format) -> bool:
        """Whether they gave any record. A HAR holds a whole session, so of that the records alone are kept."""
        from caifeng.workspace.files.extracting import readings, refusal_message
        from caifeng.workspace.settings import recipes

        # With no address to go by, an "article" in JSON is only the general reader's guess at a table.
        kinds = ({self.kind} if self.kind else set(RECORD_TYPES)) - ({"article"} if format == "reply" else set())
        found, refused, digest = False, None, cache(partial(_digest, file))
        for line, (page, reading) in enumerate(readings(file, format, recipes(self.folder)), 1):
            reading = replace(reading, records=tuple(r for r in reading.records if r.kind in kinds))
            found = found or bool(reading.records)
            if reading.refusal:
                refused = refused or reading
            elif format in ("har", "reply"):
                self._store(
                    ((line, r, None) for r in reading.records), f"{digest()} {line}", file.name, page.fetched, _BATCH
                )
            else:
                url = page.url or Path(file.name).absolute().as_uri()
                self.result.store_page(self.folder, replace(page, url=url), reading)
                self._show_progress()
        # JSON that a site's parser cannot make out may well be a table of that site's data.
        if refused and not found and not (format == "reply" and refused.refusal == Outcome.LAYOUT_CHANGED):
            raise CaifengError(refusal_message(file.name, refused))
        return found

    def _store(self, found: Iterable[_Found], source: str, name: str, observed: datetime, size: int) -> None:
        origin, namesakes = PurePath(name).name, _Namesakes()
        for some in batched(found, size):
            lines, read, writers = zip(*some, strict=True)
            batch = list(map(namesakes.tell_apart, read, writers, records.pack(read, origin, observed)))
            db = self.folder.database(create=True)
            self.result.count(batch, corrections.add_rows(db, batch, records.source_of(source), lines))
            self._show_progress()

    def _show_progress(self) -> None:
        self.folder.progress(f"{self.result.file}: {self.result.read.total():,} records read")


class _Namesakes:
    """Rows of one file that nothing identifies are told apart by their order: ninety of 好评 are ninety reviews."""

    def __init__(self) -> None:
        self._reviews: Counter[bytes] = Counter()
        self._variants: dict[bytes, dict[object, int]] = {}

    def tell_apart(self, record: Record, writer: object, row: records.Packed) -> records.Packed:
        place = 0
        if isinstance(record, Review) and not (record.id or record.author):
            if record.published or (writer and record.extra):
                place = self._place(row.key, writer) if writer else 0
            else:
                place = self._reviews[row.key]
                self._reviews[row.key] += 1
        elif isinstance(record, Offer) and not (record.id or record.url):
            # The same title at another time is a change of price, and at the same time another offer.
            place = self._place(row.key + str(row.observed).encode(), record.price)
        return row._replace(key=row.key + place.to_bytes(4)) if place else row

    def _place(self, key: bytes, variant: object) -> int:
        variants = self._variants.setdefault(key, {})
        return variants.setdefault(variant, len(variants))


def _digest(file: File) -> str:
    """A file is known by its bytes, for two may share a name and a time."""
    stream: IO[bytes] = getattr(file.stream, "fileobj", file.stream)  # of a gzip file, the packed ones
    digest, position = sha256(), stream.tell()
    stream.seek(0)
    while block := stream.read(1 << 20):
        digest.update(block)
    stream.seek(position)
    return digest.hexdigest()


def _records(layout: Layout, faults: Faults) -> Iterator[_Found]:
    cls: Any = RECORD_TYPES[layout.shape]  # type: ignore[index]
    content = {*CONTENT[layout.shape], "stars", "follow_up"}
    # A post or a comment may be only a picture.
    may_be_empty = "text" in content and (layout.platform or layout.exported)
    author = layout.fields.get("author", "")
    for number, cells, fields in record_fields(layout, faults):
        if may_be_empty or any(map(fields.get, content)):
            yield number, cls(**fields), number if layout.exported else str(cells.get(author) or "")
        else:
            faults.add(Faults.ROW, layout.table.name, number, f"it has no {CONTENT[layout.shape][0]}", shown(cells))
