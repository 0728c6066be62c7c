"""What a site's robots.txt asks of us."""

from protego import Protego

from caifeng.crawl.downloader import AGENT

_READ_AT_MOST = 2**20


class Robots:
    def __init__(self, body: bytes, agent: str = AGENT) -> None:
        # RFC 9309 fixes the encoding. A damaged byte-order mark must not hide the first rule.
        self._rules = Protego.parse(body[:_READ_AT_MOST].decode("utf-8-sig", "ignore"))
        self._agent = agent
        self._empty = not body
        self.delay: float = self._rules.crawl_delay(agent) or 0
        self.sitemaps: list[str] = list(self._rules.sitemaps)

    def allows(self, url: str) -> bool:
        return self._empty or self._rules.can_fetch(url, self._agent)
