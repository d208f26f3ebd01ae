"""Run the styles' automata over every reading of some lines at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rondel.verse.line import Line
from rondel.verse.meter import LENGTHS
from rondel.verse.scansion.evidence import Reading, readings
from rondel.verse.scansion.styles import NEEDS_PAUSE, ON_BEAT, START, STATES, STYLES

Array = NDArray[np.float64]

BEATS = len(LENGTHS) + 2  # from none to eight, and then "more"
BEAT_SHARE = np.array([0.48, 0.37])  # of all syllables, in duple and in triple meter
CHUNK = 500  # lines to put in one lattice, to bound memory
NO_PAUSE = 0.2  # how much rarer it is for two beats to meet where there is no punctuation
TRANSITIONS = np.array([style.transitions() for style in STYLES])
ENDINGS = np.array([style.endings() for style in STYLES])
FAMILY = np.array([int(style.triple) for style in STYLES])


class Scanned(NamedTuple):
    """A line as it is read. `strain` is how much less likely that is than its words' own best stresses."""

    stress: str
    reading: Reading
    strain: float


class Lattice:
    def __init__(self, lines: Sequence[Line]) -> None:
        by_line = [readings(line) for line in lines]
        self._readings = [reading for found in by_line for reading in found]
        self._line = np.repeat(np.arange(len(lines)), [len(found) for found in by_line])
        self._first = np.searchsorted(self._line, np.arange(len(lines)))
        self._costs = np.array([reading.cost for reading in self._readings])
        rows = [
            [
                (*odds, word.pause and place == len(way.odds))
                for word, way in zip(lines[line].words, reading.ways)
                for place, odds in enumerate(way.odds, 1)
            ]
            for line, reading in zip(self._line.tolist(), self._readings)
        ]
        self._lengths = np.array([len(row) for row in rows])
        flat = np.array([syllable for row in rows for syllable in row]).reshape(-1, 3)
        self._starts = np.cumsum(self._lengths) - self._lengths
        chance = 1 / (1 + np.exp(-flat[:, :2].T))
        self._on, self._off = chance / BEAT_SHARE[:, None], (1 - chance) / (1 - BEAT_SHARE[:, None])
        after_pause = np.roll(flat[:, 2] > 0, 1)
        after_pause[self._starts[self._lengths > 0]] = True
        self._meeting = np.where(NEEDS_PAUSE & ~after_pause[:, None], NO_PAUSE, 1)

    def _emissions(self, syllables: NDArray[np.intp]) -> Array:
        """[family, syllable, state]"""
        either = np.where(ON_BEAT, self._on[:, syllables, None], self._off[:, syllables, None])
        result: Array = either * self._meeting[syllables]
        return result

    def likelihoods(self) -> Array:
        """[style, line, beats]: how well each line fits, summed over its readings and their scansions."""
        totals = np.zeros((len(STYLES), len(self._readings), BEATS))
        live = np.flatnonzero(self._lengths)
        mass = np.zeros((len(STYLES), len(live), BEATS, STATES))
        mass[:, :, 0, START] = np.exp(-self._costs[live])
        for place in range(self._lengths.max()):
            mass = (mass.reshape(len(STYLES), -1, STATES) @ TRANSITIONS).reshape(mass.shape)
            mass *= self._emissions(self._starts[live] + place)[FAMILY, :, None]
            beating = mass[..., ON_BEAT]
            beating[:, :, -2] += beating[:, :, -1]
            mass[:, :, 1:, ON_BEAT] = beating[:, :, :-1]
            mass[:, :, 0, ON_BEAT] = 0
            if (done := self._lengths[live] == place + 1).any():
                totals[:, live[done]] = (mass[:, done] * ENDINGS[:, None, None]).sum(-1)
                mass, live = mass[:, ~done], live[~done]
        return np.add.reduceat(totals, self._first, axis=1)

    def best(self, style: int, lengths: Array) -> list[Scanned | None]:
        """The likeliest scansion of each line, given [line, beats] chances for its length; None if it has none."""
        family = FAMILY[style]
        rows = np.arange(len(self._readings))
        scores = np.zeros((len(rows), BEATS, STATES))
        scores[:, 0, START] = np.exp(-self._costs)
        finals = np.zeros_like(scores)
        history = []
        for place in range(self._lengths.max()):
            going = self._lengths > place
            history.append(scores)
            scores = np.zeros_like(scores)
            for before, after in zip(*np.nonzero(TRANSITIONS[style])):
                reached = history[-1][:, :, before] * TRANSITIONS[style, before, after]
                if ON_BEAT[after]:
                    np.maximum(scores[:, -1, after], reached[:, -1], out=scores[:, -1, after])
                    np.maximum(scores[:, 1:, after], reached[:, :-1], out=scores[:, 1:, after])
                else:
                    np.maximum(scores[:, :, after], reached, out=scores[:, :, after])
            scores[going] *= self._emissions(self._starts[going] + place)[family, :, None]
            done = self._lengths == place + 1
            finals[done] = scores[done] * ENDINGS[style]
        weighted = (finals * lengths[self._line, :, None]).reshape(len(rows), -1)
        peaks = weighted.max(1)
        chosen = np.lexsort((-peaks, self._line))[self._first]
        beats, states = np.divmod(weighted[chosen].argmax(1), STATES)
        ideal = np.append(0, np.log(np.maximum(self._on, self._off)[family]).cumsum())
        ideal = ideal[self._starts + self._lengths] - ideal[self._starts]
        strains = ideal[chosen] - np.log(np.maximum(finals[chosen, beats, states], 1e-300))

        marks = np.zeros((len(chosen), len(history)), np.uint8)
        for place in reversed(range(len(history))):
            rows = np.flatnonzero(self._lengths[chosen] > place)
            marks[rows, place] = on = ON_BEAT[states[rows]]
            into = TRANSITIONS[style].T[states[rows]]
            counted = history[place][chosen[rows], beats[rows] - on] * into
            beyond = history[place][chosen[rows], -1] * into * (on & (beats[rows] == BEATS - 1))[:, None]
            stays = beyond.max(1) > counted.max(1)
            beats[rows] -= on & ~stays
            states[rows] = np.where(stays, beyond.argmax(1), counted.argmax(1))
        return [
            Scanned((row + 48)[: self._lengths[index]].tobytes().decode(), self._readings[index], float(strain))
            if peaks[index]
            else None
            for row, index, strain in zip(marks, chosen, strains)
        ]
