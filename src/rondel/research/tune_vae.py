"""Train the sixteen-bar VAE."""

from collections.abc import Sequence
from pathlib import Path

from rondel.music.tune import Tune
from rondel.research.networks.grid import to_grids
from rondel.research.networks.vae import TuneVae
from rondel.training.run import Run
from rondel.training.settling import train_network

FILE = "musicvae.safetensors"


def train_tune_vae(tunes: Sequence[Tune], folder: Path, run: Run) -> None:
    examples = list(zip(*to_grids([tune.bars for tune in tunes])))
    shape = {"hidden": run.size.hidden, "latent": 2 * run.size.bar_latent}
    steps = min(max(len(tunes) // 2, 150), 800)
    train_network(TuneVae, shape, examples, run, folder / FILE, steps=steps, batch=16, rate=3e-3)
