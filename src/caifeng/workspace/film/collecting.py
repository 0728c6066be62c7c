"""`film get`: from a title, a URL or an id to one merged film, by way of the crawler."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from caifeng.crawl.plan import Plan, Run
from caifeng.crawl.report import PAGES, HostReport
from caifeng.film.queries import Query
from caifeng.film.results import Asked, Merged, Step
from caifeng.film.titles import parse_title
from caifeng.records import Film, Outcome
from caifeng.sources.reading import read_page
from caifeng.sources.sites import SITES, site_at
from caifeng.store import crawls, pages
from caifeng.text.urls import as_typed, authority_of, origin_of
from caifeng.workspace.crawling import crawl
from caifeng.workspace.film.shelf import Shelf
from caifeng.workspace.film_collecting import FILM_SITES, Reach

if TYPE_CHECKING:
    from caifeng.workspace.folder import Folder

FINE = ("done", "more")
_WITH_PAGES = ("douban", "maoyan", "sogou")
"""iQiyi's search tells all that its pages do."""
_NAMESAKES_READ = 3
_NO_LINK = "^$"
_TROUBLES = (Outcome.BLOCKED, Outcome.LOGIN_NEEDED, Outcome.FAILED, Outcome.LAYOUT_CHANGED)
_OBSTACLES = (Outcome.DISALLOWED, Outcome.NOT_FOUND, Outcome.SKIPPED)


class Collector:
    """For one query. `asked` tells afterwards what came of each step."""

    def __init__(self, folder: Folder, reach: Reach) -> None:
        self._folder, self._reach = folder, reach
        self._read: set[str] = set()
        self.asked: list[Asked] = []

    def collect(self, query: Query) -> list[Merged]:
        """The films that the query may mean. Reviews are collected only once that is a single one."""
        if query.url:
            self._fetch("page", {query.url: self._site_name(query.url)})
            query = self._as_read(query, query.url)
        found = self._shelf().named(query)
        pinned = len(found) == 1 and (query.url or not query.words or found[0].id == query.text or query.keys)
        if pinned:
            # Merging may change the film's id, but never the names of its records.
            [merged] = found
            query = Query(next(iter(merged.records)), (f"id:{next(iter(merged.records))}",), words=merged.film.title)
        if not query.words:
            return found
        paged = {film.site for film in found[0].records.values() if film.url} if pinned else set()
        self._fetch("search", {SITES[name].search_url(query.words): name for name in FILM_SITES if name not in paged})
        # A search gives little more than a title, which is too little to merge by.
        shelf = self._shelf()
        namesakes = shelf.keyed(f"name:{parse_title(query.words).name}") if pinned else []
        self._fetch_pages([*shelf.named(query), *namesakes])
        found = self._shelf().named(query)
        if len(found) == 1:
            self._fetch_pages(found)
            self._fetch_reviews(found[0])
            found = self._shelf().named(query)
        return found

    def _shelf(self) -> Shelf:
        return Shelf(self._folder, create=True)

    def _site_name(self, url: str) -> str:
        mirrored = (name for name, origin in self._reach.mirrors.items() if origin == origin_of(url))
        return site.name if (site := site_at(url)) else next(mirrored, authority_of(url))

    def _as_read(self, query: Query, url: str) -> Query:
        """A page's film may know itself by another URL than the one that was typed."""
        db = self._folder.database(create=True)
        page = pages.get(db, crawls.destination(db, self._reach.address(url) or url))
        own = [record.url for record in read_page(page).records if isinstance(record, Film)] if page else []
        if len(own) != 1 or not own[0]:
            return query
        self._read.add(own[0])
        return query._replace(keys=(*query.keys, f"url:{own[0]}"))

    def _fetch_pages(self, films: Sequence[Merged]) -> None:
        records = [film for merged in films for film in merged.records.values()]
        urls: dict[str, str] = {}
        for site in _WITH_PAGES:
            own = (film.url for film in records if film.site == site and film.url and site_at(film.url))
            urls |= dict.fromkeys(list(dict.fromkeys(own))[:_NAMESAKES_READ], site)
        self._fetch("page", urls)

    def _fetch_reviews(self, merged: Merged) -> None:
        """Maoyan's come with the film's page, and the other two sites show none."""
        ids = (film.id for film in merged.records.values() if film.site == "douban" and (film.id or "").isdecimal())
        subject = next(ids, None)
        page = subject and self._reach.address(f"https://movie.douban.com/subject/{subject}/")
        if not page:
            return
        left = self._reach.review_pages
        # Each page of the list names twenty reviews, which take a page each, so the list gets a small share.
        lists: tuple[tuple[Step, str, int], ...] = ("comments", "comments?status=P", 1), ("reviews", "reviews", 10)
        for step, path, share in lists:
            if left > 0 and not self._refused("douban"):
                later_pages = rf"^{re.escape(page)}{step}\?(?!.*percent_type=\w)(.*&)?start=[1-9]"
                self._crawl(step, {page + path: "douban"}, max(left // share, 1), depth=1, include=(later_pages,))
                left -= self.asked[-1].pages
        excerpts = [r for r in self._shelf().reviews(merged) if r.site == "douban" and r.text.endswith("…")]
        excerpts.sort(key=lambda review: -(review.likes or 0))
        urls = [review.url for review in excerpts if review.url and review.url.endswith(f"/review/{review.id}/")]
        self._fetch("full reviews", dict.fromkeys(urls[: max(left, 0)], "douban"))

    def _refused(self, site: str) -> bool:
        return any(asked.site == site and asked.outcome in (Outcome.BLOCKED, Outcome.FAILED) for asked in self.asked)

    def _fetch(self, step: Step, urls: Mapping[str, str]) -> None:
        """One page for each URL, the sites side by side."""
        due = {url: site for url, site in urls.items() if url not in self._read and not self._refused(site)}
        self._read.update(due)
        if seeds := {address: site for url, site in due.items() if (address := self._reach.address(url))}:
            self._crawl(step, seeds, None, depth=0, include=(_NO_LINK,))

    def _crawl(self, step: Step, seeds: Mapping[str, str], most: int | None, **scope: Any) -> None:
        plan = Plan(seeds=tuple(map(as_typed, seeds)), **scope)
        crawled = crawl(self._folder, plan, Run(max_pages=most, delay=self._reach.delay, proxy=self._reach.proxy))
        sites = {authority_of(url): site for url, site in seeds.items()}
        self.asked += (_asked(sites.get(host.host, host.host), step, host) for host in crawled.hosts)


def _asked(site: str, step: Step, host: HostReport) -> Asked:
    read = sum(host.outcomes[outcome] for outcome in PAGES)
    for outcome in (*_TROUBLES, *(() if read else _OBSTACLES)):
        if host.outcomes[outcome]:
            return Asked(site, step, read, outcome.value, host.examples.get(outcome))
    if host.stopped:
        return Asked(site, step, read, Outcome.BLOCKED.value, host.stopped)
    return Asked(site, step, read, "more" if host.waiting else "done")
