"""Our matrices are small, so further threads would only spin, at twice the CPU."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

_pools = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[object]:
    """For the block alone, since the library leaves its caller's settings as they are. Import numpy first."""
    limit: AbstractContextManager[object] = _pools().limit(limits=1, user_api="blas")
    return limit
