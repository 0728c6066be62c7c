"""Where a record came from."""

from caifeng.store.database import Database


def of(db: Database, n: int) -> str:
    """The URL of the page, or the name of the file, that first gave it."""
    return str(db.value("SELECT origin FROM records WHERE n = ?", (n,)))
