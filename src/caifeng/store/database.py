"""Opens the workspace's file, brings its format up to date and runs short transactions on it."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from caifeng.errors import CaifengError

FILE_NAME = "caifeng.sqlite"
MIGRATIONS = Path(__file__).with_name("migrations")
_APPLICATION_ID = int.from_bytes(b"CFNG")
_WAIT_SECONDS = 60
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full. Everything stored so far is kept: free some space and run this again",
    sqlite3.SQLITE_IOERR: "the disk refused a read or a write; it may be full. Everything stored so far is kept",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; check that you may write to its folder",
    sqlite3.SQLITE_BUSY: f"another program has kept it locked for {_WAIT_SECONDS} s",
    sqlite3.SQLITE_NOTADB: "it is not a caifeng workspace, or it is damaged",
    sqlite3.SQLITE_CORRUPT: "it is damaged",
}

Parameters = Sequence[object]


class Database:
    """A connection for one thread. Any number of them, in any number of processes, may share a file."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        if not self.path.exists():
            # Stored pages can hold account details. SQLite gives its journals the file's mode.
            try:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
            except OSError as error:
                raise CaifengError(f"Cannot make a workspace in {folder}: {error.strerror}.") from error
        with self._explained():
            self._connection = sqlite3.connect(
                self.path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def transaction(self) -> AbstractContextManager[None]:
        """All of the block's writes, or none. It shuts out other writers, so compute before entering."""
        return nullcontext() if self._connection.in_transaction else self._transaction()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            self._connection.rollback()
            raise

    def run(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError:
            with self._explained():
                raise

    def run_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        with self._explained():
            self._connection.executemany(sql, rows)

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, if there is one."""
        rows = self.run(sql, parameters)
        return rows[0][0] if rows else None

    def scan(self, sql: str, parameters: Parameters = (), *, after: int = 0, size: int = 1000) -> Iterator[Any]:
        """Rows in the order of their first column, a unique number, from a query that ends `key > ? ORDER BY key`.

        No cursor stays open between batches: one would block this connection's writes and let the log grow.
        """
        while rows := self.run(f"{sql} LIMIT {size}", (*parameters, after)):
            yield from rows
            after = rows[-1][0]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if cause := _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise CaifengError(f"Cannot use the workspace {self.path}: {cause}.") from error
            raise

    def _migrate(self) -> None:
        newest = max(int(folder.name) for folder in MIGRATIONS.iterdir() if folder.name.isdigit())
        outdated = self._format(newest) < newest
        if outdated:
            self._enable_log()
        self.run("PRAGMA synchronous = NORMAL")
        self.run("PRAGMA cache_size = -32000")
        if outdated:
            with self.transaction():
                # Asked again under the lock, since another process may have just done it.
                for number in range(self._format(newest) + 1, newest + 1):
                    for statement in _statements(MIGRATIONS / str(number)):
                        self.run(statement)
                self.run(f"PRAGMA application_id = {_APPLICATION_ID}")
                self.run(f"PRAGMA user_version = {newest}")

    def _enable_log(self) -> None:
        from filelock import FileLock

        # SQLite does not wait for its turn to change the journal mode.
        with FileLock(self.path.with_suffix(".lock"), mode=0o600):
            self.run("PRAGMA journal_mode = WAL")

    def _format(self, newest: int) -> int:
        [(owner, number, tables)] = self.run(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        )
        if tables and owner != _APPLICATION_ID:
            raise CaifengError(f"{self.path} is another program's database, not a caifeng workspace.")
        if number > newest:
            raise CaifengError(
                f"{self.path} was written by a newer caifeng (format {number}; this one reads up to {newest}). "
                "Upgrade caifeng to open it. Nothing was changed."
            )
        return int(number)


def _statements(folder: Path) -> Iterator[str]:
    """One at a time, because `executescript` would commit the transaction around them."""
    pending = ""
    for script in sorted(folder.glob("*.sql")):
        for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
            pending += line
            if sqlite3.complete_statement(pending):
                yield pending
                pending = ""
