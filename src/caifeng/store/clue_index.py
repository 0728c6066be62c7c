"""Keeps the table `record_clues`, which finds records by their clues.

Clues are hashes, so an SQL index would take each new record at a random place, and each commit would rewrite most of
it. This table takes many records at once, in its own order.
"""

from caifeng.store import revisions, runner
from caifeng.store.database import Database

_NAME = "record_clues"


def update(db: Database) -> None:
    """Takes in the records that are new or changed. Call it before reading the table, in the same transaction."""
    (after, _), until = runner.state(db, _NAME), revisions.latest(db)
    if after < until:
        with db.transaction():
            db.run(
                """INSERT OR IGNORE INTO record_clues
                SELECT clue, n FROM records WHERE revision > ? AND clue IS NOT NULL ORDER BY 1, 2""",
                (after,),
            )
            db.run("REPLACE INTO results VALUES (?, ?, '')", (_NAME, until))
