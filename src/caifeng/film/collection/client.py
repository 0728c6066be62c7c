"""The HTTP client of the film jobs. It keeps the crawler's pace and robots rules, and gives up on a host that fails."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Iterable, Mapping
from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from http import HTTPStatus
from typing import NamedTuple, Self, TypeVar

from caifeng.collect import settings
from caifeng.collect.access import cookies_of
from caifeng.crawl.cookies import Cookies
from caifeng.crawl.downloader import Cause, Reply, Request, UnfetchedError
from caifeng.crawl.executor import page_of
from caifeng.crawl.fetcher import Fetcher
from caifeng.crawl.hosts import HostClosedError, Hosts
from caifeng.crawl.runner import Runner
from caifeng.crawl.visitor import REST_AFTER_BLOCK
from caifeng.errors import CaifengError, UsageError
from caifeng.film.collection.accounts import Account, accounts, key_variable
from caifeng.film.collection.transport import Transport
from caifeng.film.reach import FILM_SITES, Reach
from caifeng.messages import msg
from caifeng.records import BEIJING, Outcome, Page, Reading
from caifeng.sources.crawled_page import read_for_crawl
from caifeng.sources.reading import pace_of
from caifeng.sources.recipes import Recipe
from caifeng.sources.sites import SITES, site_at
from caifeng.sources.sites.catalogue import Call
from caifeng.sources.sites.site import Site
from caifeng.store import pages
from caifeng.store.folder import Folder
from caifeng.text.urls import authority_of, canonical, origin_of

T = TypeVar("T")

PAGE_SECONDS, PICTURE_SECONDS = 11.0, 30.0
"""For one request with its retries, besides the pause that the user asks for."""
NO_ADDRESS = msg("no address that may be fetched")
_STRIKES = 3
_PICTURES = "image/jpeg,image/png,image/*;q=0.8"


class SiteReply(NamedTuple):
    """What came of one request. Nothing in it holds the user's key."""

    url: str
    outcome: Outcome
    """`STORED` stands for a good page, though storing it is left to the caller."""
    detail: str | None = None
    page: Page | None = None
    reading: Reading | None = None
    status: int | None = None
    cause: Cause | None = None


class _Connection(NamedTuple):
    transport: Transport
    cookies: Cookies
    hosts: Hosts
    fetcher: Fetcher


class Client:
    """Fetches and reads pages. A site's URL is sent to a mirror or to the user's host where there is one.

    `given` are the URLs that the user typed, which may be private.
    """

    def __init__(self, folder: Folder, reach: Reach, given: Iterable[str] = ()) -> None:
        self.folder, self.reach, self._given = folder, reach, tuple(given)
        self._runner, self._stack = Runner(), AsyncExitStack()
        self._down: dict[str, UnfetchedError] = {}
        self._failures: Counter[str] = Counter()

    @cached_property
    def sites(self) -> list[Site]:
        """The film sites that may be asked."""
        for name in self.reach.sites:
            if self.lacks_key(SITES[name]):
                lack = msg("{site} needs your key, in {variable} or under [sites.{site}] in caifeng.toml.")
                raise UsageError(lack.filled(site=name, variable=key_variable(name)))
        searchable = (SITES[name] for name in FILM_SITES if SITES[name].has_search)
        return [site for site in searchable if self.addresses(site.search_url("?"))]

    def addresses(self, url: str) -> list[str]:
        """Returns the addresses to try for a URL: none if its site is not to be asked, or lacks its key."""
        address, site = self.reach.address(url), _api_site(url)
        if not address or (site and self.lacks_key(site)):
            return []
        if not site or self.reach.mirrors:
            return [address]
        return [origin + url.removeprefix(origin_of(url)) for origin in self._accounts[site.name].origins]

    def run_by_site(self, works: Mapping[str, Awaitable[object]]) -> None:
        """Runs each site's or host's work concurrently, and reports as progress which are still awaited."""
        waiting = list(works)

        def report() -> None:
            if waiting:
                self.folder.progress(msg("Waiting for {sites}", sites=waiting))

        async def finish(key: str) -> None:
            await works[key]
            waiting.remove(key)
            report()

        report()
        self.run(*map(finish, works))

    def run(self, *works: Awaitable[T]) -> list[T]:
        """Runs the works concurrently, and returns their results in order."""

        async def together() -> list[T]:
            tasks = [asyncio.ensure_future(work) for work in works]
            try:
                return await asyncio.gather(*tasks)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

        return self._runner.run(together())

    async def ask(self, call: Call, named_by: str | None = None) -> SiteReply:
        """Fetches and reads a page. `named_by` is the address of the page that linked to it."""
        site, headers = _api_site(call.url), {"Content-Type": "application/json"} if call.body else {}
        if site and site.api and site.api.user_agent:
            headers["User-Agent"] = site.api.user_agent
        request = Request(call.url, headers, "POST" if call.body else "GET", call.body, named_by=named_by)
        try:
            address, reply = await self._from_any_host(request, PAGE_SECONDS)
        except UnfetchedError as error:
            return SiteReply(call.url, error.outcome, error.detail, status=error.status, cause=error.cause)
        final = canonical(reply.url) or address
        page = page_of(reply, final, datetime.now(BEIJING), self._connection.cookies.signed_in(final))
        # On a page that has not changed, 昨天 still means the day before it was first seen.
        if (held := pages.held(self.folder.database(), final)) and held.digest == pages.digest_of(page.body):
            page = replace(page, fetched=held.fetched)
        at_home = origin_of(final) == origin_of(address)
        reading = self.read(page, origin_of(call.url) + final.removeprefix(origin_of(final)) if at_home else final)
        if reading.refusal is Outcome.BLOCKED:
            self._connection.hosts.at(address).turned_away(REST_AFTER_BLOCK)
        return SiteReply(final, reading.refusal or Outcome.STORED, reading.detail, page, reading)

    def ask_all(self, calls: Iterable[Call]) -> dict[Call, SiteReply]:
        """Asks all hosts at once, and one host's calls in turn, so that none runs out of time in the queue."""
        replies, by_host = {}, defaultdict(list)
        for call in calls:
            by_host[authority_of(call.url)].append(call)

        async def ask_in_turn(host: str) -> None:
            for call in by_host[host]:
                replies[call] = await self.ask(call)

        self.run_by_site({host: ask_in_turn(host) for host in by_host})
        return replies

    async def picture(self, url: str, named_by: str | None) -> bytes:
        """Downloads a picture, or raises `UnfetchedError`."""
        _, reply = await self._from_any_host(Request(url, {"Accept": _PICTURES}, named_by=named_by), PICTURE_SECONDS)
        return reply.body

    def read(self, page: Page, url: str) -> Reading:
        """Reads a page as if it had come from `url`, so that a mirror's gets its site's parser and links."""
        try:
            return read_for_crawl(replace(page, url=url), self._recipes)
        except CaifengError as error:
            return Reading(refusal=Outcome.SKIPPED, detail=error.message)

    async def _from_any_host(self, request: Request, seconds: float) -> tuple[str, Reply]:
        transport, site = self._connection.transport, _api_site(request.url)
        failure = UnfetchedError(Outcome.SKIPPED, NO_ADDRESS)
        deadline = asyncio.get_running_loop().time() + seconds + self.reach.delay
        for address in sorted(self.addresses(request.url), key=transport.was_silent):
            key = self._accounts[site.name].key if site else None
            if key and site and site.api and site.api.key_parameter:
                transport.authorise(address, site.api.key_parameter, key)
            try:
                return address, await self._unless_down(replace(request, url=address), deadline)
            except UnfetchedError as error:
                failure = error
            if key and failure.outcome is Outcome.LOGIN_NEEDED:
                failure = UnfetchedError(Outcome.FAILED, msg("it refuses the key"), cause=Cause.KEY_REFUSED)
                self._down[authority_of(address)] = failure
                break
            if failure.outcome is not Outcome.FAILED or asyncio.get_running_loop().time() >= deadline:
                break
        raise failure

    async def _unless_down(self, request: Request, deadline: float) -> Reply:
        host = authority_of(request.url)
        if host in self._down:
            raise self._down[host]
        try:
            reply = await self._in_time(request, deadline)
        except HostClosedError as closed:
            raise UnfetchedError(Outcome.BLOCKED, self._connection.hosts[host].closed or closed.message) from None
        except UnfetchedError as error:
            if error.status == HTTPStatus.ACCEPTED:
                pending = msg("it is still fetching this entry; ask again in a minute")
                raise UnfetchedError(Outcome.SKIPPED, pending) from None
            # An error status may be about one page, and the refusal of a picture about that picture.
            answered = error.cause is Cause.STATUS
            if error.outcome in (Outcome.FAILED, Outcome.BLOCKED):
                minor = answered and (error.outcome is Outcome.FAILED or request.headers.get("Accept") == _PICTURES)
                self._failures[host] += 1 if minor else _STRIKES
            if self._failures[host] >= _STRIKES:
                self._down[host] = error
            raise
        self._failures[host] = 0
        return reply

    async def _in_time(self, request: Request, deadline: float) -> Reply:
        transport, _, hosts, fetcher = self._connection
        host = authority_of(request.url)

        def check(target: str) -> None:
            # Sites send unwanted visitors to another host, whose address alone may tell why.
            reading = self.read(Page(url=target, body=b"", fetched=datetime.now(BEIJING)), target)
            if origin_of(target) != origin_of(request.url):
                if reading.refusal is Outcome.BLOCKED:
                    hosts[host].turned_away(REST_AFTER_BLOCK)
                if reading.refusal in (Outcome.BLOCKED, Outcome.LOGIN_NEEDED):
                    raise UnfetchedError(reading.refusal, reading.detail)
                if self.reach.address(target) != target:
                    raise UnfetchedError(Outcome.SKIPPED, msg("it leads out of the crawl, to {url}", url=target))

        try:
            async with asyncio.timeout_at(deadline):
                await asyncio.shield(fetcher.robots(request.url))  # other requests may wait for the same file
                return await fetcher.fetch(request, check)
        except TimeoutError:
            status = transport.statuses.get(host, 0)
            if status != 429 and status < 500:
                raise UnfetchedError(Outcome.FAILED, msg("timed out")) from None
            detail = msg("it answers with status {status}", status=status)
            raise UnfetchedError(Outcome.BLOCKED if status == 429 else Outcome.FAILED, detail, status=status) from None

    def lacks_key(self, site: Site) -> bool:
        return bool(site.api and site.api.key_parameter and not self._accounts[site.name].key)

    @cached_property
    def _accounts(self) -> dict[str, Account]:
        return accounts(self.folder)

    @cached_property
    def _recipes(self) -> tuple[Recipe, ...]:
        return settings.recipes(self.folder)

    @cached_property
    def _connection(self) -> _Connection:
        """Made at the first request, inside the event loop."""
        db = self.folder.database(create=True)
        chosen = (*self.reach.mirrors.values(), *(o for account in self._accounts.values() for o in account.origins))
        transport = Transport(db, (*self._given, *(f"{origin}/" for origin in chosen)), self.reach.proxy)
        self._stack.push_async_callback(transport.close)
        hosts = Hosts(
            db, self.reach.delay, 1, partial(pace_of, recipes=self._recipes), patience=PAGE_SECONDS + self.reach.delay
        )
        cookies = cookies_of(self.folder)
        fetcher = Fetcher(transport, cookies, hosts, ignore_robots=False)
        self._stack.callback(fetcher.close)
        return _Connection(transport, cookies, hosts, fetcher)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._runner:
            self._runner.run(self._stack.aclose())


def _api_site(url: str) -> Site | None:
    site = site_at(url)
    return site if site and site.api and origin_of(url) in site.api.origins else None
