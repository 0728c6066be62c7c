"""The standing crawl of the watched feeds, and what it brought."""

import json
import time
from collections.abc import Collection, Iterator
from datetime import datetime

from caifeng.records import BEIJING, Outcome
from caifeng.store.crawls import SHORTEST_PERIOD, Visited
from caifeng.store.database import Database
from caifeng.store.topic_memory import Placement

_DAY = 86400
_REMEMBERED = 60 * _DAY
_READ = f"('{Outcome.STORED}', '{Outcome.UNCHANGED}', '{Outcome.REPEAT}')"
_MISSED = f"('{Outcome.FAILED}', '{Outcome.BLOCKED}', '{Outcome.NOT_FOUND}')"
_UNREAD = f"{_MISSED[:-1]}, '{Outcome.DISALLOWED}', '{Outcome.LOGIN_NEEDED}', '{Outcome.LAYOUT_CHANGED}')"


def carry_over(db: Database, old: int, new: int) -> None:
    """Another set of feeds is another crawl. It takes over the stories that were fetched or are waiting."""
    db.run("UPDATE OR IGNORE urls SET crawl = ? WHERE crawl = ? AND depth > 0", (new, old))
    db.run("DELETE FROM urls WHERE crawl = ?", (old,))


def note_backlog(db: Database, crawl: int) -> None:
    """For each feed that has just been read for the first time. One that was redirected is known by its first URL."""
    sql = f"""SELECT url, coalesce(found_on, url) AS given FROM urls WHERE crawl = ? AND depth = 0
        AND outcome IN {_READ} AND given NOT IN (SELECT url FROM backlog WHERE last_record IS NOT NULL)"""
    for url, given in db.run(sql, (crawl,)):
        db.run(
            "INSERT OR IGNORE INTO backlog SELECT url, NULL FROM urls WHERE crawl = ? AND found_on = ?", (crawl, url)
        )
        db.run_many("REPLACE INTO backlog VALUES (?, ?)", ((feed, last_record(db)) for feed in (url, given)))


def reopen(db: Database, crawl: int, feeds: Collection[str]) -> None:
    """The feeds are read now. A story that could not be had is tried now, then at doubling intervals for two days."""
    db.run_many("UPDATE urls SET outcome = NULL WHERE crawl = ? AND url = ?", ((crawl, url) for url in feeds))
    stories = "crawl = ? AND depth > 0"
    for change in (
        f"SET outcome = NULL, period = {SHORTEST_PERIOD} WHERE period IS NULL AND outcome IN {_MISSED}",
        f"SET period = NULL WHERE period AND outcome NOT IN {_MISSED}",
        f"SET period = {2 * _REMEMBERED} WHERE period > {_DAY}",
    ):
        db.run(f"UPDATE urls {change} AND {stories}", (crawl,))
    db.run(f"DELETE FROM urls WHERE {stories} AND outcome NOTNULL AND visited < ?", (crawl, time.time() - _REMEMBERED))


def last_visit(db: Database, url: str) -> Visited | None:
    """In any crawl."""
    sql = """SELECT outcome, detail, found_on, visited FROM urls WHERE crawl IN (SELECT n FROM crawls) AND url = ?
        AND outcome IS NOT NULL ORDER BY visited DESC LIMIT 1"""
    for outcome, detail, found_on, at in db.run(sql, (url,)):
        return Visited(url, Outcome(outcome), detail, found_on, datetime.fromtimestamp(at, BEIJING))
    return None


def unread(db: Database, crawl: int, feed: str, since: float) -> list[tuple[str, int]]:
    """Why a feed's stories could not be had, and how many for each cause. The feed may have been redirected."""
    sql = f"""SELECT outcome, count(*) FROM urls WHERE crawl = ?1 AND depth > 0 AND outcome IN {_UNREAD}
        AND found_on IN (SELECT url FROM urls WHERE crawl = ?1 AND depth = 0 AND ?2 IN (url, found_on))
        AND visited >= ?3 GROUP BY outcome ORDER BY count(*) DESC"""
    return db.run(sql, (crawl, feed, since))


def last_record(db: Database) -> int:
    return db.value("SELECT max(n) FROM records") or 0


def arrivals(db: Database, after: int, crawl: int, since: float) -> Iterator[tuple[int, bool]]:
    """The articles after a record, and whether each is news: not old, not an undated import, and no feed's backlog."""
    sql = """SELECT n, coalesce(published >= ?2, origin LIKE 'http%://%')
        AND NOT EXISTS (SELECT 1 FROM backlog WHERE url = origin AND coalesce(last_record >= records.n, 1))
        AND NOT EXISTS (SELECT 1 FROM urls JOIN backlog ON backlog.url = found_on
            WHERE crawl = ?1 AND urls.url = origin AND last_record IS NULL)
        FROM records WHERE kind = 'article' AND n > ?3 ORDER BY n"""
    return db.scan(sql, (crawl, since), after=after)


def placed_between(db: Database, start: float, end: float) -> list[Placement]:
    sql = "SELECT * FROM placements WHERE time > ? AND time <= ? ORDER BY time, record"
    return list(map(Placement._make, db.run(sql, (start, end))))


def offer_at(db: Database, urls: Collection[str]) -> int | None:
    """The offer that has one of these addresses, else the first that such a page gave."""
    sql = """WITH given AS (SELECT value FROM json_each(?))
        SELECT n, coalesce(json_extract(fields, '$.url') IN given, 0) AS own FROM records
        WHERE kind = 'offer' AND (own OR origin IN given) ORDER BY own DESC, observed DESC, n LIMIT 1"""
    n: int | None = db.value(sql, (json.dumps(list(urls)),))
    return n
