"""The verb that measures generated pieces against human ones: `evaluate`."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rondel.api.corpus import Corpus, read_corpus
from rondel.api.pieces import Piece
from rondel.api.styles import choose_writer
from rondel.errors import Skip, require, require_extra
from rondel.files import StrPath
from rondel.music.rhythms import DATA, TIMES
from rondel.music.tune import Tune
from rondel.research.names import DEFAULT, system
from rondel.training.run import Run, StageProgress

FEWEST = 10
LIMIT = 1000
SEEDS = 5


def evaluate(
    generated: Corpus,
    against: Corpus,
    *,
    style: StrPath | None = None,
    writer: str | None = None,
    seed: int = 0,
    progress: StageProgress | None = None,
    skip: Skip | None = None,
) -> list[dict[str, Any]]:
    """Three rows of metrics: for `generated`, and for two controls made from some of the human pieces `against`.

    With the `style` and `writer` that wrote them, the first row has the likelihood of the human pieces too, if that
    writer has one.
    """
    require(seed >= 0, "the seed must not be negative")
    require_extra("train", "evaluation", "torch", "transformers", "sklearn")
    ours, theirs = (_usable(read_corpus(corpus, LIMIT, seed, skip)) for corpus in (generated, against))
    enough = len(ours) >= FEWEST and len(theirs) >= 2 * FEWEST
    counts = f"there are {len(ours)} and {len(theirs)}"
    require(enough, f"evaluation needs {FEWEST} generated and {2 * FEWEST} human pieces of two parts or more; {counts}")
    require(type(ours[0]) is type(theirs[0]), "poems and tunes cannot be measured against each other")
    choice = choose_writer("melody" if isinstance(ours[0], Tune) else "verse", style, writer)

    from rondel.research.metrics import compare, relations_met, shuffled, studied
    from rondel.research.tune_vae import FILE

    run, rng, seeds = Run(progress=progress or Run().progress), np.random.default_rng(seed), range(seed, seed + SEEDS)
    ours, theirs = ([side[at] for at in rng.permutation(len(side))] for side in (ours, theirs))
    count = min(len(ours), len(theirs) // 2)  # every row sets so many pieces against the same human ones
    sets = {"generated": ours[:count], "human": theirs[:count]}
    sets["human-shuffled"] = [shuffled(piece, rng) for piece in theirs[:count]]
    reference = studied(theirs[count:], run, "reference", DATA / FILE)
    rows: list[dict[str, Any]] = []
    for name, pieces in sets.items():
        found = studied(pieces, run, name, DATA / FILE)
        run.progress("Comparing", len(rows) / 3)
        rows.append({"system": name} | compare(found, reference, seeds))
    extra = {"relations_met": relations_met(ours)}
    if choice.style and choice.writer != DEFAULT and (scored := list(_writable(theirs))):
        extra["nll"] = system(choice.domain, choice.writer, Run(choice.style.folder)).nats(scored)
    rows[0] |= {name: round(value, 4) for name, value in extra.items() if value is not None}
    return rows


def _usable(found: Sequence[tuple[str, Piece]]) -> list[Piece]:
    return [piece for _, piece in found if len(piece.bars if isinstance(piece, Tune) else piece.lines) > 1]


def _writable(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Only what a writer could have written has a likelihood."""
    from rondel.music.sampling import plain

    for piece in pieces:
        if not isinstance(piece, Tune):
            yield piece
        elif piece.time in TIMES and all(bar.notes and bar.time == piece.time for bar in piece.bars):
            yield plain(piece)
