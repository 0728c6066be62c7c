"""The crawl job: gives the crawler its parser, the user's access and the example pages."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from caifeng.crawl.plan import Plan, Run
from caifeng.crawl.report import Crawled
from caifeng.crawl.session import Session
from caifeng.errors import CaifengError, UsageError
from caifeng.records import BEIJING, Page, Reading
from caifeng.sources.crawling import read_for_crawl
from caifeng.sources.reading import pace_of
from caifeng.store import crawls, pages
from caifeng.text.urls import as_typed
from caifeng.workspace import settings
from caifeng.workspace.access import cookies_of
from caifeng.workspace.folder import Folder


def crawl(folder: Folder, plan: Plan, run: Run) -> Crawled:
    if plan.want and not run.extract:
        raise UsageError("--want learns from the records on pages, so it cannot go with --no-extract.")
    recipes = settings.recipes(folder)
    examples = tuple(_example(folder, given, run) for given in plan.examples)
    described = plan.topical or bool(plan.want) or plan.depth is not None
    return Session(
        plan=plan,
        run=run,
        db=folder.database(create=True),
        cookies=cookies_of(folder),
        parse=partial(read_for_crawl, recipes=recipes, extract=run.extract, described=described),
        pace_of=partial(pace_of, recipes=recipes),
        examples=examples,
        progress=folder.progress,
    ).crawl()


def _example(folder: Folder, given: str, run: Run) -> Reading:
    if "://" not in given:
        try:
            return read_for_crawl(Page(url=None, body=Path(given).read_bytes(), fetched=datetime.now(BEIJING)))
        except OSError as error:
            raise CaifengError(f"Cannot read the example {given}: {error.strerror}.") from error
    db, url = folder.database(create=True), as_typed(given)
    if not pages.get(db, crawls.destination(db, url)):
        crawl(folder, Plan(seeds=(url,), depth=0), replace(run, again="all"))
    if page := pages.get(db, crawls.destination(db, url)):
        return read_for_crawl(page)
    raise CaifengError(f"Cannot fetch the example {url}; `caifeng outcomes` says why. Give a saved copy of it instead.")
