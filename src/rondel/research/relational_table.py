"""The first paper's two tables. Each row is trained and written through the public verbs, which are handed in."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rondel.formats.rows import from_row
from rondel.models.profile import DEFAULT_MODEL
from rondel.research.metrics import Row, compare, relations_met, rounded, shuffled, studied
from rondel.research.splits import Split, essen_split, poem_split
from rondel.research.system import CHUNK
from rondel.research.tune_vae import FILE
from rondel.style import MANIFEST, load_style
from rondel.training.resume import resumed
from rondel.training.run import Run
from rondel.writers import OWN, load_system


class Scale(NamedTuple):
    """Pieces to train on, to hold out and to write; the seeds of the metrics; and the default writer's search."""

    train: int
    test: int
    written: int
    seeds: int = 5
    model: str = DEFAULT_MODEL
    particles: int = 4  # on validation, a wider search gave poems that were less typical


SCALES = {
    ("verse", "smoke"): Scale(30, 20, 10, 2, "HuggingFaceTB/SmolLM2-135M", 3),
    ("verse", "cpu"): Scale(2700, 300, 100),
    ("verse", "paper"): Scale(2700, 300, 300),
    ("melody", "smoke"): Scale(30, 20, 10, 2),
    ("melody", "cpu"): Scale(2223, 555, 200),
    ("melody", "paper"): Scale(2223, 555, 400),
}


class RelationalTable:
    def __init__(
        self, domain: str, data: Path, size: str, run: Run, train: Callable[..., Path], write: Callable[..., Any]
    ) -> None:
        assert run.folder
        self.domain, self.scale, self.run = domain, SCALES[domain, size], run
        self._data, self._size, self._folder, self._train, self._write = data, size, run.folder, train, write

    @cached_property
    def split(self) -> Split:
        sizes = self.scale.train, self.scale.test
        return essen_split(*sizes) if self.domain == "melody" else poem_split(self._data, *sizes)

    def style(self, name: str) -> Path:
        """The paper's systems share one, as they share their parts."""
        return self._folder / ("style-rondel" if name == OWN else "style")

    def trained(self, name: str) -> Path:
        """The folder of the style's contents."""
        path = self.style(name)
        if not ((path / MANIFEST).exists() and name in load_style(path).manifest.writers):
            model = self.scale.model if self.domain == "verse" else None
            run = self.run
            self._train(
                self.split.train, path, writer=name, model=model, size=self._size, seed=run.seed, progress=run.progress
            )
        return load_style(path).folder

    def studied(self, pieces: Sequence[Any], name: str) -> list[Any]:
        return studied(pieces, self.run, name, self.trained("musicvae") / FILE if self.domain == "melody" else Path())

    @cached_property
    def held_out(self) -> list[Any]:
        return self.studied(self.split.test, "test")

    def row(self, name: str) -> Row:
        rng, extra = np.random.default_rng(self.run.seed), {}
        if name.startswith("human"):
            pieces = self.split.train[: self.scale.written]
            if name != "human":
                pieces = [shuffled(piece, rng) for piece in pieces]
        else:
            folder = self.trained(name)
            write = partial(self._written, name)
            rows = resumed(self.run, f"pieces-{name}", f"Writing {name}", range(self.scale.written), write)
            pieces = list(map(from_row, rows))
            extra["relations_met"] = relations_met(pieces)
            if name != OWN:
                extra["nll"] = load_system(self.domain, name)(Run(folder)).nats(self.split.test)
        seeds = range(self.run.seed, self.run.seed + self.scale.seeds)
        row = {"system": name} | compare(self.studied(pieces, name), self.held_out, seeds)
        return row | rounded(extra)

    def _written(self, name: str, left: Sequence[int]) -> Iterator[Row]:
        """The pieces with the numbers that are `left`. A chunk shares a seed, so one half done is written again."""
        step = 1 if name == OWN else CHUNK
        for first in range(left[0] // step * step, self.scale.written, step):
            count, seed = min(step, self.scale.written - first), self.run.seed * 10_000 + first
            options: dict[str, Any] = {"style": self.style(name), "writer": name, "seed": seed}
            if self.domain == "verse":
                options["particles"] = self.scale.particles
            written = self._write(n=count, **options)
            yield from (piece.to_dict() for at, piece in enumerate(written, first) if at >= left[0])
