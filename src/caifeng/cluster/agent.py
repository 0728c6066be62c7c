"""A crawl's agent on a worker: a Dask actor that fetches and reads, and keeps its connections between requests.

Jobs go in and answers come out in batches that are independent of each other, so a slow host holds up no other.
"""

import asyncio
import pickle
import weakref
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, TypeVar

from yarl import URL

from caifeng.cluster.calls import portable
from caifeng.crawl.downloader import Downloader, Read, Reply, Request, UnfetchedError
from caifeng.crawl.executor import Equipment, page_of
from caifeng.records import Page, Reading
from caifeng.store.pages import compressed
from caifeng.text.urls import authority_of

T = TypeVar("T")

_BEAT_SECONDS = 2
_LINGER_SECONDS = 0.025  # a call costs the coordinator as much as five pages, so answers wait for others
_BACKLOG, _MOST_LINGERS = 4, 8


class Fetch(NamedTuple):
    request: Request
    now: datetime
    """By the coordinator's clock."""
    was_public: bool
    """Whether its host has led any worker to a public address, after which it may lead none to a private one."""


class Fetched(NamedTuple):
    reply: Reply | UnfetchedError
    was_public: bool


Job = Fetch | Page
Answer = Fetched | Reading | Exception


class Agent:
    def __init__(self, equipment: bytes) -> None:
        self._equipment: Equipment = pickle.loads(equipment)
        self._reader = ThreadPoolExecutor(1)  # the worker's own loop must stay free for its heartbeat
        self._tasks: set[asyncio.Task[None]] = set()
        self._answers: list[tuple[int, Answer]] = []
        self._answered = asyncio.Event()
        self._unread: Counter[str] = Counter()
        """How many pages of each host wait to be read."""

    async def put(self, jobs: bytes) -> None:
        for number, job in pickle.loads(jobs):
            task = asyncio.create_task(self._do(number, job))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def take(self, jobs: bytes) -> bytes:
        """Starts the jobs and waits for some answers, but not for so long that the worker could be taken for dead."""
        await self.put(jobs)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._answered.wait(), _BEAT_SECONDS)
        for _ in range(_MOST_LINGERS):
            if self._tasks:
                await asyncio.wait(self._tasks, timeout=_LINGER_SECONDS)
            # With a backlog to read, the worker loses no time by waiting on. A paced host would, but never has one.
            if max(self._unread.values(), default=0) < _BACKLOG:
                break
        answers, self._answers = self._answers, []
        self._answered.clear()
        return pickle.dumps(answers)

    @cached_property
    def _downloader(self) -> Downloader:
        downloader = self._equipment.downloader()
        # Dask drops an actor without a word when its client is gone, whether that ended or was killed.
        weakref.finalize(self, _close, downloader, asyncio.get_running_loop())
        return downloader

    async def _do(self, number: int, job: Job) -> None:
        try:
            answer: Answer = await (
                self._apart(self._equipment.read, job) if isinstance(job, Page) else self._fetch(*job)
            )
        except Exception as error:
            answer = portable(error)
        self._answers.append((number, answer))
        self._answered.set()

    async def _fetch(self, request: Request, now: datetime, was_public: bool) -> Fetched:
        guard, url = self._downloader.guard, URL(request.url, encoded=True)
        if was_public:
            guard.distrust(url)
        try:
            reply = await self._downloader.send(request)
        except UnfetchedError as error:
            return Fetched(error, not guard.trusts(url))
        if request.to_read and reply.status == 200:
            page, reply.body = page_of(reply, request.url, now), b""
            reply.read = await self._apart(self._prepare, page)
        return Fetched(reply, not guard.trusts(url))

    def _prepare(self, page: Page) -> Read:
        return Read(replace(page, body=b""), self._equipment.read(page), compressed(page.body))

    async def _apart(self, work: Callable[[Page], T], page: Page) -> T:
        self._unread[host := authority_of(page.url or "//")] += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._reader, work, page)
        finally:
            self._unread[host] -= 1
            if not self._unread[host]:
                del self._unread[host]


def _close(downloader: Downloader, loop: asyncio.AbstractEventLoop) -> None:
    if loop.is_running():
        asyncio.run_coroutine_threadsafe(downloader.close(), loop)
