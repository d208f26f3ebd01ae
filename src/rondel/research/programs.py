"""A piece's program as the paper finds it: with its relations, unweighted, and its settings for synthesis."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rondel.form import HOLDS, Domain, Form, Group, Slot, TraitValue
from rondel.languages import Line
from rondel.languages.en.lexicon import standard_lexicon
from rondel.music.domain import MELODY
from rondel.music.tune import Tune
from rondel.parallel import in_order
from rondel.prior.encoding import link_to
from rondel.synthesis import synthesize
from rondel.training.resume import resumed
from rondel.training.run import Run
from rondel.verse.domain import verse_domain
from rondel.verse.poem import Poem

PARTS = 16  # of a piece, from its start: the exact solver's time triples with each one more
RELATIONS = {"verse": ("rhyme", "meter"), "melody": tuple(MELODY.relations)[:20]}
SYNTHESIS = {"verse": ((1, 10, 1), (1, 6)), "melody": ((1, 5, 1), (3, 6))}

Matrix = NDArray[np.floating]


class PaperProgram(NamedTuple):
    """`relations[j]` has a 0 or a 1 for each relation between part j and its prototype."""

    prototype_of: list[int]
    relations: list[list[int]]

    @property
    def prototypes(self) -> list[int]:
        return list(dict.fromkeys(self.prototype_of))


def domain_of(piece: Poem | Tune) -> Domain[Any]:
    return MELODY if isinstance(piece, Tune) else verse_domain(standard_lexicon())


def parts_of(piece: Poem | Tune) -> list[Any]:
    return list(piece.bars) if isinstance(piece, Tune) else [Line(text, standard_lexicon()) for text in piece.lines]


def adjacency(piece: Poem | Tune) -> NDArray[np.bool_]:
    """[part, part, relation]"""
    domain, parts = domain_of(piece), parts_of(piece)[:PARTS]
    relations = [domain.relations[name] for name in RELATIONS[domain.name]]
    holding = np.zeros((len(parts), len(parts), len(relations)), bool)
    for i, j in combinations_with_replacement(range(len(parts)), 2):
        holding[i, j] = holding[j, i] = [relation.degree(parts[j], parts[i]) >= HOLDS for relation in relations]
    return holding


def _program(solver: str, given: tuple[Poem | Tune, Matrix | None]) -> PaperProgram:
    piece, further = given
    holding = adjacency(piece)
    counts = holding.sum(2) + (0 if further is None else further)
    chosen = synthesize(1 / np.maximum(counts, 0.5), *SYNTHESIS[domain_of(piece).name], solver=solver).prototype_of
    return PaperProgram(list(chosen), holding[chosen, range(len(chosen))].astype(int).tolist())


def programs(
    pieces: Sequence[Poem | Tune], run: Run, name: str, solver: str = "exact", further: Sequence[Matrix] | None = None
) -> list[PaperProgram]:
    """On all cores, and kept under `name`. `further` has each piece's degrees of one more relation."""
    given = [(piece, further[at] if further else None) for at, piece in enumerate(pieces)]
    work = partial(_program, solver)
    rows = resumed(run, f"programs-{name}", f"Synthesising {name}", given, lambda left: in_order(work, iter(left)))
    return [PaperProgram(*row) for row in rows]


def outline(piece: Poem | Tune) -> Form:
    """The piece's length, and a tune's time, key and pace."""
    traits: dict[str, TraitValue] = {}
    if isinstance(piece, Tune):
        traits = {"time": str(piece.time), "key": str(piece.key), "pace": piece.pace}
    return Form(domain_of(piece).name, (Group((Slot(traits),) * len(parts_of(piece)[:PARTS])),))


def program_form(program: PaperProgram, piece: Poem | Tune) -> Form:
    """With blank prototypes, which a writer draws anew."""
    bare = outline(piece)
    names = {part: f"P{number}" for number, part in enumerate(program.prototypes, 1)}
    links = (
        link_to(names[part], dict(zip(RELATIONS[bare.domain], map(bool, row))))
        for part, row in zip(program.prototype_of, program.relations)
    )
    slots = (replace(slot, links=(link,)) for slot, link in zip(bare.slots, links))
    return replace(bare, prototypes=dict.fromkeys(names.values(), "")).with_slots(slots)
