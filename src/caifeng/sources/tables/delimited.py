"""CSV, TSV and plain lines."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterator
from itertools import chain, islice

from caifeng.sources.tables.grids import HEADER_WITHIN, Line, header_score, table_in
from caifeng.sources.tables.table import Faults, Table

_SEPARATORS = ",\t;|，"
# The apostrophe that keeps a cell from being a formula, and the formula that keeps a number as text.
_GUARD = re.compile(r"""'('*[=+\-@\t\r].*)|="([^"]*)\"""", re.DOTALL)


def delimited_table(name: str, lines: Iterator[str], wanted: Collection[str], faults: Faults) -> Table:
    csv.field_size_limit(2**31 - 1)
    top = list(islice(lines, HEADER_WITHIN))
    scores = {mark: max(_scores(top, mark, wanted), default=(0, 0)) for mark in _SEPARATORS}
    separator = max(scores, key=scores.__getitem__)
    named, width = scores[separator]
    if not named and not wanted and name.lower().endswith(".txt"):
        numbered = ((n, {"text": line.strip()}) for n, line in enumerate(chain(top, lines), 1) if line.strip())
        return Table(name, numbered, ["text"])
    # In a single column a comma is only a comma.
    spaced = bool(top) and f"{separator} " in top[0]
    rows = _split(name, chain(top, lines), separator if width > 1 else "\0", spaced, faults)
    return table_in(name, _unbroken(name, rows, wanted, faults), wanted, faults)


def _scores(lines: list[str], separator: str, wanted: Collection[str]) -> Iterator[tuple[int, int]]:
    for line in lines:
        named, width = header_score(next(csv.reader([line], delimiter=separator), []), wanted)
        yield named, width if named or separator != "，" else 0


def _split(name: str, lines: Iterator[str], separator: str, spaced: bool, faults: Faults) -> Iterator[Line]:
    """A quote that opens no quoted cell is text. It must not swallow the lines after it, so they are read again."""
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, "")):
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=spaced):
                text = "".join(taken)
                if "'" in text or '="' in text:
                    cells = [_unguarded(cell) for cell in cells]
                if cells == [""] and separator == "\0" and '"' in text:
                    yield number, [None]  # an empty cell, which a blank line is not
                elif _is_text(text):
                    yield number, cells
                else:
                    faults.add(Faults.ROW, name, number, "bytes that are not in the file's encoding", text)
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            line = taken[0].rstrip("\r\n")
            cells = line.split(separator)
            if _is_text(line) and not any(cell.count('"') % 2 for cell in cells):
                yield number, cells
            else:
                faults.add(Faults.ROW, name, number, "a quote is not closed", line)
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _unguarded(cell: str) -> str:
    found = _GUARD.fullmatch(cell)
    return found[1] or found[2] if found else cell


def _is_text(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _unbroken(name: str, rows: Iterator[Line], wanted: Collection[str], faults: Faults) -> Iterator[Line]:
    """A row may lack its last cells. Short rows that add up to a whole one are a text broken by a bare line end."""
    top = list(islice(rows, HEADER_WITHIN))
    at = max(range(len(top)), key=lambda n: header_score(top[n][1], wanted), default=-1)
    yield from top[: at + 1]
    width = len(top[at][1]) if top else 0
    pieces: list[Line] = []
    for row in chain(top[at + 1 :], rows):
        if len(row[1]) >= width:
            if pieces:
                yield from pieces
                pieces.clear()
            yield row
        elif row[1]:
            pieces.append(row)
            joined = sum(len(cells) - 1 for _, cells in pieces[-HEADER_WITHIN:]) + 1
            if joined == width:
                cause = "a text is broken over several lines; it needs quotes"
                faults.add(Faults.ROW, name, pieces[0][0], cause, " | ".join(pieces[0][1]))
                pieces.clear()
            elif joined > width or len(pieces) >= HEADER_WITHIN:
                yield pieces.pop(0)
    yield from pieces
