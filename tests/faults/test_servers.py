import gzip
import socket
import struct
import threading
import zlib

import pytest

from caifeng.crawl import downloader, fetcher
from caifeng.store import pages
from loopback import page

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
CHUNKED = HEAD + b"Transfer-Encoding: chunked\r\n\r\n"
WHOLE = page("whole", text="甲乙丙丁" * 500).encode()
PACKED = gzip.compress(WHOLE)
CUT = "the reply was cut short or malformed"


def sends(start, then=None, pause=0.02):
    """Sends `start`, and `then` again and again until the crawler hangs up."""

    def reply(request):
        request.connection.sendall(start)
        while then is not None:
            threading.Event().wait(pause)
            request.connection.sendall(then)

    return reply


def stalls(start):
    def reply(request):
        request.connection.sendall(start)
        request.connection.recv(1)

    return reply


def resets(start):
    def reply(request):
        request.connection.sendall(start)
        request.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        socket.close(request.connection.detach())

    return reply


SLOW = {
    "/silent": stalls(b""),
    "/stalls-in-the-body": stalls(HEAD + b"Content-Length: 99\r\n\r\n<p>"),
    "/drips-a-header": sends(HEAD + b"X-Long: ", b"x"),
    "/drips-the-body": sends(CHUNKED, b"1\r\nx\r\n"),
}
BROKEN = {
    "/hangs-up": sends(b""),
    "/resets": resets(b""),
    "/resets-in-the-body": resets(HEAD + b"Content-Length: 99\r\n\r\n<p>"),
    "/gzip-of-no-length": sends(HEAD + b"Content-Encoding: gzip\r\nConnection: close\r\n\r\n" + PACKED[:-30]),
    "/short": sends(HEAD + b"Content-Length: 99\r\n\r\n<p>"),
    "/no-last-chunk": sends(CHUNKED + b"3\r\n<p>\r\n"),
    "/half-a-gzip": (200, {"Content-Encoding": "gzip"}, PACKED[: len(PACKED) // 2]),
    "/half-a-second-gzip": (200, {"Content-Encoding": "gzip"}, PACKED + PACKED[:30]),
    "/no-gzip": (200, {"Content-Encoding": "gzip"}, "<p>plain"),
    "/not-http": sends(b"\x00\x01 hello\r\n\r\n"),
}


@pytest.fixture(autouse=True)
def _no_second_tries(monkeypatch):
    monkeypatch.setattr(fetcher, "BACK_OFF", ())


def failures(workspace):
    return {"/" + row.url.rpartition("/")[2]: row.detail for row in workspace.outcomes("failed", "skipped")}


def test_slow_servers_time_out(serve, workspace, monkeypatch):
    monkeypatch.setattr(downloader, "MAX_SECONDS", 1)
    workspace.crawl([serve(SLOW).origin + path for path in SLOW], delay=0)
    assert (failures(workspace), workspace.status().pages) == (dict.fromkeys(SLOW, "timed out"), 0)


def test_a_body_that_never_ends(serve, workspace, run):
    ran = run("crawl", serve({"/": sends(CHUNKED, b"100000\r\n" + b"x" * 2**20 + b"\r\n", pause=0)}).home)
    assert (ran.status, "larger than 32 MB" in ran.err + ran.out, workspace.status().pages) == (1, True, 0)


@pytest.mark.parametrize("path", BROKEN)
def test_half_a_reply_never_replaces_a_whole_page(serve, workspace, path):
    site = serve({path: WHOLE})
    workspace.crawl(site.origin + path, delay=0)
    site.pages[path] = BROKEN[path]
    assert not workspace.crawl(site.origin + path, delay=0).ok
    assert failures(workspace)[path] in (CUT, "connection reset by peer")
    assert [row["title"] for row in workspace.export("pages")] == ["whole"]
    site.pages[path] = WHOLE
    assert workspace.crawl(site.origin + path, delay=0, again="failures").ok
    assert failures(workspace) == {}


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("gzip", PACKED),
        ("GZIP", PACKED + b"<!-- served in 3 ms -->"),
        ("deflate", zlib.compress(WHOLE)),
        ("deflate", zlib.compress(WHOLE, wbits=-15)),
        ("utf-8", WHOLE),
        ("gzip", gzip.compress(WHOLE[:99]) + gzip.compress(WHOLE[99:])),
    ],
    ids=range(6),
)
def test_a_whole_body_is_read_however_it_is_packed(serve, workspace, db, name, body):
    site = serve({"/": (200, {"Content-Encoding": name}, body)})
    workspace.crawl(site.home, delay=0)
    assert pages.get(db, site.home).body == WHOLE
