"""A sixteen-bar hierarchical VAE, in the manner of MusicVAE."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch

from rondel.form import Form
from rondel.models.torch_model import device
from rondel.music.tune import Tune
from rondel.music.writer.features import TuneSettings
from rondel.research.music.assembly import TuneSystem, assembled
from rondel.research.networks.grid import BARS, from_grid, kind_of, to_grids
from rondel.research.networks.vae import TuneVae
from rondel.research.tune_vae import FILE, train_tune_vae
from rondel.training.loop import load_network, seeded

TEMPERATURE = 0.5  # as Magenta's own sampler has it


class MusicVae(TuneSystem):
    def train(self, pieces: Sequence[Tune]) -> None:
        super().train(pieces)
        self.once(FILE, lambda path: train_tune_vae(pieces, path.parent, self.run))

    @cached_property
    def _network(self) -> TuneVae:
        with torch.random.fork_rng():  # building a network draws random numbers, which would change the tunes
            return load_network(TuneVae, self.path(FILE))

    def write_one(self, form: Form, setting: TuneSettings, rng: np.random.Generator) -> Tune:
        model = self._network
        given = model.conduct(torch.randn(-(-len(form) // BARS), model.latent, device=device()))[: len(form)]
        kinds = torch.full((len(form),), kind_of(setting), device=device())
        return assembled(from_grid(model.decoder.write(given, kinds, TEMPERATURE), setting), form)

    def nats(self, pieces: Sequence[Tune]) -> float:
        grids, kinds = to_grids([tune.bars[:BARS] for tune in pieces])
        with seeded(0):
            notes, rate = load_network(TuneVae, self.path(FILE)).costs(grids.to(device()), kinds.to(device()))
        return float((notes + rate).mean())
