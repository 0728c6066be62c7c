"""What became of the crawled URLs."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from caifeng.locale.stored import loads
from caifeng.records import BEIJING, Outcome, Visited
from caifeng.store.crawls import MISSED, among, waiting_by_host
from caifeng.store.database import Database

_UNREAD = among([*MISSED, Outcome.DISALLOWED, Outcome.LOGIN_NEEDED, Outcome.LAYOUT_CHANGED])
_VISITS = "SELECT n, url, outcome, detail, found_on, CAST(visited AS INT) FROM urls AS this WHERE outcome IS NOT NULL"


def latest(db: Database) -> Iterator[Visited]:
    """Each URL's latest outcome in any crawl."""
    sql = f"""{_VISITS}
        AND NOT EXISTS (SELECT 1 FROM urls WHERE crawl IN (SELECT n FROM crawls WHERE n != this.crawl)
            AND url = this.url AND visited > this.visited AND outcome IS NOT NULL)
        AND n > ? ORDER BY n"""
    return map(_visited, db.scan(sql))


def last_visit(db: Database, url: str) -> Visited | None:
    """Returns the URL's latest visit in any crawl, timed to a fraction of a second."""
    sql = """SELECT n, url, outcome, detail, found_on, visited FROM urls WHERE crawl IN (SELECT n FROM crawls)
        AND url = ? AND outcome IS NOT NULL ORDER BY visited DESC LIMIT 1"""
    return next(map(_visited, db.run(sql, (url,))), None)


def final_visit(db: Database, url: str) -> Visited | None:
    """The last visit to the URL or, if that was redirected, to where it led."""
    visit = last_visit(db, url)
    return last_visit(db, visit.detail or url) if visit and visit.outcome is Outcome.REDIRECTED else visit


def missed_link(db: Database, seed: str) -> tuple[Outcome | None, str | None] | None:
    """The outcome and cause of a link on a seed that gave no page or still waits, in the seed's latest crawl."""
    sql = f"""SELECT outcome, detail FROM urls WHERE found_on = ?1 AND (outcome IS NULL OR outcome IN {_UNREAD})
        AND crawl = (SELECT crawl FROM urls WHERE crawl IN (SELECT n FROM crawls) AND url = ?1 AND depth = 0
            ORDER BY visited DESC LIMIT 1) ORDER BY outcome IS NULL LIMIT 1"""
    rows = db.run(sql, (seed,))
    return next(((outcome and Outcome(outcome), detail and loads(detail)) for outcome, detail in rows), None)


def by_host(db: Database, most: int = -1) -> list[tuple[str, str | None, int]]:
    """Each host and outcome, and how many URLs had it, for the `most` hosts last visited. No outcome means waiting."""
    sql = """SELECT host, nullif(outcome, ''), sum(urls) FROM url_counts WHERE urls
        AND host IN (SELECT host FROM url_counts WHERE urls GROUP BY host ORDER BY max(visited) DESC LIMIT ?)
        GROUP BY 1, 2 ORDER BY max(visited) DESC"""
    return db.run(sql, (most,))


def count_hosts(db: Database) -> int:
    return int(db.value("SELECT count(DISTINCT host) FROM url_counts WHERE urls"))


def counts(db: Database, host: str | None) -> dict[str, int]:
    """How many URLs had each outcome, on one host or on all. Those that wait are under the empty text."""
    names = ["", *Outcome]
    sums = ", ".join(f"ifnull(sum(urls) FILTER (WHERE outcome = '{name}'), 0)" for name in names)
    [row] = db.run(f"SELECT {sums} FROM url_counts WHERE {'?1 IS NULL' if host is None else 'host = ?1'}", (host,))
    return dict(zip(names, row, strict=True))


def latest_cause(db: Database, host: str, outcome: str) -> tuple[str, str] | None:
    """The host's latest URL that had this outcome with a cause, and the cause. So pages hide no frozen feed."""
    sql = """SELECT url, detail FROM urls WHERE host = ? AND outcome = ? AND (detail IS NOT NULL) = 1
        ORDER BY visited DESC LIMIT 1"""
    return next(((url, loads(detail)) for url, detail in db.run(sql, (host, outcome))), None)


def waiting_since(db: Database, plan: str, since: float) -> dict[str, int] | None:
    """How many URLs of each host wait in a crawl. None unless it has run since that time."""
    sql = "SELECT n FROM crawls WHERE plan = ? AND last_run >= ? AND EXISTS (SELECT 1 FROM urls WHERE crawl = crawls.n)"
    return waiting_by_host(db, crawl) if (crawl := db.value(sql, (plan, since))) else None


def of_host(db: Database, outcome: Outcome | None, host: str | None, offset: int, limit: int) -> list[Visited]:
    """The URLs that `counts` counts, in the order visited."""
    wanted = [outcome] if outcome else list(Outcome)
    of_each = counts(db, host)
    total = sum(of_each[one] for one in wanted)
    # Rows are skipped one by one, so a late page is sought from the end.
    is_late = offset > total / 2
    if is_late:
        offset, limit = max(total - offset - limit, 0), min(limit, max(total - offset, 0))
    # Each part is a run of an index that is in order already, so SQLite merges them and sorts nothing.
    order = "visited, n" if host is None else "visited, crawl, n"
    runs = ["?1 IS NULL"] if host is None else [f"host = ?1 AND (detail IS NOT NULL) = {n}" for n in (0, 1)]
    parts = " UNION ALL ".join(
        f"SELECT {order} FROM urls WHERE outcome = '{one}' AND {run}" for one in wanted for run in runs
    )
    sought = f"{order.replace(',', ' DESC,')} DESC" if is_late else order
    sql = f"""{_VISITS} AND n IN (SELECT n FROM ({parts} ORDER BY {sought} LIMIT ?2 OFFSET ?3)) ORDER BY {order}"""
    return list(map(_visited, db.run(sql, (host, limit, offset))))


def unread(db: Database, crawl: int, feed: str, since: float) -> list[tuple[str, int]]:
    """Why a feed's stories could not be had, and how many for each cause. The feed may have been redirected."""
    sql = f"""SELECT outcome, count(*) FROM urls WHERE crawl = ?1 AND depth > 0 AND outcome IN {_UNREAD}
        AND found_on IN (SELECT url FROM urls WHERE crawl = ?1 AND depth = 0 AND ?2 IN (url, found_on))
        AND visited >= ?3 GROUP BY outcome ORDER BY count(*) DESC"""
    return db.run(sql, (crawl, feed, since))


def _visited(row: Sequence[Any]) -> Visited:
    _, url, outcome, detail, found_on, at = row
    return Visited(url, Outcome(outcome), detail and loads(detail), found_on, datetime.fromtimestamp(at, BEIJING))
