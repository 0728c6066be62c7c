"""Long jobs, and how far each has come."""

import time
from typing import Literal, NamedTuple

from caifeng.store.database import Database

State = Literal["waiting", "running", "done", "failed", "stopped", "interrupted"]
_UNFINISHED = "state IN ('waiting', 'running')"


class JobRow(NamedTuple):
    n: int
    slot: str | None
    task: str
    state: State
    started: float
    ended: float | None
    stopping: bool
    progress: str
    result: str | None


def add(db: Database, task: str, slot: str | None) -> int:
    sql = "INSERT INTO jobs (slot, task, state, started) VALUES (?, ?, 'waiting', ?) RETURNING n"
    return int(db.value(sql, (slot, task, time.time())))


def get(db: Database, n: int) -> JobRow | None:
    return next(map(JobRow._make, db.run("SELECT * FROM jobs WHERE n = ?", (n,))), None)


def in_slot(db: Database, slot: str | None) -> list[JobRow]:
    """Returns the jobs of a slot, newest first. Those that users started are in no slot."""
    return list(map(JobRow._make, db.run("SELECT * FROM jobs WHERE slot IS ? ORDER BY n DESC", (slot,))))


def unfinished(db: Database) -> list[JobRow]:
    return list(map(JobRow._make, db.run(f"SELECT * FROM jobs WHERE {_UNFINISHED}")))


def begin(db: Database, n: int) -> None:
    db.run("UPDATE jobs SET state = 'running' WHERE n = ?", (n,))


def set_progress(db: Database, n: int, line: str, result: str | None = None) -> None:
    """Records how far an unfinished job has come. If it is killed, that stands as its result."""
    db.run(f"UPDATE jobs SET progress = ?, result = ? WHERE n = ? AND {_UNFINISHED}", (line, result, n))


def ask_to_stop(db: Database, n: int) -> None:
    db.run(f"UPDATE jobs SET stopping = 1 WHERE n = ? AND {_UNFINISHED}", (n,))


def finish(db: Database, n: int, state: State, result: str | None = None) -> None:
    """Records how a job ended, unless that is recorded already."""
    sql = f"UPDATE jobs SET state = ?, result = ifnull(?, result), ended = ? WHERE n = ? AND {_UNFINISHED}"
    db.run(sql, (state, result, time.time(), n))


def remove(db: Database, n: int) -> None:
    db.run("DELETE FROM jobs WHERE n = ?", (n,))
