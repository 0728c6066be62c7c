"""Runs a crawl: hands the best waiting URLs to hosts that are free, and commits what comes back."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from heapq import heappop, heappush, nsmallest

from caifeng.crawl.frontier import FIRST, LAST, Head
from caifeng.crawl.hosts import Host, HostClosedError, long_rests
from caifeng.crawl.plan import Plan, Run
from caifeng.crawl.report import FAILURES, PAGES, Crawled, HostReport
from caifeng.crawl.visitor import Download, Visitor
from caifeng.messages import Message, joined, msg
from caifeng.records import Outcome
from caifeng.store.crawls import Settled
from caifeng.text.urls import authority_of

TRAP = msg("a trap: pages like it said nothing new")
_PROGRESS = msg("{pages:,} pages, {rate:,.1f} a second, {waiting:,} waiting, {failed:,} failed")
_WAITING = msg("Waiting for {host} to answer: try {number} of {most}, {seconds:.0f} s.")
_FOCUSED_HOSTS = 4
_STANDSTILL_SECONDS, _REPORT_SECONDS = 2, 1
_BATCH_PAGES, _BATCH_SECONDS = 128, 0.25
_BUSY, _LINGER_SECONDS = 8, 0.004


class Scheduler:
    def __init__(
        self,
        plan: Plan,
        run: Run,
        visitor: Visitor,
        progress: Callable[[Message], None],
        so_far: Callable[[Crawled], None] | None,
    ) -> None:
        self._run, self._visitor, self._progress, self._so_far = run, visitor, progress, so_far
        self._frontier, self._hosts, self._traps = visitor.frontier, visitor.hosts, visitor.router.traps
        # At full speed, reading pages in a row takes a third less CPU than reading each between two downloads.
        self._read_at_once = min(run.concurrency**2, _BATCH_PAGES)
        self._downloads: list[Download] = []
        self._focused = plan.topical or bool(plan.want)
        self._tasks: set[asyncio.Task[None]] = set()
        self._best_hosts: list[str] = []
        self._choices_left = 0
        self._error: Exception | None = None
        self._reports: dict[str, HostReport] = {}
        self._totals: Counter[Outcome] = Counter()
        self._pages = self._new_records = 0
        self._started = self._committed = self._advanced = time.monotonic()
        self._next_report = 0.0

    async def crawl(self) -> Crawled:
        deadline = self._started + (self._run.max_seconds or float("inf"))
        ticker = asyncio.create_task(self._tick())
        try:
            while time.monotonic() < deadline:
                self._hosts.changed.clear()
                self._dispatch()
                idle = not self._tasks
                if idle and not self._downloads:
                    break
                if not idle:
                    await self._hosts.changed.wait()
                if len(self._tasks) >= _BUSY:
                    await asyncio.sleep(_LINGER_SECONDS)  # requests that leave together cost less CPU
                if self._error:
                    raise self._error
                overdue = time.monotonic() - self._committed >= _BATCH_SECONDS
                if overdue or idle or len(self._downloads) >= self._read_at_once:
                    self._take_in()
                if overdue or self._frontier.uncommitted >= _BATCH_PAGES:
                    self._commit()
                    if self._committed >= self._next_report:
                        self._report_so_far()
        finally:
            for task in (ticker, *self._tasks):
                task.cancel()
            await asyncio.gather(ticker, *self._tasks, return_exceptions=True)
            self._take_in()
            self._leave_closed_hosts()
            self._commit()
            self._report_so_far()
        self._count(self._frontier.drop_second_tries())
        return self._report({}, self._visitor.lists.finish())

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(_BATCH_SECONDS)
            self._hosts.changed.set()

    def _dispatch(self) -> None:
        budget = (self._run.max_pages or float("inf")) - self._pages - len(self._downloads)
        room, choices = min(self._visitor.executor.connections, budget), self._choices()
        while len(self._tasks) < room and (url := next(choices, None)):
            priority = self._frontier.lease(url)
            if priority < FIRST and self._traps.condemns(url):
                self._frontier.settle(Settled(url, Outcome.SKIPPED, TRAP))
            elif LAST < priority < FIRST and self._traps.suspects(url):
                self._frontier.queue(url, LAST)
            else:
                host = self._hosts.at(url)
                host.busy += 1
                self._tasks.add(asyncio.create_task(self._work(url, priority, host)))

    def _choices(self) -> Iterator[str]:
        """The best URL of a free host, again and again. Each must be leased before the next is asked for."""
        # A focused crawl would waste its budget if it kept every host busy, however poor its best link.
        most = _FOCUSED_HOSTS if self._focused else self._visitor.executor.connections
        while True:
            best = self._best_heads(most)
            if not (free := [head for head in best if self._hosts[head[2]].free]):
                return
            while free:
                _, url, name = heappop(free)
                self._choices_left -= 1
                yield url
                if self._hosts[name].free:
                    for head in self._frontier.heads([name]):
                        if len(best) < most or head < best[-1]:
                            heappush(free, head)

    def _best_heads(self, most: int) -> list[Head]:
        # Among thousands of hosts, the best are sought anew only now and then.
        self._choices_left -= 1
        if self._choices_left <= 0 or not (best := sorted(self._open_heads(self._best_hosts))):
            heads = self._open_heads(None)
            best = nsmallest(most, heads)
            self._best_hosts, self._choices_left = [name for _, _, name in best], len(heads) // 50
        return best

    def _open_heads(self, hosts: list[str] | None) -> list[Head]:
        return [head for head in self._frontier.heads(hosts) if self._hosts[head[2]].open]

    async def _work(self, url: str, priority: float, host: Host) -> None:
        try:
            if download := await self._visitor.download(url):
                self._downloads.append(download)
                if host.paced:
                    self._take_in()  # a block must be seen before the next request
        except HostClosedError as closed:
            if host.closed:
                self._frontier.queue(url, priority)
            else:
                self._frontier.settle(Settled(url, Outcome.FAILED, msg("it leads to {closed}", closed=closed)))
        except asyncio.CancelledError:
            self._frontier.queue(url, priority)
            raise
        except Exception as error:
            self._error = self._error or error
        finally:
            host.busy -= 1
            self._tasks.discard(asyncio.current_task())
            self._hosts.changed.set()

    def _take_in(self) -> None:
        downloads, self._downloads = self._downloads, []
        self._pages += self._visitor.take_in(downloads)

    def _leave_closed_hosts(self) -> None:
        if closed := self._hosts.closed():
            for url in self._frontier.waiting:
                if authority_of(url) in closed:
                    self._visitor.keep_summary(url)

    def _commit(self) -> None:
        done, added = self._frontier.commit()
        self._committed = time.monotonic()
        self._new_records += added.new
        self._count(done)
        pages, failures = (sum(self._totals[outcome] for outcome in group) for group in (PAGES, FAILURES))
        rate = pages / max(self._committed - self._started, 0.001)
        waiting = len(self._frontier.waiting) + len(self._tasks)
        counts = _PROGRESS.filled(pages=pages, rate=rate, waiting=waiting, failed=failures)
        self._progress(joined([self._hold_up(), counts]))

    def _count(self, done: list[Settled]) -> None:
        for url, outcome, detail, *_ in done:
            report = self._report_of(authority_of(url))
            report.outcomes[outcome] += 1
            self._totals[outcome] += 1
            if outcome not in report.examples and detail:
                report.add_example(outcome, url, detail)
        if done:
            self._advanced = self._committed

    def _hold_up(self) -> Message | None:
        """What the crawl waits for, once it has stood still for a moment."""
        if self._committed - self._advanced < _STANDSTILL_SECONDS:
            return None
        if attempt := next(iter(self._visitor.fetcher.attempts.values()), None):
            since, name, number, most = attempt
            return _WAITING.filled(host=name, number=number, most=most, seconds=self._committed - since)
        if host := self._hosts.resting():
            return msg("{host}: {rest}. The crawl then goes on by itself.", host=host.name, rest=host.resting)
        return None

    def _report_of(self, host: str) -> HostReport:
        if host not in self._reports:
            self._reports[host] = HostReport(host)
        return self._reports[host]

    def _report_so_far(self) -> None:
        if self._so_far:
            self._so_far(self._report(long_rests(self._visitor.db), []))
            self._next_report = time.monotonic() + _REPORT_SECONDS

    def _report(self, rests: Mapping[str, Message], notes: list[Message]) -> Crawled:
        """Reports on what is committed. `rests` says why hosts that are not closed stand still."""
        waiting, closed = self._frontier.waiting_by_host(), self._hosts.closed()
        for host in waiting:
            self._report_of(host)
        for host, report in self._reports.items():
            report.waiting = waiting.get(host, 0)
            report.stopped = closed.get(host) or (rests.get(host) if report.waiting else None)
        hosts = sorted(self._reports.values(), key=lambda report: -report.outcomes.total())
        return Crawled(hosts, self._new_records, time.monotonic() - self._started, notes)
