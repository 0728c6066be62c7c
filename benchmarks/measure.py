"""What the benchmarks share: the data folder, the cost of a command, and the usual tools. For Linux and macOS."""

import argparse
import gzip
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

CAIFENG = [sys.executable, "-m", "caifeng"]
_PEERS = Path(__file__).resolve().with_name("peers.py")
# A process's peak memory is never below its parent's, so a small one stands between.
_LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


class Run(NamedTuple):
    cost: Cost
    rows: list[Any]


def data_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder")
    return Path(parser.parse_known_args()[0].data)


def stream(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def load(path: Path) -> list[dict[str, Any]]:
    return list(stream(path))


def measure(command: Sequence[object], *, output: Path | str = os.devnull, folder: Path | None = None) -> Cost:
    """Start-up included."""
    started = time.perf_counter()
    with Path(output).open("wb") as out:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
        done = subprocess.run(launch, stdout=out, stderr=subprocess.PIPE, cwd=folder, check=False)
    if done.returncode:
        sys.stderr.buffer.write(done.stderr[-2000:])
        raise subprocess.CalledProcessError(done.returncode, command)
    cpu, peak = map(float, done.stderr.split()[-2:])
    return Cost(cpu, time.perf_counter() - started, peak / (2**20 if sys.platform == "darwin" else 2**10))


def run(command: Sequence[object]) -> Run:
    """A command that prints JSON Lines."""
    with TemporaryDirectory() as scratch:
        cost = measure(command, output=(output := Path(scratch, "rows.jsonl")))
        return Run(cost, [json.loads(line) for line in output.read_bytes().splitlines()])


def together(costs: Sequence[Cost]) -> Cost:
    cpu, wall, megabytes = zip(*costs, strict=True)
    return Cost(sum(cpu), sum(wall), max(megabytes))


@cache
def peer_python() -> str:
    """That of an environment with the usual tools, which uv makes and keeps in its cache."""
    [python] = run(["uv", "run", "--quiet", "--no-project", "--compile-bytecode", "--script", _PEERS, "python"]).rows
    return python


def peer(job: str, *files: object) -> list[object]:
    return [peer_python(), _PEERS, job, *files]


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, ready for the docs."""
    for row in chain([headers, ["---"] * len(headers)], rows):
        cells = (
            f"{v:,.0f}" if isinstance(v, float) and v >= 100 else f"{v:.3g}" if isinstance(v, float) else v for v in row
        )
        print("|", " | ".join(map(str, cells)), "|", flush=True)
