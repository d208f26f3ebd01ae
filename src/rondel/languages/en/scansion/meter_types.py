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


METER_TYPES = (
    MeterType("iambic", False, 0.55, (0.006, 0.9, 0.004), (0.001, 0.98, 0.015, 0), (0.93, 0.068, 0.002), (0.1, 0.025)),
    MeterType("iambic", True, 0.12, (0.08, 0.73, 0.13), (0.02, 0.79, 0.19, 0.001), (0.88, 0.115, 0.005), (0.06, 0.01)),
    MeterType("iambic", True, 0.04, (0.4, 0.55, 0.01), (0.004, 0.98, 0.015, 0), (0.85, 0.148, 0.002), (0.04, 0.005)),
    MeterType("trochaic", False, 0.1, (0.96, 0.03, 0.01), (0.004, 0.985, 0.05, 0), (0.5, 0.49, 0.01)),
    MeterType("trochaic", True, 0.02, (0.8, 0.14, 0.06), (0.03, 0.8, 0.18, 0.001), (0.5, 0.47, 0.03)),
    MeterType("anapestic", False, 0.07, (0.02, 0.48, 0.5), (0.004, 0.015, 0.965, 0.003), (0.8, 0.19, 0.01)),
    MeterType("anapestic", True, 0.04, (0.08, 0.5, 0.42), (0.02, 0.35, 0.63, 0.006), (0.8, 0.19, 0.01)),
    MeterType("dactylic", False, 0.02, (0.93, 0.05, 0.02), (0.02, 0.03, 0.955, 0.004), (0.4, 0.45, 0.15)),
    MeterType("dactylic", True, 0.01, (0.93, 0.05, 0.02), (0.06, 0.25, 0.7, 0.006), (0.3, 0.65, 0.05)),
    MeterType("", True, 0.03, (0.33, 0.44, 0.23), (0.15, 0.55, 0.27, 0.03), (0.62, 0.3, 0.08)),
)
FREE = len(METER_TYPES) - 1
