"""Long jobs. Each runs in a process of its own, which ends no later than the program that started it."""

import shutil
import subprocess
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from threading import Thread

import msgspec
from filelock import BaseFileLock, FileLock, Timeout

from caifeng.collect.uploads import Uploads
from caifeng.errors import CaifengError, NotFoundError, UsageError
from caifeng.locale import stored
from caifeng.messages import msg
from caifeng.records import BEIJING
from caifeng.store import jobs, outcomes
from caifeng.store.folder import Folder
from caifeng.workspace.background.tasks import Analyse, Crawl, Import, Job, Task, read_result, read_task

_MOST_ASKED_FOR = 8
_SECONDS_TO_BEGIN = 60


class Jobs:
    """What `ws.jobs` offers."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._db = folder, folder.database(create=True)

    def start(self, task: Task) -> Job:
        """Starts a job, unless one is running the same task already.

        Args:
            task: What to do: one of the classes in `caifeng.workspace.background.tasks`.

        Returns:
            The new job, or the one that is running.

        Raises:
            UsageError: Too many jobs are running, or a report is asked of several files.
            NotFoundError: The upload is unknown.
        """
        if isinstance(task, Import | Analyse) and task.upload is not None:
            several = Uploads(self._folder).path(task.upload).is_dir()
            if several and isinstance(task, Analyse):
                fault = msg("A report reads one table. Upload it by itself, or import these and report on them.")
                raise UsageError(fault)
        with self._db.transaction():
            active = [job for job in in_slot(self._folder, None) if job.active]
            if same := next((job for job in active if job.task == task), None):
                return same
            if len(active) >= _MOST_ASKED_FOR:
                raise UsageError(msg("{n} jobs are running. Wait for one to end, or stop one.", n=len(active)))
            number = jobs.add(self._db, msgspec.json.encode(task).decode(), None)
        return begin(self._folder, number)

    def get(self, id: int) -> Job:
        """Reads a job.

        Args:
            id: The job's number.

        Returns:
            Its state, its progress and its result so far.

        Raises:
            NotFoundError: There is no such job.
        """
        if not (row := jobs.get(self._db, id)):
            raise NotFoundError(msg("There is no job {id}.", id=id))
        return self._as_of_now(job_of(self._folder, row), row)

    def stop(self, id: int) -> Job:
        """Asks a job to stop. What it has stored stays.

        Args:
            id: The job's number.

        Returns:
            The job, which may still be running.

        Raises:
            NotFoundError: There is no such job.
        """
        jobs.ask_to_stop(self._db, id)
        return self.get(id)

    def resume(self, id: int, *, failures: bool = False, delay: float | None = None) -> Job:
        """Starts a new job at the task of an earlier one. A crawl goes on where it was.

        Args:
            id: The job's number.
            failures: Have a crawl try its failures again.
            delay: Give a crawl this pause between requests, in seconds.

        Returns:
            The new job, or the old one if another run has finished its crawl meanwhile.

        Raises:
            NotFoundError: There is no such job.
        """
        job = self.get(id)
        if not isinstance(task := job.task, Crawl):
            return self.start(task)
        if job.finished_later and not failures:
            return job
        return self.start(
            replace(task, again="failures" if failures else "all", delay=task.delay if delay is None else delay)
        )

    def remove(self, id: int) -> None:
        """Deletes a finished job, its files and an upload that no other job uses. Records that it stored remain.

        Args:
            id: The job's number.

        Raises:
            NotFoundError: There is no such job.
            UsageError: The job is running.
        """
        if (job := self.get(id)).active:
            raise UsageError(msg("Job {id} is running. Stop it first.", id=id))
        jobs.remove(self._db, id)
        shutil.rmtree(folder_of(self._folder, id), ignore_errors=True)
        if (upload := getattr(job.task, "upload", None)) and upload not in uploads_in_use(self._folder):
            Uploads(self._folder).remove(upload)

    def file(self, id: int) -> Path:
        """Finds the file that a job made, such as an export.

        Args:
            id: The job's number.

        Returns:
            Its path.

        Raises:
            NotFoundError: There is no such job, or it has made no file.
        """
        if not (name := self.get(id).result.file):
            raise NotFoundError(msg("Job {id} has made no file.", id=id))
        return folder_of(self._folder, id) / name

    def _as_of_now(self, job: Job, row: jobs.JobRow) -> Job:
        """Another run of a crawl may have fetched what this job left waiting."""
        if not isinstance(job.task, Crawl) or not job.unfinished:
            return job
        # A killed job's end is noted only when someone looks, which may be after the other run.
        since = (job.state != "interrupted" and row.ended) or row.started
        waiting = outcomes.waiting_since(self._db, job.task.plan().key, since)
        if waiting is None:
            return job
        for host in job.result.hosts:
            host.waiting, host.stopped = waiting.get(host.host, 0), host.stopped if host.host in waiting else None
        job.result.counts["waiting"] = sum(waiting.values())
        return replace(job, finished_later=not waiting)

    def list(self) -> list[Job]:
        """Lists the jobs that users started.

        Returns:
            The jobs, newest first.
        """
        return [self._as_of_now(job_of(self._folder, row), row) for row in jobs.in_slot(self._db, None)]


def in_slot(folder: Folder, slot: str | None) -> list[Job]:
    """Returns the jobs of a slot, newest first. Those that users started are in the slot None."""
    return [job_of(folder, row) for row in jobs.in_slot(folder.database(create=True), slot)]


def uploads_in_use(folder: Folder) -> Collection[str]:
    return {upload for job in in_slot(folder, None) if (upload := getattr(job.task, "upload", None))}


def job_of(folder: Folder, row: jobs.JobRow) -> Job:
    """Decodes a stored job. One whose process has died is marked as interrupted first."""
    if _is_dead(folder, row):
        jobs.finish(folder.database(), row.n, "interrupted")
        row = jobs.get(folder.database(), row.n) or row
    started, ended = (datetime.fromtimestamp(int(at or 0), BEIJING) for at in (row.started, row.ended))
    task, progress, result = read_task(row.task), stored.loads(row.progress), read_result(row.result or "{}")
    return Job(row.n, task, row.state, started, ended if row.ended else None, bool(row.stopping), progress, result)


def _is_dead(folder: Folder, row: jobs.JobRow) -> bool:
    if row.state == "running":
        with suppress(Timeout), lease(folder, row.n).acquire(blocking=False):
            return True
    return row.state == "waiting" and time.time() - row.started > _SECONDS_TO_BEGIN


def folder_of(folder: Folder, number: int) -> Path:
    return folder.path.absolute() / "jobs" / str(number)


def lease(folder: Folder, number: int) -> BaseFileLock:
    """Returns the lock that the job's process holds. The system frees it the moment that the process dies."""
    place = folder_of(folder, number)
    place.mkdir(mode=0o700, parents=True, exist_ok=True)  # the workspace's own folder may be open to all
    return FileLock(place / "lease", mode=0o600)


def begin(folder: Folder, number: int) -> Job:
    """Starts the process of a job that was just stored, and returns the job."""
    shutil.rmtree(folder_of(folder, number), ignore_errors=True)  # from a store that was since replaced
    launch(folder.path, number)
    return Jobs(folder).get(number)


def launch(path: Path, number: int) -> None:
    def attend() -> None:
        command = [sys.executable, "-P", "-m", f"{__package__}.process", str(path.absolute()), str(number)]
        # The process takes the end of its input for the end of this program.
        try:
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
                process.wait()
        finally:
            with suppress(CaifengError), Folder(path) as folder:
                jobs.finish(folder.database(), number, "interrupted")

    Thread(target=attend, daemon=True).start()
