"""Recognises rows by their place among the rows of a table that was imported before."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from caifeng.store import clue_index, clues, revisions
from caifeng.store.alignment import Alignment
from caifeng.store.database import AMONG, Database
from caifeng.store.packer import Packed
from caifeng.store.sightings import SAID, decoded

SHEET, SPARE_SHEET = "sheet", "sheet_name"
"""Under `extra`, the name of the sheet that a row stood on. The second is for a table with a column `sheet`."""
_PROBES = 300
_MOST_TABLES = 8
_SMALL = 2000
"""Rows of a table that costs little to compare."""
_FIGURES = "price", "rating"


class _Table(NamedTuple):
    alignment: Alignment
    numbers: list[int]
    figures: list[str | None]
    """The fields of each film or offer. Other rows have all that they say in their clues."""
    sheet: object


class EarlierTables:
    """Serves one new table, whose batches come in order."""

    def __init__(self, db: Database, last: int, own: Collection[int]) -> None:
        """Only records up to `last` count, and no sources of the `own` file."""
        self._db, self._last, self._own = db, last, own
        self._loaded: dict[int, _Table] = {}
        self._going_on: list[int] = []
        self._update_clues = partial(clue_index.update, db, revisions.latest(db))  # later records do not count
        self._exported: dict[int, defaultdict[tuple[int, str | None], deque[int]]] = {}

    def places(self, rows: Sequence[Packed]) -> Iterator[dict[int, int]]:
        """For each earlier table that has some of the rows, their records by their positions in `rows`."""
        if not self._last:
            return
        fields, hashes = cache(lambda i: decoded(rows[i].fields)), [row.clue for row in rows]

        def weigh(table: _Table, i: int, j: int) -> int | None:
            if (other := table.figures[j]) and clues.differ(fields(i), decoded(other), *_FIGURES):
                return None
            return _weight(rows[i].kind, fields(i))

        sources, self._going_on = dict.fromkeys([*self._going_on, *self._related(hashes)]), []
        self._loaded = {source: self._loaded.get(source) or self._load(source) for source in sources}
        sheet = sheet_in(fields(0).get("extra", {})) if sources else None
        varied = (
            bool(sources) and rows[0].kind == "offer" and len({fields(i).get("price") for i in range(len(rows))}) > 1
        )
        for source, table in sorted(self._loaded.items(), key=lambda item: item[1].sheet != sheet):
            wary = bool(sheet and table.sheet and sheet != table.sheet)
            if pairs := table.alignment.pairs(hashes, partial(weigh, table), wary=wary, varied=varied):
                self._going_on.append(source)
                yield {i: table.numbers[j] for i, j in pairs.items()}

    def exported(self, rows: Sequence[Packed]) -> dict[int, int]:
        """The records that these rows were exported from: with the same content, id and time of observation."""
        wanted = {row.clue for row in rows} - self._exported.keys()
        self._exported |= {clue: defaultdict(deque) for clue in wanted}
        sql = f"""SELECT DISTINCT own.clue, CAST(sightings.observed AS INTEGER), json_extract(fields, '$.id'), n
            FROM record_clues AS own CROSS JOIN records ON n = own.record CROSS JOIN sightings ON sightings.record = n
            WHERE own.clue {AMONG} AND own.record <= ?2 ORDER BY n"""
        self._update_clues()
        for clue, second, id, n in self._db.run(sql, (json.dumps([*wanted]), self._last)):
            self._exported[clue][second, id].append(n)
        found = {}
        for i, row in enumerate(rows):
            if (own := self._exported[row.clue]) and (alike := own[int(row.observed), decoded(row.fields).get("id")]):
                found[i] = alike.popleft()
        self._exported = {clue: own for clue, own in self._exported.items() if any(own.values()) or clue not in wanted}
        return found

    def _related(self, hashes: list[int]) -> list[int]:
        """The tables that share most of a sample of the rows, newest first among equals."""
        probes = {*hashes[: _PROBES // 3], *hashes[-_PROBES // 3 :], *hashes[:: 3 * len(hashes) // _PROBES + 1]}
        sql = """SELECT value, source, record FROM json_each(?1) CROSS JOIN sightings
            ON record IN (SELECT record FROM record_clues WHERE clue = value AND record <= ?2 ORDER BY 1 DESC LIMIT ?3)
            WHERE line > 0 ORDER BY record DESC, arrival DESC"""
        self._update_clues()
        found = self._db.run(sql, (json.dumps([*probes]), self._last, _MOST_TABLES))
        hits = Counter(source for _, source in dict.fromkeys(row[:2] for row in found) if source not in self._own)
        bearers = Counter(clue for clue, _ in {(clue, n) for clue, _, n in found})
        at_an_end = {source for clue, source, _ in found if clue in (hashes[0], hashes[-1]) and bearers[clue] == 1}
        return [
            source
            for source, count in hits.most_common(_MOST_TABLES)
            if 4 * count >= len(probes)
            or source in at_an_end
            or self._db.value("SELECT max(line) FROM sightings WHERE source = ?", (source,)) <= _SMALL
        ]

    def _load(self, source: int) -> _Table:
        """As its latest import gave it."""
        sql = f"""SELECT clue, n, iif(kind IN ('film', 'offer'), {SAID}, NULL), line, max(arrival)
            FROM sightings CROSS JOIN records ON n = record WHERE source = ? GROUP BY line, n ORDER BY line, 5, n"""
        hashes, numbers, figures, *_ = map(list, zip(*self._db.run(sql, (source,)), strict=True))
        first = decoded(self._db.value("SELECT fields FROM records WHERE n = ?", (numbers[0],)))
        return _Table(Alignment(hashes), numbers, figures, sheet_in(first.get("extra", {})))


def sheet_in(extra: Mapping[str, object]) -> object:
    """Returns the name of the sheet that a record came from, if it was kept."""
    return extra.get(SPARE_SHEET) or extra.get(SHEET)


def _weight(kind: str, fields: clues.Fields) -> int:
    """About its characters. A review's count for only so much, since people paste the same long praise."""
    if kind == "article":
        return min(len(fields.get("title", "")) + len(fields.get("text", "")), 200) // 10 + _dating(fields) + 2
    return min(len(clues.name(fields)), 12) + _dating(fields)


def _dating(fields: clues.Fields) -> int:
    return 12 if clues.has_time_of_day(fields) else 4 * ("published" in fields or "year" in fields)
