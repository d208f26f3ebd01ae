"""Bars as vectors: the one-bar VAE, the classifier of relations over it, and the paper's continuous relation."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import default_collate

from rondel.models.torch_model import device
from rondel.music.tune import Bar, Tune
from rondel.parallel import in_order
from rondel.research.networks.graph_vae import RelationClassifier
from rondel.research.networks.grid import BARS, kind_of, to_grid, to_grids
from rondel.research.networks.vae import BarVae
from rondel.research.programs import RELATIONS, adjacency
from rondel.training.gaussian import centre
from rondel.training.loop import load_network
from rondel.training.run import Run
from rondel.training.settling import train_network

BAR_VAE, CLASSIFIER = "bar-vae.safetensors", "classifier.safetensors"


def train_bar_vae(tunes: Sequence[Tune], path: Path, run: Run) -> None:
    grids, kinds = to_grids([tune.bars[:BARS] for tune in tunes])
    examples = list(zip(grids.flatten(0, 1), kinds.repeat_interleave(BARS)))
    shape = {"hidden": run.size.hidden, "latent": run.size.bar_latent}
    steps = min(max(len(tunes), 300), 1000)
    train_network(BarVae, shape, examples, run, path, steps=steps, batch=128, rate=4e-3)


class BarSpace:
    def __init__(self, folder: Path) -> None:
        self.vae = load_network(BarVae, folder / BAR_VAE)

    def embed(self, bars: Sequence[Bar], middle: int | None = None) -> Tensor:
        """[bar, channel], for bars of one tune, which lies around the pitch `middle`."""
        kinds = torch.full((len(bars),), kind_of(bars[0]), device=device())
        return centre(self.vae.posterior(to_grid(bars, len(bars), middle).to(device()), kinds)).cpu()

    def likeness(self, bars: Sequence[Bar]) -> Tensor:
        """Relation 21 for each two of the bars: the cosine of their embeddings, or 0 where that is negative."""
        unit = torch.nn.functional.normalize(self.embed(bars))
        return (unit @ unit.T).clamp(0, 1)


def adjacencies(tunes: Sequence[Tune]) -> Tensor:
    """[tune, bar, bar, relation]"""
    return torch.from_numpy(np.stack(list(in_order(adjacency, iter(tunes)))))


def train_classifier(tunes: Sequence[Tune], path: Path, run: Run) -> None:
    space, (a, b) = BarSpace(path.parent), torch.triu_indices(BARS, BARS)
    examples = list(zip((space.embed(tune.bars[:BARS]) for tune in tunes), adjacencies(tunes)))

    def pairs(chosen: list[tuple[Tensor, Tensor]]) -> tuple[Tensor, Tensor, Tensor]:
        vectors, holding = default_collate(chosen)
        return vectors[:, a], vectors[:, b], holding[:, a, b].float()

    shape = {"latent": space.vae.latent, "hidden": run.size.hidden, "relations": len(RELATIONS["melody"])}
    steps = min(max(len(tunes), 150), 1000)
    train_network(RelationClassifier, shape, examples, run, path, steps=steps, batch=8, rate=4e-3, collate=pairs)
