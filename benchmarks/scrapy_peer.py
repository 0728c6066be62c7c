"""Scrapy doing what `caifeng crawl --no-extract` does, tuned for speed. Arguments: a seed and a folder."""

import sys
from pathlib import Path

import scrapy
from scrapy.crawler import AsyncCrawlerProcess

seed, folder = sys.argv[1], Path(sys.argv[2])
folder.mkdir()
known = {seed}


class Archive(scrapy.Spider):
    name, start_urls = "archive", (seed,)

    def parse(self, response):
        archive.write(f"{response.url} {response.selector.root.findtext('.//title')}\n".encode() + response.body)
        urls = {response.urljoin(link.get("href")) for link in response.selector.root.iterfind(".//a[@href]")} - known
        known.update(urls)
        return map(scrapy.Request, urls)


off = "LOG", "TELNETCONSOLE", "REMOTE_CONTROL", "COOKIES", "HTTPPROXY", "REFERER", "METAREFRESH"
settings = {f"{name}_ENABLED": False for name in off} | {
    "ASYNCIO_EVENT_LOOP": "uvloop.Loop",
    "CONCURRENT_REQUESTS": 32,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 32,
    "DOWNLOAD_DELAY": 0,
    "JOBDIR": str(folder / "job"),
    "LOG_LEVEL": "ERROR",
    "ROBOTSTXT_OBEY": True,
}
with (folder / "pages").open("wb") as archive:
    process = AsyncCrawlerProcess(settings)
    process.crawl(Archive)
    process.start()
