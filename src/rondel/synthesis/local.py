"""Iterated local search, for pieces too long to solve exactly. The same input gives the same result."""

import numpy as np

from rondel.synthesis.objective import Indices, Problem, Solution

ROUNDS = 120


def solve(problem: Problem) -> Solution:
    rng = np.random.default_rng(0)
    counts = np.unique(np.geomspace(problem.fewest, problem.most, 6).round().astype(int))
    best = min((_descend(problem, _scatter(problem, count, rng)) for count in counts), key=problem.cost)
    least = problem.cost(best)
    for _ in range(ROUNDS):
        trial = _descend(problem, _shake(problem, best, rng))
        if (cost := problem.cost(trial)) <= least:
            best, least = trial, cost
    return problem.solution(best, False)


def _scatter(problem: Problem, count: int, rng: "np.random.Generator") -> Indices:
    prototypes = rng.choice(problem.size, count, replace=False)
    chosen: Indices = prototypes[problem.distances[prototypes].argmin(0)]
    chosen[prototypes] = prototypes
    return chosen


def _shake(problem: Problem, start: Indices, rng: "np.random.Generator") -> Indices:
    """Dissolve a group, found a new one, or both; then move a few parts at random."""
    chosen = start.copy()
    parts = np.arange(problem.size)
    prototypes = np.unique(chosen)
    change = rng.choice([c for c in (-1, 0, 1) if problem.fewest <= len(prototypes) + c <= problem.most])
    followers = parts[chosen != parts]
    if change >= 0 and len(followers):
        founder = rng.choice(followers)
        drawn = problem.distances[founder, followers] < problem.distances[chosen[followers], followers]
        chosen[followers[drawn]] = chosen[founder] = founder
    if change < 0 or (change == 0 and len(followers)):
        gone = rng.choice(prototypes)
        kept = np.setdiff1d(chosen, [gone])
        orphans = parts[chosen == gone]
        chosen[orphans] = kept[problem.distances[np.ix_(kept, orphans)].argmin(0)]
    followers = parts[chosen != parts]
    moved = rng.permutation(followers)[: rng.integers(len(followers) // 4 + 2)]
    chosen[moved] = rng.choice(np.unique(chosen), len(moved))
    return chosen


def _descend(problem: Problem, start: Indices) -> Indices:
    """Move single parts, and hand a group's lead to another member, until neither helps."""
    distances = problem.distances
    near, within, apart = problem.weights
    parts = np.arange(problem.size)
    prototypes, group_of = np.unique(start, return_inverse=True)
    reach = np.stack([distances[group_of == group].sum(0) for group in range(len(prototypes))])
    slack = 1e-10 * np.abs(distances).max() * np.abs(problem.weights).sum()
    improved = True
    while improved:
        improved = False
        costs = near * distances[prototypes] + 2 * within * reach
        restless = costs.min(0) < costs[group_of, parts] - slack
        restless[prototypes] = False
        for part in parts[restless]:
            own = near * distances[part, prototypes] + 2 * within * reach[:, part]
            old, new = group_of[part], own.argmin()
            if own[new] < own[old] - slack:
                reach[old] -= distances[part]
                reach[new] += distances[part]
                group_of[part] = new
                improved = True
        spread = distances[prototypes].sum(0)
        for group, leader in enumerate(prototypes):
            members = parts[group_of == group]
            leads = near * reach[group] - 2 * apart * (spread - distances[leader])
            heir = members[leads[members].argmin()]
            if leads[heir] < leads[leader] - slack:
                spread += distances[heir] - distances[leader]
                prototypes[group] = heir
                improved = True
    chosen: Indices = prototypes[group_of]
    return chosen
