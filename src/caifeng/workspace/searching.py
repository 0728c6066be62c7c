"""Search over everything stored."""

from collections.abc import Iterable
from dataclasses import dataclass
from heapq import merge

from caifeng.batches import batched
from caifeng.errors import CaifengError, UsageError, check_choice
from caifeng.records import RECORD_TYPES, Article, Film, Offer, Page, Record, Review
from caifeng.store import pages, records, revisions, search
from caifeng.text.searching import phrases, snippet, tokens
from caifeng.workspace.folder import Folder

_BATCH = 2000
_LONGEST_QUERY = 500


@dataclass(frozen=True, slots=True)
class Hit:
    kind: str
    """`page`, or a kind of record."""
    id: str | None
    url: str | None
    title: str | None
    snippet: str
    highlights: list[tuple[int, int]]
    """Offsets into the snippet."""
    record: int | None
    """Its number in the workspace, unless it is a page."""


def find(folder: Folder, words: str, kind: str | None, limit: int) -> list[Hit]:
    if kind:
        check_choice("kind", kind, ["page", *RECORD_TYPES])
    if len(words) > _LONGEST_QUERY:
        raise UsageError(f"A search may be {_LONGEST_QUERY} characters long at most.")
    if not (wanted := phrases(words)):
        raise UsageError(f"{words!r} holds no letter, figure or character to search for.")
    db = folder.database()
    catch_up(folder)
    hits: list[Hit] = []
    places: dict[str | None, int] = {}
    for match in search.find(db, wanted, kind, 2 * limit):
        found = records.get(db, match.record) if match.record else pages.get(db, match.page or "")
        if found is None:
            continue
        title, body = _texts(found)
        shown = snippet(body, wanted)
        if not shown.highlights and (in_title := snippet(title or "", wanted)).highlights:
            shown = in_title
        name, given_id = _kind(found), found.id if isinstance(found, Record) else None
        hit = Hit(name, given_id, found.url, title, *shown, match.record)
        # A page and the record that was read from it are one hit.
        place = places.setdefault(found.url, len(hits)) if found.url and name != "review" else len(hits)
        if place == len(hits) or "page" not in (name, hits[place].kind):
            hits.append(hit)
        elif name != "page":
            hits[place] = hit
    return hits[:limit]


def catch_up(folder: Folder) -> None:
    db = folder.database()
    latest = revisions.latest(db)
    if folder.as_is or search.indexed(db) == latest:
        return
    search.clear_if_mostly_outdated(db)
    first = done = search.indexed(db)
    changes: Iterable[tuple[int, Record | Page]] = merge(
        ((stored.revision, stored.record) for stored in records.changed(db, done, Record)),
        ((stored.revision, stored.page) for stored in pages.changed(db, done)),
    )
    # Up to a fixed revision: a crawl beside us could add a record behind a page that we have passed.
    entries = ((revision, *_tokens(found), _kind(found)) for revision, found in changes if revision <= latest)
    for batch in batched(entries, _BATCH):
        search.add(db, done, batch)
        done = batch[-1][0]
        folder.progress(f"Indexing what is new: {(done - first) / (latest - first):.0%}")


def _kind(found: Record | Page) -> str:
    return found.kind if isinstance(found, Record) else "page"


def _tokens(found: Record | Page) -> tuple[str, str]:
    title, body = _texts(found)
    # Every review of a film would outrank the film, if its subject counted as its title.
    return ("", tokens(f"{body}\n{title or ''}")) if isinstance(found, Review) else (tokens(title or ""), tokens(body))


def _texts(found: Record | Page) -> tuple[str | None, str]:
    parts: tuple[str | None, ...]
    match found:
        case Article():
            title, parts = found.title, (found.text, found.source, found.author)
        case Film():
            people = *found.directors, *found.writers, *found.cast
            words = *found.genres, *found.site_tags
            title, parts = found.title, (found.synopsis, found.original_title, *found.aliases, *people, *words)
        case Review():
            title, parts = found.subject, (found.text, found.follow_up)
        case Offer():
            title, parts = found.title, (found.brand, found.category, found.seller, *found.specs.values())
        case Page():
            return _page_texts(found)
        case _:
            raise TypeError(found)
    return title, "\n".join(filter(None, parts))


def _page_texts(page: Page) -> tuple[str | None, str]:
    from caifeng.sources.document import Document

    document = Document(page)
    if page.body.startswith(b"\x1f\x8b") or "xml" in (page.content_type or "").replace("xhtml+xml", ""):
        return None, ""  # a feed's entries are found as their own pages
    try:
        return document.title, document.prose
    except CaifengError:
        return None, ""
