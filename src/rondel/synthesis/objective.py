"""The cost that every solver minimises."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Solution:
    """`prototype_of[j]` is the index of part j's prototype. `optimal` is True only where that is proved."""

    prototype_of: tuple[int, ...]
    cost: float
    optimal: bool


@dataclass(frozen=True)
class Problem:
    """Symmetric distances with a zero diagonal, and a range of group counts that can be met."""

    distances: Matrix
    weights: tuple[float, float, float]
    fewest: int
    most: int

    @property
    def size(self) -> int:
        return len(self.distances)

    def cost(self, prototype_of: Sequence[int] | Indices) -> float:
        """Parts near their prototype, parts of a group near each other, prototypes far apart."""
        chosen = np.asarray(prototype_of)
        prototypes = np.unique(chosen)
        to_prototype = self.distances[chosen, np.arange(self.size)].sum()
        within = self.distances[chosen[:, None] == chosen].sum()
        between = self.distances[np.ix_(prototypes, prototypes)].sum()
        return float(np.dot(self.weights, (to_prototype, within, -between)))

    def solution(self, prototype_of: Sequence[int] | Indices, optimal: bool) -> Solution:
        return Solution(tuple(map(int, prototype_of)), self.cost(prototype_of), optimal)
