"""Single stored things, ways in, and the crawls' outcomes by host, for someone who is looking around."""

from collections import Counter
from contextlib import suppress
from datetime import datetime

from caifeng.crawl.hosts import long_rests
from caifeng.crawl.report import HostReport
from caifeng.errors import CaifengError, UsageError
from caifeng.film.results import Found
from caifeng.news import tables as topics
from caifeng.records import BEIJING, Outcome, Record, Visited
from caifeng.shop import tables
from caifeng.shop.results import Product
from caifeng.store import outcomes, records
from caifeng.store.folder import Folder
from caifeng.workspace import Workspace


def record(folder: Folder, number: int) -> Record:
    return records.get(folder.database(), number)


def hosts(folder: Folder, *, most: int = -1) -> list[HostReport]:
    """Counts the outcomes of all crawls for the `most` hosts last visited, the latest first."""
    db = folder.database()
    reports: dict[str, HostReport] = {}
    for host, outcome, count in outcomes.by_host(db, most):
        report = reports.setdefault(host, HostReport(host))
        if outcome is None:
            report.waiting = count
            continue
        report.outcomes[Outcome(outcome)] = count
        if cause := outcomes.latest_cause(db, host, outcome):
            report.add_example(Outcome(outcome), *cause)
    for host, rest in long_rests(db).items():
        if host in reports and reports[host].waiting:
            reports[host].stopped = rest
    return list(reports.values())


def count_hosts(folder: Folder) -> int:
    return outcomes.count_hosts(folder.database())


def resting_hosts(folder: Folder) -> list[HostReport]:
    """Those whose URLs wait for the end of a long rest."""
    db = folder.database()
    resting = ((host, rest, outcomes.counts(db, host)[""]) for host, rest in long_rests(db).items())
    return [HostReport(host, waiting=waiting, stopped=rest) for host, rest, waiting in resting if waiting]


def count_outcomes(folder: Folder, host: str | None) -> dict[Outcome, int]:
    counts = outcomes.counts(folder.database(), host)
    return {outcome: counts[outcome] for outcome in Outcome}


def visits(folder: Folder, outcome: Outcome | None, host: str | None, offset: int, limit: int) -> list[Visited]:
    return outcomes.of_host(folder.database(), outcome, host, offset, limit)


def newest_story(folder: Folder) -> datetime | None:
    extent = topics.extent(folder.database())
    return datetime.fromtimestamp(extent[1], BEIJING) if extent else None


def kinds_of_goods(folder: Folder) -> Counter[str]:
    """How many offers there are of each kind that has any."""
    from caifeng.shop.analysis.index_terms import facet
    from caifeng.shop.offers import vocabulary_of

    kinds = vocabulary_of(folder).department
    return +Counter({kind: tables.holders(folder.database(), facet("kind", kind)) for kind in kinds})


def films_named(workspace: Workspace, words: str, limit: int) -> tuple[str, Found]:
    """Finds films by a tag or a person, else by a part of the title, and returns `tag` or `title` with them.

    Films with exactly that title come first.
    """
    from caifeng.film.cards import current_cards, number_of
    from caifeng.film.search import titled

    found = workspace.film.find(title=words, limit=limit)
    if not workspace.film.is_tag(words):
        return "title", found
    named, tagged = titled(current_cards(workspace), words), workspace.film.find([words], limit=limit)
    exact = [one for one in found.films if number_of(one.id) in named]
    return "tag", Found(tagged.total, list({one.id: one for one in (*exact, *tagged.films)}.values())[:limit])


def goods_named(workspace: Workspace, words: str, limit: int) -> list[Product]:
    """Finds products if the words name a kind of goods. Any other word would be in the title of some book."""
    from caifeng.shop.analysis.queries import parse
    from caifeng.shop.offers import vocabulary_of

    try:
        known = vocabulary_of(workspace)
    except CaifengError:  # a slip in the user's word list, which the page's notice names
        return []
    with suppress(UsageError):  # such as a budget that ends below its start
        return list(workspace.shop.search(words, limit=limit).results) if parse(words, known).kind else []
    return []
