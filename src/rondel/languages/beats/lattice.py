"""Run the automaton of each meter type over every reading of some lines at once."""

from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rondel.form.model import cut
from rondel.languages import Line
from rondel.languages.beats.evidence import Reading, readings
from rondel.languages.beats.meter_types import CLASH, GAP1, NEEDS_PAUSE, ON, ON_BEAT, START, STATES
from rondel.languages.beats.prosody import Prosody, prosody_of
from rondel.languages.meter import LENGTHS
from rondel.languages.threads import one_thread

Array = NDArray[np.float64]

BEATS = len(LENGTHS) + 2  # from none to eight, and then "more"
BEAT_SHARE = np.array([0.48, 0.37])  # of all syllables, in duple and in triple meter
SHORT = 24  # syllables over which single precision has the range to sum paths
CHUNK = 500  # lines to put in one lattice, to bound memory
NO_PAUSE = 0.2  # how much rarer it is for two beats to meet where there is no punctuation


class Automata:
    """A language's meter types, as arrays with a row for each."""

    def __init__(self, prosody: Prosody) -> None:
        self.transitions = np.array([meter_type.transitions() for meter_type in prosody.meter_types])
        self.arrivals = np.ascontiguousarray(self.transitions.swapaxes(1, 2))
        # [rank, state]: the states that lead to each, padded with ones that do not. Off the beat, only GAP1 has two.
        possible = self.transitions.any(0)
        self.sources = np.argsort(~possible, axis=0, kind="stable")[: possible.sum(0).max()]
        self.endings = np.array([meter_type.endings() for meter_type in prosody.meter_types])
        self.family = np.array([int(meter_type.triple) for meter_type in prosody.meter_types])


_automata = cache(Automata)


class Scanned(NamedTuple):
    """A line as it is read. `strain` is how much less likely that is than its words' own best stresses."""

    stress: str
    reading: Reading
    strain: float

    @property
    def by_word(self) -> list[str]:
        return list(map("".join, cut(self.stress, (len(way.odds) for way in self.reading.ways))))


class Lattice:
    """Arrays have a row for each reading, or for each syllable of each reading, in the order of the lines."""

    def __init__(self, lines: tuple[Line, ...]) -> None:
        self._types = _automata(prosody_of(lines[0].lexicon))
        by_line = [readings(line) for line in lines]
        self._readings = [reading for found in by_line for reading in found]
        self._line = np.repeat(np.arange(len(lines)), [len(found) for found in by_line])
        self._first = np.searchsorted(self._line, np.arange(len(lines)))
        self._chances = np.exp([-reading.cost for reading in self._readings])
        rows = [[odds for way in reading.ways for odds in way.odds] for reading in self._readings]
        self._lengths = np.array([len(row) for row in rows])
        self._starts = np.cumsum(self._lengths) - self._lengths
        odds = np.fromiter(chain.from_iterable(chain.from_iterable(rows)), float).reshape(-1, 2).T
        chance = 1 / (1 + np.exp(-odds))
        on, off = chance / BEAT_SHARE[:, None], (1 - chance) / (1 - BEAT_SHARE[:, None])
        word_ends = np.cumsum([len(way.odds) for reading in self._readings for way in reading.ways], dtype=int)
        pauses = [word.pause for line, found in zip(lines, by_line) for word in line.words * len(found)]
        after_pause = np.zeros(odds.shape[1] + 1, bool)
        after_pause[word_ends[np.array(pauses, bool)]] = after_pause[self._starts] = True
        meeting = np.where(NEEDS_PAUSE[:, None] & ~after_pause[:-1], NO_PAUSE, 1)
        # [family, state, syllable], and a last column of nothing for readings that have ended
        self._emissions = np.zeros((2, STATES, odds.shape[1] + 1))
        self._emissions[..., :-1] = np.where(ON_BEAT[:, None], on[:, None], off[:, None]) * meeting
        places = np.arange(self._lengths.max())[:, None]
        self._columns = np.where(places < self._lengths, self._starts + places, -1)
        ideal = np.zeros((2, odds.shape[1] + 1))
        ideal[:, 1:] = np.log(np.maximum(on, off)).cumsum(1)
        self._ideal = ideal[:, self._starts + self._lengths] - ideal[:, self._starts]
        self._trellises: dict[int, Array] = {}

    def likelihoods(self) -> Array:
        """[meter_type, line, beats]: how well each line fits, summed over its readings and their scansions."""
        types = len(self._types.family)
        totals = np.zeros((types, BEATS, len(self._readings)))
        kind = np.float32 if len(self._columns) <= SHORT else np.float64
        mass, moved = np.zeros((2, types, STATES, BEATS, len(self._readings)), kind)
        mass[:, START, 0] = self._chances
        arrivals, emissions = self._types.arrivals.astype(kind), self._emissions.astype(kind)
        flat = types, STATES, -1
        with one_thread():
            for place, columns in enumerate(self._columns, 1):
                np.matmul(arrivals, mass.reshape(flat), out=moved.reshape(flat))
                np.multiply(moved, emissions[..., columns][self._types.family, :, None], out=mass)
                _count_beat(mass[:, ON], np.add)
                if len(done := np.flatnonzero(self._lengths == place)):
                    totals[..., done] = (self._types.endings[:, None] @ mass[..., done].reshape(flat)).reshape(
                        types, BEATS, -1
                    )
        return np.add.reduceat(totals, self._first, axis=2).swapaxes(1, 2)

    def _trellis(self, meter_type: int) -> Array:
        """[syllables read, state, beats, reading]: the chance of the best path to there."""
        if meter_type not in self._trellises:
            trellis = np.empty((len(self._columns) + 1, STATES, BEATS, len(self._readings)))
            trellis[0] = 0
            trellis[0, START, 0] = self._chances
            sources = self._types.sources
            weights = self._types.transitions[meter_type][sources, np.arange(STATES)][..., None, None]
            emissions = self._emissions[self._types.family[meter_type]]
            for before, after, columns in zip(trellis, trellis[1:], self._columns):
                np.multiply(before[sources[0]], weights[0], out=after)
                np.maximum(after[ON], (before[sources[1:, ON]] * weights[1:, ON]).max(0), out=after[ON])
                np.maximum(after[GAP1], before[CLASH], out=after[GAP1])
                after *= emissions[:, None, columns]
                _count_beat(after[ON], np.maximum)
            self._trellises[meter_type] = trellis
        return self._trellises[meter_type]

    def best(self, meter_type: int, lengths: Array, closing: Array | None = None) -> list[Scanned | None]:
        """The likeliest scansion of each line, given [line, beats] chances for its length; None if it has none.

        `closing` has a factor for each line on the odds that it ends on a beat.
        """
        trellis = self._trellis(meter_type)
        rows = np.arange(len(self._readings))
        finals = trellis[self._lengths, :, :, rows] * self._types.endings[meter_type, :, None]
        closed = 1 if closing is None else np.where(ON_BEAT, closing[self._line, None], 1)[..., None]
        weighted = (finals * closed * lengths[self._line, None]).reshape(len(rows), -1)
        peaks = weighted.max(1)
        chosen = np.lexsort((-peaks, self._line))[self._first]
        states, beats = np.divmod(weighted[chosen].argmax(1), BEATS)
        strains = self._ideal[self._types.family[meter_type], chosen] - np.log(
            np.maximum(finals[chosen, states, beats], 1e-300)
        )

        counts = self._lengths[chosen]
        marks = np.zeros((len(chosen), len(self._columns)), np.uint8)
        for back in range(1, counts.max() + 1):  # a line that is done wraps round, to marks that are not read
            place, on = counts - back, ON_BEAT[states]
            marks[np.arange(len(chosen)), place] = on
            into = self._types.arrivals[meter_type, states]
            counted = trellis[place, :, np.maximum(beats - on, 0), chosen] * into
            stays = on & (beats == BEATS - 1)
            if stays.any():  # past the last count, a beat may have come from that count too
                beyond = trellis[place, :, -1, chosen] * into
                stays &= beyond.max(1) > counted.max(1)
                counted[stays] = beyond[stays]
            beats, states = beats - (on & ~stays), counted.argmax(1)
        return [
            Scanned(row[:count].tobytes().decode(), self._readings[index], strain) if peaks[index] else None
            for row, count, index, strain in zip(marks + ord("0"), counts, chosen, strains.tolist())
        ]


lattice = lru_cache(maxsize=4)(Lattice)


def _count_beat(beating: Array, combine: np.ufunc) -> None:
    """Move [..., beats, reading] on by one beat. The last count stands for all greater ones too."""
    combine(beating[..., -2, :], beating[..., -1, :], out=beating[..., -2, :])
    beating[..., 1:, :] = beating[..., :-1, :]
    beating[..., 0, :] = 0
