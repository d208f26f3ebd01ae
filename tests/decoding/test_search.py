from collections import Counter

import numpy as np
import pytest

from rondel.decoding import Options, search

TABLE = np.log(np.random.default_rng(1).dirichlet([2, 2, 2], 3)).astype(np.float32)
STRIDES = np.array([1, 2, 0])


class Markov:
    def start(self, prompt):
        return prompt[-1], TABLE[prompt[-1]]

    def extend(self, contexts, tokens):
        return list(tokens), TABLE[list(tokens)]

    def retain(self, contexts):
        pass


class FiveSyllables:
    """Tokens of one, two and no syllables. The silent one may not come twice running, and the long one is dear."""

    def start(self):
        return ()

    def options(self, state):
        reached = STRIDES[list(state)].sum() + STRIDES
        weights = np.array([1, 0.5, state[-1:] != (2,)], np.float32) * (reached <= 5)
        return Options(weights, reached)

    def advance(self, state, token):
        return (*state, token)

    def complete(self, state):
        return STRIDES[list(state)].sum() == 5


def enumerate_target(sharpness, state=(), mass=1.0):
    constraint = FiveSyllables()
    if constraint.complete(state):
        return {state: mass}
    weights = constraint.options(state).weights * np.exp(sharpness * TABLE[state[-1] if state else 0])
    found = {}
    for token in np.flatnonzero(weights).tolist():
        found |= enumerate_target(sharpness, (*state, token), mass * float(weights[token]))
    return found


@pytest.mark.parametrize("sharpness", [1.0, 1.5])
def test_with_room_for_all_the_search_is_exact(sharpness):
    found = search(Markov(), [0], FiveSyllables(), np.random.default_rng(0), particles=999, sharpness=sharpness)
    exact = pytest.approx(enumerate_target(sharpness), rel=1e-4)
    assert {particle.tokens: np.exp(particle.log_weight) for particle in found} == exact
    assert {particle.tokens: np.exp(particle.score) for particle in found} == exact


def test_temperature_and_a_sharper_stage_change_the_target_as_stated():
    options = {"particles": 999, "temperature": 0.5, "sharper": {5: 3}}
    found = search(Markov(), [0], FiveSyllables(), np.random.default_rng(0), **options)
    exact = {tokens: (mass * np.exp(2 * TABLE[tokens[-2:]])) ** 2 for tokens, mass in enumerate_target(1).items()}
    assert {particle.tokens: np.exp(particle.score) for particle in found} == pytest.approx(exact, rel=1e-4)


def test_a_wider_stage_lets_more_through():
    narrow, wide = (
        len(search(Markov(), [0], FiveSyllables(), np.random.default_rng(0), particles=2, wider=wider))
        for wider in ({}, {4: 4, 5: 4})
    )
    assert narrow == 2 < wide <= 8


@pytest.mark.parametrize("wider", [{}, {3: 2}])
def test_with_few_particles_the_weights_are_unbiased(wider):
    rng, runs = np.random.default_rng(0), 1500
    estimate, exact = Counter(), Counter()
    for _ in range(runs):
        found = search(Markov(), [0], FiveSyllables(), rng, particles=4, wider=wider)
        assert len({particle.tokens for particle in found}) == len(found)
        for particle in found:
            estimate[particle.tokens[:2]] += np.exp(particle.log_weight) / runs
    for tokens, mass in enumerate_target(1.0).items():
        exact[tokens[:2]] += mass
    assert sum(abs(estimate[key] - exact[key]) for key in exact) < 0.06 * exact.total()


def test_a_dead_end_gives_nothing():
    class Impossible(FiveSyllables):
        def complete(self, state):
            return False

    assert search(Markov(), [0], Impossible(), np.random.default_rng(0)) == []
