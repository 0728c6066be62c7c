"""Copies what can still be read of a damaged file into a sound one."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from caifeng.batches import batched
from caifeng.errors import CaifengError
from caifeng.messages import Message, in_context, msg
from caifeng.store import cells, integrity, parts, revisions
from caifeng.store.database import MIGRATIONS, Database, statements, tables_of

_PROBES = 1000
"""Keys tried at each stride in getting past damage. No block of the file holds more rows."""


@dataclass(frozen=True, slots=True)
class Saved:
    part: Message
    rows: int
    whole: bool
    """False if any of it is known to be lost."""


def salvage(file: Path, db: Database, progress: Callable[[Message], None]) -> list[Saved]:
    """Copies what can be read of a file into an empty store. The file is not changed."""
    wanted = parts.ORIGINALS | {in_context("part", "topics that you decided on"): parts.TOPICS}
    with closing(_DamagedFile(file)) as source, db.transaction():
        for part, tables in wanted.items():
            progress(msg("Saving {part}", part=part))
            for table in tables:
                source.copy(table, db)
        incomplete = source.incomplete | set(_mend(db))
        source.copy("members", db)  # the decisions of an earlier format are told by the groups that they were made on
        db.run(f"DELETE FROM {cells.garbled(db, 'members')}")
        for statement in statements(MIGRATIONS / "3", "decisions_adopted.sql"):
            db.run(statement)
        parts.drop_results(db)
    return [Saved(part, _count(db, tables), incomplete.isdisjoint(tables)) for part, tables in wanted.items()]


def _count(db: Database, tables: Sequence[str]) -> int:
    if tables is parts.TOPICS:
        return int(db.value("SELECT count(DISTINCT topic) FROM developments"))
    return sum(db.value(f"SELECT count(*) FROM {table}") for table in tables)


def _mend(db: Database) -> Iterator[str]:
    """Drops what cannot be decoded and what refers to nothing, and names those tables."""
    for table in chain(*parts.ORIGINALS.values()):
        if db.run(f"DELETE FROM {cells.garbled(db, table)} RETURNING 1"):
            yield table
    for n in integrity.damaged_bodies(db):
        db.run("UPDATE bodies SET zstd = x'' WHERE n = ?", (n,))
        yield "bodies"
    # A page without its body counts as pruned, so the next crawl fetches it again.
    if db.run(
        """INSERT INTO bodies SELECT body, randomblob(16), x'' FROM pages
        WHERE body NOT IN (SELECT n FROM bodies) GROUP BY body RETURNING 1"""
    ):
        yield "bodies"
    db.run(
        f"""INSERT INTO counters SELECT * FROM ({integrity.HIGHEST_ISSUED}) WHERE highest
        ON CONFLICT DO UPDATE SET value = max(value, excluded.value)"""
    )
    for (n,) in db.run(f"SELECT n FROM {integrity.SHARING_A_REVISION}"):
        db.run("UPDATE pages SET revision = ? WHERE n = ?", (*revisions.issue(db, "revision"), n))
    for n in integrity.damaged_records(db):
        db.run("DELETE FROM records WHERE n = ?", (n,))
        yield "records"
    db.run(
        """UPDATE records SET given_id = given_id_of(kind, CAST(fields AS BLOB)),
        clue = clue_of(kind, CAST(fields AS BLOB)) WHERE clue IS NULL"""  # those of an earlier format
    )
    for table, column, parent in db.run(
        """SELECT name, "from", "table" FROM sqlite_master, pragma_foreign_key_list(name) WHERE type = 'table'"""
    ):
        db.run(f"DELETE FROM {table} WHERE {column} NOT IN (SELECT n FROM {parent})")
        if db.value("SELECT changes()") and table not in parts.TOPICS:
            yield table
    db.run(f"UPDATE issued_ids SET successor = NULL WHERE {integrity.LOST_SUCCESSOR}")


class _DamagedFile:
    def __init__(self, file: Path) -> None:
        self.incomplete: set[str] = set()
        """The tables that could not be read to their end."""
        self._stumbled = False
        try:
            self._connection = sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True, isolation_level=None)
            self._connection.execute("PRAGMA writable_schema = ON")  # so SQLite puts up with a file cut short
            self._connection.execute("PRAGMA cell_size_check = ON")
            self._connection.execute("BEGIN")
        except sqlite3.DatabaseError as error:
            raise CaifengError(msg("{file} cannot be opened: {cause}.", file=file, cause=error)) from error
        if not self._layout("records"):
            self.close()
            fault = msg("Nothing can be read of {file}: its list of tables is destroyed. Restore a backup.", file=file)
            raise CaifengError(fault)

    def close(self) -> None:
        self._connection.close()

    def copy(self, table: str, db: Database) -> None:
        wanted = [name for (name,) in db.run("SELECT name FROM pragma_table_info(?)", (table,))]
        layout = self._layout(table)
        if not (columns := [name for name, *_ in layout if name in wanted]):
            if self._had(table):
                self.incomplete.add(table)
            return
        key, key_type = next((name, type) for name, type, place in layout if place == 1)
        names = ", ".join(columns)
        select = f"SELECT {names} FROM {table} NOT INDEXED"
        if key_type == "INTEGER":
            rows = self._past_damage(table, f"{select} WHERE {key} >= ? ORDER BY {key}", columns.index(key))
        else:
            rows = self._from_both_ends(table, f"{select} ORDER BY {key}")
        for batch in batched(rows, 100):
            db.run_many(f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({', '.join('?' * len(columns))})", batch)

    def _had(self, table: str) -> bool:
        """Whether the file's format has this table, which a later format may have brought."""
        try:
            [(format,)] = self._connection.execute("PRAGMA user_version")
        except sqlite3.DatabaseError:
            return True
        return table in tables_of(format)

    def _layout(self, table: str) -> list[Any]:
        try:
            return self._connection.execute("SELECT name, type, pk FROM pragma_table_info(?)", (table,)).fetchall()
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            return []

    def _past_damage(self, table: str, sql: str, key: int) -> Iterator[Any]:
        start, misses = -(2**63), 0
        while start < 2**63:
            self._stumbled, misses = False, misses + 1
            for row in self._until_damage(table, sql, (start,)):
                if isinstance(row[key], int):
                    start, misses = max(start, row[key]), 0
                    yield row
            if not self._stumbled:
                return
            stride = 2 ** (misses // _PROBES)
            # Most keys are small numbers, which a long stride from below would leap over.
            start, misses = (0, 0) if start < 0 <= start + stride else (start + stride, misses)

    def _from_both_ends(self, table: str, sql: str) -> Iterator[Any]:
        yield from self._until_damage(table, sql, ())
        if table in self.incomplete:
            yield from self._until_damage(table, f"{sql} DESC", ())

    def _until_damage(self, table: str, sql: str, parameters: Sequence[int]) -> Iterator[Any]:
        read = 0
        try:
            for row in self._connection.execute(sql, parameters):
                read += 1
                yield row
        except (sqlite3.DatabaseError, MemoryError):
            self._stumbled = True
            self.incomplete.add(table)
            # Python reads one row ahead, and so drops the last good one.
            with suppress(sqlite3.DatabaseError, MemoryError):
                yield from self._connection.execute(f"{sql} LIMIT 1 OFFSET {read}", parameters)
