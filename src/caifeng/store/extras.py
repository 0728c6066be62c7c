"""The columns that imported tables had and that we have no name for."""

from caifeng.records import Kind
from caifeng.store.database import Database


def extra_names(db: Database, kind: Kind, limit: int) -> list[str]:
    """Those that hold text, in the order in which they first came."""
    sql = """SELECT entry.key FROM records, json_each(fields, '$.extra') AS entry
        WHERE kind = ? AND instr(fields, '"extra":') AND entry.type = 'text'
        GROUP BY entry.key ORDER BY min(n * 65536 + entry.id) LIMIT ?"""
    return [name for (name,) in db.run(sql, (kind, limit))]
