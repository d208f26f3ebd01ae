"""Measure a user's generated pieces against human ones, beside two controls."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rondel.errors import require
from rondel.files import StrPath
from rondel.formats import Found, Piece
from rondel.music.rhythms import DATA, TIMES
from rondel.music.sampling import plain
from rondel.music.tune import Tune
from rondel.parallel import StageProgress
from rondel.research.metrics import compare, relations_met, rounded, shuffled, studied
from rondel.research.tune_vae import FILE
from rondel.style import load_style
from rondel.training.run import Run
from rondel.writers import OWN, choose_writer, load_system

FEWEST = 10
SEEDS = 5


def measure(
    generated: Sequence[Found], against: Sequence[Found], style: StrPath | None, writer: str | None, seed: int,
    progress: StageProgress | None,
) -> list[dict[str, Any]]:  # fmt: skip
    ours, theirs = _usable(generated), _usable(against)
    enough = len(ours) >= FEWEST and len(theirs) >= 2 * FEWEST
    counts = f"there are {len(ours)} and {len(theirs)}"
    require(enough, f"evaluation needs {FEWEST} generated and {2 * FEWEST} human pieces of two parts or more; {counts}")
    require(type(ours[0]) is type(theirs[0]), "poems and tunes cannot be measured against each other")
    domain = "melody" if isinstance(ours[0], Tune) else "verse"
    opened = None if style is None else load_style(style, domain)
    writer = choose_writer(domain, opened, writer)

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
    if opened and writer != OWN and (scored := list(_writable(theirs))):
        extra["nll"] = load_system(domain, writer)(Run(opened.folder)).nats(scored)
    rows[0] |= rounded(extra)
    return rows


def _usable(found: Sequence[Found]) -> list[Piece]:
    return [piece for _, piece in found if len(piece.bars if isinstance(piece, Tune) else piece.lines) > 1]


def _writable(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Only what a writer could have written has a likelihood."""
    for piece in pieces:
        if not isinstance(piece, Tune):
            yield piece
        elif piece.time in TIMES and all(bar.notes and bar.time == piece.time for bar in piece.bars):
            yield plain(piece)
