"""Articles, films, reviews and offers as they were observed."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import MISSING, astuple, dataclass
from datetime import datetime
from decimal import Decimal
from functools import cache, lru_cache
from hashlib import blake2b
from operator import attrgetter, itemgetter
from typing import Any, Generic, NamedTuple, TypeVar
from zlib import crc32

import msgspec

from caifeng.errors import DamagedError, NotFoundError
from caifeng.records import BEIJING, RECORD_TYPES, Kind, Record, Review
from caifeng.store import revisions
from caifeng.store.database import Database

R = TypeVar("R", bound=Record)

_encode = msgspec.json.Encoder().encode
_encode_sorted = msgspec.json.Encoder(order="deterministic").encode
_GOES_WITH_PRICE = "list_price", "conditional_prices", "in_stock"
_EMPTY: tuple[object, ...] = ("", (), {})


class Stored(NamedTuple, Generic[R]):
    n: int
    """What decisions and results refer to it by."""
    revision: int
    record: R


@dataclass(frozen=True, slots=True)
class Added:
    new: int = 0
    updated: int = 0
    known: int = 0
    outdated: int = 0
    """Those that an earlier reading of the same bytes gave, and that nothing replaces."""

    def __add__(self, other: "Added") -> "Added":
        return Added(*map(sum, zip(astuple(self), astuple(other), strict=True)))


class Packed(NamedTuple):
    """A record made ready to write, so that the work is not done under the write lock."""

    key: bytes
    kind: Kind
    origin: str
    observed: float
    published: float | None
    subject: str | None
    fields: str
    changing: Sequence[tuple[str, str]]


def key_of(record: Record) -> bytes:
    return blake2b(_encode_sorted((record.kind, record.identity())), digest_size=12).digest()


def source_of(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(errors="replace"), digest_size=8).digest(), signed=True)


def checksum(row: Packed) -> int:
    return crc32(row.fields.encode())


def pack(records: Iterable[Record], origin: str, observed: datetime) -> list[Packed]:
    """`origin` is a page's URL or a file's name. `observed` serves the records that carry no time of their own."""
    packed, default_time = [], observed.timestamp()
    for record in records:
        names, values_of = _stored_fields(record.kind)
        fields = {
            name: value
            for name, value in zip(names, values_of(record), strict=True)
            if value is not None and (value or value not in _EMPTY)
        }
        if part := fields.pop("part", None):
            fields["parts"] = {part: fields.get("text", "")}
        published = fields.get("published")
        packed.append(
            Packed(
                key_of(record),
                record.kind,
                origin,
                record.observed.timestamp() if record.observed else default_time,
                published and published.timestamp(),
                record.subject_id or record.subject if isinstance(record, Review) else None,
                _encode(fields).decode(),
                [(name, str(fields[name])) for name in record.changing if name in fields] if record.changing else (),
            )
        )
    return packed


@cache
def _stored_fields(kind: Kind) -> tuple[list[str], Callable[[Record], tuple[Any, ...]]]:
    """`observed` is kept beside them, so that seeing a record again is no change to it."""
    names = [name for name in RECORD_TYPES[kind].__dataclass_fields__ if name not in ("kind", "changing", "observed")]
    return names, attrgetter(*names)


def add(db: Database, batch: Sequence[Packed], source: int | None = None, lines: Sequence[int] = ()) -> Added:
    """Stores up to 30,000 records. Of two sightings the later wins, field by field, but erases nothing.

    They come from their origin's page, unless a file's `source` and their `lines` in it are given.
    """
    if not batch:
        return Added()
    with db.transaction():
        sql = f"SELECT key, n, observed, fields FROM records WHERE key IN ({','.join('?' * len(batch))})"
        held = {key: rest for key, *rest in db.run(sql, [row.key for row in batch])}
        last = first = db.value("SELECT max(n) FROM records") or 0
        changed, seen_again, numbers = [], [], []
        for row in batch:
            if row.key not in held:
                n = last = last + 1
                changed.append((n, *row[:-1]))
            else:
                n, observed, fields = held[row.key]
                earlier, later = sorted([(observed, fields), (row.observed, row.fields)], key=itemgetter(0))
                merged, confirmed = _merge(earlier[1], later[1])
                row = row._replace(observed=later[0] if confirmed else earlier[0], fields=merged)
                if merged != fields and msgspec.json.decode(merged) != msgspec.json.decode(fields):
                    changed.append((n, *row[:-1]))
                elif row.observed > observed:
                    seen_again.append((row.observed, n))
            held[row.key] = [n, row.observed, row.fields]
            numbers.append(n)
        db.run_many(
            """INSERT INTO records (n, key, kind, origin, observed, published, subject, fields, revision)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (n) DO UPDATE SET observed = excluded.observed, fields = excluded.fields,
                published = coalesce(excluded.published, published), revision = excluded.revision""",
            ((*row, n) for row, n in zip(changed, revisions.issue(db, "revision", len(changed)), strict=True)),
        )
        db.run_many("UPDATE records SET observed = max(observed, ?) WHERE n = ?", seen_again)
        db.run_many(
            "INSERT OR IGNORE INTO history VALUES (?, ?, ?, ?)",
            (
                (n, name, row.observed, value)
                for row, n in zip(batch, numbers, strict=True)
                for name, value in row.changing
            ),
        )
        db.run_many(
            "INSERT OR IGNORE INTO sightings VALUES (?, ?, ?, ?, ?)",
            (
                (source or source_of(row.origin), line, row.observed, n, checksum(row))
                for row, n, line in zip(batch, numbers, lines or [0] * len(batch), strict=True)
            ),
        )
    new = last - first
    return Added(new, len(changed) - new, len(batch) - len(changed))


def _merge(earlier: str, later: str) -> tuple[str, bool]:
    """The fields, and whether they hold as of the later time. A price that was not seen again keeps its age."""
    if earlier == later:
        return later, True
    try:
        old, new = msgspec.json.decode(earlier), msgspec.json.decode(later)
    except msgspec.DecodeError as error:
        raise DamagedError("A stored record") from error
    new = {name: value for name, value in new.items() if not _abridges(value, old.get(name))}
    if "price" in new and Decimal(new["price"]) != Decimal(old.get("price", new["price"])):
        old = {name: value for name, value in old.items() if name not in _GOES_WITH_PRICE}
    merged = old | new | {name: old[name] | new[name] for name in ("extra", "parts") if name in old and name in new}
    if "parts" in new:
        if last := new.get("extra", {}).get("pages"):  # the article may have shrunk
            merged["parts"] = {part: text for part, text in merged["parts"].items() if int(part) <= int(last)}
        merged["text"] = "\n".join(merged["parts"][part] for part in sorted(merged["parts"], key=int))
    return _encode(merged).decode(), "price" in new or "price" not in old


def _abridges(later: object, earlier: object) -> bool:
    """A list page shows the first names of a cast and the start of a text. That does not unsay the rest."""
    if isinstance(later, list) and isinstance(earlier, list):
        return len(later) < len(earlier) and set(later) <= set(earlier)
    return isinstance(later, str) and isinstance(earlier, str) and later.endswith("…") and len(later) < len(earlier)


def scan(db: Database, cls: type[R], *, subject: str | None = None) -> Iterator[Stored[R]]:
    """In the order of arrival, in constant memory. A review's `subject` is its subject's id, else its title."""
    where, parameters = ("subject = ? AND +kind = ?", [subject]) if subject else ("kind = ?", [])
    sql = f"SELECT n, revision, observed, fields FROM records WHERE {where} AND n > ? ORDER BY n"
    for n, revision, observed, fields in db.scan(sql, (*parameters, cls.kind)):
        yield Stored(n, revision, _unpack(cls, observed, fields))


def changed(db: Database, after: int, cls: type[R]) -> Iterator[Stored[R]]:
    """Those added or changed since a revision, oldest change first. `Record` asks for every kind."""
    sql = """SELECT revision, n, kind, observed, fields FROM records
        WHERE (?1 IS NULL OR +kind = ?1) AND revision > ?2 ORDER BY revision"""
    for revision, n, kind, observed, fields in db.scan(sql, (getattr(cls, "kind", None),), after=after):
        yield Stored(n, revision, _unpack(RECORD_TYPES[kind], observed, fields))


def get(db: Database, n: int) -> Record:
    for kind, observed, fields in db.run("SELECT kind, observed, fields FROM records WHERE n = ?", (n,)):
        record: Record = _unpack(RECORD_TYPES[kind], observed, fields)
        return record
    raise NotFoundError(f"There is no record r{n}.")


def history(db: Database, n: int, field: str) -> list[tuple[datetime, str]]:
    sql = "SELECT observed, value FROM history WHERE record = ? AND field = ? ORDER BY observed"
    return [(datetime.fromtimestamp(observed, BEIJING), value) for observed, value in db.run(sql, (n, field))]


def count(db: Database, kind: Kind) -> int:
    return int(db.value("SELECT count(*) FROM records WHERE kind = ?", (kind,)))


def is_readable(kind: str, observed: float, fields: Any) -> bool:
    try:
        _unpack(RECORD_TYPES[kind], observed, fields)  # type: ignore[index]
    except (DamagedError, OSError, LookupError, TypeError, ValueError, OverflowError):
        return False
    return True


@cache
def _decoder(cls: type) -> msgspec.json.Decoder[Any]:
    """Into a struct with the record's fields, since msgspec is slow to fill in the defaults of a dataclass."""
    fields = [(f.name, f.type, _default(f)) for f in dataclasses.fields(cls)]
    return msgspec.json.Decoder(msgspec.defstruct(cls.__name__, fields, kw_only=True, gc=False))


def _default(field: dataclasses.Field[Any]) -> Any:
    if field.default_factory is not MISSING:
        return msgspec.field(default_factory=field.default_factory)
    return msgspec.field() if field.default is MISSING else field.default


@lru_cache(64)
def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), BEIJING)


def _unpack(cls: type, observed: float, fields: str) -> Any:
    try:
        values = _decoder(cls).decode(fields)
    except msgspec.DecodeError as error:
        raise DamagedError("A stored record") from error
    values.observed = _moment(observed)
    return msgspec.convert(values, cls, from_attributes=True)
