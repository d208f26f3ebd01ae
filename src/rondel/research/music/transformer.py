"""Rondel's melody transformer with no form: it is shown no links, and draws each note freely."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from rondel.errors import RondelError
from rondel.form import Form
from rondel.music.rhythms import DATA
from rondel.music.tune import Tune
from rondel.music.writer.constraint import BarConstraint
from rondel.music.writer.features import TuneSettings
from rondel.music.writer.masks import Masks
from rondel.music.writer.plan import BarPlan
from rondel.music.writer.search import Pass, search_notes
from rondel.research.music.assembly import TuneSystem, assembled
from rondel.research.programs import PARTS
from rondel.style import MELODY_WEIGHTS
from rondel.training.melody import fine_tune, nats

FOLDER = "transformer"


class Transformer(TuneSystem):
    def train(self, pieces: Sequence[Tune]) -> None:
        super().train(pieces)
        self.once(f"{FOLDER}/{MELODY_WEIGHTS}", lambda path: fine_tune(pieces, path.parent, self.run, linked=False))

    @property
    def folder(self) -> Path:
        return self.path(FOLDER) if self.run.folder else DATA

    def write_one(self, form: Form, setting: TuneSettings, rng: np.random.Generator) -> Tune:
        plans = [BarPlan(None, None, (), "", at % 8, None) for at in range(len(form))]
        free = BarConstraint(plans, setting, Masks(setting, 0, 127, self.folder))  # it only fills out the bars
        if (found := search_notes(free, [Pass(1, 1.0)], rng, self.folder)) is None:
            raise RondelError("the transformer found no tune; try another seed")
        return assembled(found.bars, form)

    def nats(self, pieces: Sequence[Tune]) -> float | None:
        total, _ = nats(self.path(FOLDER) / MELODY_WEIGHTS, [tune.bars[:PARTS] for tune in pieces], linked=False)
        return total / len(pieces)
