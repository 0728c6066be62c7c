"""Puts the crawler together for one run."""

import time
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from dataclasses import dataclass, field

from caifeng.crawl.cookies import Cookies
from caifeng.crawl.downloader import Request
from caifeng.crawl.executor import Equipment, Executor, Parser
from caifeng.crawl.fetcher import Fetcher
from caifeng.crawl.frontier import FIRST, Frontier
from caifeng.crawl.hosts import LONGEST_PATIENT_WAIT, LONGEST_WAIT, Hosts
from caifeng.crawl.plan import Plan, Run
from caifeng.crawl.report import REFUSALS, Crawled
from caifeng.crawl.router import Router
from caifeng.crawl.runner import Runner
from caifeng.crawl.scheduler import Scheduler
from caifeng.crawl.scope import Scope
from caifeng.crawl.visitor import Visitor
from caifeng.messages import Message, msg
from caifeng.records import GAVE_A_PAGE, Outcome, Page, Reading
from caifeng.store import crawls, pages
from caifeng.store.database import Database
from caifeng.store.locks import locked

_PAGES_RECALLED = 1000
_RUNNING = msg("This very crawl is running in another process.")
_FINAL = *GAVE_A_PAGE, Outcome.REDIRECTED, Outcome.NOT_FOUND


@dataclass(frozen=True, kw_only=True)
class Session:
    plan: Plan
    run: Run
    db: Database
    cookies: Cookies
    parse: Parser
    executor: Callable[[Equipment], AbstractAsyncContextManager[Executor]]
    pace_of: Callable[[str], float | None]
    """A site's known pace, in seconds between requests."""
    examples: tuple[Reading, ...] = ()
    named_by: Mapping[str, str] = field(default_factory=dict)
    """For a seed that was read from a page, that page."""
    seeds_are_feeds: bool = False
    read_visited: Callable[[str, Page], Reading] | None = None
    """In place of `parse`, for a reader that needs the store: takes a URL and the page that it led to."""
    post_for: Callable[[str], Request | None] = lambda _: None
    """The request to send for a URL that is not got by GET."""
    progress: Callable[[Message], None] = lambda _: None
    so_far: Callable[[Crawled], None] | None = None
    """Is told about once a second what the run has done, and when it is stopped. The hosts' reports go on changing."""

    def crawl(self) -> Crawled:
        number = crawls.begin(self.db, self.plan.key)
        bytes(2**24)  # once glibc has freed a block this large, it stops handing each page's memory back to the system
        with locked(self.db.path.parent, f"crawl-{number}", refusal=_RUNNING), Runner() as runner:
            return runner.run(self._crawl(self._open_frontier(number), number))

    @property
    def _patience(self) -> float:
        return LONGEST_PATIENT_WAIT if self.run.wait else LONGEST_WAIT

    def _open_frontier(self, number: int) -> Frontier:
        if self.run.again == "failures":
            crawls.reopen(self.db, number, [outcome for outcome in Outcome if outcome not in _FINAL])
        elif self.run.again == "all" and self.plan.rows:
            if crawls.is_finished(self.db, number):
                crawls.start_over(self.db, number)  # the cursors and the rows of last time may be gone
        elif self.run.again == "all":
            crawls.reopen_if_finished(self.db, number, time.time() + self._patience)
        crawls.reopen_due(self.db, number)
        frontier = Frontier(self.db, number)
        if self.run.again == "all":
            frontier.try_again(crawls.with_outcome(self.db, number, REFUSALS))
        for seed in self.plan.seeds:
            if seed not in frontier.depths:
                frontier.add(seed, 0, FIRST, None)
        return frontier

    async def _crawl(self, frontier: Frontier, number: int) -> Crawled:
        plan, run = self.plan, self.run
        scope = Scope(plan)
        for url in [url for url, depth in frontier.depths.items() if depth == 0]:
            scope.widen(url)
        given = (*plan.seeds, *plan.sites)
        equipment = Equipment(given=given, proxy=run.proxy, connections=run.connections, parse=self.parse)
        router = self._router(scope, frontier, number, equipment.read)
        async with AsyncExitStack() as stack:
            executor = await stack.enter_async_context(self.executor(equipment))
            hosts = Hosts(self.db, run.delay, run.concurrency, self.pace_of, executor.distant, self._patience)
            fetcher = Fetcher(executor, self.cookies, hosts, ignore_robots=run.ignore_robots)
            stack.callback(fetcher.close)
            render = None
            if run.render:
                from caifeng.crawl.browser import renderer

                render = await stack.enter_async_context(renderer(fetcher))
            visitor = Visitor(
                db=self.db,
                frontier=frontier,
                scope=scope,
                router=router,
                hosts=hosts,
                fetcher=fetcher,
                cookies=self.cookies,
                executor=executor,
                read=equipment.read,
                render=render,
                threshold=run.threshold,
                seeds_named_by=self.named_by,
                extract=run.extract,
                seeds_are_feeds=self.seeds_are_feeds,
                read_visited=self.read_visited,
                post_for=self.post_for,
            )
            return await Scheduler(plan, run, visitor, self.progress, self.so_far).crawl()

    def _router(self, scope: Scope, frontier: Frontier, number: int, read: Parser) -> Router:
        topic = None
        if self.plan.topical:
            from caifeng.crawl.topic import CrawlTopic

            topic = CrawlTopic(self.plan.topic or "", self.examples)
        router = Router(self.plan, scope, frontier, topic)
        if self.plan.strategy not in ("breadth-first", "depth-first") or topic:
            # What a strategy has learnt is not stored, but learnt again from the pages.
            for url in crawls.last_fetched(self.db, number, _PAGES_RECALLED):
                if page := pages.get(self.db, url):
                    router.follow(url, url, read(page))
        return router
