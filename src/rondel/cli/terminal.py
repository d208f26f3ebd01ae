"""Messages and progress, which go to stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rondel.files import printable


def tell(message: object) -> None:
    print("\n".join(map(printable, str(message).split("\n"))), file=sys.stderr)


def complain(error: Exception) -> None:
    tell(f"rondel: {error}")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal, and nothing elsewhere. It appears at the first report, after any download's own."""
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task(label, total=1)

    def report(share: float) -> None:
        if sys.stderr.isatty():
            bar.start()
            bar.update(task, completed=share)

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()
