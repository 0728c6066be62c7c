"""`caifeng film`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from caifeng.cli.common import ColumnOption, JsonOption, WorkspaceOption, chosen_columns, group, opened, show

if TYPE_CHECKING:
    from caifeng.workspace.film import Merged

app = group("Films and TV: merged records and flat tags.")


@app.command("list")
def list_films(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """List the stored films, each merged from its sites' records."""
    with opened(workspace) as ws:
        _show_merged(ws.film.list(), as_json)


@app.command()
def tag(
    file: Annotated[Path | None, typer.Argument(help="A table of films; else the stored ones.")] = None,
    count: Annotated[int, typer.Option(min=1, help="The most tags for a title.")] = 10,
    column: ColumnOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give each title ranked, flat tags."""
    with opened(workspace) as ws:
        show(
            ws.film.tag(file, count=count, columns=chosen_columns(column)),
            as_json,
            {"Id": lambda t: t.id, "Title": lambda t: t.title, "Tags": lambda t: [tag.name for tag in t.tags]},
        )


@app.command()
def flatten(
    words: Annotated[list[str], typer.Argument(help="Words that a site puts on a title.")], as_json: JsonOption = False
) -> None:
    """Turn a site's words into the library's tags."""
    with opened(None) as ws:
        show(
            ws.film.flatten(words),
            as_json,
            {"Word": lambda f: f.word, "Tag": lambda f: f.tag or "(dropped)", "Facet": lambda f: f.facet},
        )


@app.command()
def match(
    left: Annotated[Path, typer.Argument(help="A table of films to look for.")],
    right: Annotated[Path, typer.Argument(help="A table of films to look among.")],
    column: ColumnOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find each film of one table in another."""
    with opened(None) as ws:
        show(
            ws.film.match(left, right, columns=chosen_columns(column)),
            as_json,
            {
                "Id": lambda row: row.id,
                "Title": lambda row: row.title,
                "Match": lambda row: row.match,
                "Its title": lambda row: row.match_title,
                "Evidence": lambda row: row.evidence,
            },
        )


@app.command()
def join(
    first: Annotated[str, typer.Argument(help="A film (f3), a record (r12) or a record's URL.")],
    second: Annotated[str, typer.Argument(help="Another.")],
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rule that two films are one. The ruling stands."""
    with opened(workspace) as ws:
        _show_merged([ws.film.join(first, second)], as_json)


@app.command()
def split(
    record: Annotated[str, typer.Argument(help="A record (r12) or its URL.")],
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take a record out of the film that it was merged into. The ruling stands."""
    with opened(workspace) as ws:
        _show_merged([ws.film.split(record)], as_json)


def _show_merged(films: Iterable["Merged"], as_json: bool) -> None:
    show(
        films,
        as_json,
        {
            "Film": lambda row: row.id,
            "Title": lambda row: row.film.title,
            "Year": lambda row: str(row.film.year or ""),
            "Rating": lambda row: str(row.film.rating or ""),
            "Tags": lambda row: [tag.name for tag in row.tags],
            "Records": lambda row: "\n".join(f"{name} {film.site or film.title}" for name, film in row.records.items()),
        },
    )
