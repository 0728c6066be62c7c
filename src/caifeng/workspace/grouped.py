"""Stored records in their groups, brought up to date."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from caifeng.store import groups, ledger, records
from caifeng.store.database import Database
from caifeng.store.ledger import GroupKind
from caifeng.store.records import R


def grouped(
    db: Database, kind: GroupKind, cls: type[R], regroup: Callable[[Mapping[int, R]], Iterable[Sequence[int]]]
) -> dict[str, dict[int, R]]:
    """By id, each group's records by their numbers. `regroup` runs only when something has changed."""

    def stored() -> dict[int, R]:
        return {row.n: row.record for row in records.scan(db, cls)}

    groups.catch_up(db, kind, lambda: regroup(stored()))
    members, found = groups.members(db, kind), stored()
    return {ledger.spell(kind, number): {n: found[n] for n in group} for number, group in members.items()}
