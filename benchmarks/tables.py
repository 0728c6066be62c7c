"""Imports and exports 100,000 and then a million reviews, beside `sqlite-utils` if it is on the PATH."""

import csv
import json
import shutil
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import CAIFENG, data_folder, load, measure, print_table

FIELDS = ["product", "stars", "date", "text"]


def write_reviews(reviews, count, path):
    rows = ({"id": n, **{name: row[name] for name in FIELDS}} for n, row in zip(range(count), cycle(reviews)))
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".jsonl":
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        else:
            writer = csv.DictWriter(file, ["id", *FIELDS])
            writer.writeheader()
            writer.writerows(rows)


def results(reviews, count, suffix):
    with TemporaryDirectory() as scratch:
        source, out, store = Path(scratch, f"in.{suffix}"), Path(scratch, f"out.{suffix}"), Path(scratch, "w")
        write_reviews(reviews, count, source)
        peer, flag, database = shutil.which("sqlite-utils"), "--csv" if suffix == "csv" else "--nl", f"{store}.db"
        jobs = {
            "import": (["import", source], ["insert", database, "reviews", source, flag, "--pk", "id"]),
            "export": (["export", "reviews", "-o", out], ["rows", database, "reviews", flag]),
        }
        for job, (own, usual) in jobs.items():
            cost = measure([*CAIFENG, *own, "-w", store])
            ratio = measure([peer, *usual], output=out).cpu / cost.cpu if peer else "not run"
            yield job, suffix, f"{count:,}", cost.cpu, count / cost.cpu, cost.megabytes, ratio


if __name__ == "__main__":
    sample = load(data_folder(__doc__) / "reviews" / "shopping_test.jsonl.gz")[:5000]
    print_table(
        ["job", "format", "reviews", "CPU s", "per CPU s", "peak MB", "speed beside sqlite-utils"],
        (row for suffix in ("csv", "jsonl") for n in (100_000, 1_000_000) for row in results(sample, n, suffix)),
    )
