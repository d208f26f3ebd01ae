"""Which writer a call means, and writing with the paper's systems."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rondel.errors import RondelError, require
from rondel.files import StrPath
from rondel.form import Form
from rondel.prior import Prior, load_prior
from rondel.research.names import DEFAULT, system, writer_name
from rondel.style import PRIOR, Style, load_style
from rondel.training.run import Run

UNTRAINED = {"verse": (DEFAULT,), "melody": (DEFAULT, "solver", "transformer")}  # writers that need no style
CHUNK = 25  # pieces that a system writes at once


class Choice(NamedTuple):
    domain: str
    writer: str
    style: Style | None

    def holds(self, name: str) -> Path | None:
        return self.style.holds(name) if self.style else None

    def prior(self, shipped: Path, name: str = PRIOR) -> Prior:
        prior = load_prior(self.holds(name) or shipped)
        require(prior.codebook.domain == self.domain, "the style is damaged: its prior is for another kind of piece")
        return prior


def choose_writer(domain: str, style: StrPath | None, writer: str | None) -> Choice:
    """With no `writer`, Rondel's own; or, in a style that lacks that, the first that it has."""
    opened = None if style is None else load_style(style, domain)
    known = opened.manifest.writers if opened else UNTRAINED[domain]
    name = writer_name(domain, (DEFAULT if DEFAULT in known else known[0]) if writer is None else writer)
    if name not in known:
        cause = f"the style {style} has no writer '{name}'" if opened else f"the writer '{name}' needs a style"
        raise RondelError(f"{cause}. Make one with: rondel train CORPUS -o DIR --writer {name}")
    return Choice(domain, name, opened)


def refuse_options(choice: Choice, **options: object) -> None:
    if given := [name for name, value in options.items() if value]:
        raise RondelError(f"only Rondel's own writer takes --{given[0]}, and '{choice.writer}' does not")


def write_by_system(
    choice: Choice,
    seeds: Sequence[int],
    shipped: Path,
    forms: Callable[[Prior, int], Iterator[Form]],
    progress: Callable[[float], None] | None = None,
) -> list[Any]:
    """`forms` gives the forms for a seed, from the system's prior. Pieces written together share a seed."""
    written: list[Any] = []

    def report(stage: str, share: float) -> None:
        if progress:
            progress(min((len(written) + share * min(CHUNK, len(seeds) - len(written))) / len(seeds), 1))

    writer = system(choice.domain, choice.writer, Run(choice.style.folder if choice.style else None, progress=report))
    prior = choice.prior(shipped, writer.prior)
    for at in range(0, len(seeds), CHUNK):
        written += writer.write([next(forms(prior, seed)) for seed in seeds[at : at + CHUNK]], seeds[at])
    return written
