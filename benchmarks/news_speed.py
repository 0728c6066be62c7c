"""The cost of storing the topics of 100,000 newsflashes, of adding one more day, and of asking about them."""

import json
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import CAIFENG, data_folder, load, measure, print_table

STORED = 100_000


def write_files(data: Path, scratch: Path) -> None:
    """The last full day, and the stories before it."""
    wires = load(data / "news/wires.jsonl.gz")
    day = wires[STORED + 500]["published"][:10]
    before = [wire for wire in wires if wire["published"][:10] < day][-STORED:]
    for name, rows in (("stored", before), ("day", [wire for wire in wires if wire["published"][:10] == day])):
        (scratch / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def updates(scratch: Path) -> None:
    rows = []
    for name in ("stored", "day"):
        file = scratch / f"{name}.jsonl"
        subprocess.run([*CAIFENG, "import", file, "-w", scratch / "w"], check=True, capture_output=True)
        cost = measure([*CAIFENG, "topics", "hot", "-w", scratch / "w"])
        with file.open("rb") as lines:
            rows.append([f"{sum(1 for _ in lines):,}", cost.cpu, cost.megabytes])
    print_table(["New articles", "CPU s", "Peak MB"], rows)


def questions(scratch: Path) -> None:
    from caifeng import Workspace

    with Workspace(scratch / "w") as workspace:
        topics = workspace.topics
        largest = max(topics.hot(days=None), key=lambda topic: topic.articles)
        jobs = {
            "Hot list of a week": topics.hot,
            "Hot list of all time": lambda: topics.hot(days=None),
            f"The largest topic ({largest.articles:,} articles)": lambda: topics.get(largest.id),
        }
        rows = []
        for name, job in jobs.items():
            job()
            started = time.process_time()
            job()
            rows.append([name, 1000 * (time.process_time() - started)])
    print_table(["Library call", "CPU ms"], rows)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1) as other:
        other.submit(write_files, data_folder(__doc__), Path(folder)).result()  # keeps this process small
        updates(Path(folder))
        questions(Path(folder))
