"""Stores a reading of a file or a page in place of an earlier reading of the same bytes.

A corrected record keeps its number, so the user's decisions about it hold. What another file said is never touched.
"""

import json
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from caifeng.store import sightings
from caifeng.store.database import AMONG, Database
from caifeng.store.identity import RowMatcher
from caifeng.store.packer import Added, Packed
from caifeng.store.sightings import decoded

_LOOK_AHEAD = 50


class _Seen(NamedTuple):
    observed: float
    given_by: int
    arrival: int
    unchecked: bool
    """From a file that was imported before format 3, when rows were taken for one without evidence."""


@dataclass(slots=True)
class _Earlier:
    """What an earlier reading made of one row, and each time that it did."""

    line: int
    n: int
    checksum: int
    key: bytes
    kind: str
    seen: list[_Seen] = field(default_factory=list)


class StoredRows(NamedTuple):
    added: Added
    numbers: list[int]
    """Of each row's record."""


def add_rows(db: Database, rows: Sequence[Packed], matcher: RowMatcher) -> StoredRows:
    """Rows of one source. Give a file's batches in order."""
    return _add(db, rows, matcher, float("-inf"), ()) if rows else StoredRows(Added(), [])


def add_page(db: Database, rows: Sequence[Packed], fetched: datetime, upheld: Container[bytes] = ()) -> Added:
    """Records from a body that has been stored since `fetched`. `upheld` has the keys that other pages still give."""
    return _add(db, rows, None, fetched.timestamp(), upheld).added if rows else Added()


def _add(
    db: Database, rows: Sequence[Packed], matcher: RowMatcher | None, since: float, upheld: Container[bytes]
) -> StoredRows:
    with db.transaction():
        matcher = matcher or RowMatcher(db)
        if not (earlier := _earlier(db, rows, since)):
            numbers = matcher.match(rows, {}, {})
            return StoredRows(sightings.write(db, rows, numbers), numbers)
        paired = _pair(db, rows, earlier)
        wrong = {i: old for i, old in paired.items() if _is_wrong(old, rows[i])}
        kept = {i: old.n for i, old in paired.items() if i not in wrong}
        corrected = _detach(db, rows, wrong, kept, upheld)
        settled = kept | corrected
        before = _fields_of(db, (old.n for old in wrong.values()))
        # The corrected go first, so that the rows that were taken for them can be compared with them.
        _write(db, rows, wrong, corrected)
        sightings.rebuild(db, before.keys())
        numbers = matcher.match(rows, settled, {i: old.n for i, old in wrong.items()})
        moved = {i: numbers[i] for i in wrong.keys() - corrected.keys()}
        rest = [i for i in range(len(rows)) if i not in wrong and not (i in kept and _is_noted(paired[i], rows[i]))]
        added = _write(db, rows, wrong, moved) + sightings.write(
            db, [rows[i] for i in rest], [numbers[i] for i in rest]
        )
        after = _fields_of(db, corrected.values())
        updated = added.updated + sum(before[n] != after[n] and decoded(before[n]) != decoded(after[n]) for n in after)
        updated = min(updated, len(rows) - added.new)
        left = {old.n for old in earlier} - {old.n for old in paired.values()} - set(numbers)
        return StoredRows(Added(added.new, updated, len(rows) - added.new - updated, len(left)), numbers)


def _earlier(db: Database, rows: Sequence[Packed], since: float) -> list[_Earlier]:
    sql = """SELECT line, records.n, checksum, key, records.kind, sightings.observed, import, arrival,
            line > 0 AND time IS NULL
        FROM sightings CROSS JOIN records ON records.n = record LEFT JOIN imports ON imports.n = import
        WHERE source = ? AND line BETWEEN ? AND ? AND sightings.observed >= ? ORDER BY line, arrival, record"""
    found: dict[tuple[int, ...], _Earlier] = {}
    for row in db.run(sql, (rows[0].source, rows[0].line, rows[-1].line, since)):
        if (old := found.get(row[:3])) is None:
            old = found[row[:3]] = _Earlier(*row[:5])
        old.seen.append(_Seen(*row[5:]))
    return list(found.values())


def _pair(db: Database, rows: Sequence[Packed], earlier: Sequence[_Earlier]) -> dict[int, _Earlier]:
    """By position, what each row was: an equal one of its line, else that with its key, else the most similar."""
    paired: dict[int, _Earlier] = {}
    for trait in ("checksum", "key", "kind"):
        waiting = defaultdict(list)
        for i in range(len(rows)):
            if i not in paired:
                waiting[rows[i].line, getattr(rows[i], trait)].append(i)
        left = []
        for old in earlier:
            if not (own := waiting.get((old.line, getattr(old, trait)))):
                left.append(old)
            elif trait == "kind" and len(own) > 1:
                paired[own.pop(_most_alike(_fields_of(db, [old.n])[old.n], [rows[i] for i in own[:_LOOK_AHEAD]]))] = old
            else:
                paired[own.pop(0)] = old
        if not (earlier := left):
            break
    return paired


def _most_alike(fields: str, rows: Sequence[Packed]) -> int:
    values = list(decoded(fields).values())
    shared = [sum(value in values for value in decoded(row.fields).values()) for row in rows]
    return shared.index(max(shared))


def _is_wrong(old: _Earlier, row: Packed) -> bool:
    return old.checksum != row.checksum or any(seen.unchecked for seen in old.seen)


def _is_noted(old: _Earlier, row: Packed) -> bool:
    """Whether this very import has given the row before. A capture that is repeated is a later observation."""
    return any(
        seen.given_by == row.given_by and (seen.observed == row.observed or seen.arrival <= 0 < row.line)
        for seen in old.seen
    )


def _detach(
    db: Database, rows: Sequence[Packed], wrong: dict[int, _Earlier], kept: dict[int, int], upheld: Container[bytes]
) -> dict[int, int]:
    """Forgets the wrong sightings. Gives the rows that keep their records: of several, the one that came first."""
    source = rows[0].source
    db.run_many(
        "DELETE FROM sightings WHERE source = ? AND line = ? AND observed = ? AND record = ? AND checksum = ?",
        ((source, old.line, seen.observed, old.n, old.checksum) for old in wrong.values() for seen in old.seen),
    )
    sql = f"SELECT record, min(arrival), max(line) FROM sightings WHERE record {AMONG} GROUP BY record"
    others = {n: rest for n, *rest in db.run(sql, (json.dumps([old.n for old in wrong.values()]),))}
    corrected: dict[int, int] = {}
    claimed = set(kept.values())
    for i, old in sorted(wrong.items(), key=lambda item: (item[1].seen[0].arrival, item[0])):
        row, (first, in_a_file) = rows[i], others.get(old.n, (None, 0))
        if row.placed:
            keeps = old.n not in claimed and (first is None or old.seen[0].arrival <= first)
        else:
            keeps = row.key == old.key or (old.n not in claimed and not in_a_file and _rekey(db, old, row, upheld))
        if keeps:
            corrected[i] = old.n
            claimed.add(old.n)
    sightings.forget_values(db, ((old.n, seen.observed) for old in wrong.values() for seen in old.seen))
    db.run_many(
        """DELETE FROM record_versions WHERE record = ?1 AND checksum = ?2
        AND NOT EXISTS (SELECT 1 FROM sightings WHERE record = ?1 AND checksum = ?2)""",
        ((old.n, old.checksum) for old in wrong.values()),
    )
    return corrected


def _rekey(db: Database, old: _Earlier, row: Packed, upheld: Container[bytes]) -> bool:
    """Gives a record the identity that it is now read with. Other pages that gave the wrong one are read again too."""
    if old.key in upheld or db.value("SELECT 1 FROM records WHERE key = ?", (row.key,)):
        return False
    db.run("UPDATE records SET key = ? WHERE n = ?", (row.key, old.n))
    db.run("DELETE FROM sightings WHERE record = ?", (old.n,))
    return True


def _write(db: Database, rows: Sequence[Packed], wrong: dict[int, _Earlier], numbers: dict[int, int]) -> Added:
    """Each row stands in for every sighting of its earlier reading, with that one's time and import."""
    again = [(row, n) for i, n in sorted(numbers.items()) for row in _in_place_of(wrong[i], rows[i])]
    return sightings.write(db, [row for row, _ in again], [n for _, n in again])


def _in_place_of(old: _Earlier, row: Packed) -> Iterable[Packed]:
    found = {}
    for seen in old.seen:
        given_by = row.given_by if seen.unchecked else seen.given_by
        # A table's row may have been dated by a wrong column.
        is_redated = row.dated or (row.placed and seen.given_by == row.given_by and seen.arrival > 0)
        found[row.observed if is_redated else seen.observed, given_by] = seen.arrival
    if not any(seen.unchecked for seen in old.seen) and (row.observed, row.given_by) not in found:
        yield row
    for (observed, given_by), arrival in found.items():
        yield replace(row, observed=observed, given_by=given_by, arrival=arrival)


def _fields_of(db: Database, numbers: Iterable[int]) -> dict[int, str]:
    return dict(db.run(f"SELECT n, fields FROM records WHERE n {AMONG}", (json.dumps([*numbers]),)))
