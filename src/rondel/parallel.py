"""Work through a stream on all cores, keeping its order."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from multiprocessing import parent_process
from threading import Thread
from typing import TypeVar

from threadpoolctl import threadpool_limits

FEW = 16  # items that are not worth starting processes for
BATCH = 2

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_order(work: Callable[[Item], Result], items: Iterator[Item]) -> Iterator[Result]:
    """As `map`, reading only a little ahead."""
    head = list(islice(items, FEW))
    workers = min(os.cpu_count() or 1, 16)
    if len(head) < FEW or workers == 1:
        yield from map(work, chain(head, items))
        return
    rest = chain(head, items)
    running: deque[Future[list[Result]]] = deque()
    with ProcessPoolExecutor(workers, initializer=_prepare) as pool:
        while batch := list(islice(rest, BATCH)):
            running.append(pool.submit(_each, work, batch))
            if len(running) > 16 * workers:
                yield from running.popleft().result()
        for future in running:
            yield from future.result()


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports an interrupt
    Thread(target=_end_with_parent, daemon=True).start()
    threadpool_limits(1)  # the other cores have workers of their own
    gc.freeze()
    gc.set_threshold(200_000)  # the work fills large caches and makes few cycles


def _end_with_parent() -> None:
    """A parent that is killed cannot dismiss its workers."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _each(work: Callable[[Item], Result], batch: list[Item]) -> list[Result]:
    return list(map(work, batch))
