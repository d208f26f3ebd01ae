"""The exact solver. Sets of parts are bit masks; docs/synthesis.md explains the method."""

import numpy as np
from numba import njit

from rondel.synthesis.objective import Indices, Matrix, Problem, Solution


def solve(problem: Problem) -> Solution:
    near, within, apart = problem.weights
    reach, inner, alone = _subset_costs(problem.distances, near, within)
    floor = _partition_costs(alone, problem.size, problem.most)
    masks = np.arange(1 << problem.size)
    counts = np.bitwise_count(masks).astype(np.int64)
    sets = masks[(problem.fewest <= counts) & (counts <= problem.most)]
    spread = -apart * inner[sets]
    bounds = spread + floor[-1, counts[sets]]
    order = np.argsort(bounds, kind="stable")
    # Rounding must not make equal costs look like improvements, or ties would all be explored.
    slack = 1e-13 * np.abs(problem.weights).sum() * np.abs(problem.distances).sum()
    chosen = _search(sets[order], spread[order], counts, reach, within * inner, floor, slack)
    return problem.solution(chosen, True)


@njit(cache=True)  # type: ignore[untyped-decorator]
def _subset_costs(distances: Matrix, near: float, within: float) -> tuple[Matrix, Matrix, Matrix]:
    """For each set: the weighted distance of each part to it, its inner sum, and its cost as one group."""
    size = len(distances)
    reach = np.zeros((size, 1 << size))
    inner = np.zeros(1 << size)
    for top in range(size):
        for rest in range(1 << top):
            inner[rest | 1 << top] = inner[rest] + 2 * reach[top, rest]
        for part in range(size):
            for rest in range(1 << top):
                reach[part, rest | 1 << top] = reach[part, rest] + distances[part, top]
    alone = np.full(1 << size, np.inf)
    for part in range(size):
        for group in range(1 << size):
            reach[part, group] *= near
            if group >> part & 1:
                alone[group] = min(alone[group], reach[part, group] + within * inner[group])
    return reach, inner, alone


@njit(cache=True)  # type: ignore[untyped-decorator]
def _partition_costs(alone: Matrix, size: int, most: int) -> Matrix:
    """`floor[s, k]`: the least cost of set s as k groups, leaving out the prototypes' spread.

    The search always takes the group of the lowest part first, so no set but the whole holds part 0.
    """
    whole = (1 << size) - 1
    floor = np.full((whole + 1, most + 1), np.inf)
    floor[0, 0] = 0
    best = np.empty(most + 1)
    for step in range(1, (1 << size - 1) + 1):
        parts = min(2 * step, whole)
        lowest = parts & -parts
        others = parts ^ lowest
        levels = most if parts == whole else most - 1
        best[:] = np.inf
        best[1] = alone[parts]
        rest = others
        while rest:
            first = alone[parts ^ rest]
            for count in range(1, levels):
                best[count + 1] = min(best[count + 1], first + floor[rest, count])
            rest = (rest - 1) & others
        for count in range(1, most + 1):
            floor[parts, count] = best[count]
    return floor


@njit(cache=True)  # type: ignore[untyped-decorator]
def _search(
    sets: Indices, spread: Matrix, counts: Indices, reach: Matrix, inner: Matrix, floor: Matrix, slack: float
) -> Indices:
    """Try sets of prototypes in order of their bound, and for each find the best groups around them."""
    size = len(reach)
    whole = (1 << size) - 1
    best = np.inf
    answer = np.zeros(size, np.int64)
    # A state is the set of parts still to place; these hold the cheapest way found to it.
    visit = np.full(whole + 1, -1)
    paid = np.zeros(whole + 1)
    before = np.zeros(whole + 1, np.int64)
    queue = np.zeros(whole + 1, np.int64)
    for turn in range(len(sets)):
        prototypes = sets[turn]
        if spread[turn] + floor[whole, counts[prototypes]] >= best - slack:
            break
        paid[whole] = spread[turn]
        queue[0] = whole
        head, tail = 0, 1
        while head < tail:
            parts = queue[head]
            head += 1
            left = counts[parts & prototypes] - 1
            lowest = parts & -parts
            free = parts & ~prototypes & ~lowest
            leaders = lowest if lowest & prototypes else parts & prototypes
            for leader in range(size):
                if not leaders >> leader & 1:
                    continue
                members = free
                while True:
                    group = members | lowest | 1 << leader
                    rest = parts ^ group
                    cost = paid[parts] + reach[leader, group] + inner[group]
                    if cost + floor[rest, left] < best - slack and (visit[rest] != turn or cost < paid[rest]):
                        if visit[rest] != turn and rest:
                            queue[tail] = rest
                            tail += 1
                        visit[rest], paid[rest], before[rest] = turn, cost, parts
                    if not members or not left:
                        break
                    members = (members - 1) & free
        if visit[0] == turn:
            best, rest = paid[0], 0
            while rest != whole:
                group = before[rest] ^ rest
                for part in range(size):
                    if group >> part & 1:
                        answer[part] = counts[(group & prototypes) - 1]
                rest = before[rest]
    return answer
