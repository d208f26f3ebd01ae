"""The paper's encoding for Z3: H[i] says that part i is a prototype, K[i][j] that it is part j's."""

from itertools import combinations

import z3

from rondel.errors import RondelError
from rondel.synthesis.objective import Problem, Solution


def solve(problem: Problem, timeout: float) -> Solution:
    parts = range(problem.size)
    context = z3.Context()
    h = [z3.Bool(f"H_{i}", context) for i in parts]
    k = [[z3.Bool(f"K_{i}_{j}", context) for j in parts] for i in parts]
    optimizer = z3.Optimize(ctx=context)
    optimizer.set(timeout=max(1, round(timeout * 1000)))
    optimizer.add(z3.AtLeast(*h, problem.fewest), z3.AtMost(*h, problem.most))
    for j in parts:
        optimizer.add(z3.PbEq([(k[i][j], 1) for i in parts], 1), k[j][j] == h[j])
        optimizer.add(*(z3.Implies(k[i][j], h[i]) for i in parts))

    near, within, apart = problem.weights
    terms = [(k[i][j], near * problem.distances[i, j]) for i in parts for j in parts if i != j]
    for i, j in combinations(parts, 2):
        together = z3.Or(*(z3.And(k[p][i], k[p][j]) for p in parts))
        terms.append((together, 2 * within * problem.distances[i, j]))
        terms.append((z3.And(h[i], h[j]), -2 * apart * problem.distances[i, j]))
    # Whole numbers let Z3 treat the sum as weighted MaxSAT; the rounding is a part in 10**12.
    scale = 1e12 / (max(abs(cost) for _, cost in terms) or 1)
    optimizer.set(maxsat_engine="wmax")  # the fastest of Z3's engines on these problems
    for holds, cost in terms:
        if weight := abs(round(cost * scale)):
            optimizer.add_soft(z3.Not(holds) if cost > 0 else holds, weight)

    proved = optimizer.check() == z3.sat
    model = optimizer.model()
    chosen = [i for j in parts for i in parts if z3.is_true(model.eval(k[i][j]))]
    if len(chosen) != problem.size:
        raise RondelError(f"Z3 found no solution in {timeout:g} s; allow it longer, or use another solver")
    return problem.solution(chosen, proved)
