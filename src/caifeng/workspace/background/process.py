"""The process of one long job. `jobs.launch` starts it with the workspace's folder and the job's number."""

import _thread
import gc
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from threading import Event, Thread

from caifeng.collect.uploads import without_paths
from caifeng.errors import CaifengError
from caifeng.locale import stored
from caifeng.messages import Message, msg, verbatim
from caifeng.store import jobs
from caifeng.store.folder import Folder
from caifeng.workspace import Workspace
from caifeng.workspace.background.dispatch import perform
from caifeng.workspace.background.jobs import folder_of, lease
from caifeng.workspace.background.tasks import Result, write_result

_SECONDS_BETWEEN_LOOKS = 0.25
_MOST_NOTES = 200


class _Attendant:
    """Passes on the job's progress, and interrupts it when it is told to stop or its starter is gone."""

    def __init__(self, path: Path, number: int) -> None:
        self._path, self._number = path, number
        self._line, self._over = verbatim(""), Event()
        # On Windows, a thread that waits on standard input itself keeps numpy and scipy from loading.
        self._starter = os.dup(0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    @contextmanager
    def attending(self, folder: Folder, result: Result) -> Iterator[None]:
        folder.progress = self._note
        signal.signal(signal.SIGINT, self._interrupt)
        Thread(target=self._mind_store, args=[result], daemon=True).start()
        Thread(target=self._mind_starter, daemon=True).start()
        try:
            yield
        finally:
            self._over.set()

    def _note(self, line: Message) -> None:
        self._line = line

    def _interrupt(self, *_: object) -> None:
        if not self._over.is_set():  # once only, so that the job can tidy up
            self._over.set()
            raise KeyboardInterrupt

    def _mind_store(self, result: Result) -> None:
        with Folder(self._path) as folder:
            while not self._over.wait(_SECONDS_BETWEEN_LOOKS):
                with suppress(CaifengError):
                    row = jobs.get(folder.database(), self._number)
                    if not row or row.stopping:
                        _wake()
                    elif (row.progress, row.result) != (now := self._standing(result)):
                        jobs.set_progress(folder.database(), self._number, *now)

    def _standing(self, result: Result) -> tuple[str, str | None]:
        """Returns the progress line and, of a crawl, its outcomes so far."""
        so_far = write_result(Result(hosts=result.hosts, counts=dict(result.counts))) if result.hosts else None
        return stored.dumps(without_paths(self._path, self._line)), so_far

    def _mind_starter(self) -> None:
        os.read(self._starter, 1)
        _wake()


def _wake() -> None:
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:
        os.kill(os.getpid(), signal.SIGINT)  # a real signal also ends a sleep


def run_job(path: Path, number: int, attendant: _Attendant | None = None) -> None:
    """Runs a stored job to its end. Without an attendant, it shows no progress and cannot be stopped."""
    result = Result()

    def notify(message: Message) -> None:
        result.notes = [*result.notes, without_paths(path, message)][-_MOST_NOTES:]

    with Workspace(path, notify=notify) as workspace, lease(workspace, number):
        jobs.begin(workspace.database(), number)
        state: jobs.State = "failed"
        try:
            with attendant.attending(workspace, result) if attendant else nullcontext():
                perform(workspace, workspace.jobs.get(number).task, result, folder_of(workspace, number))
            state = "failed" if result.problem else "done"
        except KeyboardInterrupt:
            state = "stopped" if workspace.jobs.get(number).stopping else "interrupted"
        except (CaifengError, OSError) as error:
            result.problem = without_paths(path, error)
        except Exception as error:
            traceback.print_exc()
            result.problem = msg("An unexpected fault ({error}). Please report it.", error=repr(error))
        jobs.finish(workspace.database(), number, state, write_result(result))


if __name__ == "__main__":
    gc.set_threshold(50_000)
    if sys.platform != "win32":
        os.nice(10)  # pages come first
    folder, job = Path(sys.argv[1]), int(sys.argv[2])
    run_job(folder, job, _Attendant(folder, job))
