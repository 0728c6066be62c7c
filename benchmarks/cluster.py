"""Crawls and analyses on a Dask cluster on loopback: a worker killed, one to four workers, the coordinator's cost.

Name some of `kill`, `scaling`, `cost` and `analyses` after the data folder to run only those.
"""

import json
import sys
import tarfile
from collections import Counter
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from time import sleep

import psutil
from crawl_sites import Site, page, wiki
from measure import CAIFENG, data_folder, load, measure, print_table

from caifeng import Workspace
from dask_cluster import DaskCluster

FAST = "--delay", 0, "--concurrency", 32


def kill(data: Path, scratch: Path) -> None:
    site, _ = wiki(data)
    pages, site.pages, asked = site.pages, {}, count()
    links = {f"/p/{n['id']}.html": n["links"] for n in load(data / "crawl/graph.jsonl.gz")}
    due, queue = {"/p/1.html"}, ["/p/1.html"]
    for path in queue:
        queue += (new := {f"/p/{link['to']}.html" for link in links[path]} - due)
        due |= new

    def answer(request):
        if next(asked) == len(due) // 2:
            cluster.workers[0].kill()
        return pages[request.path]

    site.otherwise = answer
    with DaskCluster(3) as cluster, Workspace(mkdtemp(dir=scratch)) as ws:
        measure([*CAIFENG, "crawl", f"{site.origin}/p/1.html", *FAST, "--cluster", cluster.address, "-w", ws.path])
        stored = Counter(row["url"].removeprefix(site.origin) for row in ws.export("pages"))
        dead = sum(worker.poll() is not None for worker in cluster.workers)
    row = dead, len(due), len(due - stored.keys()), stored.total() - len(stored), len(site.paths) - len(due)
    print_table(["Workers killed, of 3", "Pages", "Missing", "Stored twice", "Fetched again"], [row])


def hosts(number: int, pages: int, seconds: float) -> list[str]:
    def answer(request):
        sleep(seconds)
        name = f"{request.server.server_port}{request.path}"
        return page(name, *(f"/{n}" for n in range(1, pages)), text=chr(0x4E00 + hash(name) % 20_000))

    return [Site(otherwise=answer).home for _ in range(number)]


def scaling(_: Path, scratch: Path) -> None:
    seeds, seconds = hosts(64, 20, 0.25), {}
    with DaskCluster() as cluster:
        for workers in (1, 2, 4):
            cluster.add(workers - len(cluster.workers))
            options = "--delay", 0, "--connections", 8, "--cluster", cluster.address, "-w", mkdtemp(dir=scratch)
            seconds[workers] = measure([*CAIFENG, "crawl", *seeds, *options]).wall
    rows = ((workers, wall, 64 * 20 / wall, seconds[1] / wall) for workers, wall in seconds.items())
    print_table(["Workers", "Seconds", "Pages a second", "× one worker"], rows)


def news(data: Path, stories: int) -> str:
    """Real pages over and over, each made to differ from its other copies."""
    with tarfile.open(data / "news/pages.tar.gz") as archive:
        index = map(json.loads, archive.extractfile("index.jsonl").read().splitlines())
        bodies = [archive.extractfile(row["file"]).read() for row in index if row["kind"] == "news"]
    print(f"A news page has {sum(map(len, bodies)) / len(bodies) / 1000:.0f} kB on average.")
    pages = {f"/story/{n}": bodies[n % len(bodies)] + b"<!--%d-->" % n for n in range(stories)}
    return Site({"/": page("news", *pages), **pages}).home


def cpu_of(processes) -> float:
    return sum(sum(psutil.Process(process.pid).cpu_times()[:2]) for process in processes)


def cost(data: Path, scratch: Path) -> None:
    """Of a whole crawl, less that of its first page, which is the start-up."""
    graph, _ = wiki(data)
    crawls = {
        "Link graph, `--no-extract`": (f"{graph.origin}/p/1.html", *FAST, "--no-extract"),
        "Link graph": (f"{graph.origin}/p/1.html", *FAST),
        "News pages": (news(data, 1500), *FAST, "--include", r"/story/\d+$"),
        "Small pages, 200 hosts, `--delay 0.2`": (*hosts(200, 20, 0), "--delay", 0.2),
    }

    def spent(*arguments: object) -> tuple[float, ...]:
        before = cpu_of([cluster.scheduler]), cpu_of(cluster.workers)
        with Workspace(mkdtemp(dir=scratch)) as ws:
            own = measure([*CAIFENG, "crawl", *arguments, "--cluster", cluster.address, "-w", ws.path]).cpu
            pages = sum(1 for _ in ws.export("pages"))
        return pages, own, cpu_of([cluster.scheduler]) - before[0], cpu_of(cluster.workers) - before[1]

    def row(name: str, arguments: tuple[object, ...]) -> tuple[object, ...]:
        start = spent(*arguments, "--max-pages", 1)
        pages, *seconds = (
            median(n) - first for first, *n in zip(start, *(spent(*arguments) for _ in range(3)), strict=True)
        )
        own, scheduler, worker = (1000 * cpu / pages for cpu in seconds)
        return name, own, scheduler, worker, 1000 / own, worker / own

    with DaskCluster(2) as cluster:
        spent(*crawls["News pages"], "--max-pages", 200)  # the workers load their libraries
        headers = "Coordinator ms", "Scheduler ms", "Worker ms", "Most pages a second", "Busy cores"
        print_table(["A page of", *headers], (row(*crawl) for crawl in crawls.items()))


def analyses(data: Path, scratch: Path) -> None:
    def table(name: str, source: str, fields: tuple[str, ...], rows: int) -> Path:
        given = load(data / source)
        lines = (json.dumps({field: given[n % len(given)].get(field) for field in fields}) for n in range(rows))
        (scratch / name).write_text("\n".join(lines), encoding="utf-8")
        return scratch / name

    with tarfile.open(data / "news/pages.tar.gz") as archive:
        archive.extractall(scratch, filter="data")
    reviews = table("reviews.jsonl", "reviews/films_train.jsonl.gz", ("text",), 50_000)
    many = table("many.jsonl", "reviews/films_train.jsonl.gz", ("text",), 200_000)
    films = table("films.jsonl", "film/titles.jsonl.gz", ("title", "year", "genres", "synopsis"), 10_000)
    jobs = {
        "`reviews score`, 200,000": ("reviews", "score", many),
        "`reviews aspects`, 50,000": ("reviews", "aspects", reviews),
        "`reviews report`, 50,000": ("reviews", "report", reviews),
        "`film tag`, 10,000": ("film", "tag", films),
        "`extract`, 1,200 pages": ("extract", *[scratch / "pages"] * 10),
    }

    def row(name: str, job: tuple[object, ...]) -> tuple[object, ...]:
        costs, outputs, output = [], set(), scratch / "output"
        for place in ((), ("--workers", 2), ("--cluster", cluster.address)):
            costs.append(measure([*CAIFENG, *job, *place, "--json"], output=output))
            outputs.add(output.read_bytes())
        return name, *(one.wall for one in costs), costs[0].cpu, costs[2].cpu, len(outputs) == 1

    with DaskCluster(2) as cluster:
        headers = "Seconds alone", "`--workers 2`", "`--cluster`", "CPU s alone", "Coordinator's CPU s", "Same output"
        print_table(["", *headers], (row(*job) for job in jobs.items()))


if __name__ == "__main__":
    data, parts = data_folder(__doc__), (kill, scaling, cost, analyses)
    with TemporaryDirectory() as scratch:
        for part in [part for part in parts if part.__name__ in sys.argv[2:]] or parts:
            part(data, Path(scratch))
