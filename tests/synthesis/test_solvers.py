import json
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rondel import RondelError, synthesize


def cost(distances, weights, chosen):
    parts = range(len(chosen))
    pairs = [(i, j) for i in parts for j in parts if i != j]
    return (
        weights[0] * sum(distances[chosen[j]][j] for j in parts if chosen[j] != j)
        + weights[1] * sum(distances[i][j] for i, j in pairs if chosen[i] == chosen[j])
        - weights[2] * sum(distances[i][j] for i, j in pairs if chosen[i] == i and chosen[j] == j)
    )


def brute_force(distances, weights, groups):
    size = len(distances)
    return min(
        cost(distances, weights, chosen)
        for count in range(min(groups[0], size), min(groups[1], size) + 1)
        for prototypes in combinations(range(size), count)
        for chosen in product(*([j] if j in prototypes else prototypes for j in range(size)))
    )


@st.composite
def problems(draw):
    size = draw(st.integers(1, 7))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    half = rng.integers(-2, 3, (size, size)) if draw(st.booleans()) else rng.normal(size=(size, size))
    fewest = draw(st.integers(1, 4))
    weights = draw(st.tuples(*[st.sampled_from([0, 1, 5, 0.3, -1])] * 3))
    return (half + half.T).tolist(), weights, (fewest, fewest + draw(st.integers(0, 4)))


def assert_valid(solution, distances, weights, groups):
    chosen = solution.prototype_of
    assert all(chosen[prototype] == prototype for prototype in chosen)
    assert min(groups[0], len(chosen)) <= len(set(chosen)) <= groups[1]
    assert solution.cost == pytest.approx(cost(distances, weights, chosen), abs=1e-8)


@settings(max_examples=150)
@given(problems())
def test_the_default_matches_brute_force(problem):
    solution = synthesize(*problem)
    assert_valid(solution, *problem)
    assert solution.optimal
    assert solution.cost == pytest.approx(brute_force(*problem), abs=1e-8)


@settings(max_examples=25)
@given(problems())
def test_z3_agrees_and_the_heuristics_stay_valid(problem):
    best = synthesize(*problem).cost
    for solver in ("z3", "greedy", "local"):
        solution = synthesize(*problem, solver=solver)
        assert_valid(solution, *problem)
        assert solution.cost == pytest.approx(best, abs=1e-8) if solver == "z3" else solution.cost >= best - 1e-8


def test_real_tunes_reach_their_known_optimum(cases):
    for row in map(json.loads, (cases / "synthesis.jsonl").read_text().splitlines()):
        distances = 1 / np.maximum(row["counts"], 0.5) - row["shift"]
        assert synthesize(distances, row["weights"], row["groups"]).cost == pytest.approx(row["cost"], abs=1e-6)


def test_a_long_piece_finds_its_planted_groups():
    rng = np.random.default_rng(0)
    planted = rng.integers(5, size=500)
    noise = rng.normal(0, 0.3, (500, 500))
    solution = synthesize(np.where(planted[:, None] == planted, -0.5, 0.5) + noise + noise.T)
    assert not solution.optimal
    assert len(set(zip(planted, solution.prototype_of))) == len(set(solution.prototype_of)) == 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"distances": [[0, 1], [2, 0]]}, "symmetric"),
        ({"distances": [[0, 1, 2]]}, "square"),
        ({"distances": [[0, np.nan], [np.nan, 0]]}, "finite"),
        ({"distances": [[0]], "groups": (4, 2)}, "least"),
        ({"distances": [[0]], "solver": "gredy"}, "Did you mean 'greedy'"),
        ({"distances": np.zeros((30, 30)), "solver": "exact"}, "at most 20"),
    ],
)
def test_bad_problems_are_refused(arguments, message):
    with pytest.raises(RondelError, match=message):
        synthesize(**arguments)
