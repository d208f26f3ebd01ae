"""Results, which go to stdout or a file, and messages and progress, which go to stderr."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rondel.files import printable, without_controls

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


def say(text: str) -> None:
    """To stdout. Like all that is printed, it has none of the control characters that a user's file may have."""
    print(without_controls(text), end="", flush=True)


def tell(message: object) -> None:
    print(without_controls(str(message)), file=sys.stderr)


class Teller(logging.Handler):
    """Prints Rondel's notices."""

    def emit(self, record: logging.LogRecord) -> None:
        tell(self.format(record))


def complain(error: Exception) -> None:
    tell(f"rondel: {error}")


@contextmanager
def _bar(above: Sequence[str] = ()) -> Iterator[Callable[[str, float], None]]:
    """On a terminal. It appears at the first report, after any download's own, with the rows `above` over it."""
    shown: list[tuple[Progress, TaskID]] = []

    def report(stage: str, share: float) -> None:
        if not shown:
            shown.append((bar := _display(above), bar.add_task(stage, total=1)))
            bar.start()
        bar, task = shown[0]
        if stage != bar.tasks[0].description:
            bar.reset(task, description=stage)
        bar.update(task, completed=share)

    try:
        yield report
    finally:
        for bar, _ in shown:
            bar.stop()


def _display(above: Sequence[str]) -> "Progress":
    from rich.console import Console, RenderableType
    from rich.progress import Progress
    from rich.text import Text

    console = Console(stderr=True)

    class Display(Progress):
        def get_renderables(self) -> Iterator[RenderableType]:
            for row in above[-max(console.height - 2, 1) :]:
                yield Text(printable(row), no_wrap=True, overflow="ellipsis")
            yield from super().get_renderables()

    return Display(console=console, transient=True, redirect_stdout=False)


@contextmanager
def progress_bar(label: str, above: Sequence[str] = ()) -> Iterator[Callable[[float], None]]:
    """The progress of short work: a bar on a terminal, and nothing elsewhere."""
    with _bar(above) as report:
        yield lambda share: report(label, share) if sys.stderr.isatty() else None


@contextmanager
def writing() -> Iterator[tuple[Callable[[float], None], Callable[[list[list[str]]], None]]]:
    """A poem's `progress` and `on_lines`."""
    settled: list[str] = []

    def show(stanzas: list[list[str]]) -> None:
        settled[:] = "\n\n".join(map("\n".join, stanzas)).splitlines()

    with progress_bar("Writing", settled) as report:
        yield report, show


@contextmanager
def stages(bar: bool = True) -> Iterator[Callable[[str, float], None]]:
    """The progress of long work: a `bar` on a terminal, or else a line at each stage and every half minute."""
    current, due = "", 0.0

    def line(stage: str, share: float) -> None:
        nonlocal current, due
        if stage != current or time.monotonic() > due:
            tell(f"{stage}: {share:.0%}")
            current, due = stage, time.monotonic() + 30

    with _bar() as report:
        yield report if bar and sys.stderr.isatty() else line


class Skipped:
    """Names each piece that cannot be read. The exit status then tells."""

    status = 0

    def __call__(self, error: Exception) -> None:
        complain(error)
        self.status = 2


def tell_lost(said: Iterable[tuple[str, list[int]]], place: str) -> None:
    for fact in (fact for fact, lines in said if not lines):
        tell(f"Lost: {place}{fact}")
