"""A judge of sense and of facts. It reads the model's inner states, so it costs no more calls of the model."""

from collections.abc import Sequence
from itertools import pairwise
from math import exp
from typing import Any

import numpy as np

from rondel.decoding import Particle
from rondel.decoding.interface import Floats
from rondel.verse.writer.constraint import VerseState
from rondel.verse.writer.spelling import Speller

SURPRISING = (0, 3, 7)  # nats, beyond each of which a surprise has a weight of its own


def plain_features(surprises: Sequence[float], breaks: bool) -> Floats:
    """Of the last of some tokens, which `breaks` its line or does not. A line's last word is judged at its break."""
    *earlier, own = [0.0, 0.0, *surprises[-3:]][-3:]
    beyond = (max(own - level, 0) for level in SURPRISING)
    return np.array([*beyond, *(breaks * one for one in earlier), breaks, 1], np.float32)


class Judge:
    """`weights` give the log odds that a line goes wrong at a token, from the state after it and its `plain_features`.

    A verdict is `strictness` times the log of the chance that nothing has gone wrong so far.
    """

    def __init__(self, weights: Floats, speller: Speller, strictness: float) -> None:
        self._weights, self._breaks, self._strictness = weights, speller.breaks, strictness

    def verdict(self, network: Any, particle: Particle[VerseState], before: Any, after: Any) -> float:
        settled, breaks = (particle.verdicts or (0.0,))[-1], list(map(self._breaks, particle.tokens[-2:]))
        if breaks == [True, True]:  # a blank line
            return settled
        (state,) = network.states(after[len(before) : len(before) + 1])
        odds = self._weights @ np.concatenate([state, plain_features(particle.surprises, breaks[-1])])
        return settled - self._strictness * float(np.logaddexp(0, odds))

    def doubts(self, particle: Particle[VerseState]) -> list[float]:
        """For each of its lines, the chance that it is faulty."""
        ends = enumerate(map(self._breaks, particle.tokens))
        verdicts = [particle.verdicts[at] for (_, blank), (at, breaks) in pairwise(ends) if breaks and not blank]
        return [1 - exp((after - before) / self._strictness) for before, after in pairwise([0.0, *verdicts])]
