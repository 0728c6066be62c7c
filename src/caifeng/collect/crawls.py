"""The crawl job: gives the crawler its parser, its executor, the user's access and the example pages."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from caifeng.cluster.parallel_map import check_place
from caifeng.collect import settings
from caifeng.collect.access import cookies_of
from caifeng.crawl.cookies import Cookies
from caifeng.crawl.downloader import Request
from caifeng.crawl.executor import Equipment, Executor, in_process
from caifeng.crawl.plan import Plan, Run
from caifeng.crawl.report import Crawled
from caifeng.crawl.scope import Scope
from caifeng.crawl.session import Session
from caifeng.errors import CaifengError, UsageError, cause_of
from caifeng.messages import Option, msg
from caifeng.records import BEIJING, Page, Reading
from caifeng.sources.crawled_page import read_for_crawl
from caifeng.sources.document import Document
from caifeng.sources.reading import pace_of
from caifeng.sources.refusals import refusal_of
from caifeng.store import crawls, pages, rows
from caifeng.store.folder import Folder
from caifeng.text.urls import as_typed

if TYPE_CHECKING:
    from caifeng.sources.recipes import Recipe

_FETCH_SECONDS = 45
_NO_EXTRACT = Option("extract=False", "--no-extract")
_WANT_NEEDS_RECORDS = msg(
    "{want} learns from the records on pages, so it cannot go with {no_extract}.",
    want=Option("want"),
    no_extract=_NO_EXTRACT,
)


def crawl(
    folder: Folder,
    plan: Plan,
    run: Run,
    named_by: Mapping[str, str] | None = None,
    *,
    feeds: Callable[[str, Page, Reading], Reading] | None = None,
    so_far: Callable[[Crawled], None] | None = None,
) -> Crawled:
    """Runs the crawl.

    `named_by` gives, for each seed that was read from a page, that page's canonical URL. With `feeds`, a seed that
    lists no stories is named as no feed, and that function may amend the reading of each URL and its page.
    `so_far` is told now and then what the run has done.
    """
    if plan.want and not run.extract:
        raise UsageError(_WANT_NEEDS_RECORDS)
    check_place(run.workers, run.cluster)
    recipes = settings.recipes(folder)
    if run.extract and not (plan.topical or plan.want) and plan.depth is None:
        plan = replace(plan, rows=plan.rows or all(_is_list(seed, recipes) for seed in plan.seeds))
    if plan.rows and not run.extract:
        raise UsageError(msg("{rows} cannot go with {no_extract}.", rows=Option("rows"), no_extract=_NO_EXTRACT))
    examples = tuple(_example(folder, given, run) for given in plan.examples)
    session = replace(
        _session(folder, plan, run, recipes),
        examples=examples,
        named_by=named_by or {},
        seeds_are_feeds=bool(feeds),
        so_far=so_far,
    )
    if feeds:
        return replace(session, read_visited=lambda url, page: feeds(url, page, session.parse(page))).crawl()
    if not plan.rows:
        return session.crawl()
    from caifeng.collect.row_reader import RowReader

    reader = RowReader(session.db, recipes, plan.seeds, details=not plan.lists_only, admits=Scope(plan).holds)
    crawled = replace(session, read_visited=reader).crawl()
    crawled.tables = {name: count for name, count in rows.counts(session.db).items() if name in reader.tables}
    return crawled


def fetch(folder: Folder, url: str) -> Page:
    """Fetches one page with a crawl's manners and stores it, without its records. Raises `CaifengError` if it fails."""
    fetched: list[Page] = []

    def keep(_: str, page: Page) -> Reading:
        fetched.append(page)
        return refusal_of(document := Document(page)) or Reading(title=document.title)

    session = _session(folder, Plan(seeds=(url,), depth=0), Run(max_seconds=_FETCH_SECONDS), settings.recipes(folder))
    crawled = replace(session, read_visited=keep).crawl()
    if crawled.problem or not fetched:
        raise CaifengError(crawled.problem or msg("{url} has not been fetched.", url=url))
    return fetched[0]


def _session(folder: Folder, plan: Plan, run: Run, recipes: Sequence[Recipe]) -> Session:
    described = plan.topical or bool(plan.want) or plan.depth is not None
    db, cookies = folder.database(create=True), cookies_of(folder)
    return Session(
        plan=plan,
        run=run,
        db=db,
        cookies=cookies,
        executor=_executor(run, cookies),
        parse=partial(read_for_crawl, recipes=recipes, extract=run.extract, described=described),
        pace_of=partial(pace_of, recipes=recipes),
        post_for=partial(_post_for, [recipe for recipe in recipes if recipe.post]),
        progress=folder.progress,
    )


def _is_list(url: str, recipes: Sequence[Recipe]) -> bool:
    """Whether the recipe that reads this address reads a list of rows."""
    recipe = next((recipe for recipe in recipes if recipe.matches(url)), None)
    return bool(recipe and recipe.kind == "row" and recipe.each and not recipe.follow)


def _post_for(recipes: Sequence[Recipe], url: str) -> Request | None:
    for recipe in recipes:
        if recipe.post and recipe.matches(url):
            post = recipe.post.request(url)
            return Request(post.url, {"Content-Type": post.content_type}, "POST", post.body)
    return None


def _executor(run: Run, cookies: Cookies) -> Callable[[Equipment], AbstractAsyncContextManager[Executor]]:
    if run.cluster is not None:
        from caifeng.cluster.remote_executor import on_cluster

        return partial(on_cluster, run.cluster, cookies.signed_in)
    if run.workers and run.workers > 1:
        from caifeng.cluster.local_executor import on_cores

        return partial(on_cores, run.workers)
    return in_process


def _example(folder: Folder, given: str, run: Run) -> Reading:
    if "://" not in given:
        try:
            return read_for_crawl(Page(url=None, body=Path(given).read_bytes(), fetched=datetime.now(BEIJING)))
        except OSError as error:
            fault = msg("Cannot read the example {given}: {cause}.", given=given, cause=cause_of(error))
            raise CaifengError(fault) from error
    db, url = folder.database(create=True), as_typed(given)
    if not pages.get(db, crawls.destination(db, url)):
        crawl(folder, Plan(seeds=(url,), depth=0), replace(run, again="all"))
    if page := pages.get(db, crawls.destination(db, url)):
        return read_for_crawl(page)
    fault = msg("Cannot fetch the example {url}; `caifeng outcomes` says why. Give a saved copy of it instead.")
    raise CaifengError(fault.filled(url=url))
