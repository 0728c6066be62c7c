"""Groups of records: the sites' accounts of one film, and the offers of one product."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from caifeng.records import Kind
from caifeng.store import ledger, revisions
from caifeng.store.database import Database
from caifeng.store.ledger import GroupKind

_MEMBERS: dict[GroupKind, Kind] = {"film": "film", "product": "offer"}
_BATCH = 500


def catch_up(db: Database, kind: GroupKind, regroup: Callable[[], Iterable[Sequence[int]]]) -> None:
    """Stores the groups that `regroup` makes, if a record or a decision is newer than those stored."""
    seen, latest = revisions.watermark(db, kind), revisions.latest(db)
    if db.value(
        """SELECT EXISTS (SELECT 1 FROM records WHERE revision > ?1 AND +kind = ?2)
        OR EXISTS (SELECT 1 FROM decisions WHERE revision > ?1 AND kind = ?3)""",
        (seen, _MEMBERS[kind], kind),
    ):
        _save(db, kind, regroup())
        revisions.set_watermark(db, kind, latest)


def _save(db: Database, kind: GroupKind, groups: Iterable[Sequence[int]]) -> None:
    stored = {frozenset(group) for group in members(db, kind).values()}
    changed = sorted((group for group in groups if frozenset(group) not in stored), key=min)
    held = numbers(db, kind)
    for start in range(0, len(changed), _BATCH):
        with db.transaction():
            for group in changed[start : start + _BATCH]:
                save(db, kind, group, Counter(map(held.get, group)))


def save(db: Database, kind: GroupKind, group: Sequence[int], held: Mapping[int | None, int]) -> int:
    """Stores a whole group and gives its number. `held` counts its records by the numbers that they had."""
    number = ledger.claim(db, kind, group, held)
    db.run("REPLACE INTO members SELECT ?, value, ? FROM json_each(?)", (kind, number, json.dumps(group)))
    return number


def add(db: Database, kind: GroupKind, record: int, number: int) -> bool:
    """Puts a record into a group, unless an id was once issued to it: then the whole group must be saved."""
    sql = """REPLACE INTO members SELECT ?1, ?2, ?3
        WHERE NOT EXISTS (SELECT 1 FROM issued_ids WHERE founder = ?2 AND kind = ?1) RETURNING 1"""
    return bool(db.run(sql, (kind, record, number)))


def clear(db: Database, kind: GroupKind) -> None:
    db.run("DELETE FROM members WHERE kind = ?", (kind,))


def numbers(db: Database, kind: GroupKind, records: Sequence[int] | None = None) -> dict[int, int]:
    """The number of each record's group."""
    if records is None:
        return dict(db.run("SELECT record, number FROM members WHERE kind = ?", (kind,)))
    sql = "SELECT record, number FROM json_each(?) CROSS JOIN members ON kind = ? AND record = value"
    return dict(db.run(sql, (json.dumps(records), kind)))


def number_of(db: Database, kind: GroupKind, record: int) -> int:
    return numbers(db, kind, [record])[record]


def members_of(db: Database, kind: GroupKind, number: int) -> list[int]:
    sql = "SELECT record FROM members INDEXED BY members_by_group WHERE kind = ? AND number = ? ORDER BY record"
    return [record for (record,) in db.run(sql, (kind, number))]


def with_at_least(db: Database, kind: GroupKind, size: int) -> list[int]:
    sql = "SELECT number FROM members WHERE kind = ? GROUP BY number HAVING count(*) >= ? ORDER BY number"
    return [number for (number,) in db.run(sql, (kind, size))]


def members(db: Database, kind: GroupKind) -> dict[int, list[int]]:
    """The records of each group, both in order."""
    groups = defaultdict(list)
    for number, record in db.run("SELECT number, record FROM members WHERE kind = ? ORDER BY 1, 2", (kind,)):
        groups[number].append(record)
    return dict(groups)


def count(db: Database, kind: GroupKind) -> int:
    """As of the last time that they were brought up to date."""
    return int(db.value("SELECT count(DISTINCT number) FROM members WHERE kind = ?", (kind,)))
