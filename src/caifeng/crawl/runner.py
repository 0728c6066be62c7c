"""An event loop for callers that have none, or, as in a notebook, have one that is busy."""

import asyncio
import sys
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Self, TypeVar

T = TypeVar("T")


class Runner:
    """Like `asyncio.Runner`, but on a thread of its own, so that Ctrl-C never lands in the middle of a write."""

    def __init__(self) -> None:
        if sys.platform == "win32":
            self._loop = asyncio.new_event_loop()
        else:
            import uvloop

            self._loop = uvloop.new_event_loop()
        self._thread = ThreadPoolExecutor(1)

    def run(self, work: Coroutine[None, None, T]) -> T:
        task = self._loop.create_task(work)
        running = self._thread.submit(self._loop.run_until_complete, task)
        try:
            while not wait([running], 0.2).done:  # Windows delivers Ctrl-C only between waits
                pass
        except KeyboardInterrupt:
            self._loop.call_soon_threadsafe(task.cancel)
            wait([running])
            raise
        return running.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown()
        self._loop.close()
