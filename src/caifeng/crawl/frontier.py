"""The URL manager: which URLs a crawl knows, and which to fetch next.

The store holds the truth and this is its index in memory. A URL counts as waiting until its page and its links are
committed, together, so a crash loses no more than the work on one batch.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from heapq import heapify, heappop, heappush

from caifeng.records import Outcome
from caifeng.store import crawls, pages
from caifeng.store.crawls import FoundUrl, Settled
from caifeng.store.database import Database
from caifeng.store.records import Added
from caifeng.text.urls import authority_of

FIRST = 1e9
"""The priority of seeds, of prices, and of lists that are to be revisited."""
AGAIN = -1e8
"""The priority of other revisits, which come after all new URLs."""
LAST = -1e9
"""The priority of what looks like a trap. No strategy can raise it."""

# A ticket is one number, a rank above a serial number, since a tuple for each of a million URLs costs 100 MB more.
_SERIAL_BITS, _GRAIN = 32, 2**30
_SERIAL = 2**_SERIAL_BITS - 1
_REFERERS_HELD = 100_000  # the others are looked up, which takes 20 µs each and no memory

Head = tuple[int, str, str]
"""A ticket, its URL and its host."""


class Frontier:
    def __init__(self, db: Database, crawl: int) -> None:
        self._db, self._crawl = db, crawl
        self.depths: dict[str, int] = {}
        """Of every known URL."""
        self.waiting: dict[str, int] = {}
        """Each URL's ticket."""
        self._heaps: dict[str, list[int]] = {}
        """The tickets of each host. An outdated one stays until it comes to the top."""
        self._holders: list[str] = []
        """The URL of each ticket, by its serial number."""
        self._entries = 0
        self._found: dict[str, FoundUrl] = {}
        self._settled: list[tuple[Settled, pages.PackedPage | None]] = []
        self._writes: list[Callable[[], Added]] = []
        self._referers: dict[str, str] = {}
        self._second_tries: list[Settled] = []
        for _, url, depth, priority, waits, visited, is_list in crawls.urls(db, crawl):
            self.depths[url] = depth
            if waits:
                self.queue(url, FIRST if is_list else AGAIN - depth if visited else priority)

    @property
    def uncommitted(self) -> int:
        """In pages, of which a hundred links weigh as one."""
        return len(self._settled) + len(self._found) // 100

    def waiting_by_host(self) -> dict[str, int]:
        """Counts the URLs that had no outcome at the last commit."""
        return crawls.waiting_by_host(self._db, self._crawl)

    def add(self, url: str, depth: int, priority: float, found_on: str | None) -> None:
        self.depths[url] = depth
        self._found[url] = FoundUrl(url, depth, priority, found_on)
        if found_on and len(self._referers) < _REFERERS_HELD:
            self._referers[url] = found_on
        self.queue(url, priority)

    def found_on(self, url: str) -> str | None:
        """The page that named the URL."""
        if held := self._referers.pop(url, None):
            return held
        found = self._found.get(url)
        return found.found_on if found else crawls.found_on(self._db, self._crawl, url)

    def was_visited(self, url: str) -> bool:
        return crawls.was_visited(self._db, self._crawl, url)

    def credit(self, url: str, found_on: str) -> None:
        """Corrects which page named a URL that has just been added."""
        if found := self._found.get(url):
            self._found[url] = found._replace(found_on=found_on)
            self._referers.pop(url, None)

    def try_again(self, missed: list[Settled]) -> None:
        """Queues URLs that gave no page, after all others. The store keeps their outcomes until they have new ones."""
        self._second_tries = missed
        for settled in missed:
            self.queue(settled.url, LAST - 1)

    def drop_second_tries(self) -> list[Settled]:
        """Takes out of the queue those whose turn did not come, and gives their earlier outcomes."""
        return [settled for settled in self._second_tries if self.waiting.pop(settled.url, None) is not None]

    def reorder(self, priorities: Mapping[str, float]) -> None:
        for url, priority in priorities.items():
            held = self.waiting.get(url)
            if held is not None and AGAIN < _priority(held) < FIRST and held >> _SERIAL_BITS != _rank(priority):
                self.queue(url, priority)
        if self._entries > 2 * len(self.waiting) + 10_000:
            for heap in self._heaps.values():
                heap[:] = filter(self._is_valid, heap)
                heapify(heap)
            self._entries = sum(map(len, self._heaps.values()))

    def heads(self, hosts: Iterable[str] | None = None) -> Iterator[Head]:
        """The best waiting URL of each host. The smallest is the best of all."""
        for host in list(self._heaps) if hosts is None else self._heaps.keys() & hosts:
            heap = self._heaps[host]
            while heap and not self._is_valid(heap[0]):
                heappop(heap)
                self._entries -= 1
            if heap:
                yield heap[0], self._holders[heap[0] & _SERIAL], host
            else:
                del self._heaps[host]

    def lease(self, url: str) -> float:
        """Takes a URL out of the queue, and returns its priority."""
        return _priority(self.waiting.pop(url))

    def settle(self, settled: Settled, page: pages.PackedPage | None = None) -> None:
        self._settled.append((settled, page))

    def on_commit(self, write: Callable[[], Added]) -> None:
        """Has more written in the transaction that settles the URLs."""
        self._writes.append(write)

    def commit(self) -> tuple[list[Settled], Added]:
        """Writes what has been found and settled. Only the store can tell a new page from one that it has."""
        done, added = [], Added()
        if self._found or self._settled or self._writes:
            with self._db.transaction():
                outcomes, added = pages.add_all(self._db, [page for _, page in self._settled if page])
                of_pages = iter(outcomes)
                for settled, page in self._settled:
                    outcome = next(of_pages) if page else settled.outcome
                    if settled.outcome is Outcome.STORED and outcome is not Outcome.STORED:
                        settled = settled._replace(outcome=outcome)
                    done.append(settled)
                added = sum((write() for write in self._writes), added)
                crawls.add(self._db, self._crawl, self._found.values())
                crawls.settle(self._db, self._crawl, done)
            self._found, self._settled, self._writes = {}, [], []
        return done, added

    def queue(self, url: str, priority: float) -> None:
        self.waiting[url] = ticket = _rank(priority) << _SERIAL_BITS | len(self._holders)
        self._holders.append(url)
        self._entries += 1
        heappush(self._heaps.setdefault(authority_of(url), []), ticket)

    def _is_valid(self, ticket: int) -> bool:
        return self.waiting.get(self._holders[ticket & _SERIAL]) == ticket


def _rank(priority: float) -> int:
    return round(-priority * _GRAIN)


def _priority(ticket: int) -> float:
    return -(ticket >> _SERIAL_BITS) / _GRAIN
