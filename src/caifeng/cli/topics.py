"""`caifeng topics`."""

from pathlib import Path
from typing import Annotated

import typer

from caifeng.cli.common import ColumnOption, JsonOption, WorkspaceOption, chosen_columns, group, opened, show

app = group("News: topics and their heat.")


@app.command()
def detect(
    file: Annotated[Path | None, typer.Argument(help="A table of stories; else the stored ones.")] = None,
    column: ColumnOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give each story its topic."""
    with opened(workspace) as ws:
        placed = ws.topics.detect(file, columns=chosen_columns(column))
        show(placed, as_json, {"Topic": lambda p: p.topic, "Id": lambda p: p.id, "Title": lambda p: p.title})


@app.command()
def hot(
    days: Annotated[int, typer.Option(min=1, help="Count this many days, up to the newest story.")] = 7,
    limit: Annotated[int, typer.Option(min=1, help="How many topics to list.")] = 20,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rank the stored topics by heat. Reposts count as one story."""
    with opened(workspace) as ws:
        show(
            ws.topics.hot(days=days, limit=limit),
            as_json,
            {
                "Topic": lambda topic: topic.id,
                "Heat": lambda topic: topic.heat,
                "Stories": lambda topic: len(topic.stories),
                "Sources": lambda topic: len(topic.sources),
                "Latest": lambda topic: topic.last,
                "Headline": lambda topic: topic.headline,
            },
        )


@app.command("show")
def show_topic(
    topic: Annotated[str, typer.Argument(help="Its id, such as t7. A merged id leads to its successor.")],
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the stories of one topic."""
    with opened(workspace) as ws:
        found = ws.topics.get(topic)
        if as_json:
            show([found], as_json, {})
        else:
            show(
                found.stories,
                as_json,
                {"Published": lambda s: s.published, "Title": lambda s: s.title, "Sources": lambda s: s.sources},
                title=f"{found.id}  {found.headline}",
            )
