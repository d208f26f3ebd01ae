"""A judge of sense and of facts. It reads the model's inner states, so it costs no more calls of the model."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import exp
from typing import Any

import numpy as np

from rondel.decoding import Particle
from rondel.decoding.interface import Floats
from rondel.verse.writer.constraint import VerseState
from rondel.verse.writer.spelling import Speller

Weights = Mapping[str, Floats]


def features(states: Floats, surprises: Sequence[float]) -> Floats:
    """Of a line as far as it goes, from the model's state after each token and its surprise at each."""
    last = [0.0, 0.0, *surprises][-3:]
    plain = np.array([sum(surprises), max(surprises), *last, len(surprises), 1], np.float32)
    return np.concatenate([states[-1], states.mean(0), plain])


class Judge:
    """`weights` give the log odds that a line is faulty: a row for one that is `begun`, and one for a `whole` one.

    A verdict is `strictness` times the log of the chance that all is well so far.
    """

    def __init__(self, weights: Weights, speller: Speller, strictness: float) -> None:
        self._weights, self._breaks, self._strictness = weights, speller.breaks, strictness

    def verdict(self, network: Any, particle: Particle[VerseState], before: Any, after: Any) -> float:
        tokens = particle.tokens
        start = next((at for at in range(len(tokens) - 1, 0, -1) if self._breaks(tokens[at - 1])), 0)
        settled, length = particle.verdicts[start - 1] if start else 0.0, len(tokens) - start
        if (whole := self._breaks(tokens[-1])) and length == 1:  # a blank line
            return settled
        states = network.states(after[len(before) + 1 - length : len(before) + 1])
        odds = self.log_odds(states, particle.surprises[start:], particle.state if whole else None)
        return settled - self._strictness * float(np.logaddexp(0, odds))

    def log_odds(self, states: Floats, surprises: Sequence[float], ended: VerseState | None) -> float:
        return float(self._weights["whole" if ended else "begun"] @ features(states, surprises))

    def doubts(self, particle: Particle[VerseState]) -> list[float]:
        """For each of its lines, the chance that it is faulty."""
        ends = enumerate(map(self._breaks, particle.tokens))
        verdicts = [particle.verdicts[at] for (_, blank), (at, breaks) in pairwise(ends) if breaks and not blank]
        return [1 - exp((after - before) / self._strictness) for before, after in pairwise([0.0, *verdicts])]
