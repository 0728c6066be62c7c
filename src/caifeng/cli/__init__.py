"""The command line: read arguments, call one job, show the result."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from caifeng.cli import access, crawl, demo, extract, film, reviews, search, serve, shop, tables, topics, vectors, watch
from caifeng.cli.common import group
from caifeng.errors import CaifengError, UsageError
from caifeng.output.messages import say
from caifeng.version import __version__

app = group("caifeng (采风) collects the Chinese web and makes sense of it. Try `caifeng demo`.")
for module in (demo, serve, crawl, access, tables, extract, search, watch):
    app.add_typer(module.app)
for name, module in {"film": film, "reviews": reviews, "topics": topics, "shop": shop, "vectors": vectors}.items():
    app.add_typer(module.app, name=name)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"caifeng {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(50_000)  # jobs make many small objects and hardly a cycle
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a GBK console has no emoji
    try:
        try:
            app(prog_name="caifeng")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if os.environ.get("CAIFENG_DEBUG"):
            raise
        say(f"caifeng: {_explain(error)}")
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _explain(error: Exception) -> str:
    if isinstance(error, CaifengError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"an unexpected fault ({error!r}). Please report it; CAIFENG_DEBUG=1 shows where it arose."
