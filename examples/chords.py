"""A third domain: learn the forms of chord progressions, and write new ones in them. Needs the `train` extra."""

from collections import Counter
from itertools import islice, pairwise

import numpy as np

from rondel.decoding import write_parts
from rondel.form import Domain, Relation, check
from rondel.synthesis import infer_program
from rondel.training.prior import fit_prior

CORPUS = [
    "C Am F G | C Am G7 C",
    "C F C G | C F G7 C",
    "C G Am Em | F C F G | C G Am Em | F C G7 C",
    "C C7 F Fm | C Am Dm G7 | C C7 F Fm | C G7 F C",
    "Am Dm E7 Am | Am Dm E Am",
    "Am G F E | Am G F E7 | Dm Am E7 Am",
    "C Em F G | Am Em F G7 | C Em Dm G7 | F G7 F C",
    "C C C C7 | F F C C | G7 F C C",
]
ROLES = {"C": "home", "A": "home", "F": "away", "D": "away", "G": "leading", "E": "leading"}

CHORDS = Domain(
    name="chords",
    relations={
        "same-chord": Relation(lambda a, b: float(a == b), implies=("same-root", "same-role")),
        "same-root": Relation(lambda a, b: float(a[0] == b[0]), implies=("same-role",)),
        "same-role": Relation(lambda a, b: float(ROLES[a[0]] == ROLES[b[0]]), weight=0.6),
    },
    parse=str,
    part="chord",
    group="phrase",
)

pieces = [[phrase.split() for phrase in text.split("|")] for text in CORPUS]
prior = fit_prior([infer_program(piece, CHORDS).form for piece in pieces], "window")

moves = Counter(move for text in CORPUS for move in pairwise(["", *text.replace("|", "").split()]))
chords = sorted({chord for _, chord in moves})


def weight(before: list[str], chord: str) -> float:
    return moves[before[-1] if before else "", chord] + 0.02


rng = np.random.default_rng(1)
for form in islice(prior.forms(rng), 5):
    progression = write_parts(form, CHORDS, chords, weight, rng)
    assert check(progression, form, CHORDS, strict=True)
    print(" | ".join(map(" ".join, progression)))
