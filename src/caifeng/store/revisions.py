"""Numbers that only grow, and how far each result has followed the observations."""

from caifeng.store.database import Database

ALL = "all results"
"""The watermark that says whether anything is behind."""


def issue(db: Database, counter: str, count: int = 1) -> range:
    """Numbers that this counter has never given before."""
    last: int = db.value(
        "INSERT INTO counters VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = value + ?2 RETURNING value",
        (counter, count),
    )
    return range(last - count + 1, last + 1)


def latest(db: Database) -> int:
    return db.value("SELECT value FROM counters WHERE name = 'revision'") or 0


def watermark(db: Database, result: str) -> int:
    return db.value("SELECT revision FROM watermarks WHERE result = ?", (result,)) or 0


def set_watermark(db: Database, result: str, revision: int) -> None:
    db.run("INSERT OR REPLACE INTO watermarks VALUES (?, ?)", (result, revision))


def start_over(db: Database, result: str) -> None:
    db.run("DELETE FROM watermarks WHERE result IN (?, ?)", (result, ALL))
