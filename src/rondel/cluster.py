"""A Dask cluster as an executor. Dask gives a dead worker's tasks to the others."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from rondel.errors import RondelError, require_extra

PATIENCE = 10  # seconds, to reach the scheduler
FIRST_WORKER = 120


@contextmanager
def connected(address: str) -> Iterator[tuple[Executor, int]]:
    """With the number of tasks that it can run at once."""
    require_extra("cluster", "--cluster", "distributed")
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RondelError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER)
        except TimeoutError as error:
            raise RondelError(f"the cluster at {address} has no workers") from error
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (KilledWorker, CancelledError, ModuleNotFoundError) as error:
            raise RondelError(f"the cluster at {address} could not finish the work: {error}") from error
