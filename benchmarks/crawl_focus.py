"""Harvest against fetches for every strategy, and the fetches that `--want offer` needs.

`--site FOLDER` adds a real Chinese site: the `help` folder of Debian's package libreoffice-help-zh-cn.
`--tuning` takes the tasks that the learning strategy's constants were chosen on. `--charts FOLDER` draws the curves.
"""

import argparse
import json
import tomllib
from importlib.resources import files
from itertools import accumulate
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from crawl_sites import Site, folder_site, shop, wiki
from measure import print_table

from caifeng import Workspace
from caifeng.output.charts import Series, line_chart

STRATEGIES = "learning", "shark", "best-first", "fish", "breadth-first", "hits", "pagerank", "depth-first"
FETCHES = 200
TASKS = tomllib.loads(Path(__file__).with_name("crawl_tasks.toml").read_text(encoding="utf-8"))


class Task(NamedTuple):
    words: str
    seeds: list[str]
    relevant: set[str]


def fetched(site: Site, seeds: list[str], **options) -> list[str]:
    site.log.clear()
    with TemporaryDirectory() as folder, Workspace(folder) as workspace:
        workspace.crawl([site.origin + seed for seed in seeds], delay=0, concurrency=1, **options)
    return site.paths


def harvest(name: str, site: Site, tasks: list[Task], strategies: list[str], charts: Path | None) -> None:
    curves, rows = [], []
    for strategy in strategies:
        found = []
        for words, seeds, relevant in tasks:
            paths = fetched(site, seeds, topic=words, strategy=strategy, max_pages=FETCHES, extract=False)
            found.append(list(accumulate(path in relevant for path in (paths + [""] * FETCHES)[:FETCHES])))
        shares = (
            mean(hits[n - 1] / min(n, len(task.relevant)) for hits, task in zip(found, tasks, strict=True))
            for n in (50, 100, FETCHES)
        )
        rows.append((strategy, *(f"{share:.2f}" for share in shares)))
        means = [mean(hits[n - 1] for hits in found) for n in range(10, FETCHES + 1, 10)]
        curves.append(Series(strategy, means, {"pagerank": "star", "depth-first": "neutral"}.get(strategy)))
    print_table([name, "50 fetches", "100", "200"], rows)
    if charts:
        labels = [str(n) for n in range(10, FETCHES + 1, 10)]
        chart = line_chart(labels, curves, title=f"Relevant pages by fetches: {name}")
        (charts / f"harvest-{name.lower()}.svg").write_text(as_file(chart), encoding="utf-8")


def as_file(chart: str) -> str:
    """A chart takes its colours from its page, so a file of its own needs them inside."""
    style = files("caifeng.output").joinpath("static/caifeng.css").read_text(encoding="utf-8")
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="330" font-family="sans-serif" '
        f'style="background:var(--card)"><style><![CDATA[{style}]]></style>{chart}</svg>\n'
    )


def wiki_tasks(data: Path, site: Site, subjects: dict[str, list[str]], tuning: bool) -> list[Task]:
    given = {task["label"]: " ".join(task["words"]) for task in json.loads((data / "crawl/topics.json").read_bytes())}
    tasks = []
    for label, words in (TASKS["tuning"] if tuning else given).items():
        relevant = [path for path, own in subjects.items() if any(f"{s}.".startswith(f"{label}.") for s in own)]
        tasks.append(
            Task(words, [path for path in relevant if site.pages[path].count("<li>") >= 10][:3], set(relevant))
        )
    return tasks


def help_tasks(root: Path) -> list[Task]:
    """A page is relevant when it lies in the program's folder. Every task starts in another program's."""
    return [
        Task(
            words,
            ["/zh-CN/text/swriter/main0000.html"],
            {f"/{file.relative_to(root).as_posix()}" for file in (root / "zh-CN/text" / program).rglob("*.html")},
        )
        for program, words in TASKS["help"].items()
    ]


def targets() -> None:
    rows = []
    for seed in range(4):
        site, needed = shop(seed), []
        for options in ({"want": "offer", "max_pages": 900}, {"extract": False}):
            found = accumulate(path in site.products for path in fetched(site, ["/"], **options))
            needed.append(next(n for n, count in enumerate(found, 1) if count >= 0.9 * len(site.products)))
        rows.append((f"`{min(site.products)}`", *needed, f"{needed[0] / needed[1]:.2f}"))
    print_table(["Shop", "`--want offer`", "breadth-first", "Ratio"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--site", type=Path)
    parser.add_argument("--charts", type=Path)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--strategy", nargs="+", default=STRATEGIES)
    args = parser.parse_args()
    graph, subjects = wiki(args.data)
    harvest("Wikipedia", graph, wiki_tasks(args.data, graph, subjects, args.tuning), args.strategy, args.charts)
    if args.site:
        harvest("LibreOffice", folder_site(args.site), help_tasks(args.site), args.strategy, args.charts)
    if not args.tuning:
        targets()
