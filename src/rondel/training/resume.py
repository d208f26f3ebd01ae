"""Work through a list, keeping each result as it comes, so that a run that is stopped goes on from there."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from io import BytesIO
from typing import Any, TypeVar

from rondel.training.run import Run

Item = TypeVar("Item")


def resumed(
    run: Run, name: str, stage: str, items: Sequence[Item], work: Callable[[Sequence[Item]], Iterable[Any]]
) -> list[Any]:
    """`work` is given the items that are left, and yields a value that JSON can hold for each."""
    path, results = run.checkpoint(name, ".jsonl"), []
    with path.open("a+b") if path else BytesIO() as file:
        file.seek(0)
        kept = 0
        with suppress(ValueError):  # a row that was cut short
            for row in (row for row in file.readlines() if row.endswith(b"\n")):
                results.append(json.loads(row))
                kept += len(row)
        file.truncate(kept)
        for result in work(items[len(results) :]) if len(results) < len(items) else ():
            text = json.dumps(result)
            file.write(text.encode() + b"\n")
            file.flush()
            results.append(json.loads(text))
            run.progress(stage, len(results) / len(items))
    return results[: len(items)]
