"""Follows a watched list to the later pages onto which new stories were pushed between two rounds."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from caifeng.crawl.plan import Plan
from caifeng.crawl.scope import Scope
from caifeng.crawl.traps import without_session
from caifeng.records import BEIJING, Link, Page, Reading, Record
from caifeng.sources.document import Document
from caifeng.sources.reading import read_by
from caifeng.sources.recipe_tables import recipe_of
from caifeng.sources.rows import find_layout
from caifeng.store import crawls, pages
from caifeng.store.database import Database
from caifeng.store.packer import key_of
from caifeng.store.revisions import last_record
from caifeng.text.fingerprints import fingerprint
from caifeng.watch import tables

MOST_PAGES = 10
"""Of one list, in one round."""
_MOST_PINNED = 3


class LaterPages:
    """Turns a list's page while its last story is new in this round, and never at a list's first reading.

    So it stops where the last round began, and stays out of the archive beyond. Stories that are pinned to the end
    do not count. A later page is queued in the store with its number, so a round may be cut short anywhere.
    """

    def __init__(self, db: Database, crawl: int, plan: Plan) -> None:
        self._db, self._crawl, self._scope = db, crawl, Scope(plan)
        self._firsts = {*plan.seeds, *(crawls.destination(db, url) for url in plan.seeds)}
        for url in self._firsts:
            self._scope.widen(url)
        self._began, self._last_url, self._last_record = datetime.now(BEIJING), tables.last_url(db), last_record(db)
        self._pinned: set[int] = set()
        self.queued: set[str] = set()
        """The pages queued in this round. A run of the crawl sees only those that were queued before it began."""
        self.left: list[str] = []
        """The pages left unread because their lists had reached `MOST_PAGES`."""

    def follow(self, url: str, page: Page, reading: Reading) -> Reading:
        """Returns the reading of the page that `url` led to, with only the links that the crawl is to follow now."""
        links = [link for link in reading.links if link.role != "next"]
        number = 1 if url in self._firsts else tables.page_number(self._db, url)
        if not number or reading.is_feed or reading.refusal:
            return replace(reading, links=tuple(links))
        listed = reading if reading.recipe or reading.records[1:] else _rows_of(page)
        following = next((link.url for link in (*listed.links, *reading.links) if link.role == "next"), None)
        stories = self._story_links(listed, links)
        is_watched = number > 1 or tables.was_read(self._db, url)
        last = self._last_moving(url, (listed.records if listed is reading else ()) or stories, is_first=number == 1)
        if following and is_watched and last and self._is_new(last):
            self._turn_to(following, number + 1, page.url or url)
        kept = stories if number > 1 else links
        return replace(reading, links=tuple(link for link in kept if link.url != following))

    def _story_links(self, listed: Reading, links: Sequence[Link]) -> list[Link]:
        """The links that the crawl takes to the list's stories. As parts of their page, they are no deeper than it."""
        urls = {record.url for record in listed.records} | {link.url for link in listed.links if link.role == "entry"}
        marked = without_session([Link(link.url, role="part" if link.url in urls else "link") for link in links])
        return self._scope.admitted((link for link in marked if link.role == "part"), parent_depth=0)

    def _last_moving(self, url: str, stories: Sequence[Record | Link], *, is_first: bool) -> Record | Link | None:
        """Returns the last story but for those that end a list's first page as they did at its last reading."""
        backwards = stories[: -_MOST_PINNED - 2 : -1]
        ending = [fingerprint(own.url if isinstance(own, Link) else key_of(own).hex()) for own in backwards]
        if is_first:
            before = tables.swap_ending(self._db, url, ending[:_MOST_PINNED])
            self._pinned.update(now for now, then in zip(ending, before, strict=False) if now == then)
        return next((own for own, mark in zip(backwards, ending, strict=True) if mark not in self._pinned), None)

    def _is_new(self, story: Record | Link) -> bool:
        """Whether it was unknown before this round."""
        if isinstance(story, Record):
            return not tables.has_record(self._db, key_of(story), self._last_record)
        if tables.has_url(self._db, self._crawl, story.url, self._last_url):
            return False
        held = pages.held(self._db, story.url)  # the crawl forgets a story sooner than a slow list drops it
        return not held or held.fetched >= self._began

    def _turn_to(self, url: str, number: int, found_on: str) -> None:
        if url in self.queued or url in self._firsts or not self._scope.admitted([Link(url)], parent_depth=0):
            return
        if number > MOST_PAGES:
            self.left.append(url)
            return
        self.queued.add(url)
        with self._db.transaction():
            tables.note_later_page(self._db, url, number)
            crawls.add(self._db, self._crawl, [crawls.FoundUrl(url, 1, 0, found_on)])
            crawls.reopen_feeds(self._db, self._crawl, [url])


def _rows_of(page: Page) -> Reading:
    """The page's main list, without the menus and side lists, whose links say nothing of how far the list has moved."""
    document = Document(page)
    layout = None if document.is_reply else find_layout(document)
    return read_by(recipe_of("list", layout), document) if layout else Reading()
