"""Check a synthesis problem and hand it to a solver."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from rondel.errors import RondelError, unknown
from rondel.synthesis import exact, greedy, local
from rondel.synthesis.objective import Problem, Solution

SOLVERS = ("auto", "exact", "z3", "greedy", "local")
EXACT_BY_DEFAULT = 18
EXACT_LIMIT = 20
Z3_LIMIT = 40


def synthesize(
    distances: ArrayLike,
    weights: Sequence[float] = (1, 5, 1),
    groups: Sequence[int] = (3, 6),
    *,
    solver: str = "auto",
    timeout: float = 30.0,
) -> Solution:
    """Choose a prototype for each part, given a symmetric matrix of distances, which may be negative.

    `groups` is the least and the greatest number of prototypes. "auto" is exact up to 18 parts and a
    local search beyond. `timeout`, in seconds, applies to Z3, which then returns the best it has found.
    """
    if solver not in SOLVERS:
        raise unknown("solver", solver, SOLVERS)
    problem = _problem(distances, weights, groups)
    limit = {"exact": EXACT_LIMIT, "z3": Z3_LIMIT}.get(solver, problem.size)
    if problem.size > limit:
        raise RondelError(f"the {solver} solver takes at most {limit} parts, and this has {problem.size}")
    if problem.fewest == problem.size:
        return problem.solution(range(problem.size), True) if problem.size else Solution((), 0.0, True)
    if solver == "z3":
        from rondel.synthesis import smt  # Z3 is slow to import

        return smt.solve(problem, timeout)
    if solver == "exact" or (solver == "auto" and problem.size <= EXACT_BY_DEFAULT):
        return exact.solve(problem)
    return greedy.solve(problem) if solver == "greedy" else local.solve(problem)


def _problem(distances: ArrayLike, weights: Sequence[float], groups: Sequence[int]) -> Problem:
    try:
        matrix = np.array(distances, dtype=np.float64)
        near, within, apart = map(float, weights)
        fewest, most = map(int, groups)
    except (TypeError, ValueError, OverflowError) as error:
        raise RondelError("synthesis needs a square matrix, three weights and two group counts") from error
    if matrix.shape == (0,):
        matrix = matrix.reshape(0, 0)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise RondelError(f"the distances must be a square matrix, not of shape {matrix.shape}")
    np.fill_diagonal(matrix, 0)
    if not (np.abs(np.append(matrix, [near, within, apart])) < 1e100).all():
        raise RondelError("the distances and the weights must be finite, and under 1e100")
    if not np.allclose(matrix, matrix.T):
        raise RondelError("the distances must be symmetric")
    if not 1 <= fewest <= most:
        raise RondelError(f"groups must be (least, greatest) with 1 <= least <= greatest, not {tuple(groups)}")
    size = len(matrix)
    return Problem((matrix + matrix.T) / 2, (near, within, apart), min(fewest, size), min(most, size))
