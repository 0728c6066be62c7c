"""Tables and progress for people. Collected text stays text: it carries no markup and no escape codes."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from rich.console import Console
from rich.table import Table
from rich.text import Text

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LOG_SECONDS = 10


def cell(value: object) -> Text:
    match value:
        case Text():
            return value
        case None:
            value = ""
        case bool():
            value = "yes" if value else "no"
        case int():
            value = f"{value:,}"
        case float():
            value = f"{value:.2f}"
        case datetime():
            value = f"{value:%Y-%m-%d %H:%M}"
        case list() | tuple():
            value = ", ".join(map(str, value))
    return Text(_CONTROLS.sub(" ", str(value)))


def highlighted(text: str, spans: Iterable[tuple[int, int]]) -> Text:
    marked = cell(text)
    for start, end in spans:
        marked.stylize("bold red", start, end)
    return marked


def print_table(headers: Sequence[str], rows: Sequence[Sequence[object]], *, title: str | None = None) -> None:
    table = Table(title=title and cell(title), title_justify="left", title_style="bold", box=None, pad_edge=False)
    for n, header in enumerate(headers):
        numeric = all(row[n] is None or type(row[n]) in (int, float) for row in rows)
        table.add_column(cell(header), justify="right" if numeric else "left", overflow="fold", no_wrap=numeric)
    for row in rows:
        table.add_row(*map(cell, row))
    Console().print(table)


def print_lines(*lines: object) -> None:
    console = Console(soft_wrap=True)
    for line in lines:
        console.print(cell(line))


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Yields a function that shows a line on standard error: in place on a terminal, else now and then."""
    console = Console(stderr=True)
    if console.is_terminal:
        with console.status("") as status:
            yield lambda line: status.update(cell(line))
        return
    shown = time.monotonic()

    def log(line: str) -> None:
        nonlocal shown
        if time.monotonic() - shown >= _LOG_SECONDS:
            shown = time.monotonic()
            console.print(cell(line), soft_wrap=True)

    yield log
