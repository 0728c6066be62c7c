"""A real web server on loopback, for the crawler to work against."""

import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Asked:
    time: float
    path: str
    headers: object


def page(title, *links, text=""):
    anchors = (link if link.startswith("<") else f'<a href="{link}">{link}</a>' for link in links)
    return f"<!doctype html><title>{title}</title><h1>{title}</h1><p>{text}</p>{''.join(anchors)}"


class Site(ThreadingHTTPServer):
    """`pages` holds a reply, or a function of the request, by path; `otherwise` answers the rest.

    A reply is a body, or (status, headers, body). A function that gives None has written its own.
    """

    request_queue_size = 128

    def __init__(self, pages=None, otherwise=lambda request: (404, {}, "")):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.otherwise, self.log = dict(pages or {}), otherwise, []
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.home = self.origin + "/"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def paths(self):
        return [asked.path for asked in self.log if not asked.path.endswith("/robots.txt")]

    def handle_error(self, request, client_address):
        pass  # a crawler that is killed resets its connections

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version, wbufsize, disable_nagle_algorithm = "HTTP/1.1", -1, True

    def do_GET(self):
        site = self.server
        site.log.append(Asked(time.monotonic(), self.path, self.headers))
        reply = site.pages.get(self.path, (404, {}, "") if self.path.endswith("/robots.txt") else site.otherwise)
        reply = reply(self) if callable(reply) else reply
        if reply is None:
            self.close_connection = True
            return
        status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET  # noqa: N815

    def log_message(self, *args):
        pass
