"""Posters, through the crawler's fetcher: it obeys robots.txt, keeps its pace and stays off private addresses."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Self

from caifeng.crawl.downloader import Downloader, Request, UnfetchedError
from caifeng.crawl.fetcher import Fetcher
from caifeng.crawl.hosts import HostClosedError, Hosts
from caifeng.crawl.runner import Runner
from caifeng.errors import CaifengError
from caifeng.film.merging import ranked
from caifeng.film.results import Merged
from caifeng.output.files import write_file
from caifeng.sources.reading import pace_of
from caifeng.text.urls import canonical
from caifeng.workspace.access import cookies_of
from caifeng.workspace.film.settings import PICTURES, poster_stem, stored_poster
from caifeng.workspace.film_collecting import Reach
from caifeng.workspace.folder import Folder


class Posters:
    def __init__(self, folder: Folder, reach: Reach) -> None:
        self._folder, self._reach = folder, reach
        self._runner, self._stack = Runner(), AsyncExitStack()
        self._fetcher: Fetcher | None = None

    def of(self, merged: Merged) -> Path:
        """The workspace's copy, which is fetched once."""
        if held := stored_poster(self._folder, merged.film):
            return held
        picture, suffix = self._first_of([film.poster for film in ranked([*merged.records.values()]) if film.poster])
        file = poster_stem(self._folder, merged.film).with_suffix(suffix)
        file.parent.mkdir(mode=0o700, exist_ok=True)
        write_file(file, picture)
        return file

    def _first_of(self, urls: Sequence[str]) -> tuple[bytes, str]:
        """The first of the pictures that can be had, and the suffix for it."""
        problem = "no address that may be fetched"
        for url in filter(None, map(canonical, urls)):
            if address := self._reach.address(url):
                try:
                    body = self._runner.run(self._fetch(address))
                except UnfetchedError as error:
                    problem = f"{address}: {error.detail or error.outcome}"
                except HostClosedError:
                    problem = f"{address}: its host refuses for now"
                else:
                    if suffix := next((s for start, s in PICTURES.items() if body.startswith(start)), None):
                        return body, suffix
                    problem = f"{address} is not a picture"
        raise CaifengError(problem)

    async def _fetch(self, url: str) -> bytes:
        if not self._fetcher:
            downloader = Downloader([f"{origin}/" for origin in self._reach.mirrors.values()], self._reach.proxy)
            self._stack.push_async_callback(downloader.close)
            hosts = Hosts(self._folder.database(), self._reach.delay, 1, pace_of)
            self._fetcher = Fetcher(downloader, cookies_of(self._folder), hosts, ignore_robots=False)
            self._stack.callback(self._fetcher.close)
        return (await self._fetcher.fetch(Request(url, {"Accept": "image/*"}))).body

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._runner:
            self._runner.run(self._stack.aclose())
