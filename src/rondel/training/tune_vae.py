"""Train the sixteen-bar VAE. As a command, make the one that ships for `rondel evaluate`.

python -m rondel.training.tune_vae --data DIR
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from rondel.melody.rhythms import DATA
from rondel.melody.tune import Tune
from rondel.training.loop import train_network
from rondel.training.networks.grid import to_grids
from rondel.training.networks.vae import TuneVae
from rondel.training.run import Run
from rondel.training.tunes import corpus, held_out

FILE = "musicvae.safetensors"


def train_tune_vae(tunes: Sequence[Tune], folder: Path, run: Run) -> None:
    grids, kinds = to_grids([tune.bars for tune in tunes])
    shape = {"hidden": run.size.hidden, "latent": 2 * run.size.bar_latent}
    steps = min(max(len(tunes), 300), 2500)
    train_network(
        TuneVae,
        shape,
        lambda at: (grids[at], kinds[at]),
        len(tunes),
        run,
        folder / FILE,
        steps=steps,
        batch=16,
        rate=3e-3,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    train_tune_vae([tune for tune in corpus(parser.parse_args().data) if not held_out(tune)], DATA, Run())


if __name__ == "__main__":
    main()
