"""Set generated pieces beside human ones, by each of the paper's metrics."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rondel.form import HOLDS
from rondel.music.intent import heard_against
from rondel.music.sampling import from_bars
from rondel.music.tune import Tune
from rondel.research.discriminator import gcn_cross_entropy
from rondel.research.forest import forest_accuracy
from rondel.research.frechet import Embedded, embed_poems, embed_tunes, frechet_distance
from rondel.research.programs import PARTS, PaperProgram, domain_of, parts_of, programs
from rondel.training.run import Run
from rondel.verse.poem import Poem

KEPT = 0.9  # the share of the smaller set that each seed draws

Row = dict[str, Any]


class Studied(NamedTuple):
    program: PaperProgram
    embedded: Embedded


def studied(pieces: Sequence[Any], run: Run, name: str, tune_vae: Path) -> list[Studied]:
    found = programs(pieces, run, name)
    embedded = embed_tunes(pieces, tune_vae) if isinstance(pieces[0], Tune) else embed_poems(pieces)
    return list(map(Studied, found, embedded))


def compare(generated: Sequence[Studied], human: Sequence[Studied], seeds: Sequence[int]) -> Row:
    """A trial for each seed, which draws the pieces, the folds and the initial weights."""
    count = round(KEPT * min(len(generated), len(human)))
    trials = []
    for seed in seeds:
        rng = np.random.default_rng(seed)
        ours, theirs = ([side[at] for at in rng.permutation(len(side))] for side in (generated, human))
        both = ours[:count] + theirs
        found, state = [piece.program for piece in both], int(rng.integers(2**31))
        vectors = np.array([piece.embedded.whole for piece in both])
        trials.append(
            {
                "gcn": gcn_cross_entropy(found, [piece.embedded.parts for piece in both], count, state),
                "gcn_structure": gcn_cross_entropy(found, None, count, state),
                "rf": forest_accuracy(found[:count], found[count : 2 * count], state),
                "fd": frechet_distance(vectors[:count], vectors[count:]),
            }
        )
    return {"pieces": len(generated)} | summarised(trials)


def summarised(trials: Sequence[Mapping[str, float]]) -> Row:
    """Each metric's mean over the trials, with its lowest and highest if there are several."""
    row = {}
    for metric in trials[0]:
        values = [trial[metric] for trial in trials]
        row[metric] = float(np.mean(values))
        if len(values) > 1:
            row |= {f"{metric}_low": min(values), f"{metric}_high": max(values)}
    return rounded(row)


def rounded(figures: Mapping[str, float | None]) -> Row:
    """As a table has them. A figure that is None is left out."""
    return {metric: round(value, 4) for metric, value in figures.items() if value is not None}


def relations_met(pieces: Sequence[Poem | Tune]) -> float | None:
    """Of the relations that the pieces' own forms require, the share that hold. None if they require none."""
    met = []
    for piece in pieces:
        if piece.form and piece.form.domain == (domain := domain_of(piece)).name:
            parts = parts_of(heard_against(piece, piece.form)[0] if isinstance(piece, Tune) else piece)
            prototypes = {name: domain.parse(text) for name, text in piece.form.prototypes.items()}
            for part, slot in zip(parts, piece.form.slots):
                for link in slot.links:
                    other = parts[link.to] if isinstance(link.to, int) else prototypes[link.to]
                    relations = (domain.relations[name] for name in link.must if name in domain.relations)
                    met += [relation.degree(part, other) >= HOLDS for relation in relations]
    return round(float(np.mean(met)), 4) if met else None


def shuffled(piece: Poem | Tune, rng: np.random.Generator) -> Poem | Tune:
    """The same parts in another order, which a metric of structure must notice."""
    if isinstance(piece, Poem):
        lines = piece.lines[:PARTS]
        return Poem([[lines[at] for at in rng.permutation(len(lines))]])
    bars = [replace(bar, excess=0) for bar in piece.bars[:PARTS]]
    return from_bars([bars[at] for at in rng.permutation(len(bars))])
