"""The crawler's cost beside Scrapy's, a frontier of a million URLs, and robots.txt conformance. Needs uv."""

import base64
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from crawl_sites import Site, page, wiki
from measure import CAIFENG, data_folder, load, measure, peer_python, print_table

FAST = "--delay", 0, "--concurrency", 32
TOPIC = "--topic", "music song album band instrument composer"


def scrapy() -> list[object]:
    return [peer_python(), Path(__file__).resolve().with_name("scrapy_peer.py")]


def frontier(scratch: Path) -> None:
    def answer(request):
        links = (f"{request.path.rstrip('/')}/a-long-enough-name-{n}" for n in range(1000))
        return page("list", *links, text=chr(0x4E00 + len(site.log)))  # something new, or it would be a trap

    site = Site(otherwise=answer)
    rows = []
    for pages in (100, 1000):
        for run in ("built", "resumed"):
            limit = pages if run == "built" else 1
            command = "crawl", site.home, *FAST, "--no-extract", "--max-pages", limit, "-w", scratch / f"big{pages}"
            cost = measure([*CAIFENG, *command])
            rows.append((f"{1000 * pages:,}", run, cost.cpu, cost.megabytes))
    print_table(["URLs in the frontier", "", "CPU s", "Peak MB"], rows)


def speed(data: Path, scratch: Path) -> None:
    site, _ = wiki(data)
    seed = f"{site.origin}/p/1.html"
    crawl = [*CAIFENG, "crawl", seed, *FAST]
    commands = {
        "Scrapy": [*scrapy(), seed],
        "`--no-extract`": [*crawl, "--no-extract", "-w"],
        "`--no-extract --topic`": [*crawl, "--no-extract", *TOPIC, "-w"],
        "default": [*crawl, "-w"],
        "`--topic`": [*crawl, *TOPIC, "-w"],
    }
    seconds = {name: [] for name in commands}
    for attempt in range(3):
        for n, (name, command) in enumerate(commands.items()):
            seconds[name].append(measure([*command, scratch / f"w{attempt}-{n}"]).cpu)
    pages, peer = len(set(site.paths)), median(seconds["Scrapy"])
    rows = ((name, median(cpu), pages / median(cpu), peer / median(cpu)) for name, cpu in seconds.items())
    print_table([f"{pages:,} pages", "CPU s", "Pages per CPU s", "× Scrapy"], rows)


def robots(data: Path) -> None:
    from caifeng.crawl.robots import Robots

    cases = [case for case in load(data / "crawl/robots.jsonl.gz") if case["kind"] == "standard"]
    right = sum(
        Robots(base64.b64decode(case["robots_b64"]), case["user_agent"]).allows(case["url"]) == case["allowed"]
        for case in cases
    )
    print(f"robots.txt: {right} of {len(cases)} standard cases")


if __name__ == "__main__":
    data = data_folder(__doc__)
    with TemporaryDirectory() as scratch:
        frontier(Path(scratch))
        speed(data, Path(scratch))
    robots(data)
