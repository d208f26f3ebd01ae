"""Approach 2 with no synthesis: the GCN is given every relation between every two bars, drawn from a VAE."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from rondel.errors import require
from rondel.form import Form, Link
from rondel.models.torch_model import device
from rondel.music.tune import Tune
from rondel.music.writer.features import TuneSettings
from rondel.research.music.assembly import assembled
from rondel.research.music.bar_space import adjacencies
from rondel.research.music.embedding import NAMES, Embedding, TuneGraph, sixteen, wanted
from rondel.research.networks.graph_vae import AdjacencyVae
from rondel.research.networks.grid import BARS, kind_of
from rondel.research.system import OUTLINES
from rondel.training.loop import load_network
from rondel.training.settling import train_network

FILE = "adjacency-vae.safetensors"
LATER, EARLIER = torch.tril_indices(BARS, BARS, -1)


class Adjacency(Embedding):
    prior, name = OUTLINES, "embedding-adjacency"

    def train(self, pieces: Sequence[Tune]) -> None:
        def make(path: Path) -> None:
            bits = adjacencies(sixteen(pieces))[:, LATER, EARLIER].flatten(1).float()
            shape = {"bits": bits.shape[1], "hidden": 2 * self.run.size.hidden}
            steps = min(max(len(pieces) // 2, 150), 650)
            train_network(AdjacencyVae, shape, list(zip(bits)), self.run, path, steps=steps, batch=32, rate=1e-3)

        super().train(pieces)
        self.once(FILE, make)

    @cached_property
    def _tensors(self) -> AdjacencyVae:
        return load_network(AdjacencyVae, self.path(FILE))

    def _whole(self, holding: Tensor, kind: int) -> TuneGraph:
        edges = torch.cat([torch.ones(*holding.shape[:2], 1), holding], 2) * (1 - torch.eye(len(holding)))[..., None]
        return TuneGraph(torch.zeros(0, self.space.vae.latent), edges, torch.tensor(kind))

    def graphs(self, tunes: Sequence[Tune], vectors: Tensor) -> list[TuneGraph]:
        return [self._whole(holding, kind_of(tune.bars[0])) for holding, tune in zip(adjacencies(tunes), tunes)]

    def write_one(self, form: Form, setting: TuneSettings, rng: np.random.Generator) -> Tune:
        """A form's own links replace what was drawn for those bars. With none, what was drawn is the form."""
        require(len(form) <= BARS and not form.prototypes, f"this writer takes up to {BARS} bars, and no prototypes")
        drawn = self._tensors.decoder(torch.randn(AdjacencyVae.LATENT, device=device())).sigmoid().bernoulli()
        holding = torch.zeros(BARS, BARS, len(NAMES))
        holding[LATER, EARLIER] = drawn.view(len(LATER), -1).cpu()
        asked = [(at, link) for at, slot in enumerate(form.slots) for link in slot.links if link.must]
        for at, link in asked:
            holding[at, int(link.to)] = torch.tensor(wanted(link.must))
        if not asked:
            names = [[tuple(n for n, bit in zip(NAMES, bits) if bit) for bits in row] for row in holding.tolist()]
            form = form.with_slots(
                replace(slot, links=tuple(Link(to, must) for to, must in enumerate(names[at]) if must))
                for at, slot in enumerate(form.slots)
            )
        graph = self._whole((holding + holding.transpose(0, 1))[: len(form), : len(form)], kind_of(setting))
        return assembled(self.draw_bars(graph, len(form), setting), form)

    def nats(self, pieces: Sequence[Tune]) -> None:
        """The paper gives none for this ablation."""
