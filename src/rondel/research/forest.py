"""The paper's random forest, on its seven features of a program."""

from collections.abc import Sequence
from itertools import combinations, groupby, pairwise

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

from rondel.research.programs import PaperProgram

FOLDS = 5


def features(program: PaperProgram) -> list[float]:
    """In the order of appendix C.4."""
    owners = program.prototype_of
    counts = np.sum(program.relations, 1)
    gaps = [j - i for i, j in combinations(range(len(owners)), 2) if owners[i] == owners[j]] or [0]
    values = [
        counts.mean(),
        counts.var(),
        np.unique(owners, return_counts=True)[1].var(),
        max(len(list(run)) for _, run in groupby(owners)),
        sum(a == b for a, b in combinations(pairwise(owners), 2)),
        np.mean(gaps),
        np.var(gaps),
    ]
    return list(map(float, values))


def forest_accuracy(generated: Sequence[PaperProgram], human: Sequence[PaperProgram], seed: int) -> float:
    """Cross-validated, on two sets of one size, so that chance is 0.5."""
    rows = np.array([features(program) for program in (*generated, *human)])
    labels = [1] * len(generated) + [0] * len(human)
    forest = RandomForestClassifier(100, min_samples_leaf=3, random_state=seed)
    return float(
        cross_val_score(forest, rows, labels, cv=StratifiedKFold(FOLDS, shuffle=True, random_state=seed)).mean()
    )
