"""What the downloader must get right however its library is set up."""

import asyncio
import select
import shutil
import socket
import ssl
import subprocess
import time
from base64 import b64encode
from concurrent.futures import Future

import pycurl
import pytest

from caifeng.crawl import transfers
from caifeng.crawl.downloader import Downloader, Request, UnfetchedError
from caifeng.crawl.runner import Runner


@pytest.fixture(autouse=True, params=[True, False], ids=["in the loop", "beside it, as on Windows"])
def _either_way(request, monkeypatch):
    async def look_up(_):
        return ["127.0.0.1"]

    monkeypatch.setattr(transfers, "_watches_sockets", lambda _: request.param)
    monkeypatch.setattr("caifeng.crawl.addresses.look_up", look_up)


def send(*requests, proxy=None):
    """Returns the last reply, or the cause of its failure."""

    async def in_turn():
        async with Downloader([request.url for request in requests], proxy) as downloader:
            for request in requests:
                try:
                    answer = await downloader.send(request)
                except UnfetchedError as error:
                    answer = error.detail
            return answer

    with Runner() as runner:
        return runner.run(in_turn())


def raw(reply):
    return lambda request: request.connection.sendall(reply)


@pytest.fixture
def secure(serve, certificates, monkeypatch):
    site = serve({"/": "whole", "/no-length": raw(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nwhole")})
    site.pages["/cut"] = raw(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates / "signed.pem", certificates / "site.key")
    site.socket = context.wrap_socket(site.socket, server_side=True)
    site.origin = f"https://other.example:{site.server_port}"
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates / "ca.pem"))
    return site


@pytest.mark.parametrize("path", ["/", "/no-length"])
def test_https_works_even_if_the_server_closes_without_a_word(secure, path):
    assert send(Request(secure.origin + path)).body == b"whole"
    assert send(Request(secure.origin + "/cut")) == "the reply was cut short or malformed"


@pytest.fixture(params=[b"Set-Cookie: of=proxy", b"Content-Length: 0"])
def proxy(request, secure, serve, monkeypatch):
    welcome = b"HTTP/1.1 200 OK\r\n" + request.param + b"\r\n\r\n"

    def tunnel(request):
        if request.headers["Proxy-Authorization"] != "Basic " + b64encode(b"me:p@ss").decode():
            return 407, {}, ""
        request.connection.sendall(welcome)
        with socket.create_connection(secure.server_address) as far:
            other = {far: request.connection, request.connection: far}
            while data := (end := select.select(other, [], [])[0][0]).recv(9999):
                other[end].sendall(data)
        return None

    proxy = serve(otherwise=tunnel)
    monkeypatch.setattr(proxy.RequestHandlerClass, "do_CONNECT", proxy.RequestHandlerClass.do_GET, raising=False)
    return proxy


def test_a_proxy_tunnels_https_and_its_password_and_cookies_stay_its_own(secure, proxy):
    reply = send(Request(secure.origin + "/"), proxy=proxy.origin.replace("//", "//me:p%40ss@"))
    assert (reply.body, reply.cookies, secure.log[0].headers["Proxy-Authorization"]) == (b"whole", [], None)
    assert send(Request(secure.origin + "/"), proxy=proxy.origin) == "the proxy cannot be reached, or refused"


def test_a_proxys_head_is_not_taken_for_that_of_a_site_that_hangs_up(secure, proxy):
    secure.pages["/mute"], through = raw(b""), proxy.origin.replace("//", "//me:p%40ss@")
    assert send(Request(secure.origin + "/mute"), proxy=through) == "the reply was cut short or malformed"
    assert send(Request(secure.origin + "/no-length"), proxy=through).body == b"whole"


@pytest.mark.parametrize("proxy", ["http://127.0.0.1:80", "127.0.0.1"])
def test_a_proxy_on_the_usual_port_is_sought_there(proxy, monkeypatch):
    sought = []
    monkeypatch.setattr(transfers, "_socket_to", lambda *given: sought.append(given[-1].addr) or pycurl.SOCKET_BAD)
    send(Request("http://127.0.0.1/"), proxy=proxy)
    assert sought == [("127.0.0.1", 80)]


def test_a_folder_of_issuers_that_the_user_names_is_trusted_beside_the_file(
    secure, certificates, tmp_path, monkeypatch
):
    name = subprocess.check_output(["openssl", "x509", "-hash", "-noout", "-in", certificates / "ca.pem"], text=True)
    shutil.copy(certificates / "ca.pem", tmp_path / f"{name.strip()}.0")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates / "own.pem"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    assert send(Request(secure.origin + "/")).body == b"whole"


def test_an_option_of_trust_that_this_libcurl_lacks_stops_no_request(serve, monkeypatch):
    monkeypatch.setattr(transfers, "_trust", lambda: [(pycurl.SSLENGINE, "lacking")])
    assert send(Request(serve({"/": "whole"}).home)).body == b"whole"


def test_a_stop_during_a_look_up_leaves_no_task_behind(monkeypatch):
    async def stopped():
        begun = asyncio.Event()
        monkeypatch.setattr("caifeng.crawl.addresses.look_up", lambda _: begun.set() or asyncio.Event().wait())
        async with Downloader(["http://127.0.0.1/"], None) as downloader:
            sending = asyncio.create_task(downloader.send(Request("http://127.0.0.1/")))
            await begun.wait()
            sending.cancel()
            await asyncio.wait([sending])
        return asyncio.all_tasks() - {asyncio.current_task()}

    with Runner() as runner:
        assert not runner.run(stopped())


def test_heads_are_read_as_servers_really_write_them(serve):
    site = serve()
    site.pages["/hints"] = raw(
        b"HTTP/1.1 103 Early Hints\r\nETag: early\r\n\r\n"
        b"HTTP/1.0 200\nset-cookie: a=1\nSET-COOKIE:b=2\netag:  late \n\nwhole"
    )
    site.pages["/busy"] = raw(b"HTTP/1.1 429 Busy\r\nRetry-After: 9\r\nContent-Length: 99\r\n\r\ncut")
    site.pages["/half"] = raw(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n")
    reply = send(Request(site.origin + "/hints"))
    assert (reply.status, reply.headers, reply.cookies, reply.body) == (200, {"ETag": "late"}, ["a=1", "b=2"], b"whole")
    assert send(Request(site.origin + "/busy")).headers == {"Retry-After": "9"}
    assert send(Request(site.origin + "/half")) == "the reply was cut short or malformed"


def test_one_connection_serves_requests_that_leave_nothing_to_the_next(serve):
    seen = []

    def note(request):
        body = request.rfile.read(int(request.headers["Content-Length"] or 0))
        seen.append((request.client_address, request.command, request.path, request.headers["Cookie"], body))
        return 404, {}, "no such page"

    home = serve(otherwise=note).home
    send(Request(home + "a", {"Cookie": "a=1"}), Request(home + "b", {}, "POST", b"\0\xff"), Request(home + "c%2f[]"))
    assert [one[1:] for one in seen] == [
        ("GET", "/a", "a=1", b""),
        ("POST", "/b", None, b"\0\xff"),
        ("GET", "/c%2f[]", None, b""),
    ]
    assert len({one[0] for one in seen}) == 1


@pytest.mark.parametrize("start", [b"", b"3\r\nabc\r\n"], ids=["silent", "begun"])
@pytest.mark.parametrize(
    ("head", "due"),
    [
        (b"302 Found\r\nLocation: /new", (302, {"Location": "/new"})),
        (b"503 Busy\r\nRetry-After: 9", (503, {"Retry-After": "9"})),
        (b"200 OK\r\nContent-Type: video/mp4", "not a page (video/mp4)"),
    ],
    ids=["redirect", "error", "video"],
)
def test_a_body_that_is_not_needed_is_not_waited_for(serve, head, due, start):
    left = Future()

    def stall(request):
        request.connection.sendall(b"HTTP/1.1 " + head + b"\r\nTransfer-Encoding: chunked\r\n\r\n" + start)
        left.set_result(bool(select.select([request.connection], [], [], 30)[0]))

    site = serve({"/stall": stall})
    reply = send(Request(site.origin + "/stall"))
    assert (reply if isinstance(reply, str) else (reply.status, reply.headers)) == due
    assert left.result(), "the server gave up first"


def test_a_needed_body_is_waited_for_on_the_handle_that_left_one(serve, monkeypatch):
    def late(status):
        def answer(request):
            request.connection.sendall(b"HTTP/1.1 %d X\r\nContent-Length: 5\r\n\r\nwh" % status)
            time.sleep(0.2)
            request.connection.sendall(b"ole")

        return answer

    monkeypatch.setattr(transfers, "_SPARE_SECONDS", 0.01)
    site = serve({"/gone": late(404), "/": late(200)})
    assert send(Request(site.origin + "/gone"), Request(site.home)).body == b"whole"


def test_a_header_cannot_bring_in_another(serve):
    site = serve()
    assert (send(Request(site.home, {"Cookie": "a\r\nHost: b"})), site.log) == ("not a valid request", [])


def test_only_the_addresses_of_the_route_are_reached(serve):
    site = serve({"/": "whole"})

    async def misled():
        pool, route = transfers.Transfers({}, 5), transfers.Route("a.example", site.server_port, ["127.0.0.2"])
        try:
            await pool.send(route, "GET", site.home, {}, None, lambda _: 99)
        finally:
            await pool.close()

    with pytest.raises(OSError):  # noqa: PT011
        asyncio.run(misled())
    assert site.log == []
