"""Asks the shops' own search pages, through the crawler."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from caifeng.crawl.report import HostReport
from caifeng.errors import UsageError
from caifeng.records import GAVE_A_PAGE, Outcome
from caifeng.shop.results import Asked
from caifeng.sources.sites import SITES

if TYPE_CHECKING:
    from caifeng.workspace import Workspace

_SECONDS = 60
_PROBLEMS = {
    Outcome.LOGIN_NEEDED: "it wants a login",
    Outcome.BLOCKED: "it refused",
    Outcome.DISALLOWED: "its robots.txt forbids programs to search",
    Outcome.LAYOUT_CHANGED: "its page could not be read",
    Outcome.NOT_FOUND: "its search page was not found",
    Outcome.FAILED: "it could not be reached",
}


def ask(workspace: Workspace, words: str, origins: Mapping[str, str] | None) -> tuple[Asked, ...]:
    """Stores the first page of each shop's results. With `origins`, only those shops are asked, and there."""
    shops = {name: site for name, site in SITES.items() if site.domain == "shop"}
    if unknown := set(origins or ()) - set(shops):
        raise UsageError(f"There is no shop called {min(unknown)}. The shops are {', '.join(shops)}.")
    urls = {name: site.search_url(words) for name, site in shops.items()}
    if origins is not None:
        urls = {name: origin.rstrip("/") + "/" + urls[name].split("/", 3)[3] for name, origin in origins.items()}
    if not urls:
        return ()
    crawled = workspace.crawl(list(urls.values()), depth=0, max_seconds=_SECONDS)
    reports = {report.host: report for report in crawled.hosts}
    return tuple(Asked(name, url, _problem(reports.get(urlsplit(url).netloc), url)) for name, url in urls.items())


def _problem(report: HostReport | None, url: str) -> str | None:
    outcomes = +report.outcomes if report else {}
    if any(outcome in outcomes for outcome in GAVE_A_PAGE):
        return None
    named = (problem for outcome, problem in _PROBLEMS.items() if outcome in outcomes)
    problem = next(named, None) or (report and report.stopped) or "it gave no page of results"
    return f"{problem.rstrip('.')}. Open {url} in your browser, save the page, and run `caifeng import FILE`."
