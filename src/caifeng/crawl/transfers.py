"""Requests through libcurl, which spends little CPU on each. It looks up no name and follows no redirect."""

import asyncio
import os
import re
import socket
import ssl
import sys
from collections.abc import Callable, Coroutine, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

import pycurl

from caifeng.crawl.runner import Runner

T = TypeVar("T")

_CONNECT_SECONDS, _IDLE_SECONDS = 15, 15
_MOST_IDLE = 1000
_SPARE_BYTES, _SPARE_SECONDS = 2**16, 0.25  # a body that nobody wants is read so far, to keep its connection open
_MOST_SELECTED = 500  # Windows' select() watches 512 sockets at most
_SPELLINGS = "Content-Type", "Content-Encoding", "ETag", "Last-Modified", "Location", "Retry-After", "Set-Cookie"
_NAMES = {name.lower(): name for name in _SPELLINGS}
_HEADER = re.compile(rf"\n({'|'.join(_NAMES)}):(.*)", re.IGNORECASE | re.ASCII)
_STATUS = re.compile(r"HTTP/\S+\s+([2-9]\d\d)")
_FRAMING = re.compile(r"\n(content-length|transfer-encoding):", re.IGNORECASE)
_BREAK = re.compile("[\r\n\0]")
_HIDDEN_HEADERS = ["Expect:"]
_WRONG_NAME = 62  # OpenSSL's number for it


class Route(NamedTuple):
    """Where a request's connection goes: to its own host or to a proxy, and only at these addresses."""

    host: str
    port: int
    addresses: Sequence[str]
    proxy: str = ""


class Head(NamedTuple):
    status: int
    headers: dict[str, str]
    """Only the few that are of use."""
    cookies: list[str]


class ProxyError(OSError):
    pass


class Transfers:
    """A pool of connections. Make it inside the event loop."""

    def __init__(self, headers: Mapping[str, str], seconds: float) -> None:
        self._headers, self._seconds = headers, seconds
        self._multi = pycurl.AsyncCurlMulti(close_handles=True)
        self._multi.setopt(pycurl.M_MAXCONNECTS, _MOST_IDLE)
        self._idle: list[_Transfer] = []
        self._under_way: dict[_Transfer, asyncio.Future[Any]] = {}
        self._next_look: asyncio.TimerHandle | None = None
        self._aside: Runner | None = None
        if not _watches_sockets(asyncio.get_running_loop()):
            self._multi.setopt(pycurl.M_MAX_TOTAL_CONNECTIONS, _MOST_SELECTED)
            self._aside = Runner(asyncio.SelectorEventLoop())
            self._aside.start(asyncio.Event().wait())

    async def close(self) -> None:
        await self._run(self._multi.aclose())
        self._idle.clear()
        if aside := self._aside:
            self._aside = None
            with aside:
                aside.stop()

    async def send(
        self,
        route: Route,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes | None,
        most: Callable[[Head], int],
    ) -> tuple[Head, bytes]:
        """Returns the reply. Reading stops once the body is longer than `most` allows for its head.

        If that is 0, the body is not waited for beyond a moment, and may be missing or incomplete.

        Raises:
            OSError: No whole reply came. The error says why as Python's own sockets would.
            ValueError: The request cannot be written.
        """
        lines = [f"{name}: {value}" for name, value in {**self._headers, **headers}.items()]
        if _BREAK.search("".join(lines) + method + url):
            raise ValueError
        transfer = self._idle.pop() if self._idle else _Transfer(self._seconds)
        transfer.prepare(route, method, url.partition("#")[0], lines, body, most)
        code = await self._run(self._perform(transfer))
        if body is None and method == "GET":  # any other leaves its options behind
            self._idle.append(transfer)
        return transfer.finish(code)

    async def _perform(self, transfer: "_Transfer") -> int:
        """Returns libcurl's result."""
        self._under_way[transfer] = ended = self._multi.add_handle(transfer.curl)
        self._look_later()
        try:
            await ended
        except pycurl.error as error:
            return int(error.args[0])
        finally:
            del self._under_way[transfer]
        return int(pycurl.E_OK)

    def _look_later(self) -> None:
        # One timer serves all requests, since one for each would slow a fast crawl.
        if self._under_way and not self._next_look:
            self._next_look = asyncio.get_running_loop().call_later(_SPARE_SECONDS, self._end_needless)

    def _end_needless(self) -> None:
        """Hangs up on the replies that have had nothing more to give since the last look."""
        for transfer, ended in self._under_way.items():
            if not ended.done() and transfer.lingers():
                ended.set_exception(pycurl.error(pycurl.E_ABORTED_BY_CALLBACK))
                self._multi.remove_handle(transfer.curl)
        self._next_look = None
        self._look_later()

    def _run(self, work: Coroutine[Any, Any, T]) -> "Coroutine[Any, Any, T] | asyncio.Future[T]":
        return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._aside.loop)) if self._aside else work


def _watches_sockets(loop: asyncio.AbstractEventLoop) -> bool:
    """Windows' usual loop cannot, and a browser needs that loop."""
    return not isinstance(loop, getattr(asyncio, "ProactorEventLoop", ()))


class _Transfer:
    """One of libcurl's handles, and the reply that it is receiving."""

    def __init__(self, seconds: float) -> None:
        self._route: Route | None = None
        self._lines: list[bytes] = []
        self._chunks: list[bytes] = []
        self._head: Head | None = None
        self._room = 0
        self._was_needless = False
        self.curl = curl = pycurl.Curl()
        for option, value in (
            (pycurl.PROTOCOLS, pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS),
            (pycurl.HTTP_VERSION, pycurl.CURL_HTTP_VERSION_1_1),
            (pycurl.NOSIGNAL, 1),
            (pycurl.NOPROXY, ""),
            (pycurl.TIMEOUT_MS, int(1000 * seconds)),
            (pycurl.CONNECTTIMEOUT, _CONNECT_SECONDS),
            (pycurl.MAXAGE_CONN, _IDLE_SECONDS),
            (pycurl.HEADERFUNCTION, self._lines.append),
            (pycurl.WRITEFUNCTION, self._receive),
        ):
            curl.setopt(option, value)
        for option, issuers in _trust():
            with suppress(pycurl.error):  # Windows' own TLS knows no folder of issuers
                curl.setopt(option, issuers)

    def prepare(
        self, route: Route, method: str, url: str, headers: list[str], body: bytes | None, most: Callable[[Head], int]
    ) -> None:
        curl, self._most = self.curl, most
        curl.setopt(pycurl.URL, url.encode())
        curl.setopt(pycurl.HTTPHEADER, [line.encode(errors="surrogateescape") for line in headers + _HIDDEN_HEADERS])
        # libcurl would turn %e4 into %E4, which a site may redirect back.
        is_relayed = route.proxy and url.startswith("http:")
        curl.setopt(pycurl.REQUEST_TARGET, (url if is_relayed else url[url.index("/", 8) :]).encode())
        if route is not self._route:
            self._route = route
            pinned = ",".join(map(_bracketed, route.addresses))
            curl.setopt(pycurl.RESOLVE, [f"{_bracketed(route.host)}:{route.port}:{pinned}"])
            curl.setopt(pycurl.OPENSOCKETFUNCTION, partial(_socket_to, route.addresses))
            curl.setopt(pycurl.PROXY, route.proxy)
            curl.setopt(pycurl.PROXYPORT, route.port)  # else a proxy on port 80 is sought on 1080
        if body is not None or method == "POST":
            curl.setopt(pycurl.POSTFIELDS, body or b"")
        if body is not None or method != "GET":
            curl.setopt(pycurl.CUSTOMREQUEST, method)
        if method == "HEAD":
            curl.setopt(pycurl.NOBODY, 1)

    def _receive(self, chunk: bytes) -> int | None:
        if self._head is None:
            self._head = _head_of(self._lines)
            self._room = self._most(self._head) or _SPARE_BYTES
        self._chunks.append(chunk)
        self._room -= len(chunk)
        return 0 if self._room < 0 else None  # which makes libcurl hang up

    def lingers(self) -> bool:
        """Whether it was waiting only for an unwanted body when this was last asked."""
        head, was_needless = self._head or _head_of(self._lines), self._was_needless
        self._was_needless = bool(head.status) and not self._most(head)
        return was_needless

    def finish(self, code: int) -> tuple[Head, bytes]:
        """Takes libcurl's result, and returns the reply or raises why there is none."""
        head, body, has_enough = self._head or _head_of(self._lines), b"".join(self._chunks), self._room < 0
        if code == pycurl.E_RECV_ERROR and b"close_notify" in self.curl.errstr_raw():
            # Many servers end a body of no stated length by hanging up, without the word that TLS asks for.
            is_own = self.curl.getinfo(pycurl.RESPONSE_CODE) == 200  # and not a proxy's head, with nothing after it
            has_enough = is_own and not _FRAMING.search(_last_head(self._lines))
        self._lines.clear()
        self._chunks, self._head, self._room, self._was_needless = [], None, 0, False
        if code and self._route and self._route.proxy and self._is_unconnected(code):
            raise ProxyError
        if not head.status or (code and self._most(head) and not has_enough):
            raise self._fault(code)
        return head, body

    def _is_unconnected(self, code: int) -> bool:
        return code == pycurl.E_COULDNT_CONNECT or self.curl.getinfo(pycurl.HTTP_CONNECTCODE) not in (0, 200)

    def _fault(self, code: int) -> Exception:
        info = self.curl.getinfo
        match code:
            case pycurl.E_OPERATION_TIMEDOUT:
                return TimeoutError()
            case pycurl.E_PEER_FAILED_VERIFICATION:
                error = ssl.SSLCertVerificationError()
                # libcurl compares the name itself, after OpenSSL has found no fault.
                is_misnamed = b"subject name" in self.curl.errstr_raw() or b"hostname" in self.curl.errstr_raw()
                error.verify_code = _WRONG_NAME if is_misnamed else info(pycurl.SSL_VERIFYRESULT)
                return error
            case pycurl.E_SSL_CONNECT_ERROR if not info(pycurl.OS_ERRNO):
                return ssl.SSLError()
            case pycurl.E_URL_MALFORMAT | pycurl.E_UNSUPPORTED_PROTOCOL if not info(pycurl.REQUEST_SIZE):
                return ValueError()
            case pycurl.E_COULDNT_CONNECT | pycurl.E_SSL_CONNECT_ERROR | pycurl.E_SEND_ERROR | pycurl.E_RECV_ERROR:
                return OSError(info(pycurl.OS_ERRNO) or None, "")
        return OSError()


def _trust() -> list[tuple[int, object]]:
    """Returns the options that make libcurl trust whom Python does: OpenSSL's issuers and the system's."""
    paths = ssl.get_default_verify_paths()
    options: list[tuple[int, object]] = []
    # Given anything beside one file, libcurl reads the issuers anew for each connection.
    if paths.cafile:
        options += [(option, os.fsencode(paths.cafile)) for option in (pycurl.CAINFO, pycurl.PROXY_CAINFO)]
    if paths.capath and (not paths.cafile or paths.openssl_capath_env in os.environ):
        options += [(option, os.fsencode(paths.capath)) for option in (pycurl.CAPATH, pycurl.PROXY_CAPATH)]
    elif paths.cafile:
        options += [(pycurl.CAPATH, None)]
    if not paths.cafile or sys.platform == "win32":
        system = pycurl.SSLOPT_NATIVE_CA | pycurl.SSLOPT_NO_REVOKE
        options += [(pycurl.SSL_OPTIONS, system), (pycurl.PROXY_SSL_OPTIONS, system)]
    return options


def _socket_to(allowed: Sequence[str], _: int, address: Any) -> socket.socket | int:
    """Should libcurl ever read a URL's host otherwise than we do, it still reaches only what was judged."""
    if address.addr[0] not in allowed:
        return int(pycurl.SOCKET_BAD)
    try:
        return socket.socket(address.family, address.socktype, address.protocol)
    except OSError:  # such as a machine without IPv6
        return int(pycurl.SOCKET_BAD)


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _last_head(lines: list[bytes]) -> str:
    """A proxy's head, or one of status 1xx, may stand before the site's."""
    text = b"".join(lines).decode(errors="surrogateescape")
    return text[text.rfind("\nHTTP/") + 1 :]


def _head_of(lines: list[bytes]) -> Head:
    """Half a head has status 0."""
    text = _last_head(lines)
    status = _STATUS.match(text) if "\n\r\n" in text or "\n\n" in text else None
    head = Head(int(status[1]) if status else 0, {}, [])
    for spelt, value in _HEADER.findall(text):
        if (name := _NAMES[spelt.lower()]) == "Set-Cookie":
            head.cookies.append(value.strip())
        else:
            head.headers.setdefault(name, value.strip())
    return head
