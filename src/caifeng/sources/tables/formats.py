"""Tells a table's format from its first bytes."""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, AnyStr

from caifeng.errors import CaifengError
from caifeng.messages import msg
from caifeng.sources.tables.choices import Choices
from caifeng.sources.tables.grids import FENCE, Line, table_in
from caifeng.sources.tables.json_rows import document_table, is_object, lines_table
from caifeng.sources.tables.table import Faults, Table
from caifeng.text.charsets import decoded

_LONGEST_LINE = 100_000_000
_SAMPLE_BYTES = 1 << 16
_OBJECT = re.compile(r"\s*\{.*\}\s*")


def tables_in(name: str, stream: IO[bytes], choices: Choices, faults: Faults) -> Iterator[Table]:
    """Yields the tables in a seekable stream. Each must be read before the next."""
    head = stream.read(_SAMPLE_BYTES)
    stream.seek(0)
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from caifeng.sources.tables.workbooks import workbook_tables

        yield from workbook_tables(name, stream, choices, faults)
    elif len(lines := head.split(b"\n")[:-1]) > 1 and all(map(is_object, lines)):
        # JSON Lines as the standard has it needs no decoding, which saves the time that chardet takes to load.
        yield lines_table(name, _lines(name, stream), faults)
    else:
        yield _text_table(name, _lines(name, decoded(stream, name)), choices, faults)


def _lines(name: str, stream: IO[AnyStr]) -> Iterator[AnyStr]:
    try:
        while line := stream.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE:
                raise CaifengError(
                    msg(
                        "{name} has a line of over {most:,} characters. Save it as JSON Lines.",
                        name=name,
                        most=_LONGEST_LINE,
                    )
                )
            yield line
    except UnicodeError as error:
        raise CaifengError(msg("{name} is damaged: {error}.", name=name, error=error)) from None


def _text_table(name: str, lines: Iterator[str], choices: Choices, faults: Faults) -> Table:
    from caifeng.sources.tables.delimited import delimited_table

    top = list(islice(lines, 20))
    if next(filter(str.strip, top), "").startswith("```"):  # pasted from a chat
        rest = ("\n" if FENCE.fullmatch(line) else line for line in chain(top, lines))
        top, lines = list(islice(rest, 20)), rest
    filled = [line for line in top if line.strip()]
    start = filled[0].lstrip()[:1000] if filled else ""
    lines = chain(top, lines)
    if start.startswith("<") and name.lower().endswith(".xls"):
        return table_in(name, _html_rows(_whole(name, lines)), choices, faults)
    if start.count("\0") > 1 or start.startswith(("%PDF", "<!", "<?", "<html")):
        raise CaifengError(msg("{name} is not a table. Give CSV, TSV, XLSX, XLS, ODS, JSON or JSON Lines.", name=name))
    opens_document = start.startswith("[") or start.strip() == "{"
    if len(filled) > 1 and not opens_document and (any(map(_OBJECT.fullmatch, filled[:2])) or name.endswith(".jsonl")):
        return lines_table(name, lines, faults)
    if start and (re.match(r'\{|\[\s*([{\["\]]|$)', start) or name.lower().endswith(".json")):
        return document_table(name, _whole(name, lines), faults)
    return delimited_table(name, lines, choices, faults)


def _html_rows(html: str) -> Iterator[Line]:
    """Yields the rows of an HTML table, which many sites export under the name `.xls`."""
    from selectolax.lexbor import LexborHTMLParser

    for number, row in enumerate(LexborHTMLParser(html).css("tr"), 1):
        yield number, [cell.text() for cell in row.iter() if cell.tag in ("td", "th")]


def _whole(name: str, lines: Iterator[str]) -> str:
    text = io.StringIO()
    for line in lines:
        text.write(line)
        if text.tell() > _LONGEST_LINE:
            raise CaifengError(
                msg(
                    "{name} is a document of over {most:,} characters. Save it as JSON Lines.",
                    name=name,
                    most=_LONGEST_LINE,
                )
            )
    return text.getvalue()
