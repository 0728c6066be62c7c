"""What the feeds and offers brought, and the ledger of alerts. An alert is stored before it is sent."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Any

from caifeng.news.analysis.placements import Placement
from caifeng.records import GAVE_A_PAGE
from caifeng.store.crawls import among
from caifeng.store.database import Database
from caifeng.store.revisions import last_record


def naming(db: Database, phrases: Iterable[str], start: float, end: float) -> list[Placement]:
    """The articles of a period that hold any of the phrases, which are tokens of the search index."""
    sql = """SELECT placements.* FROM search(?) CROSS JOIN records ON revision = search.rowid
        CROSS JOIN placements ON record = n WHERE time > ? AND time <= ? ORDER BY time, record"""
    return list(map(Placement._make, db.run(sql, (" OR ".join(f'"{phrase}"' for phrase in phrases), start, end))))


def note_backlog(db: Database, crawl: int) -> None:
    """Marks what each feed held at its first reading, which raises no alert. A redirected feed keeps its first URL."""
    sql = f"""SELECT url, coalesce(found_on, url) AS given FROM urls WHERE crawl = ? AND depth = 0
        AND outcome IN {among(GAVE_A_PAGE)} AND given NOT IN (SELECT url FROM backlog WHERE last_record IS NOT NULL)"""
    for url, given in db.run(sql, (crawl,)):
        db.run(
            "INSERT OR IGNORE INTO backlog SELECT url, NULL FROM urls WHERE crawl = ? AND found_on = ?", (crawl, url)
        )
        db.run_many("REPLACE INTO backlog VALUES (?, ?)", ((feed, last_record(db)) for feed in (url, given)))


def was_read(db: Database, feed: str) -> bool:
    """Whether a feed or list has had its first reading."""
    return bool(db.value("SELECT 1 FROM backlog WHERE url = ? AND last_record IS NOT NULL", (feed,)))


def note_later_page(db: Database, url: str, number: int) -> None:
    """Stores a page's number in its list. What it holds is no backlog, even if the first reading linked to it."""
    set_mark(db, _of_page("page", url), number)
    db.run("DELETE FROM backlog WHERE url = ?", (url,))


def page_number(db: Database, url: str) -> int:
    """Returns a later page's number in its list, or 0 for any other page."""
    return mark(db, _of_page("page", url)) or 0


def swap_ending(db: Database, url: str, ending: Sequence[int]) -> list[int | None]:
    """Stores the fingerprints of a page's last stories, and returns those that had their places before."""
    names = [_of_page(f"ending {place}", url) for place in range(len(ending))]
    with db.transaction():
        before = [mark(db, name) for name in names]
        for name, story in zip(names, ending, strict=True):
            set_mark(db, name, story)
    return before


def _of_page(name: str, url: str) -> str:
    """Names a page's mark by a digest, since its address may hold a token that backups must leave out."""
    return f"{name} {blake2b(url.encode(), digest_size=8).hexdigest()}"


def last_url(db: Database) -> int:
    return db.value("SELECT max(n) FROM urls") or 0


def has_url(db: Database, crawl: int, url: str, up_to: int) -> bool:
    return bool(db.value("SELECT 1 FROM urls WHERE crawl = ? AND url = ? AND +n <= ?", (crawl, url, up_to)))


def has_record(db: Database, key: bytes, up_to: int) -> bool:
    return bool(db.value("SELECT 1 FROM records WHERE key = ? AND +n <= ?", (key, up_to)))


def last_record_by(db: Database, time: float) -> int:
    """Returns the record before the first article that was collected after a time, or else the last of all."""
    first = db.value("SELECT min(n) FROM records WHERE kind = 'article' AND observed > ?", (time,))
    return first - 1 if first else last_record(db)


_IN_NO_BACKLOG = """NOT EXISTS (SELECT 1 FROM backlog WHERE url = origin AND coalesce(last_record >= records.n, 1))
    AND NOT EXISTS (SELECT 1 FROM urls JOIN backlog ON backlog.url = found_on
        WHERE crawl = ?1 AND urls.url = origin AND last_record IS NULL)"""


def arrivals(db: Database, after: int, crawl: int, since: float) -> Iterator[tuple[int, bool]]:
    """The articles after a record, and whether each is news: not old, not an undated import, and no feed's backlog."""
    sql = f"""SELECT n, coalesce(published >= ?2, origin LIKE 'http%://%') AND {_IN_NO_BACKLOG}
        FROM records WHERE kind = 'article' AND n > ?3 ORDER BY n"""
    return db.scan(sql, (crawl, since), after=after)


def lengthened(db: Database, up_to: int, revision: int, crawl: int, since: float) -> list[int]:
    """The recent articles up to a record whose text has grown since a revision, as when it replaces a summary."""
    sql = f"""SELECT n FROM records WHERE revision > ?3 AND +n <= ?4 AND +kind = 'article' AND +published >= ?2
        AND {_IN_NO_BACKLOG} AND EXISTS (SELECT 1 FROM record_versions AS old WHERE record = n
            AND length(json_extract(old.fields, '$.text')) < length(json_extract(records.fields, '$.text')))"""
    return [n for (n,) in db.run(sql, (crawl, since, revision, up_to))]


def offer_at(db: Database, urls: Collection[str]) -> int | None:
    """The offer that has one of these addresses, else the first that such a page gave."""
    sql = """WITH given AS (SELECT value FROM json_each(?))
        SELECT n, coalesce(json_extract(fields, '$.url') IN given, 0) AS own FROM records
        WHERE kind = 'offer' AND (own OR origin IN given) ORDER BY own DESC, observed DESC, n LIMIT 1"""
    n: int | None = db.value(sql, (json.dumps(list(urls)),))
    return n


def add_alert(
    db: Database, watched: str, about: str, raised: float, notice: Sequence[object], to: Iterable[str], due: float
) -> None:
    """Stores an alert unless it was raised before. A recipient gets one for an event, however many rules match."""
    sql = "INSERT OR IGNORE INTO alerts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING n"
    if n := db.value(sql, (watched, about, raised, *notice)):
        db.run_many(
            """INSERT INTO deliveries (recipient, about, alert, due) VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET due = min(due, excluded.due)""",
            ((name, about, n, due) for name in to),
        )


def has_alert(db: Database, watched: str, about: str) -> bool:
    return bool(db.value("SELECT 1 FROM alerts WHERE watched = ? AND about = ?", (watched, about)))


def has_alert_in(db: Database, development: int) -> bool:
    """Returns whether an article of a development raised an alert for the news as a whole."""
    sql = "SELECT 1 FROM alerts JOIN placements USING (record) WHERE development = ? AND watched = ''"
    return bool(db.value(sql, (development,)))


def waiting(db: Database, recipient: str, now: float, unanswered: range) -> list[Any]:
    """Returns each due alert's number, failures and notice. Failed ones come last, so that they hold up no other."""
    sql = """SELECT n, failures, kind, title, body, url, file FROM deliveries JOIN alerts ON n = alert
        WHERE recipient = ? AND sent IS NULL AND due <= ? AND unanswered >= ? AND unanswered < ?
        ORDER BY failures, n LIMIT 1000"""
    return db.run(sql, (recipient, now, unanswered.start, unanswered.stop))


def settle(
    db: Database, recipient: str, numbers: Collection[int], sent: float | None, *, unanswered: bool = False
) -> None:
    sql = """UPDATE deliveries SET sent = ?3, failures = failures + (?3 IS NULL), unanswered = unanswered + ?4
        WHERE recipient = ?1 AND sent IS NULL AND alert IN (SELECT value FROM json_each(?2))"""
    db.run(sql, (recipient, json.dumps(list(numbers)), sent, unanswered))


def newest_alerts(db: Database, limit: int, after: int = 0) -> list[Any]:
    """Returns each alert's number, watched name, time, kind, title, body, URL and record."""
    sql = "SELECT n, watched, raised, kind, title, body, url, record FROM alerts WHERE n > ? ORDER BY n DESC LIMIT ?"
    return db.run(sql, (after, limit))


def copies(db: Database, record: int) -> list[int]:
    """Returns an article and then its reposts, or nothing if it is no longer stored."""
    sql = """SELECT copy.record FROM placements own JOIN placements copy USING (development, story)
        WHERE own.record = ? ORDER BY copy.record != own.record, copy.time"""
    return [n for (n,) in db.run(sql, (record,))]


def rename_recipient(db: Database, name: str, new_name: str) -> None:
    db.run("UPDATE OR REPLACE deliveries SET recipient = ? WHERE recipient = ?", (new_name, name))


def last_alert(db: Database) -> int:
    return db.value("SELECT max(n) FROM alerts") or 0


def recipients(db: Database, alert: int) -> list[tuple[str, bool, int]]:
    """Returns each recipient's name, whether the alert was sent, and how often it went unanswered."""
    sql = """SELECT recipient, sent IS NOT NULL, unanswered FROM alerts JOIN deliveries USING (about)
        WHERE n = ? ORDER BY recipient"""
    return db.run(sql, (alert,))


def mark(db: Database, name: str) -> Any:
    return db.value("SELECT value FROM watch_marks WHERE name = ?", (name,))


def set_mark(db: Database, name: str, value: float) -> None:
    db.run("REPLACE INTO watch_marks VALUES (?, ?)", (name, value))
