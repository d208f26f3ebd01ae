"""Train the sixteen-bar VAE that ships for `rondel evaluate`.

python -m tools.tune_vae --data DIR
"""

import argparse
from pathlib import Path

from rondel.music.rhythms import DATA
from rondel.research.tune_corpus import corpus, held_out
from rondel.research.tune_vae import train_tune_vae
from rondel.training.run import Run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    train_tune_vae([tune for tune in corpus(parser.parse_args().data) if not held_out(tune)], DATA, Run())


if __name__ == "__main__":
    main()
