"""`caifeng login` and `caifeng logout`."""

from typing import Annotated

import typer

from caifeng.cli.common import WorkspaceOption, group, opened
from caifeng.output.messages import say

app = group()

Site = Annotated[str, typer.Argument(metavar="SITE", help="Such as douban.com.")]


@app.command()
def login(
    site: Site,
    cookies: Annotated[
        typer.FileBinaryRead | None,
        typer.Option(metavar="FILE", help="A Cookie header, a cookies.txt or JSON; - reads standard input."),
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Give crawls your own access to a site.

    Without --cookies, it opens a browser for you to sign in by hand.
    """
    from caifeng.text.decoding import decode

    with opened(workspace) as ws:
        kept = ws.login(site, decode(cookies.read()), name=cookies.name) if cookies else ws.login(site)
    say(f"Kept {kept} cookies. Crawls in this workspace send them to {site} alone.")


@app.command()
def logout(site: Site, workspace: WorkspaceOption = None) -> None:
    """Forget your cookies for a site."""
    with opened(workspace) as ws:
        ws.logout(site)
    say(f"No cookie is kept for {site}.")
