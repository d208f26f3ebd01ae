"""The paper's ablation: add the prototype that most improves the cost, and give each part its nearest."""

import numpy as np

from rondel.synthesis.objective import Problem, Solution


def solve(problem: Problem) -> Solution:
    parts = np.arange(problem.size)
    prototypes: list[int] = []
    current = np.zeros(problem.size, np.int64)
    nearest = np.full(problem.size, np.inf)
    cost = np.inf
    while len(prototypes) < problem.most:
        trials = {
            part: np.where((problem.distances[part] < nearest) | (parts == part), part, current)
            for part in range(problem.size)
            if part not in prototypes
        }
        least, added = min((problem.cost(trial), part) for part, trial in trials.items())
        if least >= cost and len(prototypes) >= problem.fewest:
            break
        prototypes.append(added)
        cost, current = least, trials[added]
        nearest = problem.distances[current, parts]
        nearest[prototypes] = -np.inf
    return problem.solution(current, False)
