"""Stores a reading of a file or a page in place of an earlier reading of the same bytes.

A corrected record keeps its number, so the user's decisions about it hold. What another file said is never touched.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec

from caifeng.store import records, revisions
from caifeng.store.database import Database
from caifeng.store.records import Added, Packed

_LOOK_AHEAD = 50


class _Earlier(NamedTuple):
    line: int
    checksum: int
    n: int
    key: bytes
    kind: str
    subject: str | None
    fields: str


class _Scope(NamedTuple):
    """The sightings that the new reading replaces: those of a source, from this line and this time on."""

    source: int
    line: int
    since: float


_IN_SCOPE = "(source = ?1 AND line >= ?2 AND sightings.observed >= ?3)"


def add_rows(db: Database, batch: Sequence[Packed], source: int, lines: Sequence[int]) -> Added:
    """Records from these lines of a file. Give a file's batches in order."""
    return _add(db, batch, lines, _Scope(source, lines[0], float("-inf")), ()) if batch else Added()


def add_page(db: Database, batch: Sequence[Packed], fetched: datetime, upheld: Container[bytes] = ()) -> Added:
    """Records from a body that has been stored since `fetched`. `upheld` has the keys that other pages still give."""
    if not batch:
        return Added()
    return _add(db, batch, [0] * len(batch), _Scope(records.source_of(batch[0].origin), 0, fetched.timestamp()), upheld)


def _add(db: Database, batch: Sequence[Packed], lines: Sequence[int], scope: _Scope, upheld: Container[bytes]) -> Added:
    sql = f"""SELECT DISTINCT line, checksum, n, key, kind, subject, fields FROM sightings JOIN records ON n = record
        WHERE {_IN_SCOPE} AND line <= ?4 ORDER BY line, n"""
    with db.transaction():
        earlier = list(map(_Earlier._make, db.run(sql, (*scope, lines[-1]))))
        same = {(row.key, records.checksum(row)) for row in batch} if earlier else set()
        wrong = [old for old in earlier if (old.key, old.checksum) not in same]
        corrected = left = 0
        for old, row in _successors(wrong, earlier, batch, lines):
            if row is None:
                left += 1
            elif not _is_shared(db, old, row, scope, upheld):
                if row.key == old.key or not db.value("SELECT 1 FROM records WHERE key = ?", (row.key,)):
                    _withdraw(db, old, row, scope)
                    _replace(db, old, row)
                    corrected += 1
                elif old.kind == "review":  # no decision or result refers to one by its number
                    _remove(db, old)
                else:
                    left += 1
            else:
                _withdraw(db, old, row, scope)
        added = records.add(db, batch, scope.source, lines)
    corrected = min(corrected, added.known)
    return Added(added.new, added.updated + corrected, added.known - corrected, left)


def _successors(
    wrong: Sequence[_Earlier], earlier: Sequence[_Earlier], batch: Sequence[Packed], lines: Sequence[int]
) -> Iterator[tuple[_Earlier, Packed | None]]:
    """Each record with the row of the same key, or else with the most similar new row from the same line."""
    if not wrong:
        return
    by_key, known = {row.key: row for row in reversed(batch)}, {(old.line, old.key) for old in earlier}
    fresh: defaultdict[tuple[int, str], list[Packed]] = defaultdict(list)
    for line, row in zip(lines, batch, strict=True):
        if (line, row.key) not in known:
            fresh[line, row.kind].append(row)
    for old in sorted({old.n: old for old in reversed(wrong)}.values(), key=lambda old: old.n):
        if old.key in by_key:
            yield old, by_key[old.key]
        elif rows := fresh[old.line, old.kind]:
            yield old, rows.pop(_most_alike(old.fields, rows[:_LOOK_AHEAD]))
        else:
            yield old, None


def _most_alike(fields: str, rows: Sequence[Packed]) -> int:
    if len(rows) == 1:
        return 0
    values = list(msgspec.json.decode(fields).values())
    shared = [sum(value in values for value in msgspec.json.decode(row.fields).values()) for row in rows]
    return shared.index(max(shared))


def _is_shared(db: Database, old: _Earlier, row: Packed, scope: _Scope, upheld: Container[bytes]) -> bool:
    """Pages that gave one wrong identity are all read again, so they do not hold on to it."""
    sql = f"SELECT max(line) FROM sightings WHERE record = ?4 AND NOT {_IN_SCOPE}"
    line = db.value(sql, (*scope, old.n))
    return line is not None and bool(line or scope.line or row.key == old.key or old.key in upheld)


def _withdraw(db: Database, old: _Earlier, row: Packed, scope: _Scope) -> None:
    """Forgets the earlier reading, and the prices and ratings that it alone gave."""
    times = db.run(f"DELETE FROM sightings WHERE record = ?4 AND {_IN_SCOPE} RETURNING observed", (*scope, old.n))
    # A page's earlier fetches still date the values that were read right.
    right = msgspec.json.encode({} if scope.line else dict(row.changing)).decode()
    db.run_many(
        """DELETE FROM history WHERE record = ?1 AND observed = ?2 AND value IS NOT json_extract(?3, '$.' || field)
        AND NOT EXISTS (SELECT 1 FROM sightings WHERE record = ?1 AND observed = ?2)""",
        ((old.n, observed, right) for (observed,) in times),
    )


def _replace(db: Database, old: _Earlier, row: Packed) -> None:
    [revision] = revisions.issue(db, "revision")
    db.run(
        "UPDATE records SET key = ?, observed = ?, published = ?, subject = ?, fields = ?, revision = ? WHERE n = ?",
        (row.key, row.observed, row.published, row.subject, row.fields, revision, old.n),
    )
    db.run("DELETE FROM sightings WHERE record = ?", (old.n,))
    if row.subject != old.subject:
        _outdate(db, old.subject)


def _remove(db: Database, old: _Earlier) -> None:
    db.run("DELETE FROM sightings WHERE record = ?", (old.n,))
    db.run("DELETE FROM records WHERE n = ?", (old.n,))
    _outdate(db, old.subject)


def _outdate(db: Database, subject: str | None) -> None:
    """A subject has lost a review. Results notice only revisions, so one of its others takes a new one."""
    if subject:
        db.run("DELETE FROM review_evidence WHERE subject = ?", (subject,))
        sql = "UPDATE records SET revision = ? WHERE n = (SELECT max(n) FROM records WHERE subject = ?)"
        db.run(sql, (*revisions.issue(db, "revision"), subject))
