"""Results, which go to stdout or a file, and messages and progress, which go to stderr."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rondel.errors import RondelError
from rondel.files import printable, write_text


def deliver(text: str, output: str | None) -> None:
    if not output:
        print(text, end="", flush=True)
        return
    try:
        write_text(output, text)
    except RondelError:
        print(text, end="")  # so that it is not lost
        raise


def tell(message: object) -> None:
    print("\n".join(map(printable, str(message).split("\n"))), file=sys.stderr)


def complain(error: Exception) -> None:
    tell(f"rondel: {error}")


@contextmanager
def progress_bar(label: str, above: Sequence[str] = ()) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal, and nothing elsewhere. It appears at the first report, after any download's own.

    The rows that `above` has from time to time stand over it, and go when it does.
    """
    from rich.console import Console, RenderableType
    from rich.progress import Progress
    from rich.text import Text

    console = Console(stderr=True)

    class Display(Progress):
        def get_renderables(self) -> Iterator[RenderableType]:
            for row in above[-max(console.height - 2, 1) :]:
                yield Text(printable(row), no_wrap=True, overflow="ellipsis")
            yield from super().get_renderables()

    bar = Display(console=console, transient=True)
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


@contextmanager
def writing() -> Iterator[tuple[Callable[[float], None], Callable[[list[list[str]]], None]]]:
    """A poem's `progress` and `on_lines`."""
    settled: list[str] = []

    def show(stanzas: list[list[str]]) -> None:
        settled[:] = "\n\n".join(map("\n".join, stanzas)).splitlines()

    with progress_bar("Writing", settled) as report:
        yield report, show


@contextmanager
def stages() -> Iterator[Callable[[str, float], None]]:
    """The progress of long work: a bar on a terminal, and elsewhere a line at each stage and every half minute."""
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task, current, due = bar.add_task("", total=1), "", 0.0

    def report(stage: str, share: float) -> None:
        nonlocal current, due
        if sys.stderr.isatty():
            bar.start()
            bar.update(task, completed=share) if stage == current else bar.reset(task, description=stage)
        elif stage != current or time.monotonic() > due:
            tell(f"{stage}: {share:.0%}")
            due = time.monotonic() + 30
        current = stage

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()


class Skipped:
    """Names each piece that cannot be read. The exit status then tells."""

    status = 0

    def __call__(self, error: Exception) -> None:
        complain(error)
        self.status = 2
