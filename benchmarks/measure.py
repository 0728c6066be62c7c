"""What the benchmarks share: the data folder, and the cost of one command. They need Linux or macOS."""

import argparse
import gzip
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

CAIFENG = [sys.executable, "-m", "caifeng"]


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def data_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder")
    return Path(parser.parse_known_args()[0].data)


def load(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def measure(command: Sequence[object], *, output: Path | str = os.devnull) -> Cost:
    """Start-up included. A child's peak memory is never below its parent's, so measure from a small process."""
    started = time.perf_counter()
    with Path(output).open("wb") as out:
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, megabytes)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, ready for the docs."""
    for row in (headers, ["---"] * len(headers), *rows):
        cells = (
            f"{v:,.0f}" if isinstance(v, float) and v >= 100 else f"{v:.3g}" if isinstance(v, float) else v for v in row
        )
        print("|", " | ".join(map(str, cells)), "|", flush=True)
