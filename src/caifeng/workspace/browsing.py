"""Single stored things, and the crawls' outcomes by host, for someone who is looking around."""

from collections.abc import Iterator

from caifeng.crawl.report import HostReport
from caifeng.records import Outcome, Record, Visited
from caifeng.store import outcomes, records
from caifeng.workspace.folder import Folder


def record(folder: Folder, number: int) -> Record:
    return records.get(folder.database(), number)


def hosts(folder: Folder, run: tuple[str, float, float] | None = None) -> list[HostReport]:
    """Over all crawls, or over the `run` from a seed between two times; the host that was last visited first."""
    reports: dict[str, HostReport] = {}
    for host, outcome, count, url, detail in outcomes.by_host(folder.database(), run):
        report = reports.setdefault(host, HostReport(host))
        if outcome is None:
            report.waiting = count
            continue
        report.outcomes[Outcome(outcome)] = count
        report.examples[Outcome(outcome)] = f"{url}: {detail}" if detail else url
    return list(reports.values())


def visits(folder: Folder, outcome: Outcome | None, host: str | None) -> Iterator[Visited]:
    return outcomes.of_host(folder.database(), outcome, host)
