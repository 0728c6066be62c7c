"""Opens the workspace's file, brings its format up to date and runs short transactions on it."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

from caifeng.errors import DamagedError, StoreError, cause_of, damaged
from caifeng.messages import msg
from caifeng.store.locks import locked

if TYPE_CHECKING:
    from caifeng.store.runner import Index

FILE_NAME = "caifeng.sqlite"
MIGRATIONS = Path(__file__).with_name("migrations")
AMONG = "IN (SELECT value FROM json_each(?1))"
"""Tests a column against the first parameter, a JSON list of any length."""
_APPLICATION_ID = int.from_bytes(b"CFNG")
_WAIT_SECONDS = 60
_CAUSES = {
    sqlite3.SQLITE_FULL: msg("the disk is full. Everything stored so far is kept: free some space and run this again"),
    sqlite3.SQLITE_IOERR: msg("the disk refused a read or a write; it may be full. Everything stored so far is kept"),
    sqlite3.SQLITE_READONLY: msg("it is read-only"),
    sqlite3.SQLITE_CANTOPEN: msg("it cannot be opened; check that you may write to its folder"),
    sqlite3.SQLITE_BUSY: msg("another program has kept it locked for {seconds} s", seconds=_WAIT_SECONDS),
}
_SIGNS_OF_DAMAGE = ("malformed JSON", "Could not decode to UTF-8", "unsupported file format", "string or blob too big")
_SMALLEST_FILE = 512
_KEYS_AT_ONCE, _ROWS_AT_ONCE = 32, 100

Parameters = Sequence[object]


class Database:
    """A connection for one thread. Any number of them, in any number of processes, may share a file."""

    def __init__(self, folder: Path, *, migrate: bool = True, indexes: Callable[[], Sequence["Index"]] = tuple) -> None:
        """A file that is not migrated may be of an older format, and is good only for copying."""
        self.indexes = indexes
        """Gives the results that must be told when records go."""
        if sqlite3.sqlite_version_info < (3, 35):  # for RETURNING
            raise StoreError(
                msg(
                    "caifeng needs SQLite 3.35 or later, and this Python has {version}. "
                    "Use a Python from uv, conda or python.org.",
                    version=sqlite3.sqlite_version,
                )
            )
        self.path = folder / FILE_NAME
        if not self.path.exists():
            self._create()
        if self.path.stat().st_size < _SMALLEST_FILE:  # SQLite would take it for a new one, and delete its log
            raise self._damaged()
        with self._explained():
            self._connection = sqlite3.connect(
                self.path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            _define_functions(self._connection)
            newest = max(int(folder.name) for folder in MIGRATIONS.iterdir() if folder.name.isdigit())
            outdated = self._format(newest) < newest
            self.run("PRAGMA synchronous = NORMAL")
            self.run("PRAGMA cache_size = -32000")
            if outdated and migrate:
                self._migrate(newest)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def transaction(self) -> AbstractContextManager[None]:
        """Makes all of the block's writes or none. It shuts out other writers, so compute before entering."""
        return nullcontext() if self._connection.in_transaction else self._transaction()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """The block's reads all see one moment. Others may write meanwhile."""
        try:
            self.run("BEGIN")
            yield
        finally:
            self._connection.rollback()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            self.run("BEGIN IMMEDIATE")
            yield
            self.run("COMMIT")
        except BaseException:
            self._connection.rollback()
            raise

    def run(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            with self._explained():
                raise

    def run_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        with self._explained():
            self._connection.executemany(sql, rows)

    def insert(self, sql: str, columns: Sequence[tuple[str, Sequence[object]]]) -> None:
        """Completes an INSERT with rows that are given by column: an expression with one `?`, and its values.

        Binding costs more than storing. So a statement takes many rows, and a value that they all share only once.
        Equal values count as one, so a column must not need 1 and 1.0 kept apart.
        """
        size = len(columns[0][1])
        whole = size - size % _ROWS_AT_ONCE
        if whole:
            selected, shared = [], []
            varied: list[Sequence[object]] = []
            for expression, values in columns:
                if varied and values[0] == values[-1] and values.count(values[0]) == size:
                    shared.append(values[0])
                    selected.append(expression)
                else:
                    varied.append(values)
                    selected.append(expression.replace("?", f"column{len(varied)}"))
            flat: list[object] = [None] * (size * len(varied))
            for place, values in enumerate(varied):
                flat[place :: len(varied)] = values
            row, step = f"({','.join('?' * len(varied))})", _ROWS_AT_ONCE * len(varied)
            self.run_many(
                f"{sql} SELECT {','.join(selected)} FROM (VALUES {','.join([row] * _ROWS_AT_ONCE)})",
                (shared + flat[start : start + step] for start in range(0, whole * len(varied), step)),
            )
        rest = zip(*(values[whole:] for _, values in columns), strict=True)
        self.run_many(f"{sql} VALUES ({','.join(expression for expression, _ in columns)})", rest)

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """Returns the first column of the first row, or None."""
        rows = self.run(sql, parameters)
        return rows[0][0] if rows else None

    def among(self, table: str, column: str, values: Sequence[object]) -> set[Any]:
        """Returns those of the values that the column holds."""
        found: set[Any] = set()
        for start in range(0, len(values), _KEYS_AT_ONCE):
            some = [*values[start : start + _KEYS_AT_ONCE]]
            some += some[:1] * (_KEYS_AT_ONCE - len(some))  # so that one prepared statement serves every call
            sql = f"SELECT {column} FROM {table} WHERE {column} IN ({','.join('?' * _KEYS_AT_ONCE)})"
            found.update(value for (value,) in self.run(sql, some))
        return found

    def scan(self, sql: str, parameters: Parameters = (), *, after: int = 0, size: int = 1000) -> Iterator[Any]:
        """Rows in the order of their first column, a unique number, from a query that ends `key > ? ORDER BY key`.

        No cursor stays open between batches: one would block this connection's writes and let the log grow.
        """
        while rows := self.run(f"{sql} LIMIT {size}", (*parameters, after)):
            yield from rows
            after = rows[-1][0]

    def define(self, name: str, test: Callable[[Any], bool]) -> None:
        """Defines an SQL function for this connection."""
        self._connection.create_function(name, 1, test, deterministic=True)

    def copy_to(self, folder: Path) -> None:
        """Copies the file into a folder as of one moment. Others may write meanwhile."""
        (file := folder / FILE_NAME).touch(mode=0o600, exist_ok=False)
        with self._explained(), closing(sqlite3.connect(file)) as copy:
            self._connection.backup(copy)

    def size(self) -> int:
        """Returns the file's size in bytes, as it is once the log is written back."""
        return int(self.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"))

    def shrink(self, *, anyway: bool = False) -> None:
        """Gives unused space back to the disk. It writes a copy of the rest, and shuts out other writers.

        Short rows leave gaps but no free block, so whoever has dropped some asks for it `anyway`.
        """
        try:
            if anyway or self.value("PRAGMA freelist_count"):
                self.run("VACUUM")
        finally:
            self.run("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:  # of SQLite's own message, which quotes a garbled table
            raise self._damaged() from error
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith(_SIGNS_OF_DAMAGE):
                raise self._damaged() from error
            if cause := _CAUSES.get(code):
                fault = msg("Cannot use the workspace {path}: {cause}.", path=self.path, cause=cause)
                raise StoreError(fault) from error
            raise

    def _damaged(self) -> DamagedError:
        return damaged(msg("The workspace {path}", path=self.path))

    def _create(self) -> None:
        """Makes the file under another name and renames it, so that an empty file is always a sign of damage."""
        folder, draft = self.path.parent, self.path.with_suffix(".new")
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with locked(folder, "create"), self._explained():
                if self.path.exists():
                    return
                remove(draft)
                remove(self.path)
                # Stored pages can hold account details. SQLite gives its journals the file's mode.
                draft.touch(mode=0o600)
                with closing(sqlite3.connect(draft)) as connection:
                    connection.execute("PRAGMA page_size = 8192")  # half as many writes as with the usual size
                    connection.execute("PRAGMA journal_mode = WAL").fetchall()
                draft.rename(self.path)
        except OSError as error:
            fault = msg("Cannot make a workspace in {folder}: {cause}.", folder=folder, cause=cause_of(error))
            raise StoreError(fault) from error

    def _migrate(self, newest: int) -> None:
        with self.transaction():
            # Asked again under the lock, since another process may have just done it.
            for number in range(self._format(newest) + 1, newest + 1):
                for statement in statements(MIGRATIONS / str(number)):
                    self.run(statement)
            self.run(f"PRAGMA application_id = {_APPLICATION_ID}")
            self.run(f"PRAGMA user_version = {newest}")

    def _format(self, newest: int) -> int:
        [(owner, number, tables)] = self.run(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        )
        if tables and owner != _APPLICATION_ID:
            raise StoreError(msg("{path} is another program's database, not a caifeng workspace.", path=self.path))
        if number > newest:
            raise StoreError(
                msg(
                    "{path} was written by a newer caifeng (format {format}; this one reads up to {newest}). "
                    "Upgrade caifeng to open it. Nothing was changed.",
                    path=self.path,
                    format=number,
                    newest=newest,
                )
            )
        return int(number)


def remove(file: Path) -> None:
    """Deletes a store with its journals, which SQLite would apply to the next file of that name."""
    for suffix in ("-journal", "-wal", "-shm", ""):
        file.with_name(file.name + suffix).unlink(missing_ok=True)


def tables_of(format: int) -> set[str]:
    """The tables that a workspace of this format has. An unknown format counts as the newest."""
    folders = sorted((folder for folder in MIGRATIONS.iterdir() if folder.name.isdigit()), key=lambda f: int(f.name))
    with closing(sqlite3.connect(":memory:")) as empty:
        _define_functions(empty)
        for folder in folders[: format if format > 0 else None]:
            for statement in statements(folder):
                empty.execute(statement)
        return {name for (name,) in empty.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def _define_functions(connection: sqlite3.Connection) -> None:
    """Defines the SQL functions that migrations and queries use."""
    connection.create_function("crc32", 1, crc32, deterministic=True)
    for name in ("given_id", "clue"):
        connection.create_function(f"{name}_of", 2, partial(_of_fields, name), deterministic=True)


def _of_fields(function: str, kind: str, fields: bytes) -> Any:
    """Applies a function of `clues` to stored fields. A damaged record gives None, so that the workspace still opens.

    Migrations call today's functions. If one changes, a new migration must compute the stored values again.
    """
    from caifeng.store import clues

    with suppress(ValueError, LookupError, TypeError, AttributeError):
        return getattr(clues, function)(kind, clues.decode(fields))
    return None


def statements(folder: Path, pattern: str = "*.sql") -> Iterator[str]:
    """Yields a migration's statements one by one, because `executescript` would commit the transaction."""
    pending = ""
    for script in sorted(folder.glob(pattern)):
        for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
            pending += line
            if sqlite3.complete_statement(pending):
                yield pending
                pending = ""
