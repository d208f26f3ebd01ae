"""The verb that rebuilds the papers' tables: `reproduce`. It trains and writes through the public verbs."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from rondel.api.language import DEFAULT_MODEL
from rondel.api.poems import poem
from rondel.api.styles import CHUNK
from rondel.api.training import train
from rondel.api.tunes import tune
from rondel.errors import RondelError, require, require_extra, unknown
from rondel.files import StrPath
from rondel.formats.poems import from_json
from rondel.formats.rows import from_row
from rondel.research.names import DEFAULT, SYSTEMS, system
from rondel.style import MANIFEST, load_style
from rondel.training.creative.presets import CORPORA, ENCODERS
from rondel.training.resume import resumed
from rondel.training.run import SIZES, Run, StageProgress

Row = dict[str, Any]

DOMAINS = {"poetry": "verse", "music": "melody"}
CONTROLS = ("human", "human-shuffled")
CREATIVE = "creative-gan"
CREATIVE_ROWS = [
    *map("/".join, product(ENCODERS, CORPORA, ("lm", "control", "gumbel-gan", "creative-gan"))),
    *(f"human/{corpus}" for corpus in CORPORA),
]
# Each table, and the corpora of poetry that it reads.
TABLES = {
    "poetry": ["poems_gutenberg"],
    "music": [],
    CREATIVE: ["poems_gutenberg", "metaphors_mind", "lyrics", "prose"],
}


class Scale(NamedTuple):
    """Pieces to train on, to hold out and to write; the seeds of the metrics; and the default writer's search."""

    train: int
    test: int
    written: int
    seeds: int = 5
    model: str = DEFAULT_MODEL
    particles: int = 16


SCALES = {
    ("poetry", "smoke"): Scale(30, 20, 10, 2, "HuggingFaceTB/SmolLM2-135M", 3),
    ("poetry", "cpu"): Scale(2700, 300, 100),
    ("poetry", "paper"): Scale(2700, 300, 300),
    ("music", "smoke"): Scale(30, 20, 10, 2),
    ("music", "cpu"): Scale(2223, 555, 200),
    ("music", "paper"): Scale(2223, 555, 555),
}

log = logging.getLogger(__name__)


def reproduce(
    table: str,
    data: StrPath,
    *,
    size: str = "cpu",
    seed: int = 0,
    only: Sequence[str] = (),
    work: StrPath | None = None,
    progress: StageProgress | None = None,
    on_row: Callable[[Row], None] | None = None,
) -> list[Row]:
    """The rows of a `table`: "poetry" or "music" from the first paper, with Rondel's writer, or "creative-gan".

    Models, pieces and rows are kept in `work`, by default in the cache, and the same call goes on from them. A smoke
    run keeps nothing unless it is given `work`. `only` names the rows that are wanted; where a row's name has parts,
    as in "awd-lstm/poems/lm", any of them will do.
    """
    for kind, name, known in (("table", table, TABLES), ("size", size, SIZES)):
        if name not in known:
            raise unknown(kind, name, known)
    every = CREATIVE_ROWS if table == CREATIVE else [DEFAULT, *SYSTEMS[DOMAINS[table]], *CONTROLS]
    wanted = {name: [row for row in every if set(name.split("/")) <= set(row.split("/"))] for name in only}
    for name in (name for name in only if not wanted[name]):
        raise unknown("system", name, dict.fromkeys(part for row in every for part in row.split("/")))
    require(seed >= 0, "the seed must not be negative")
    for needed in [Path(data), *(Path(data, "poetry", f"{name}.jsonl.gz") for name in TABLES[table])]:
        require(needed.exists(), f"there is no {needed}; --data names the folder of corpora")
    require_extra("train", "reproducing a table", "torch", "transformers", "peft", "sklearn", "textblob", "tensorboard")
    from rondel.models import cache_folder

    rows = []
    with ExitStack() as stack:
        if work is None and size == "smoke":
            folder = Path(stack.enter_context(TemporaryDirectory()))
        else:
            folder = Path(work or cache_folder() / "tables", f"{table}-{size}-{seed}")
            log.info("The work is kept in %s. Delete that to start afresh.", folder)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            run = Run(folder, seed, progress=progress or Run().progress)
            measure = _measurer(table, Path(data), size, folder, run)
            for name in (row for row in every if not only or any(row in named for named in wanted.values())):
                kept = f"row-{name.replace('/', '-')}"
                rows += resumed(run, kept, f"Measuring {name}", [name], lambda left: map(measure, left))
                if on_row:
                    on_row(rows[-1])
        except OSError as error:
            raise RondelError(f"cannot keep the work in {folder}: {error.strerror or error}") from error
    return rows


def _measurer(table: str, data: Path, size: str, folder: Path, run: Run) -> Callable[[str], Row]:
    if table == CREATIVE:
        from rondel.research.creative_table import CreativeTable

        return CreativeTable(data, size, run).row
    return _Study(table, data, size, folder, run).row


class _Study:
    def __init__(self, table: str, data: Path, size: str, folder: Path, run: Run) -> None:
        self.domain, self.scale, self.run = DOMAINS[table], SCALES[table, size], run
        self._data, self._size, self._folder = data, size, folder

    @cached_property
    def split(self) -> tuple[list[Any], list[Any]]:
        from rondel.research.splits import essen_split, windows

        if self.domain == "melody":
            return essen_split(self.scale.train, self.scale.test, self.run.seed)
        found = windows(self._data, self.scale.train + self.scale.test, self.run.seed)
        require(len(found) == self.scale.train + self.scale.test, f"{self._data} has too few rhymed poems")
        return found[self.scale.test :], found[: self.scale.test]

    def style(self, name: str) -> Path:
        """The paper's systems share one, as they share their parts."""
        return self._folder / ("style-rondel" if name == DEFAULT else "style")

    def trained(self, name: str) -> Path:
        """The folder of the style's contents."""
        path = self.style(name)
        if not ((path / MANIFEST).exists() and name in load_style(path).manifest.writers):
            model = self.scale.model if self.domain == "verse" else None
            run = self.run
            train(self.split[0], path, writer=name, model=model, size=self._size, seed=run.seed, progress=run.progress)
        return load_style(path).folder

    def studied(self, pieces: Sequence[Any], name: str) -> list[Any]:
        from rondel.research.metrics import studied
        from rondel.research.tune_vae import FILE

        return studied(pieces, self.run, name, self.trained("musicvae") / FILE if self.domain == "melody" else Path())

    @cached_property
    def held_out(self) -> list[Any]:
        return self.studied(self.split[1], "held-out")

    def row(self, name: str) -> Row:
        from rondel.research.metrics import compare, relations_met, shuffled

        rng, extra = np.random.default_rng(self.run.seed), {}
        if name in CONTROLS:
            pieces = [
                piece if name == "human" else shuffled(piece, rng) for piece in self.split[0][: self.scale.written]
            ]
        else:
            folder = self.trained(name)
            rows = resumed(
                self.run, f"pieces-{name}", f"Writing {name}", range(self.scale.written), self._writing(name)
            )
            pieces = [(from_row if self.domain == "melody" else from_json)(json.dumps(row)) for row in rows]
            extra["relations_met"] = relations_met(pieces)
            if name != DEFAULT:
                extra["nll"] = system(self.domain, name, Run(folder)).nats(self.split[1])
        seeds = range(self.run.seed, self.run.seed + self.scale.seeds)
        row = {"system": name} | compare(self.studied(pieces, name), self.held_out, seeds)
        return row | {metric: round(value, 4) for metric, value in extra.items() if value is not None}

    def _writing(self, name: str) -> Callable[[Sequence[int]], Iterator[Row]]:
        def write(left: Sequence[int]) -> Iterator[Row]:
            step = 1 if name == DEFAULT else CHUNK
            for first in range(left[0] // step * step, self.scale.written, step):
                count, seed = min(step, self.scale.written - first), self.run.seed * 10_000 + first
                options: dict[str, Any] = {"style": self.style(name), "writer": name, "seed": seed}
                if self.domain == "verse":
                    options["particles"] = self.scale.particles
                written: Sequence[Any] = (
                    tune(n=count, **options) if self.domain == "melody" else poem(n=count, **options)
                )
                yield from (piece.to_dict() for at, piece in enumerate(written, first) if at >= left[0])

        return write
