"""Share work among the cores, keeping its order."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from multiprocessing import parent_process
from statistics import fmean
from threading import Event, Thread
from typing import TypeVar

from threadpoolctl import threadpool_limits

from rondel.cluster import connected
from rondel.errors import RondelError

FEW = 16  # items that are not worth starting processes for
BATCH = 8
THREADS = 6  # beyond which they would only wait for Python

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[float], None]  # is told the share of the work that is done
StageProgress = Callable[[str, float], None]  # is told the name of a stage, and the share of that


def in_order(
    work: Callable[[Item], Result], items: Iterator[Item], cluster: str | None = None, batch: int = BATCH
) -> Iterator[Result]:
    """As `map`, reading only a little ahead: on all cores, or on the Dask scheduler at the address `cluster`."""
    head = list(islice(items, FEW))
    rest = chain(head, items)
    if cluster is None and (len(head) < FEW or cores() == 1):
        yield from map(work, rest)
        return
    running: deque[Future[list[Result]]] = deque()
    with _processes() if cluster is None else connected(cluster) as (pool, workers):
        try:
            while some := list(islice(rest, batch)):
                running.append(pool.submit(_each, work, some))
                if len(running) > 8 * workers:
                    yield from running.popleft().result()
            while running:
                yield from running.popleft().result()
        finally:
            for future in running:
                future.cancel()


@contextmanager
def _processes() -> Iterator[tuple[Executor, int]]:
    workers = min(cores(), 61)  # the most that Windows allows
    try:
        with ProcessPoolExecutor(workers, initializer=_prepare) as pool:
            yield pool, workers
    except BrokenExecutor as error:
        raise RondelError(
            "one of the processes that share the work has died: for want of memory, or because a script "
            'lacks `if __name__ == "__main__":`'
        ) from error


def cores() -> int:
    """Those that may be used: OMP_NUM_THREADS, or else all."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (int(limit) if limit.isdecimal() else allowed) or 1


def side_by_side(
    work: Callable[[Item, Progress], Result], items: Sequence[Item], progress: Progress | None = None
) -> Iterator[Result]:
    """As `map`, in threads, for work that is mostly in a library that lets go of Python.

    `work` reports its share that is done to a function, which raises once its result is no longer wanted. `progress`
    is told the share of the whole, in the caller's thread.
    """
    stopped, shares, tell = Event(), [0.0] * len(items), progress or (lambda share: None)

    def report(at: int, share: float) -> None:
        if stopped.is_set():
            raise CancelledError
        shares[at] = share

    if len(items) == 1:
        yield work(items[0], tell)
        return
    pool = ThreadPoolExecutor(min(cores(), THREADS))
    try:
        for future in [pool.submit(work, item, partial(report, at)) for at, item in enumerate(items)]:
            while wait([future], 0.05).not_done:
                if any(shares):
                    tell(fmean(shares))
            yield future.result()
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports an interrupt
    Thread(target=_end_with_parent, daemon=True).start()
    threadpool_limits(1)  # the other cores have workers of their own
    gc.freeze()
    gc.set_threshold(20_000)  # the work fills large caches and makes few cycles


def _end_with_parent() -> None:
    """A parent that is killed cannot dismiss its workers."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _each(work: Callable[[Item], Result], batch: list[Item]) -> list[Result]:
    return list(map(work, batch))
