"""Verse's matrices are tiny. Spread over threads, on a busy machine, they take a hundred times as long."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_lock = RLock()  # the limit is the whole process's, and two threads could restore it in the wrong order


@contextmanager
def one_thread() -> Iterator[None]:
    with _lock, _controller().limit(limits=1, user_api="blas"):
        yield
