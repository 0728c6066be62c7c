"""One HTTP request and its reply, within limits of size and time. Redirects and manners are the fetcher's."""

import asyncio
import ssl
import time
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, partial
from typing import NamedTuple, Self
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from caifeng.crawl import addresses
from caifeng.crawl.addresses import AddressGuard, PrivateAddressError, looks_public
from caifeng.crawl.network_faults import network_fault
from caifeng.crawl.transfers import Head, ProxyError, Route, Transfers
from caifeng.errors import UsageError
from caifeng.messages import msg
from caifeng.records import Outcome, Page, Reading
from caifeng.store.pages import Body
from caifeng.text.urls import origin_of
from caifeng.version import __version__

AGENT = "caifeng"
MAX_BODY = 32 * 2**20
TOO_LARGE = msg("larger than {n} MB", n=MAX_BODY >> 20)
MAX_SECONDS = 60.0
_ROUTE_SECONDS = 300
_GZIP_MEMBERS = 100  # a cache may send a page as several, one for each fragment
USER_AGENT = f"Mozilla/5.0 (compatible; {AGENT}/{__version__})"
_HEADERS = {"User-Agent": USER_AGENT, "Accept-Language": "zh-CN,zh;q=0.9,en;q=0.5", "Accept-Encoding": "gzip"}
_NOT_TEXT = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip", "application/vnd.ms-")


class Cause(Enum):
    """The causes of a failed request that callers tell apart."""

    STATUS = auto()
    """The page itself answered with an error status."""
    CERTIFICATE = auto()
    TLS = auto()
    KEY_REFUSED = auto()


class UnfetchedError(Exception):
    """A URL gave no page. `detail` is for people; code decides by `outcome`, `cause` and the HTTP `status`."""

    def __init__(
        self,
        outcome: Outcome,
        detail: str | None = None,
        transient: bool = False,
        *,
        status: int | None = None,
        cause: Cause | None = None,
    ) -> None:
        super().__init__(outcome, detail, transient)
        self.outcome, self.detail, self.transient, self.status, self.cause = outcome, detail, transient, status, cause


@dataclass(slots=True)
class Request:
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    method: str = "GET"
    body: bytes | None = None
    asked_by: str | None = None
    """The page whose script makes this request."""
    named_by: str | None = None
    """The canonical URL of the page that really named this address. The fetcher makes the Referer from it."""
    to_read: bool = False
    """Whether a worker that fetches it should read it too, which saves the page a journey."""


class Read(NamedTuple):
    page: Page
    """It may have left its body behind, if `body` is there."""
    reading: Reading | None = None
    body: Body | None = None


@dataclass(slots=True)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    cookies: list[str]
    body: bytes
    read: Read | None = None
    """In place of the body, what a worker made of it."""


class Downloader:
    """Make it inside the event loop. `given` are the URLs that the user named, which may be private."""

    def __init__(self, given: Iterable[str], proxy: str | None) -> None:
        self._proxy = _checked_proxy(proxy) if proxy else None
        self.guard = AddressGuard(given)
        self._transfers = Transfers(_HEADERS, MAX_SECONDS)
        self._way_to = cache(self._choose_way)
        self._routes: dict[tuple[URL, bool], tuple[float, asyncio.Task[Route]]] = {}
        """Each with the time until which it holds. Requests to one place share one look-up."""

    async def close(self) -> None:
        stopped = [lookup for _, lookup in self._routes.values() if lookup.cancel()]
        await self._transfers.close()
        await asyncio.gather(*stopped, return_exceptions=True)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def send(self, request: Request) -> Reply:
        url, headers = request.url, request.headers
        most = partial(_most_read, headers.get("Accept", ""))
        try:
            site, proxy = self._way_to(origin_of(url))
            self.guard.check(site)
            route = await self._route(proxy or site, is_proxy=bool(proxy))
            head, body = await self._transfers.send(route, request.method, url, headers, request.body, most)
            return Reply(url, *head, _checked_body(head, body, most(head)) if head.status == 200 else b"")
        except (OSError, ValueError, zlib.error) as error:
            raise _explained(error) from error

    def _choose_way(self, origin: str) -> tuple[URL, URL | None]:
        """Returns the site, and its proxy if it has one."""
        site, proxy = URL(origin, encoded=True), self._proxy
        host = site.raw_host or ""
        if not proxy and (system := getproxies().get(site.scheme)) and looks_public(host) and not proxy_bypass(host):
            proxy = _checked_proxy(system)
        return site, proxy

    async def _route(self, to: URL, *, is_proxy: bool) -> Route:
        until, lookup = self._routes.get((to, is_proxy), (0, None))
        if not lookup or until < time.monotonic() or (lookup.done() and lookup.exception()):
            lookup = asyncio.create_task(asyncio.wait_for(self._look_up(to, is_proxy), MAX_SECONDS))
            self._routes[to, is_proxy] = time.monotonic() + _ROUTE_SECONDS, lookup
        return lookup.result() if lookup.done() else await asyncio.shield(lookup)

    async def _look_up(self, to: URL, is_proxy: bool) -> Route:
        host, port = to.raw_host or "", to.port or 0
        if not is_proxy:
            return Route(host, port, await self.guard.resolve(to))
        try:
            return Route(host, port, await addresses.look_up(host), str(to))
        except OSError as error:
            raise ProxyError from error


def _most_read(accepted: str, head: Head) -> int:
    """How many bytes of the body are wanted."""
    if head.status != 200:
        return 0
    content_type = head.headers.get("Content-Type", "")
    return (
        0 if content_type.startswith(_NOT_TEXT) and f"{content_type.partition('/')[0]}/*" not in accepted else MAX_BODY
    )


def _checked_body(head: Head, body: bytes, most: int) -> bytes:
    if not most:
        detail = msg("not a page ({content_type})", content_type=head.headers["Content-Type"])
        raise UnfetchedError(Outcome.SKIPPED, detail)
    if 0 < len(body) <= MAX_BODY and (encoding := head.headers.get("Content-Encoding")):
        body = _unpacked(body, encoding.lower())
    if len(body) > MAX_BODY:
        raise UnfetchedError(Outcome.SKIPPED, TOO_LARGE)
    return body


def _unpacked(body: bytes, encoding: str) -> bytes:
    """Decompresses the body, and stops one byte past the limit of size."""
    if encoding in ("br", "zstd"):
        raise UnfetchedError(Outcome.FAILED, msg("packed as {encoding}, unasked", encoding=encoding))
    if encoding not in ("gzip", "x-gzip", "deflate"):
        return body
    headless = encoding == "deflate" and body[0] & 0xF != zlib.DEFLATED
    unpacked = b""
    for _ in range(_GZIP_MEMBERS):
        stream = zlib.decompressobj(-zlib.MAX_WBITS if headless else 32 + zlib.MAX_WBITS)
        unpacked += stream.decompress(body, MAX_BODY + 1 - len(unpacked))
        body = stream.unused_data
        if len(unpacked) > MAX_BODY or (stream.eof and not body.startswith(b"\x1f\x8b")):
            return unpacked
        if not stream.eof:
            break
    raise zlib.error


def _checked_proxy(proxy: str) -> URL:
    try:
        url = URL(proxy if "://" in proxy else f"http://{proxy}")
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise UsageError(msg("The proxy must be an HTTP one, such as http://127.0.0.1:7890."))
    return url


def _explained(error: Exception) -> UnfetchedError:
    match error:
        case PrivateAddressError():
            return UnfetchedError(Outcome.DISALLOWED, msg("a private address"))
        case ssl.SSLCertVerificationError():
            return UnfetchedError(Outcome.FAILED, network_fault(error), cause=Cause.CERTIFICATE)
        case ssl.SSLError():
            return UnfetchedError(Outcome.FAILED, network_fault(error), cause=Cause.TLS)
        case ValueError():
            return UnfetchedError(Outcome.FAILED, msg("not a valid request"))
        case ProxyError():
            return UnfetchedError(Outcome.FAILED, msg("the proxy cannot be reached, or refused"), transient=True)
    return UnfetchedError(Outcome.FAILED, network_fault(error), transient=True)
