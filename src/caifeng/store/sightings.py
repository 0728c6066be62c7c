"""Writes sightings, and keeps each record equal to the merge of its own.

What a sighting said is its record's fields, unless `record_versions` has others under its checksum. So the usual
record, which was seen in one state only, is stored once.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec

from caifeng.errors import damaged
from caifeng.messages import msg
from caifeng.store import clues, decisions, packer, revisions
from caifeng.store.database import AMONG, Database
from caifeng.store.packer import WITHDRAWN, Added, Packed
from caifeng.store.runner import Removal

SAID = """coalesce(
    (SELECT fields FROM record_versions AS v WHERE v.record = n AND v.checksum = sightings.checksum), fields)"""
"""A sighting's fields, in a query that joins `sightings` and `records`."""
_GOES_WITH_PRICE = "list_price", "conditional_prices", "in_stock"
_encode = msgspec.json.Encoder().encode


class RecordState(NamedTuple):
    """What a record says, and as of when."""

    observed: float
    fields: str
    tabular: bool = False
    """Whether it comes from tables' rows alone."""


def decoded(fields: str) -> dict[str, Any]:
    try:
        return clues.decode(fields)
    except msgspec.DecodeError as error:
        raise damaged(msg("A stored record")) from error


def write(db: Database, rows: Sequence[Packed], numbers: Sequence[int]) -> Added:
    """Stores each row as a sighting of the record with that number, which is made if there is none."""
    last = revisions.last_record(db)
    sql = f"""SELECT n, kind, observed, fields,
        kind != 'review' AND NOT EXISTS (SELECT 1 FROM sightings WHERE record = n AND NOT tabular)
        FROM records WHERE n {AMONG}"""
    found = db.run(sql, (json.dumps([n for n in numbers if n <= last]),))
    held = {n: RecordState(*state) for n, kind, *state in found if not kind.startswith(WITHDRAWN)}
    fresh: dict[int, Packed] = {}
    merged: dict[int, RecordState] = {}
    updated = 0
    for row, n in zip(rows, numbers, strict=True):
        if n not in held and n not in fresh:
            fresh[n] = row
            continue
        before = merged.get(n) or held.get(n) or _state_of(fresh[n])
        merged[n] = _after(before, _state_of(row))
        updated += merged[n].fields != before.fields
    returned = [n for n, *_ in found if n not in held]
    if returned:
        db.run(f"DELETE FROM records WHERE n {AMONG}", (json.dumps(returned),))
        for index in db.indexes():
            index.restore(db, returned)
    _insert_records(db, [*fresh], fresh.values())
    _save(db, merged)
    db.run_many(
        "REPLACE INTO record_versions VALUES (?, ?, ?)",
        [
            (n, row.checksum, row.fields)
            for row, n in zip(rows, numbers, strict=True)
            if n in merged and row.fields != merged[n].fields
        ],
    )
    db.run_many(
        "INSERT OR IGNORE INTO history VALUES (?, ?, ?, ?)",
        [
            (n, name, row.observed, value)
            for row, n in zip(rows, numbers, strict=True)
            if row.changing
            for name, value in row.changing
        ],
    )
    _insert_sightings(db, rows, numbers)
    return Added(len(fresh), updated, len(rows) - len(fresh) - updated)


def _state_of(row: Packed) -> RecordState:
    return RecordState(row.observed, row.fields, _is_tabular(row))


def _is_tabular(row: Packed) -> bool:
    """Reviews hold no lists, and those of a site's reply have the keys of table rows too."""
    return row.kind != "review" and row.placed


def _insert_records(db: Database, numbers: Sequence[int], rows: Collection[Packed]) -> None:
    # OR FAIL spares SQLite a journal for each row. Python binds None and bytes far slower than texts and bytearrays.
    db.insert(
        """INSERT OR FAIL INTO records
        (n, revision, key, kind, origin, observed, published, subject, fields, given_id, clue)""",
        [
            ("?", numbers),
            ("?", revisions.issue(db, "revision", len(rows))),
            ("?", [bytearray(row.key) for row in rows]),
            ("?", [row.kind for row in rows]),
            ("?", [row.origin for row in rows]),
            ("?", [row.observed for row in rows]),
            ("nullif(?, '')", ["" if row.published is None else row.published for row in rows]),
            ("nullif(?, '')", [row.subject or "" for row in rows]),
            ("CAST(? AS TEXT)", [row.encoded for row in rows]),
            ("nullif(?, '')", [row.given_id or "" for row in rows]),
            ("?", [row.clue for row in rows]),
        ],
    )


def _insert_sightings(db: Database, rows: Sequence[Packed], numbers: Sequence[int]) -> None:
    arrivals = revisions.issue(db, "sighting", len(rows))
    tabular = [1 if _is_tabular(row) else 0 for row in rows]
    db.insert(
        "INSERT OR IGNORE INTO sightings (record, source, line, observed, checksum, import, arrival, tabular, undated)",
        [
            ("?", numbers),
            ("?", [row.source for row in rows]),
            ("?", [row.line for row in rows]),
            ("?", [row.observed for row in rows]),
            ("?", [row.checksum for row in rows]),
            ("?", [row.given_by for row in rows]),
            ("?", [at if row.arrival is None else row.arrival for row, at in zip(rows, arrivals, strict=True)]),
            ("?", tabular),
            ("?", [0 if row.dated else own for row, own in zip(rows, tabular, strict=True)]),
        ],
    )


def rebuild(db: Database, numbers: Collection[int]) -> set[int]:
    """Merges these records anew from their sightings, and withdraws those that have none. Gives those that changed."""
    given = json.dumps([*numbers])
    db.run(
        f"""DELETE FROM record_versions WHERE record {AMONG} AND NOT EXISTS (
            SELECT 1 FROM sightings WHERE record = record_versions.record AND checksum = record_versions.checksum)""",
        (given,),
    )
    states = replayed(db, numbers)
    changed = _save(db, states)
    db.run_many("DELETE FROM record_versions WHERE record = ? AND fields = ?", ((n, states[n].fields) for n in changed))
    _withdraw(db, [n for n in numbers if n not in states])
    return changed


def replayed(db: Database, numbers: Collection[int], *, without: int | None = None) -> dict[int, RecordState]:
    """What the sightings of these records come to, but for those of one import."""
    sql = f"""SELECT n, sightings.observed, {SAID}, tabular FROM records CROSS JOIN sightings ON record = n
        WHERE n {AMONG} AND import IS NOT ?2 ORDER BY n, arrival, sightings.observed, line"""
    states = {}
    for n, own in groupby(db.run(sql, (json.dumps([*numbers]), without)), itemgetter(0)):
        state, *rest = (RecordState(*row[1:]) for row in own)
        for seen in rest:
            state = _after(state, seen)
        states[n] = state
    return states


def forget_values(db: Database, removed: Iterable[tuple[int, float]]) -> None:
    """Takes the record and the time of removed sightings, and drops the prices and ratings that they alone gave."""
    times = set(removed)
    given = json.dumps([*{n for n, _ in times}])
    noted = db.run(f"SELECT record, observed, field, value FROM history WHERE record {AMONG}", (given,))
    if not (doubted := [row for row in noted if row[:2] in times]):
        return
    upheld: defaultdict[tuple[int, float], list[tuple[str, str]]] = defaultdict(list)
    sql = f"SELECT n, sightings.observed, kind, {SAID} FROM records CROSS JOIN sightings ON record = n WHERE n {AMONG}"
    for n, observed, kind, fields in db.run(sql, (given,)):
        if (n, observed) in times:
            upheld[n, observed] += packer.changing(kind, decoded(fields))
    db.run_many(
        "DELETE FROM history WHERE record = ? AND observed = ? AND field = ? AND value = ?",
        (row for row in doubted if row[2:] not in upheld[row[:2]]),
    )


def _save(db: Database, states: dict[int, RecordState]) -> set[int]:
    """Stores the states of records, and returns the numbers of those whose fields have changed."""
    if not states:
        return set()
    sql = f"SELECT n, kind, subject, given_id, observed, fields FROM records WHERE n {AMONG}"
    changed, redated, left = [], [], set()
    for n, kind, subject, given_id, observed, fields in db.run(sql, (json.dumps([*states]),)):
        state = states[n]
        if state.fields != fields and (new := decoded(state.fields)) != (old := decoded(fields)):
            published = new.get("published") and datetime.fromisoformat(new["published"]).timestamp()
            # A row number was stored as no id, and stays none.
            given_id = given_id if new.get("id") == old.get("id") else clues.given_id(kind, new)
            changed.append(
                (n, state.observed, state.fields, published, packer.subject_of(new), given_id, clues.clue(kind, new))
            )
            left |= {subject} - {packer.subject_of(new)}
        elif state.observed != observed:
            redated.append((state.observed, n))
    db.run_many("UPDATE records SET observed = ? WHERE n = ?", redated)
    db.run_many(
        """INSERT OR IGNORE INTO record_versions SELECT n, checksum, fields FROM records
        CROSS JOIN (SELECT DISTINCT checksum FROM sightings WHERE record = ?1) WHERE n = ?1""",
        (row[:1] for row in changed),
    )
    db.run_many(
        """UPDATE records SET observed = ?2, fields = ?3, published = ?4, subject = ?5, given_id = ?6, clue = ?7,
        revision = ?8 WHERE n = ?1""",
        (
            (*row, revision)
            for row, revision in zip(changed, revisions.issue(db, "revision", len(changed)), strict=True)
        ),
    )
    _tell_results(db, Removal({}, left - {None}))
    return {n for n, *_ in changed}


def _withdraw(db: Database, numbers: Sequence[int]) -> None:
    """Empties the rows of these records.

    Films, offers and articles with a decision keep enough to get their ids and decisions back if they come again.
    """
    if not numbers:
        return
    given = json.dumps(numbers)
    found = db.run(
        f"SELECT n, kind, subject, fields FROM records WHERE n {AMONG} AND kind NOT LIKE '{WITHDRAWN}%'", (given,)
    )
    db.run(f"DELETE FROM history WHERE record {AMONG}", (given,))
    kept = {n for entry in decisions.log(db, "topic") for n in decisions.named_records(db, entry)}
    kept |= {n for n, kind, *_ in found if kind in ("film", "offer")}
    db.run_many(
        f"""UPDATE records SET kind = '{WITHDRAWN}' || kind, origin = '', published = NULL, subject = NULL, fields = ?2,
        given_id = iif(?2 = '{{}}', NULL, given_id), clue = iif(?2 = '{{}}', NULL, clue), revision = ?3
        WHERE n = ?1""",
        (
            (n, _encode(clues.naming(decoded(fields)) if n in kept else {}).decode(), revision)
            for (n, *_, fields), revision in zip(found, revisions.issue(db, "revision", len(found)), strict=True)
        ),
    )
    by_kind = defaultdict(list)
    for n, kind, *_ in found:
        by_kind[kind].append(n)
    _tell_results(db, Removal(by_kind, {subject for _, _, subject, _ in found if subject}))


def _after(held: RecordState, seen: RecordState) -> RecordState:
    """Merges two states of a record. The later wins, field by field, but erases nothing."""
    tabular = held.tabular and seen.tabular
    if held.fields == seen.fields:
        return RecordState(max(held.observed, seen.observed), held.fields, tabular)
    earlier, later = (held, seen) if held.observed <= seen.observed else (seen, held)
    merged, confirmed = _merge(decoded(earlier.fields), decoded(later.fields), whole_lists=tabular)
    observed = later.observed if confirmed else earlier.observed
    if merged == decoded(held.fields):
        return RecordState(max(observed, held.observed), held.fields, tabular)
    return RecordState(observed, _encode(merged).decode(), tabular)


def _merge(old: dict[str, Any], new: dict[str, Any], *, whole_lists: bool) -> tuple[dict[str, Any], bool]:
    """The fields, and whether they hold as of the later time. A price that was not seen again keeps its age."""
    new = {name: value for name, value in new.items() if not _abridges(value, old.get(name), whole_lists)}
    if "published" in old and clues.has_relative_time(new):
        new.pop("published", None)  # `3天前` says less than `3小时前` did
    if "synopsis" in old and "synopsis" not in new and len(new.get("cast", ())) < len(old.get("cast", ())):
        new.pop("cast", None)  # a search row gives only a few names
    if "id" in old and "id" in new and new["id"].isdecimal() and len(new["id"]) <= len(old["id"]) + 1:
        del new["id"]  # rows that were matched on other evidence may have been numbered anew
    if "price" in new and Decimal(new["price"]) != Decimal(old.get("price", new["price"])):
        old = {name: value for name, value in old.items() if name not in _GOES_WITH_PRICE}
    merged = (
        old
        | new
        | {name: old[name] | new[name] for name in ("extra", "parts", "fields") if name in old and name in new}
    )
    if "parts" in new:
        if last := new.get("extra", {}).get("pages"):  # the article may have shrunk
            merged["parts"] = {part: text for part, text in merged["parts"].items() if int(part) <= int(last)}
        merged["text"] = "\n".join(merged["parts"][part] for part in sorted(merged["parts"], key=int))
    return merged, "price" in new or "price" not in old


def _abridges(later: object, earlier: object, whole_lists: bool) -> bool:
    """Returns whether a value is an excerpt of the earlier, as a list page shows of a cast or a text."""
    if isinstance(later, list) and isinstance(earlier, list):
        return not whole_lists and len(later) < len(earlier) and set(later) <= set(earlier)
    return isinstance(later, str) and isinstance(earlier, str) and later.endswith("…") and len(later) < len(earlier)


def _tell_results(db: Database, removal: Removal) -> None:
    """Tells the indexes what has gone, since by themselves they notice only new revisions."""
    if any(removal):
        for index in db.indexes():
            index.remove(db, removal)
