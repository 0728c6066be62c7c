"""Each crawl's frontier: its URLs, and when each is due. Nothing else writes to that table."""

import time
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from caifeng.locale.stored import dumps, loads
from caifeng.messages import Message
from caifeng.records import Outcome
from caifeng.store.database import Database

FIRST_PERIOD, SHORTEST_PERIOD, LONGEST_PERIOD = 1800, 300, 7 * 24 * 3600
MISSED = Outcome.FAILED, Outcome.BLOCKED, Outcome.NOT_FOUND
_DAY = 86400
_REMEMBERED = 60 * _DAY


class FoundUrl(NamedTuple):
    url: str
    depth: int
    priority: float
    found_on: str | None


class Settled(NamedTuple):
    url: str
    outcome: Outcome
    detail: str | None = None
    is_list: bool = False
    had_news: bool = False


def among(outcomes: Iterable[Outcome]) -> str:
    """Returns the outcomes as the list that follows SQL's IN."""
    return "('" + "', '".join(outcomes) + "')"


def begin(db: Database, plan: str) -> int:
    sql = "INSERT INTO crawls VALUES (NULL, ?1, ?2) ON CONFLICT DO UPDATE SET last_run = ?2 RETURNING n"
    return int(db.value(sql, (plan, time.time())))


def urls(db: Database, crawl: int) -> Iterator[tuple[int, str, int, float, bool, bool, bool]]:
    """In order found: a number, the URL, its depth, its priority, and whether it waits, was visited and is a list."""
    sql = """SELECT n, url, depth, priority, outcome IS NULL, visited IS NOT NULL, period IS NOT NULL
        FROM urls WHERE +crawl = ? AND n > ? ORDER BY n"""
    return db.scan(sql, (crawl,), size=10_000)


def add(db: Database, crawl: int, found: Iterable[FoundUrl]) -> None:
    db.run_many(
        """INSERT INTO urls (crawl, url, depth, priority, found_on) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET depth = excluded.depth, outcome = NULL WHERE excluded.depth < depth""",
        ((crawl, *row) for row in found),
    )


def found_on(db: Database, crawl: int, url: str) -> str | None:
    return db.value("SELECT found_on FROM urls WHERE crawl = ? AND url = ?", (crawl, url)) or None


def was_visited(db: Database, crawl: int, url: str) -> bool:
    return bool(db.value("SELECT visited FROM urls WHERE crawl = ? AND url = ?", (crawl, url)))


def settle(db: Database, crawl: int, settled: Iterable[Settled]) -> None:
    """A list is visited twice as often after it had new links, and half as often after it had none."""
    now = time.time()
    db.run_many(
        f"""UPDATE urls SET outcome = ?4, detail = nullif(?5, ''), visited = ?2, period = CASE
            WHEN period IS NULL THEN iif(?6 OR (?7 AND visited IS NOT NULL), {FIRST_PERIOD}, NULL)
            WHEN ?7 THEN max(period / 2, {SHORTEST_PERIOD})
            ELSE min(period * 2, {LONGEST_PERIOD}) END
        WHERE crawl = ?1 AND url = ?3""",
        [
            (crawl, now, url, str(outcome), _stored(detail) if detail else "", int(is_list), int(had_news))
            for url, outcome, detail, is_list, had_news in settled
        ],
    )


def _stored(detail: str) -> str:
    """A redirect's target is no message, and stays plain for the queries that follow it."""
    return dumps(detail) if isinstance(detail, Message) else detail


def reopen_if_finished(db: Database, crawl: int, by: float) -> None:
    """Queues a finished crawl's URLs again. Hosts that still rest at the time `by` are neither counted nor queued."""
    awake = "crawl = ? AND NOT EXISTS (SELECT 1 FROM hosts WHERE not_before > ? AND instr(url, '//' || host || '/'))"
    if not db.value(f"SELECT 1 FROM urls WHERE {awake} AND outcome IS NULL LIMIT 1", (crawl, by)):
        db.run(f"UPDATE urls SET outcome = NULL WHERE {awake}", (crawl, by))


def is_finished(db: Database, crawl: int) -> bool:
    return not db.value("SELECT 1 FROM urls WHERE crawl = ? AND outcome IS NULL LIMIT 1", (crawl,))


def with_outcome(db: Database, crawl: int, outcomes: Collection[Outcome]) -> list[Settled]:
    sql = f"SELECT url, outcome, detail FROM urls WHERE crawl = ? AND outcome IN {among(outcomes)} ORDER BY n"
    return [Settled(url, Outcome(outcome), detail and loads(detail)) for url, outcome, detail in db.run(sql, (crawl,))]


def start_over(db: Database, crawl: int) -> None:
    """Forgets all but the seeds, and makes those wait."""
    db.run("DELETE FROM urls WHERE crawl = ? AND depth > 0", (crawl,))
    db.run("UPDATE urls SET outcome = NULL WHERE crawl = ?", (crawl,))


def give_up(db: Database, crawl: int, cause: Message) -> None:
    """Ends a crawl that nobody will resume. Waiting seeds are forgotten, and waiting links count as failed."""
    db.run("DELETE FROM urls WHERE crawl = ? AND outcome IS NULL AND depth = 0", (crawl,))
    sql = "UPDATE urls SET outcome = ?, detail = ?, visited = ? WHERE crawl = ? AND outcome IS NULL"
    db.run(sql, (Outcome.FAILED, dumps(cause), time.time(), crawl))


def reopen(db: Database, crawl: int, outcomes: Collection[Outcome]) -> None:
    db.run(f"UPDATE urls SET outcome = NULL WHERE crawl = ? AND outcome IN {among(outcomes)}", (crawl,))


def reopen_due(db: Database, crawl: int) -> None:
    db.run("UPDATE urls SET outcome = NULL WHERE crawl = ? AND visited + period <= ?", (crawl, time.time()))


def reopen_feeds(db: Database, crawl: int, feeds: Collection[str]) -> None:
    """The feeds are read now. A story that could not be had is tried now, then at doubling intervals for two days."""
    db.run_many("UPDATE urls SET outcome = NULL WHERE crawl = ? AND url = ?", ((crawl, url) for url in feeds))
    stories = "crawl = ? AND depth > 0"
    for change in (
        f"SET outcome = NULL, period = {SHORTEST_PERIOD} WHERE period IS NULL AND outcome IN {among(MISSED)}",
        f"SET period = NULL WHERE period AND outcome NOT IN {among(MISSED)}",
        f"SET period = {2 * _REMEMBERED} WHERE period > {_DAY}",
    ):
        db.run(f"UPDATE urls {change} AND {stories}", (crawl,))
    db.run(f"DELETE FROM urls WHERE {stories} AND outcome NOTNULL AND visited < ?", (crawl, time.time() - _REMEMBERED))


def carry_over(db: Database, old: int, new: int) -> None:
    """Another set of feeds is another crawl. It takes over the stories that were fetched or are waiting."""
    db.run("UPDATE OR IGNORE urls SET crawl = ? WHERE crawl = ? AND depth > 0", (new, old))
    db.run("DELETE FROM urls WHERE crawl = ?", (old,))


def last_fetched(db: Database, crawl: int, count: int) -> list[str]:
    """The URLs of the crawl's latest pages, oldest first."""
    sql = "SELECT url FROM urls WHERE crawl = ? AND outcome IN (?, ?) ORDER BY visited DESC, n DESC LIMIT ?"
    return [url for (url,) in reversed(db.run(sql, (crawl, Outcome.STORED, Outcome.UNCHANGED, count)))]


def destination(db: Database, url: str) -> str:
    """Where the URL was last redirected to, else itself."""
    sql = """SELECT detail FROM urls WHERE crawl IN (SELECT n FROM crawls) AND url = ? AND outcome = ?
        ORDER BY visited DESC"""
    return db.value(sql, (url, Outcome.REDIRECTED)) or url


def waiting_by_host(db: Database, crawl: int) -> dict[str, int]:
    return dict(db.run("SELECT host, urls FROM url_counts WHERE crawl = ? AND outcome = '' AND urls", (crawl,)))


def count_waiting(db: Database) -> int:
    return int(db.value("SELECT total(urls) FROM url_counts WHERE outcome = ''"))
