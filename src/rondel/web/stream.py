"""Run a job in a thread, and send its news as JSON Lines until it ends or the page stops listening."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import CancelledError
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any, TypeVar

from starlette.responses import StreamingResponse

from rondel.errors import RondelError
from rondel.web.writing import Tell

PACE = 0.1  # seconds between rows

Result = TypeVar("Result")


def streamed(
    job: Callable[[Tell], Result], finish: Callable[[Result], dict[str, Any]], closing: Callable[[], bool]
) -> StreamingResponse:
    """`finish` gives the last row, and is not called for a job that was cancelled."""
    news: SimpleQueue[dict[str, Any]] = SimpleQueue()
    stopped = Event()

    def tell(row: dict[str, Any]) -> None:
        if stopped.is_set():
            raise CancelledError
        news.put(row)

    def run() -> None:
        try:
            result = job(tell)
            tell({"progress": 1})
            tell(finish(result))
        except CancelledError:
            pass
        except RondelError as error:
            news.put({"error": str(error)})
        except Exception:
            logging.getLogger(__name__).exception("Writing failed")
            news.put({"error": "writing failed; the studio's terminal says why"})

    async def rows() -> AsyncIterator[str]:
        (thread := Thread(target=run, daemon=True)).start()
        try:
            while thread.is_alive() or not news.empty():
                await asyncio.sleep(PACE)
                latest = {name: value for _ in range(news.qsize()) for name, value in news.get().items()}
                if closing():
                    yield json.dumps({"error": "the studio was stopped"}) + "\n"
                    return
                yield json.dumps(latest) + "\n"
        finally:
            stopped.set()

    return StreamingResponse(rows(), media_type="application/x-ndjson")
