"""The full-text index over pages and records."""

from collections.abc import Sequence
from typing import NamedTuple

from caifeng.store import revisions
from caifeng.store.database import Database

MOST_RANKED = 20_000
"""Of more matches, so many of the newest are ranked, and as many that hold the words in their titles."""


class Match(NamedTuple):
    record: int | None
    page: str | None
    """Its URL."""


def indexed(db: Database) -> int:
    return revisions.watermark(db, "search")


def add(db: Database, after: int, entries: Sequence[tuple[int, str, str, str]]) -> None:
    """Each is a revision, the tokens of its title and its body, and its kind. They are the next ones `after`."""
    with db.transaction():
        # Another process may be at the same work, or have begun it anew.
        if (done := indexed(db)) >= after:
            sql = "INSERT INTO search (rowid, title, body, kind) VALUES (?, ?, ?, ?)"
            db.run_many(sql, ((*entry[:3], _token(entry[3])) for entry in entries if entry[0] > done))
            revisions.set_watermark(db, "search", max(done, entries[-1][0]))


def clear_if_mostly_outdated(db: Database) -> None:
    sql = """SELECT (SELECT count(*) FROM search_docsize)
        > 2 * ((SELECT count(*) FROM records) + (SELECT count(*) FROM pages))"""
    if db.value(sql):
        clear(db)


def clear(db: Database) -> None:
    with db.transaction():
        db.run("INSERT INTO search (search) VALUES ('delete-all')")
        revisions.set_watermark(db, "search", 0)


def find(db: Database, phrases: Sequence[str], kind: str | None, limit: int) -> list[Match]:
    """Those that hold every phrase, best first. Tokens hold no quotes, so the user's words are never syntax."""
    words = " ".join(f'"{phrase}"' for phrase in phrases)
    of_kind = f" AND {_token(kind)}" if kind else ""
    newest = "SELECT rowid FROM search WHERE search MATCH {} ORDER BY rowid DESC LIMIT {}"
    oldest = db.value(newest.format("?", "1 OFFSET ?"), (words + of_kind, MOST_RANKED)) or 0
    titled = newest.format("?3", "?4")
    sql = f"""SELECT records.n, pages.url FROM (
            SELECT rowid AS found FROM search WHERE search MATCH ?1 AND (+rowid > ?2 OR +rowid IN ({titled}))
            ORDER BY bm25(search, 8, 1, 0), rowid LIMIT -1 OFFSET 0
        ) LEFT JOIN records ON records.revision = found LEFT JOIN pages ON pages.revision = found
        WHERE records.n OR pages.n LIMIT ?5"""
    values = words + of_kind, oldest, f"title: ({words}){of_kind}", MOST_RANKED, limit
    return [Match(*row) for row in db.run(sql, values)]


def _token(kind: str) -> str:
    """No text gives a token of both letters and figures."""
    return f"{kind}0"
