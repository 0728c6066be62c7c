"""Batches as Dask tasks. The scheduler shares them out, and runs again those that a lost worker had."""

import asyncio
import sys
import threading
from concurrent.futures import Future
from contextlib import AsyncExitStack
from typing import Any, cast

from caifeng.cluster.connection import connected
from caifeng.cluster.pool import Pool
from caifeng.version import __version__


class DaskPool(Pool):
    def __init__(self, address: str) -> None:
        self._loop, self._stack = asyncio.new_event_loop(), AsyncExitStack()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._functions: dict[bytes, Any] = {}
        try:
            asyncio.run_coroutine_threadsafe(self._open(address), self._loop).result()
        except BaseException:
            self.close()
            raise

    @property
    def size(self) -> int:
        return max(1, sum(self._cluster.workers.copy().values()))

    def submit(self, function: bytes, batch: bytes) -> Future[bytes]:
        return asyncio.run_coroutine_threadsafe(self._cluster.unless_failed(self._run(function, batch)), self._loop)

    def close(self) -> None:
        # A job whose results were not all read may be closed only as Python exits, when no thread runs any more.
        if self._thread.is_alive() and not sys.is_finalizing():
            asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _open(self, address: str) -> None:
        self._cluster = await self._stack.enter_async_context(connected(address))
        self._entry = self._cluster.function("caifeng.cluster.calls:call")

    async def _close(self) -> None:
        await self._stack.aclose()
        if left := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in left:
                task.cancel()
            await asyncio.wait(left, timeout=1)

    async def _run(self, function: bytes, batch: bytes) -> bytes:
        if function not in self._functions:
            # A task, since scattered data could be lost with its worker.
            self._functions[function] = self._cluster.client.submit(bytes, function, pure=False)
        return cast("bytes", await self._cluster.submit(self._entry, __version__, self._functions[function], batch))
