"""Reads stored pages again, with today's parsers."""

from caifeng.batches import batched
from caifeng.errors import CaifengError
from caifeng.sources.crawling import read_for_crawl
from caifeng.store import corrections, pages, records
from caifeng.workspace import settings
from caifeng.workspace.files.importing import Imported
from caifeng.workspace.folder import Folder


def reread(folder: Folder, threshold: float) -> Imported:
    db, recipes, result = folder.database(), settings.recipes(folder), Imported(str(folder.path))
    relevant = (s for s in pages.changed(db) if s.relevance is None or s.relevance >= threshold)
    upheld: set[bytes] = set()
    for batch in batched(relevant, 50):
        found = []
        for _, _, confirmed, page in batch:
            try:
                reading = read_for_crawl(page, recipes)
                if reading.refusal:
                    raise CaifengError(f"{reading.refusal}: {reading.detail}")
            except CaifengError as error:
                folder.notify(f"{page.url}: {error}.")
                folder.incomplete = True
                result.unreadable += 1
            else:
                found.append((records.pack(reading.records, page.url or "", confirmed), page.fetched))
        with db.transaction():
            for packed, fetched in found:
                result.count(packed, corrections.add_page(db, packed, fetched, upheld))
                upheld.update(row.key for row in packed)
        result.pages += len(batch)
        folder.progress(f"{result.pages:,} pages read")
    result.tell_of_outdated(folder)
    return result
