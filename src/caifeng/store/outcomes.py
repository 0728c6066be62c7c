"""What became of the crawled URLs, host by host."""

from collections.abc import Iterator
from datetime import datetime

from caifeng.records import BEIJING, Outcome
from caifeng.store.crawls import Visited
from caifeng.store.database import Database


def by_host(db: Database) -> list[tuple[str, str | None, int, str, str | None]]:
    """Each host and outcome, how many URLs had it, and the latest with its cause. No outcome means waiting."""
    sql = """SELECT substr(rest, 1, instr(rest, '/') - 1) AS host, outcome, count(*), url, detail, max(visited)
        FROM (SELECT *, substr(url, instr(url, '//') + 2) AS rest FROM urls) GROUP BY host, outcome"""
    return [row[:-1] for row in sorted(db.run(sql), key=lambda row: -(row[-1] or 0))]


def of_host(db: Database, outcome: Outcome | None, host: str | None) -> Iterator[Visited]:
    """The URLs that `by_host` counts, in the order found."""
    sql = """SELECT n, url, outcome, detail, found_on, visited FROM urls WHERE outcome = coalesce(?1, outcome)
        AND (?2 IS NULL OR instr(url, '//' || ?2 || '/') IN (6, 7)) AND n > ?3 ORDER BY n"""
    for _, url, came, detail, found_on, at in db.scan(sql, (outcome, host), size=200):
        yield Visited(url, Outcome(came), detail, found_on, datetime.fromtimestamp(int(at), BEIJING))
