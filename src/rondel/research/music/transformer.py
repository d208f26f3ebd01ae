"""Rondel's melody transformer with no form: it is shown no links, and draws each note freely."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from rondel.errors import RondelError
from rondel.form import Form
from rondel.music.rhythms import DATA
from rondel.music.tune import Tune
from rondel.music.writer.constraint import BarConstraint
from rondel.music.writer.masks import Masks
from rondel.music.writer.plan import BarPlan
from rondel.music.writer.search import Pass, search_notes
from rondel.research.music.assembly import assembled, setting_of
from rondel.research.programs import PARTS
from rondel.research.system import System
from rondel.style import MELODY_WEIGHTS
from rondel.training.melody import fine_tune, nats

FOLDER = "transformer"


class Transformer(System[Tune]):
    def train(self, pieces: Sequence[Tune]) -> None:
        super().train(pieces)
        self.once(f"{FOLDER}/{MELODY_WEIGHTS}", lambda path: fine_tune(pieces, path.parent, self.run, linked=False))

    @property
    def folder(self) -> Path:
        return self.path(FOLDER) if self.run.folder else DATA

    def write(self, forms: Sequence[Form], seed: int) -> list[Tune]:
        folder, rng = self.folder, np.random.default_rng(seed)
        tunes = []
        for form in forms:
            setting = setting_of(form, rng)
            plans = [BarPlan(None, None, (), "", at % 8, None) for at in range(len(form))]
            free = BarConstraint(plans, setting, Masks(setting, 0, 127, folder))  # it only fills out the bars
            if (found := search_notes(free, [Pass(1, 1.0)], rng, folder)) is None:
                raise RondelError("the transformer found no tune; try another seed")
            tunes.append(assembled(found.bars, form, seed))
        return tunes

    def nats(self, pieces: Sequence[Tune]) -> float | None:
        return nats(self.path(FOLDER) / MELODY_WEIGHTS, [tune.bars[:PARTS] for tune in pieces], linked=False)[0] / len(
            pieces
        )
