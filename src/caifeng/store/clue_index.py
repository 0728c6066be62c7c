"""Keeps the table `record_clues`, which finds records by their clues.

Clues are hashes, so an SQL index would take each new record at a random place, and each commit would rewrite most of
it. This table takes many records at once, in its own order. It keeps its place in `results`, so that a rebuild
empties it too, but is no `Index` of the runner, since it is read within the transactions that store records.
"""

from caifeng.store import revisions, runner
from caifeng.store.database import Database

_NAME = "record_clues"


def update(db: Database, needed: int | None = None) -> None:
    """Takes in the records that are new or changed. Call it before reading the table, in the same transaction.

    A reader that has no use for the records after a revision names that as `needed`.
    """
    (after, _), until = runner.state(db, _NAME), revisions.latest(db)
    if after < (until if needed is None else needed):
        with db.transaction():
            db.run(
                """INSERT OR IGNORE INTO record_clues
                SELECT clue, n FROM records WHERE revision > ? AND clue IS NOT NULL ORDER BY 1, 2""",
                (after,),
            )
            db.run("REPLACE INTO results VALUES (?, ?, '')", (_NAME, until))
