"""The full-text index over pages and records."""

from collections.abc import Sequence
from typing import NamedTuple

from caifeng.store import revisions
from caifeng.store.database import Database


class Match(NamedTuple):
    record: int | None
    page: str | None
    """Its URL."""


def indexed(db: Database) -> int:
    return revisions.watermark(db, "search")


def add(db: Database, after: int, entries: Sequence[tuple[int, str, str]]) -> None:
    """Each is a revision, and the tokens of its title and its body. They are the next ones `after` a revision."""
    with db.transaction():
        # Another process may be at the same work, or have begun it anew.
        if (done := indexed(db)) >= after:
            db.run_many("INSERT INTO search (rowid, title, body) VALUES (?, ?, ?)", (e for e in entries if e[0] > done))
            revisions.set_watermark(db, "search", max(done, entries[-1][0]))


def clear_if_mostly_outdated(db: Database) -> None:
    sql = """SELECT (SELECT count(*) FROM search_docsize)
        > 2 * ((SELECT count(*) FROM records) + (SELECT count(*) FROM pages))"""
    if db.value(sql):
        with db.transaction():
            db.run("INSERT INTO search (search) VALUES ('delete-all')")
            revisions.set_watermark(db, "search", 0)


def find(db: Database, phrases: Sequence[str], kind: str | None, limit: int) -> list[Match]:
    """Those that hold every phrase, best first. Tokens hold no quotes, so the user's words are never syntax."""
    sql = """SELECT records.n, pages.url FROM search
        LEFT JOIN records ON records.revision = search.rowid LEFT JOIN pages ON pages.revision = search.rowid
        WHERE search MATCH ?1 AND (records.n OR pages.n) AND (?2 IS NULL OR coalesce(kind, 'page') = ?2)
        ORDER BY bm25(search, 8, 1) LIMIT ?3"""
    return [Match(*row) for row in db.run(sql, (" ".join(f'"{phrase}"' for phrase in phrases), kind, limit))]
