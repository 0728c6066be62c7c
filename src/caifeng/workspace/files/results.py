"""What came of importing a file, or of reading stored pages again."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from caifeng.records import Outcome, Page, Reading
from caifeng.store import pages, records
from caifeng.workspace.folder import Folder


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
    outdated: int = 0
    """Records of an earlier reading of the same bytes that nothing replaces. They stay."""

    def count(self, batch: Iterable[records.Packed], added: records.Added) -> None:
        self.read.update(row.kind for row in batch)
        self.new += added.new
        self.updated += added.updated
        self.known += added.known
        self.outdated += added.outdated

    def include(self, other: "Imported") -> None:
        self.read += other.read
        self.count((), records.Added(other.new, other.updated, other.known, other.outdated))
        self.pages += other.pages
        self.unreadable += other.unreadable

    def tell_of_outdated(self, folder: Folder) -> None:
        if self.outdated:
            folder.notify(f"{self.file}: nothing replaces {self.outdated:,} of the records read earlier, so they stay.")

    def store_page(self, folder: Folder, page: Page, reading: Reading) -> None:
        db, packed = folder.database(create=True), pages.pack(page, reading)
        outcome, added = pages.add(db, packed)
        self.pages += outcome is Outcome.STORED
        # The same bytes under another address can give other records.
        self.count(packed.records, records.add(db, packed.records) if outcome is Outcome.REPEAT else added)
