"""Records made ready to write, so that the work is not done under the write lock."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from hashlib import blake2b
from operator import attrgetter
from typing import Any, NamedTuple
from zlib import crc32

import msgspec

from caifeng.records import RECORD_TYPES, Record, RecordKind
from caifeng.store import clues

WITHDRAWN = "withdrawn "
"""Stands before the kind of a record that no source gives any more."""

_KEY_BYTES, _PLACE_BYTES = 12, 5
_encode_into = msgspec.json.Encoder().encode_into
_encode_sorted = msgspec.json.Encoder(order="deterministic").encode
_EMPTY: tuple[object, ...] = ("", (), {})


@dataclass(frozen=True, slots=True)
class Added:
    new: int = 0
    updated: int = 0
    known: int = 0
    outdated: int = 0
    """Those that an earlier reading of the same bytes gave, and that nothing replaces."""

    def __add__(self, other: "Added") -> "Added":
        return Added(
            self.new + other.new, self.updated + other.updated, self.known + other.known, self.outdated + other.outdated
        )


class Packed(msgspec.Struct, gc=False):
    """One sighting of a record. An import makes millions, and a Struct is the quickest to make."""

    key: bytes
    """A digest of its identity on a page, or else its place in its source."""
    placed: bool
    """Whether its key says only where it stood."""
    kind: RecordKind
    origin: str
    observed: float
    published: float | None
    subject: str | None
    encoded: bytearray
    """Its fields as JSON."""
    given_id: str | None
    clue: int
    changing: Sequence[tuple[str, str]]
    checksum: int
    dated: bool
    """Whether the row itself says when it was observed."""
    source: int
    line: int
    given_by: int
    """The number of its import or capture, or 0."""
    arrival: int | None = None
    """Set if it takes the place of an earlier reading."""

    @property
    def fields(self) -> str:
        return self.encoded.decode()


def key_of(record: Record) -> bytes:
    return blake2b(_encode_sorted((record.kind, record.identity())), digest_size=_KEY_BYTES).digest()


def place_key(source: int, place: int) -> bytes:
    return source.to_bytes(8, signed=True) + place.to_bytes(_PLACE_BYTES)


def source_of(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(errors="replace"), digest_size=8).digest(), signed=True)


class Origin(NamedTuple):
    """Where and when rows were seen."""

    name: str
    """A page's URL or a file's name."""
    observed: datetime
    """It serves the rows that carry no time of their own."""
    source: int
    given_by: int = 0


def pack(records: Iterable[Record], origin: str, observed: datetime) -> list[Packed]:
    """The records of a page, whose URL is `origin`."""
    rows = ((key_of(record), 0, record.kind, _values(record)) for record in records)
    return _pack(rows, Origin(origin, observed, source_of(origin)))


def pack_reply(records: Iterable[Record], line: int, origin: Origin) -> list[Packed]:
    """The records of a page or a reply that is not kept. A review without an id is known as a table's row is."""
    rows = (
        (
            key_of(one) if one.id or one.kind != "review" else place_key(origin.source, place),
            line,
            one.kind,
            _values(one),
        )
        for place, one in enumerate(records)
    )
    return _pack(rows, origin)


def pack_table(
    kind: RecordKind, rows: Iterable[tuple[int, clues.Fields]], origin: Origin, *, numbered: bool
) -> list[Packed]:
    """Takes each row's number and fields. The ids of a `numbered` table are only row numbers."""
    start = place_key(origin.source, 0)[:-_PLACE_BYTES]
    placed = [(start + line.to_bytes(_PLACE_BYTES), line, kind, fields) for line, fields in rows]
    return _pack(placed, origin, numbered=numbered)


def _pack(
    rows: Iterable[tuple[bytes, int, RecordKind, clues.Fields]], origin: Origin, *, numbered: bool = False
) -> list[Packed]:
    packed, buffer = [], bytearray()
    name, default_time, source, given_by = origin.name, origin.observed.timestamp(), origin.source, origin.given_by
    for key, line, kind, fields in rows:
        # It is kept beside the fields, so that seeing a record again is no change to it.
        observed = fields.get("observed")
        if observed or "part" in fields or not all(fields.values()):
            fields = _stored(fields)
        _encode_into(fields, buffer)
        published, encoded = fields.get("published"), buffer.copy()
        packed.append(
            Packed(
                key,
                len(key) > _KEY_BYTES,
                kind,
                name,
                observed.timestamp() if observed else default_time,
                published and published.timestamp(),
                subject_of(fields),
                encoded,
                None if numbered else clues.given_id(kind, fields),
                clues.clue(kind, fields),
                changing(kind, fields) if kind != "review" else (),
                crc32(encoded),
                observed is not None,
                source,
                line,
                given_by,
            )
        )
    return packed


def _stored(given: clues.Fields) -> clues.Fields:
    fields = {name: value for name, value in given.items() if value or (value is not None and value not in _EMPTY)}
    fields.pop("observed", None)
    if part := fields.pop("part", None):
        fields["parts"] = {part: fields.get("text", "")}
    return fields


def subject_of(fields: clues.Fields) -> str | None:
    return fields.get("subject_id") or fields.get("subject")


def changing(kind: RecordKind, fields: clues.Fields) -> list[tuple[str, str]]:
    """The values that go into its history."""
    return [(name, str(fields[name])) for name in RECORD_TYPES[kind].changing if name in fields]


def _values(record: Record) -> clues.Fields:
    names, values_of = _getter(record.kind)
    return dict(zip(names, values_of(record), strict=True))


@cache
def _getter(kind: RecordKind) -> tuple[list[str], Callable[[Record], tuple[Any, ...]]]:
    names = [name for name in RECORD_TYPES[kind].__dataclass_fields__ if name not in ("kind", "changing")]
    return names, attrgetter(*names)
