"""Each way of writing in a meter, as a small weighted automaton over syllables on and off the beat."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# On a beat: a plain one, one straight after another, and that of an inverted foot. Then off the beat:
# before the first one, after a plain one, and after an inverted one.
BEAT, CLASH, INVERTED, LEAD1, LEAD2, GAP1, GAP2, GAP3, INVERTED1, INVERTED2, START = range(11)
STATES = 11
ON = slice(0, 3)
ON_BEAT = np.arange(STATES) < ON.stop
NEEDS_PAUSE = np.isin(np.arange(STATES), (CLASH, INVERTED))


class MeterType(NamedTuple):
    """The chances of 0, 1, ... syllables before the first beat, between two beats, and after the last.

    `inversions` are the chances of a trochee for an iamb at the line's start and after a pause in it.
    """

    foot: str
    loose: bool
    share: float
    leads: tuple[float, float, float]
    gaps: tuple[float, float, float, float]
    tails: tuple[float, float, float]
    inversions: tuple[float, float] = (0.0, 0.0)

    @property
    def triple(self) -> bool:
        return self.foot in ("anapestic", "dactylic")

    def transitions(self) -> NDArray[np.float64]:
        moves = np.zeros((STATES, STATES))
        moves[[START, LEAD1, LEAD2], BEAT] = self.leads
        moves[[BEAT, GAP1, GAP2, GAP3], [CLASH, BEAT, BEAT, BEAT]] = self.gaps
        moves[[START, BEAT], INVERTED] = self.inversions
        moves[[START, LEAD1, BEAT, GAP1, GAP2], [LEAD1, LEAD2, GAP1, GAP2, GAP3]] = 1
        moves[[INVERTED, INVERTED1, INVERTED2], [INVERTED1, INVERTED2, BEAT]] = 1
        moves[CLASH] = moves[BEAT]
        return moves

    def endings(self) -> NDArray[np.float64]:
        stops = np.zeros(STATES)
        stops[[BEAT, GAP1, GAP2]] = self.tails
        stops[CLASH] = stops[BEAT]
        return stops
