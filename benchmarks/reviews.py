"""The time and memory of the commands on reviews, at the usual size and at ten times that.

With `--snownlp PYTHON`, a Python that has SnowNLP, it also gives the speed of scoring as a ratio to SnowNLP's.
"""

import argparse
import gzip
import json
from collections.abc import Iterator
from itertools import chain, count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import CAIFENG, data_folder, measure, print_table

JOBS = [
    (["score", "--json"], 100_000),
    (["score", "-o", "{scratch}/scored.csv"], 100_000),
    (["aspects", "--json"], 5_000),
    (["words"], 5_000),
    (["report", "-o", "{scratch}/report.html"], 5_000),
]
PEER_REVIEWS = 3_000
PEER = """
import json, sys
from snownlp import SnowNLP
for line in open(sys.argv[1], encoding="utf-8"):
    print(SnowNLP(json.loads(line)["text"] or " ").sentiments)
"""


def reviews(data: Path) -> Iterator[dict[str, object]]:
    """Goods and films in turn, without end. Streamed, so that this process stays small."""

    def of(name: str, domain: str) -> Iterator[dict[str, object]]:
        for _ in count():
            with gzip.open(data / "reviews" / f"{name}_train.jsonl.gz", "rt", encoding="utf-8") as file:
                for row in map(json.loads, file):
                    yield {"text": row["text"], "stars": row["stars"], "date": row["date"], "domain": domain}

    return chain.from_iterable(zip(of("shopping", "shop"), of("films", "film"), strict=False))


def written(data: Path, scratch: str, size: int) -> Path:
    path = Path(scratch, f"{size}.jsonl")
    if not path.exists():
        with path.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in islice(reviews(data), size))
    return path


def peer_rate(data: Path, scratch: str, python: str) -> float:
    """Without its start-up, which would weigh too much on so few reviews."""
    one, many = (measure([python, "-c", PEER, written(data, scratch, size)]).cpu for size in (1, PEER_REVIEWS))
    return PEER_REVIEWS / (many - one)


def rows(data: Path, scratch: str, peer: str | None) -> Iterator[list[object]]:
    theirs = peer and peer_rate(data, scratch, peer)
    for (verb, *options), usual in JOBS:
        for size in (usual, 10 * usual):
            file, filled = written(data, scratch, size), [option.format(scratch=scratch) for option in options]
            cost = measure([*CAIFENG, "reviews", verb, file, *filled])
            name = " ".join([verb, *options]).replace("{scratch}/", "")
            ratio = size / cost.cpu / theirs if theirs and verb == "score" else ""
            yield [f"`{name}`", f"{size:,}", cost.cpu, size / cost.cpu, ratio, cost.megabytes]


def main() -> None:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--snownlp")
    data, peer = data_folder(__doc__), parser.parse_known_args()[0].snownlp
    with TemporaryDirectory() as scratch:
        print_table(["Command", "Reviews", "CPU s", "A CPU s", "× SnowNLP", "Peak MB"], rows(data, scratch, peer))


if __name__ == "__main__":
    main()
