"""A real Dask scheduler and workers on loopback, started as the docs say."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory


def wait_until(ready, seconds=60):
    deadline = time.monotonic() + seconds
    while not ready():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class DaskCluster:
    """`env` is for the scheduler, and `options` for every process."""

    def __init__(self, workers=0, options=(), env=None):
        self._scratch, self._options, self._logs = TemporaryDirectory(), options, {}
        self.workers = []
        file = Path(self._scratch.name, "scheduler.json")
        try:
            self.scheduler = self._start(
                "scheduler", "--port", 0, "--scheduler-file", file, "--no-jupyter", env=env or {}
            )
            wait_until(lambda: file.exists() and file.read_text(encoding="utf-8").rstrip().endswith("}"))
            self.address = json.loads(file.read_text(encoding="utf-8"))["address"]
            self.add(workers)
        except BaseException:
            self.close()
            raise

    def add(self, count=1, env=None):
        """They have joined when this returns."""
        own = "--nthreads", 1, "--no-nanny", "--local-directory", self._scratch.name
        new = [self._start("worker", self.address, *own, env=env or {}) for _ in range(count)]
        wait_until(lambda: all("Registered to" in self.log(worker) for worker in new))
        self.workers += new
        return new

    def log(self, process):
        return self._logs[process].read_text(encoding="utf-8")

    def close(self):
        for process in self._logs:
            process.kill()
            process.wait()
        self._scratch.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _start(self, role, *arguments, env):
        # Even without a dashboard, each process serves a few pages about its health.
        closed = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        command = sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *closed, *self._options
        log = Path(self._scratch.name, f"{len(self._logs)}.log")
        with log.open("wb") as out:
            env = {**os.environ, "OPENBLAS_NUM_THREADS": "1", **env}
            process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=out, env=env, cwd=log.parent)
        self._logs[process] = log
        return process
