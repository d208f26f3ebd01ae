"""The least cost of every set of parts as any number of groups. Sets are bit masks, and index arrays."""

from functools import cache
from itertools import pairwise

import numpy as np

from rondel.synthesis.objective import Indices, Matrix

FEW = 16  # sets whose divisions are all listed
WIDE = 3**7  # problems that are worked on side by side: few enough to stay in the processor's cache


def partition_costs(alone: Matrix, most: int) -> Matrix:
    """`floor[k, s]`: set s as k groups, given each set's cost as one. No set with part 0 is needed, so s is halved."""
    one = np.ascontiguousarray(alone[::2])
    floor = np.full((most, len(one)), np.inf)
    floor[0, 0] = 0
    floor[1:2] = one
    for count in range(2, most):
        # Each division is counted once: the group that is added is the one with the set's highest part.
        for half in (1 << part for part in range(count - 1, len(one).bit_length() - 1)):
            floor[count, half : 2 * half, None] = _best_division(
                one[half : 2 * half, None], floor[count - 1, :half, None]
            )
    return floor


def _best_division(first: Matrix, second: Matrix) -> Matrix:
    """For each set, the least sum of `first` at some of its parts and `second` at the others.

    The highest part is in neither, or in one, or in the other: three problems of half the size. Each is a column.
    """
    sets, width = first.shape
    if sets <= (FEW if width > 1 else FEW**2):
        some, others, starts = _divisions(sets)
        sums = first.take(some, 0)
        sums += second.take(others, 0)
        if width < WIDE // 9:
            return np.minimum.reduceat(sums, starts)
        return np.array([sums[start:stop].min(0) for start, stop in pairwise([*starts, len(sums)])])
    (a, b), (c, d) = first.reshape(2, -1, width), second.reshape(2, -1, width)
    if 3 ** (sets // FEW).bit_length() * width > 3 * WIDE:
        neither, one, other = _best_division(a, c), _best_division(b, c), _best_division(a, d)
    else:
        neither, one, other = np.hsplit(_best_division(np.hstack([a, b, a]), np.hstack([c, c, d])), 3)
    return np.concatenate([neither, np.minimum(one, other)])


@cache
def _divisions(sets: int) -> tuple[Indices, Indices, Indices]:
    """Every way to divide each set in two, and where each set's ways begin."""
    masks = np.arange(sets)
    whole, some = np.nonzero(masks[:, None] & masks == masks)
    return some, whole ^ some, whole.searchsorted(masks)
