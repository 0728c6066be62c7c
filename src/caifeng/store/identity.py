"""Decides which stored record each arriving row is a sighting of.

Two rows are one record only on evidence: a site's id, a URL, an author with a time, a seller with a title, or the same
place among the same rows. When the evidence is in doubt, both are kept.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, pairwise
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from caifeng.store import clue_index, clues, revisions
from caifeng.store.clues import Fields
from caifeng.store.database import AMONG, Database
from caifeng.store.earlier_tables import EarlierTables
from caifeng.store.packer import WITHDRAWN, Packed
from caifeng.store.sightings import decoded

_LONG_ID = 8
"""Characters of an id that two sources will hardly share by chance."""
_MOMENT = 600
"""Seconds within which one file's rows count as seen together."""
_DAY = 86_400
_FEW_NAMES, _CROWD = 20, 100
_NUMBERED = re.compile(r"\D*0*(\d{1,18})")
_BY_ID = "records ON given_id = value"
_BY_CLUE = "record_clues AS own ON own.clue = value CROSS JOIN records ON n = own.record"

_Token = str | int
"""An id or a clue."""


@dataclass(slots=True)
class _Candidate:
    n: int
    fields: Fields
    given_id: str | None
    source: int | None
    """The one that first gave it. None if it is withdrawn."""
    taken: float | None
    """When it was observed by the row of this file that has it."""
    first_fields: Fields = field(init=False)
    """As they were before any row of this batch changed them."""

    def __post_init__(self) -> None:
        self.first_fields = self.fields


@dataclass(slots=True)
class _Vote:
    """Whether the rows that share their ids with an earlier source are also alike."""

    same: set[str] = field(default_factory=set)
    similar: int = 0
    unlike: int = 0
    weight_against: int = 0

    def add(self, one: Fields, other: Fields, *, counted: bool) -> None:
        name, other_name = clues.name(one), clues.name(other)
        if clues.at_odds(one, other) and (name != other_name or len(name) < _LONG_ID):
            self._oppose(name)
        elif name == other_name:
            self.same.add(name)
        elif not counted and clues.has_time_of_day(one) and one["published"] == other.get("published"):
            self.same.add(one["published"])
        elif clues.similar(name, other_name) and not counted:
            self.similar += 1
        else:
            self._oppose(name)

    def _oppose(self, name: str) -> None:
        self.unlike += 1
        self.weight_against += min(len(name), 10)

    def trusts(self, *, counted: bool, distinctive: bool) -> bool:
        """Returns whether an equal id is evidence that two rows are one.

        `counted` ids run 1, 2, 3, as in any other file. `distinctive` ones are long, or belong to a named site.
        """
        weight = sum(min(len(name), 10) for name in self.same)
        if counted:
            return weight > max(self.weight_against, 5) and (len(self.same) > 1 or distinctive)
        # Several rows that are all only similar may be written from one pattern.
        if weight + 5 * self.similar * bool(self.same or self.similar == 1) > self.weight_against:
            return True
        return distinctive and self.unlike <= max(1, len(self.same) + self.similar)


class RowMatcher:
    """Serves one file, reply or page. Call `begin` before each of a file's tables, and give its batches in order."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._sources: set[int] = set()
        self._last = revisions.last_record(db)
        """Later records are this file's own."""
        self._taken: dict[int, float] = {}
        # The rest describes the batch that `match` is working on.
        self._rows: Sequence[Packed] = ()
        self._found: dict[int, int] = {}
        """The records of the rows that are matched so far, by position."""
        self._repeated: set[_Token] = set()
        self._shared: set[_Token] = set()
        """Tokens that different things have on one day, such as the address of a list or the id of an order."""
        self._votes: defaultdict[int | None, _Vote] = defaultdict(_Vote)
        self.begin()

    def begin(self, *, exported: bool = False) -> None:
        """An `exported` table is caifeng's own, so its rows are all different records."""
        self._exported = exported
        self._before = revisions.last_record(self._db)
        """Later records are this table's own."""
        self._counted: bool | None = None
        self._tables = EarlierTables(self._db, self._last, self._sources)
        self._buckets: dict[_Token, dict[str, list[_Candidate]]] = {}

    def match(self, rows: Sequence[Packed], settled: Mapping[int, int], former: Mapping[int, int]) -> list[int]:
        """The number of each row's record, which for a new one is the next free. Call it in the writing transaction.

        By position in `rows`, `settled` has the records that are known, and `former` those that an earlier reading
        gave them but that are in doubt.
        """
        self._rows, self._found = rows, dict(settled)
        self._fields = cache(lambda i: decoded(rows[i].fields))
        self._sources.add(rows[0].source)
        if self._counted is None:
            self._counted = rows[0].placed and _run_from_one([row.given_id for row in rows[:500] if row.given_id])
        if self._has_unmatched() and (keyed := self._keyed()):
            self._found = {i: keyed[row.key] for i, row in enumerate(rows) if row.key in keyed} | self._found
        self._taken.update((n, rows[i].observed) for i, n in self._found.items())
        if self._exported and self._has_unmatched():
            self._accept(self._tables.exported(rows), {})
        if self._counted:  # rows that were numbered anew are told better by their place
            self._by_place(former)
        if self._has_unmatched():
            self._look_up()
            self._by_evidence()
        if not self._counted:
            self._by_place(former)
        return self._with_new()

    def _has_unmatched(self) -> bool:
        return len(self._found) < len(self._rows)

    def _keyed(self) -> dict[bytes, int]:
        keys = [row.key for row in self._rows]
        if all(map(attrgetter("placed"), self._rows)):
            return dict(self._db.run("SELECT key, n FROM records WHERE key BETWEEN ? AND ?", (min(keys), max(keys))))
        return dict(self._db.run(f"SELECT key, n FROM records WHERE key IN ({','.join('?' * len(keys))})", keys))

    def _by_place(self, former: Mapping[int, int]) -> None:
        rows = self._rows
        if not self._has_unmatched() or not any(row.placed for row in rows):
            return
        # Earlier tables were read as these rows once were.
        held = dict(self._db.run(f"SELECT n, clue FROM records WHERE n {AMONG}", (json.dumps([*former.values()]),)))
        as_held = list(rows)
        for i, n in former.items():
            as_held[i] = replace(rows[i], clue=held[n] or rows[i].clue)
        for places in self._tables.places(as_held):
            self._accept({i: n for i, n in places.items() if rows[i].placed}, former)
            if not self._has_unmatched():
                break

    def _accept(self, proposed: Mapping[int, int], former: Mapping[int, int]) -> None:
        proposed = {i: n for i, n in proposed.items() if i not in self._found}
        sql = f"SELECT n, given_id, fields FROM records WHERE n {AMONG}"
        held = {n: rest for n, *rest in self._db.run(sql, (json.dumps([*proposed.values()]),))}
        unpaired: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for i, n in proposed.items():
            if not self._take(i, n, held[n], sure=former.get(i) == n):
                unpaired[self._rows[i].clue].append((i, n))
        # Rows that are alike but for their variants, say, may have changed places.
        for pairs in unpaired.values():
            for i, _ in pairs[:_CROWD]:
                any(self._take(i, n, held[n], sure=False) for _, n in pairs[:_CROWD])

    def _take(self, i: int, n: int, held: Sequence[Any], *, sure: bool) -> bool:
        """Gives a row the record at its place, unless that is taken or says something else."""
        row, (given_id, fields) = self._rows[i], held
        if n in self._taken:
            return False
        if fields != row.fields and not sure:
            ours, theirs = self._fields(i), decoded(fields)
            # A clue of evidence says nothing of the content.
            if clues.name(ours) != clues.name(theirs) or clues.differ(ours, theirs, "text"):
                return False
            if clues.exclude(row.kind, ours, theirs) or clues.at_odds(ours, theirs) or self._other_id(row, given_id):
                return False
            if "url" in ours and row.kind != "review" and clues.clashes(row.kind, ours, theirs):
                return False  # all the rows of both tables may have one link, and so one clue
        self._found[i], self._taken[n] = n, row.observed
        return True

    def _other_id(self, row: Packed, given_id: str | None) -> bool:
        if not (row.given_id and given_id) or row.given_id == given_id or self._counted:
            return False
        return not row.placed or not (clues.is_row_number(given_id) or clues.is_row_number(row.given_id))

    def _tokens(self, row: Packed) -> Iterator[_Token]:
        if row.given_id:
            yield row.given_id
        if row.clue > 0 or row.kind != "review":
            yield row.clue

    def _look_up(self) -> None:
        """Fills the buckets of the tokens that stored records have too, or several of the rows."""
        # Reviews that are counted 1, 2, 3 are known by their ids only in an earlier table.
        ids_are_void = self._counted and not self._before and self._rows[0].kind == "review"
        ids = [] if ids_are_void else [row.given_id for row in self._rows if row.given_id]
        evidence = [row.clue for row in self._rows if row.clue > 0 or row.kind != "review"]
        counts = Counter[_Token](chain(ids, evidence))
        self._repeated = {token for token, count in counts.items() if count > 1}
        # A crowded one is kept, or it would be read again for each batch.
        self._buckets = {t: own for t, own in self._buckets.items() if sum(map(len, own.values())) > _CROWD}
        crowded = set(self._buckets)
        kinds = {row.kind for row in self._rows}
        loaded: dict[int, _Candidate] = {}
        if evidence:
            clue_index.update(self._db)
        for bearers, given in ((_BY_ID, ids), (_BY_CLUE, evidence)):
            sql = f"""SELECT value, n, kind, fields, given_id, observed,
                (SELECT source FROM sightings WHERE record = n ORDER BY arrival LIMIT 1)
                FROM json_each(?) CROSS JOIN {bearers} ORDER BY n"""
            tokens = json.dumps([token for token in dict.fromkeys(given) if token not in crowded])
            for token, n, kind, fields, given_id, observed, source in self._db.run(sql, (tokens,)):
                if kind.removeprefix(WITHDRAWN) in kinds:
                    if n not in loaded:
                        taken = self._taken.get(n, observed if n > self._last else None)
                        own = {**decoded(fields), "kind": kind.removeprefix(WITHDRAWN)}
                        loaded[n] = _Candidate(n, own, given_id, source, taken)
                    self._index(token, loaded[n])
        self._buckets.update({token: {} for token in self._repeated - self._buckets.keys()})
        names: defaultdict[tuple[_Token, float], set[str]] = defaultdict(set)
        for i, row in enumerate(self._rows if self._repeated else ()):
            if row.given_id in self._repeated or row.clue in self._repeated:
                for token in self._repeated.intersection(self._tokens(row)):
                    is_link = token == self._link(i)
                    told_by = repr(clues.marks(self._fields(i))) if is_link else clues.name(self._fields(i))
                    names[token, row.observed // _DAY].add(told_by)
        self._shared = {token for (token, _), own in names.items() if len(own) > 1}

    def _link(self, i: int) -> _Token | None:
        """The token that stands for a table row's link, if it has one."""
        row, url = self._rows[i], self._fields(i).get("url")
        if not url or not row.placed:
            return None
        return row.clue if row.kind != "review" else url if url == row.given_id else None

    def _index(self, token: _Token, candidate: _Candidate) -> None:
        self._buckets.setdefault(token, {}).setdefault(clues.name(candidate.fields), []).append(candidate)

    def _candidates(self, token: _Token | None, i: int) -> list[_Candidate]:
        if token is None or not (bucket := self._buckets.get(token)):
            return []
        some = bucket.values() if len(bucket) <= _FEW_NAMES else [bucket.get(clues.name(self._fields(i)), [])]
        # What a crowd shares tells none of them apart.
        return [one for own in some if len(own) <= _CROWD for one in own if one.fields["kind"] == self._rows[i].kind]

    def _by_evidence(self) -> None:
        self._votes.clear()
        if not self._buckets:
            return
        for i, row in enumerate(self._rows):
            for one in self._candidates(row.given_id, i):
                if one.n <= self._before and row.given_id not in self._shared:
                    self._votes[one.source].add(self._fields(i), one.fields, counted=bool(self._counted))
        self._trust = cache(
            lambda source, distinctive: self._votes[source].trusts(counted=bool(self._counted), distinctive=distinctive)
        )
        # Of rows that share their evidence, those that have not changed choose first.
        for unchanged, tokens in ((True, self._repeated), (False, self._buckets)):
            for i, row in enumerate(self._rows):
                if i not in self._found and (row.given_id in tokens or row.clue in tokens):
                    self._choose(i, unchanged=unchanged and not row.dated)

    def _choose(self, i: int, *, unchanged: bool = False) -> None:
        row, ours = self._rows[i], self._fields(i)
        fitting = [one for one in self._candidates(row.given_id, i) if self._is_free(i, one) and self._id_holds(i, one)]
        if not fitting and (row.clue > 0 or row.kind != "review"):
            fitting = [
                one for one in self._candidates(row.clue, i) if self._is_free(i, one) and self._clue_holds(i, one)
            ]
        if not fitting:
            return
        best = max(fitting, key=lambda one: (one.source is not None, _likeness(ours, one.fields)))
        if unchanged and not clues.agree(ours, best.fields):
            return
        if row.kind == "offer" and len(fitting) > 1 and not clues.agree(ours, best.fields):
            variants = {repr(clues.variant(one.fields)) for one in fitting}
            if len(variants) > 1 and not clues.variant(ours) and clues.name(ours) in _alike_names(fitting):
                return  # it does not say which of the variants it is
        self._found[i], self._taken[best.n] = best.n, row.observed
        best.fields, best.taken = {**best.fields, **ours}, row.observed

    def _is_free(self, i: int, one: _Candidate) -> bool:
        """A file names one record twice only if the rows agree, or are of different times."""
        row, ours = self._rows[i], self._fields(i)
        if clues.exclude(row.kind, ours, one.fields):
            return False
        if (taken := self._taken.get(one.n, one.taken)) is None:
            return True
        return not self._exported and (abs(taken - row.observed) > _MOMENT or clues.agree(ours, one.fields))

    def _id_holds(self, i: int, one: _Candidate) -> bool:
        row, ours, theirs = self._rows[i], self._fields(i), one.fields
        is_same_name = clues.name(ours) == clues.name(theirs)
        of_one_site = "site" in ours and "site" in theirs
        is_long = len(row.given_id or "") >= _LONG_ID
        if not row.placed:
            if row.kind == "offer" and clues.differ(ours, theirs, "url") and clues.clue(row.kind, theirs) != row.clue:
                return False  # a shop's variants may share an id and a title
            is_own = is_long or (of_one_site and not clues.is_row_number(row.given_id or ""))
            return is_own and (self._alike(i, one) or (is_long and row.kind != "review" and "url" not in theirs))
        if row.given_id in self._shared and (row.kind == "review" or not is_same_name):
            return False
        if row.given_id and row.given_id == self._link(i) and not self._link_holds(i, one, row.given_id):
            return False
        if one.n > self._before:
            if row.kind == "review":
                return is_same_name and not self._counted
            return is_same_name or (row.dated and not self._counted)  # shops change their titles
        if clues.at_odds(ours, theirs) and (self._counted or not (is_same_name or (is_long and self._alike(i, one)))):
            return False
        if self._counted:
            is_apart = row.kind != "review" and clues.differ(ours, theirs, "url")
            return not is_apart and self._trust(one.source, row.kind != "review") and self._alike(i, one)
        return self._trust(one.source, is_long or of_one_site)

    def _clue_holds(self, i: int, one: _Candidate) -> bool:
        row, ours, theirs = self._rows[i], self._fields(i), one.fields
        if self._other_id(row, one.given_id):
            return False
        if row.clue < 0:  # equal content alone brings back a withdrawn record, or goes on with a file's own series
            taken = self._taken.get(one.n, one.taken)
            return one.source is None if taken is None else row.dated and abs(taken - row.observed) > _MOMENT
        if row.kind != "review" and "url" in ours:
            is_same = clues.name(ours) == clues.name(theirs)
            if row.placed:
                may_be_renamed = one.n <= self._last or (row.dated and self._alike(i, one))
                return (is_same or may_be_renamed) and self._link_holds(i, one, row.clue)
            return is_same and clues.similar(ours.get("text", ""), theirs.get("text", ours.get("text", "")))
        if row.kind == "offer":
            return True
        is_exact = clues.has_time_of_day(ours) and row.clue not in self._shared
        is_alike = clues.name(ours) == clues.name(theirs) or (is_exact and self._alike(i, one))
        return is_alike and not clues.at_odds(ours, theirs)

    def _link_holds(self, i: int, one: _Candidate, link: _Token) -> bool:
        """A link may be that of the list that they stood in. Once different things have it, it proves nothing."""
        kind, ours, theirs = self._rows[i].kind, self._fields(i), one.fields
        marks, bearers = clues.marks(one.first_fields), chain.from_iterable(self._buckets[link].values())
        if link in self._shared or any(clues.marks(other.first_fields) != marks for other in bearers):
            return kind != "review" and clues.name(ours) == clues.name(theirs) and not clues.clashes(kind, ours, theirs)
        return not clues.are_two_things(kind, ours, theirs)

    def _alike(self, i: int, one: _Candidate) -> bool:
        return clues.similar(clues.name(self._fields(i)), clues.name(one.fields))

    def _with_new(self) -> list[int]:
        """A row that is left gets a new record, unless an earlier row of the batch has just got one for it."""
        rows, found = self._rows, self._found
        last = revisions.last_record(self._db)
        if not (found or self._buckets) and len({row.key for row in rows}) == len(rows):
            return list(range(last + 1, last + 1 + len(rows)))
        keyed: dict[bytes, int] = {}
        for i, row in enumerate(rows):
            if i in found:
                continue
            is_watched = row.given_id in self._buckets or row.clue in self._buckets
            if row.key in keyed:
                found[i] = keyed[row.key]
            elif is_watched and row.placed:
                self._choose(i)
            if i not in found:
                found[i] = keyed[row.key] = last = last + 1
                if is_watched:
                    new = _Candidate(
                        last, {**self._fields(i), "kind": row.kind}, row.given_id, row.source, row.observed
                    )
                    for token in self._buckets.keys() & self._tokens(row):
                        self._index(token, new)
        return [found[i] for i in range(len(rows))]


def all_new(db: Database, pages: Sequence[Sequence[Packed]]) -> list[bool]:
    """Tells for each page whether its rows need no matching: they share no key, id or clue with any other record."""
    rows = [row for page in pages for row in page]
    shared: set[object] = set()
    clue_index.update(db)
    for table, column in (("records", "key"), ("records", "given_id"), ("record_clues", "clue")):
        counts = Counter(value for row in rows if (value := getattr(row, column)) is not None)
        shared |= db.among(table, column, [*counts]) | {value for value, count in counts.items() if count > 1}
    return [
        all(shared.isdisjoint((row.key, row.given_id, row.clue)) and not row.placed for row in page) for page in pages
    ]


def _run_from_one(ids: Sequence[str]) -> bool:
    """Whether they are a count such as 1, 2, 3 or R001, R002, which any other file may have too."""
    numbers = sorted({int(match[1]) if (match := _NUMBERED.fullmatch(id)) else -1 for id in ids})
    if not numbers or numbers[0] < 0:
        return False
    return numbers[0] < 100 or (
        len(numbers) > 20 and numbers[0] < 1000 and all(b - a == 1 for a, b in pairwise(numbers))
    )


def _likeness(ours: Fields, theirs: Fields) -> tuple[bool, int]:
    kept, other = ours.get("extra", {}), theirs.get("extra", {})
    same = sum(theirs.get(name) == value for name, value in ours.items() if name != "extra")
    return clues.name(ours) == clues.name(theirs), same + sum(other.get(name) == value for name, value in kept.items())


def _alike_names(candidates: Sequence[_Candidate]) -> set[str]:
    """Those that several of them bear."""
    return {name for name, count in Counter(clues.name(one.fields) for one in candidates).items() if count > 1}
