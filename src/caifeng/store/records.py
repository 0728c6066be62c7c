"""Articles, films, reviews, offers and rows as they were observed."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import MISSING
from datetime import datetime
from functools import cache, lru_cache
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any, Generic, NamedTuple, TypeVar, cast

import msgspec

from caifeng.errors import DamagedError, NotFoundError, damaged
from caifeng.messages import msg
from caifeng.records import BEIJING, RECORD_TYPES, Record, RecordKind
from caifeng.store import revisions, sightings
from caifeng.store.database import Database
from caifeng.store.identity import RowMatcher, all_new
from caifeng.store.packer import WITHDRAWN
from caifeng.store.packer import Added as Added
from caifeng.store.packer import Packed as Packed
from caifeng.store.packer import pack as pack
from caifeng.store.packer import source_of as source_of

R = TypeVar("R", bound=Record)

_PRESENT = f"+kind NOT LIKE '{WITHDRAWN}%'"


class Stored(NamedTuple, Generic[R]):
    n: int
    """What decisions and results refer to it by."""
    revision: int
    record: R


def add(db: Database, batch: Sequence[Packed]) -> Added:
    """Stores up to 30,000 records of one page. Of two sightings the later wins, field by field, but erases nothing."""
    if not batch:
        return Added()
    with db.transaction():
        return sightings.write(db, batch, RowMatcher(db).match(batch, {}, {}))


def add_all(db: Database, pages: Sequence[Sequence[Packed]]) -> Added:
    """Does as `add` for each page in turn. Pages whose records are all plainly new are written together."""
    added = Added()
    if pages := [rows for rows in pages if rows]:
        with db.transaction():
            for are_new, run in groupby(zip(all_new(db, pages), pages, strict=True), itemgetter(0)):
                if are_new:
                    rows = [row for _, page in run for row in page]
                    first = revisions.last_record(db) + 1
                    added += sightings.write(db, rows, range(first, first + len(rows)))
                else:
                    added = sum((add(db, page) for _, page in run), added)
    return added


def scan(db: Database, cls: type[R], *, subject: str | None = None) -> Iterator[Stored[R]]:
    """In the order of arrival, in constant memory. A review's `subject` is its subject's id, else its title."""
    where, parameters = ("subject = ? AND +kind = ?", [subject]) if subject else ("kind = ?", [])
    sql = f"SELECT n, revision, observed, fields FROM records WHERE {where} AND n > ? ORDER BY n"
    for n, revision, observed, fields in db.scan(sql, (*parameters, cls.kind)):
        yield Stored(n, revision, unpack(cls, observed, fields))


def values(db: Database, cls: type[Record], names: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """As `scan`, but gives only the values of these fields, which is twice as quick."""
    sql = "SELECT n, observed, CAST(fields AS BLOB) FROM records WHERE kind = ? AND n > ? ORDER BY n"
    decode, values_of = _decoder(cast(type, cls), strict=True).decode, attrgetter(*names)
    last, moment = None, None
    for _, observed, fields in db.scan(sql, (cls.kind,)):
        try:
            found = decode(fields)
        except (msgspec.DecodeError, UnicodeDecodeError):  # an unknown name may be `parts`, or garbled bytes
            found = _decoded(cls, fields)
        if observed != last:
            last, moment = observed, _moment(observed)
        found.observed = moment
        yield values_of(found)


def changed(db: Database, after: int, cls: type[R]) -> Iterator[Stored[R]]:
    """Those added or changed since a revision, oldest change first. `Record` asks for every kind."""
    sql = f"""SELECT revision, n, kind, observed, fields FROM records
        WHERE (?1 IS NULL AND {_PRESENT} OR +kind = ?1) AND revision > ?2 ORDER BY revision"""
    for revision, n, kind, observed, fields in db.scan(sql, (getattr(cls, "kind", None),), after=after):
        yield Stored(n, revision, unpack(RECORD_TYPES[kind], observed, fields))


def get(db: Database, n: int) -> Record:
    for kind, observed, fields in db.run(
        f"SELECT kind, observed, fields FROM records WHERE n = ? AND {_PRESENT}", (n,)
    ):
        record: Record = unpack(RECORD_TYPES[kind], observed, fields)
        return record
    raise NotFoundError(msg("There is no record r{number}.", number=n))


def history(db: Database, n: int, field: str) -> list[tuple[datetime, str]]:
    sql = "SELECT observed, value FROM history WHERE record = ? AND field = ? ORDER BY observed"
    return [(datetime.fromtimestamp(observed, BEIJING), value) for observed, value in db.run(sql, (n, field))]


def count(db: Database, kind: RecordKind) -> int:
    return int(db.value("SELECT count(*) FROM records WHERE kind = ?", (kind,)))


def is_readable(kind: str, observed: float, fields: Any) -> bool:
    try:
        if kind.removeprefix(WITHDRAWN) in RECORD_TYPES and kind not in RECORD_TYPES:
            return isinstance(sightings.decoded(fields), dict)
        unpack(RECORD_TYPES[kind], observed, fields)  # type: ignore[index]
    except (DamagedError, OSError, LookupError, TypeError, ValueError, OverflowError, AttributeError):
        return False
    return True


@cache
def _decoder(cls: type, *, strict: bool = False) -> msgspec.json.Decoder[Any]:
    """Into a struct with the record's fields, since msgspec is slow to fill in the defaults of a dataclass."""
    fields = [(f.name, f.type, _default(f)) for f in dataclasses.fields(cls)]
    struct = msgspec.defstruct(cls.__name__, fields, kw_only=True, gc=False, forbid_unknown_fields=strict)
    return msgspec.json.Decoder(struct)


def _decoded(cls: type, fields: str | bytes) -> Any:
    try:
        return _decoder(cls).decode(fields.decode() if isinstance(fields, bytes) else fields)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise damaged(msg("A stored record")) from error


def _default(field: dataclasses.Field[Any]) -> Any:
    if field.default_factory is not MISSING:
        return msgspec.field(default_factory=field.default_factory)
    return msgspec.field() if field.default is MISSING else field.default


@lru_cache(64)
def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), BEIJING)


def unpack(cls: type, observed: float, fields: str) -> Any:
    values = _decoded(cls, fields)
    values.observed = _moment(observed)
    return msgspec.convert(values, cls, from_attributes=True)


def extra_names(db: Database, kind: RecordKind, limit: int) -> list[str]:
    """Returns the names of the imported columns of text that no field took, in the order in which they came."""
    # GLOB spares most records the parser, and is quickest from a rare letter.
    sql = """SELECT entry.key FROM records, json_each(fields, '$.extra') AS entry
        WHERE kind = ? AND fields GLOB '*xtra":*' AND entry.type = 'text'
        GROUP BY entry.key ORDER BY min(n * 65536 + entry.id) LIMIT ?"""
    return [name for (name,) in db.run(sql, (kind, limit))]
