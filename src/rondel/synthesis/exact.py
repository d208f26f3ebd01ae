"""The exact solver: branch and bound, a group at a time. Sets are bit masks; docs/synthesis.md has the method."""

from functools import lru_cache, partial

import numpy as np

from rondel.synthesis.objective import Indices, Matrix, Problem, Solution
from rondel.synthesis.partitions import partition_costs


def solve(problem: Problem) -> Solution:
    search = _Search(problem)
    for width in (1, None):  # one quick descent finds a cost that spares the full search most of its branches
        search.extend((1 << problem.size) - 1, 0, 0.0, (), width)
        search.paid.clear()
    chosen = [next(leader for group, leader in search.answer if group >> part & 1) for part in range(problem.size)]
    return problem.solution(chosen, True)


class _Search:
    def __init__(self, problem: Problem) -> None:
        near, within, apart = problem.weights
        reach, inner = _sums(problem.distances)
        self._bits = 1 << np.arange(problem.size)
        self._led = np.multiply(reach, near, out=reach)  # [leader, group]
        self._led += within * inner
        for part, row in enumerate(self._led):
            row.reshape(-1, 2, 1 << part)[:, 0] = np.inf
        self._alone = self._led.min(0)
        self._floor = partition_costs(self._alone, problem.most)
        self._spread = _least_spreads(-apart * inner, range(problem.fewest, problem.most + 1))
        self._counts = np.arange(problem.fewest, problem.most + 1)
        # Rounding must not make equal costs look like improvements, or ties would all be explored.
        self._slack = 1e-13 * np.abs(problem.weights).sum() * np.abs(problem.distances).sum()
        self.paid: dict[tuple[int, int], float] = {}
        self._groups = lru_cache(maxsize=128)(partial(_groups_in, self._alone, self._floor, self._counts))
        self.best = np.inf
        self.answer: tuple[tuple[int, int], ...] = ()

    def extend(
        self, parts: int, leaders: int, paid: float, placed: tuple[tuple[int, int], ...], width: int | None
    ) -> None:
        """Try each group that the lowest of the `parts` left could be in, with each leader, the likeliest first."""
        rows = slice(int(self._counts.searchsorted(len(placed) + 1)), None)
        groups, costs, floors = self._groups(parts, len(placed))
        least = (floors + self._spread[rows, leaders, None]).min(0) + costs
        hopeful = least.argmin(keepdims=True) if width else np.flatnonzero(least < self.best - paid)
        groups, members = groups[hopeful], np.flatnonzero(self._bits & parts)
        led = self._led[members[:, None], groups] + paid
        spreads = self._spread[rows, leaders | self._bits[members]]
        bounds = (led + (floors[:, None, hopeful] + spreads[:, :, None]).min(0)).ravel()
        open_ways = np.flatnonzero(bounds < self.best)
        for way in open_ways[bounds[open_ways].argsort(kind="stable")[:width]]:
            if bounds[way] >= self.best:
                break
            at, which = divmod(way, len(groups))
            group, leader, cost = int(groups[which]), int(members[at]), float(led[at, which])
            state = parts ^ group, leaders | 1 << leader
            if not state[0]:
                self.best, self.answer = bounds[way] - self._slack, (*placed, (group, leader))
            elif cost < self.paid.get(state, np.inf) - self._slack:
                self.paid[state] = cost
                self.extend(*state, cost, (*placed, (group, leader)), width)


def _groups_in(
    alone: Matrix, floor: Matrix, counts: Indices, parts: int, placed: int
) -> tuple[Indices, Matrix, Matrix]:
    """Those with the lowest part; their least costs; and the rest's, for each number of groups in all."""
    groups, *others = (np.array([1 << part]) for part in range(parts.bit_length()) if parts >> part & 1)
    for bit in others:
        groups = np.concatenate([groups, groups | bit])
    left = counts[counts > placed] - placed - 1
    return groups, alone[groups], floor[left[:, None], (parts ^ groups) >> 1]


def _sums(distances: Matrix) -> tuple[Matrix, Matrix]:
    """For each set: each part's distances to it, and the distances within it."""
    reach, inner = np.zeros((len(distances), 1 << len(distances))), np.zeros(1 << len(distances))
    for part, column in enumerate(distances):
        half = 1 << part
        inner[half : 2 * half] = inner[:half] + 2 * reach[part, :half]
        reach[:, half : 2 * half] = reach[:, :half] + column[:, None]
    return reach, inner


def _least_spreads(spread: Matrix, counts: range) -> Matrix:
    """[count, set]: the least term for the prototypes' spread, if they include that set and are so many."""
    least = np.where(np.bitwise_count(np.arange(len(spread))) == np.array(counts)[:, None], spread, np.inf)
    for part in range(len(spread).bit_length() - 1):
        pairs = least.reshape(-1, 2, 1 << part)
        np.minimum(pairs[:, 0], pairs[:, 1], out=pairs[:, 0])
    return least
