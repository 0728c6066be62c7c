"""Serves pages to this machine only."""

import socketserver
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from threading import Thread


class _Server(socketserver.ThreadingTCPServer):
    """Not `HTTPServer`, which asks the DNS for its own name as it starts."""

    daemon_threads = True
    request_queue_size = 64
    pages: Mapping[str, str]


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if path not in self.server.pages:
            self.send_error(404)
            return
        body = self.server.pages[path].encode()
        self.send_response(200)
        self.send_header("Content-Type", f"text/{'plain' if path.endswith('.txt') else 'html'}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving(pages: Mapping[str, str]) -> Iterator[str]:
    """Serves text by path on a free port, and gives the address of the root."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.pages = pages
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/"
        finally:
            server.shutdown()
