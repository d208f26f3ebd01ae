"""Work through a stream on all cores, keeping its order."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from typing import TypeVar

FEW = 24  # items that are not worth starting processes for
BATCH = 4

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
    with ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)) as pool:
        while batch := list(islice(rest, BATCH)):
            running.append(pool.submit(_each, work, batch))
            if len(running) > 4 * workers:
                yield from running.popleft().result()
        for future in running:
            yield from future.result()


def _each(work: Callable[[Item], Result], batch: list[Item]) -> list[Result]:
    return list(map(work, batch))
