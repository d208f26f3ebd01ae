"""Choose the pitches for a rhythm, with the melody network, so that they can be sung and cadences rhyme."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from rondel.decoding import Options, search
from rondel.decoding.interface import Floats
from rondel.errors import RondelError
from rondel.models.onnx_model import Slots
from rondel.music.rhythms import DURATIONS
from rondel.music.time import QUARTER
from rondel.music.writer.features import LOWEST, PITCHES, TOKENS, TuneSettings, duration_index, note_rows
from rondel.music.writer.network import network

PARTICLES = 24
SHARPNESS = 1.15
ATTEMPTS = 6
CADENCE = 3  # the notes at the end of a phrase, which move by the same steps in each line of a rhyme
# By semitones, how readily a singer takes an interval, beyond what the network has learned from fiddlers.
LEAPS = np.array([0.7, 1, 1, 1, 1, 1, 0, 0.8, 0.4, 0.4, 0, 0, 0.2, *[0] * PITCHES])
OPEN = np.array([0.1, 1, 0.6, 0.03, 1, 0.15, 0.01])  # the degrees on which a phrase may pause, from the tonic

Tokens = tuple[int, ...]


class Step(NamedTuple):
    """A note to be pitched. Other notes are named by their place among all the steps.

    `left` counts the notes after it in its phrase. It `copies` a note, or `answers` one in a rhyming cadence. `lift` is
    the nats by which each semitone of height is favoured.
    """

    start: int
    length: int
    rows: list[int]
    left: int
    closes: bool
    slurred: bool
    lift: float
    copies: int | None
    answers: int | None


class _Singable:
    """The constraint. It counts in degrees: places in the list of the scale's pitches within the range."""

    def __init__(self, steps: Sequence[Step], setting: TuneSettings, compass: tuple[int, int]) -> None:
        self._steps, self._base = steps, setting.tonic + LOWEST
        low, high = max(compass[0], self._base), min(compass[1], self._base + PITCHES - 1)
        self._scale = np.array([pitch for pitch in range(low, high + 1) if pitch % 12 in setting.key.scale])
        names = np.array([(setting.key.degree(pitch) - setting.key.degree(setting.tonic)) % 7 for pitch in self._scale])
        self._endings = {True: (names == 0) * 1.0, False: OPEN[names]}

    def start(self) -> Tokens:
        return ()

    def advance(self, state: Tokens, token: int) -> Tokens:
        return (*state, token)

    def complete(self, state: Tokens) -> bool:
        return len(state) == len(self._steps)

    def pitch(self, token: int) -> int:
        return self._base + token // len(DURATIONS)

    def options(self, state: Tokens) -> Options:
        weights = np.zeros(TOKENS, np.float32)
        tokens = (self._scale - self._base) * len(DURATIONS) + duration_index(self._steps[len(state)].length)
        weights[tokens] = self._ease(state) * self._form(state)
        return Options(weights, np.full(TOKENS, len(state) + 1))

    def _degree(self, token: int) -> int:
        return int(self._scale.searchsorted(self.pitch(token)))

    def _ease(self, state: Tokens) -> np.ndarray:
        step, recent = self._steps[len(state)], list(map(self.pitch, state[-4:]))
        weights = np.exp(step.lift * (self._scale - self._scale.mean()))
        if not state:
            return np.asarray(weights)
        before, sizes = self._steps[len(state) - 1], np.abs(self._scale - recent[-1])
        weights *= LEAPS[sizes]
        if step.slurred:
            weights *= np.where(sizes == 0, 1e-3, np.where(sizes > 4, 0.05, 1))
        if before.left and (before.length < QUARTER or (len(recent) > 1 and abs(recent[-1] - recent[-2]) > 4)):
            weights *= np.where(sizes > 5, 0.15, 1)
        if step.left < CADENCE - 1:  # so that it can be answered on another degree, and is a tune to answer
            weights *= np.where(sizes > 5, 0, np.where(sizes == 0, 0.15, 1))
        for run in (2, 3):
            weights *= np.where((sizes == 0) & (recent[-run:] == recent[-1:] * run), 0.25, 1)
        if len(recent) == 4 and recent[0] == recent[2] and recent[1] == recent[3]:  # rocking between two notes
            weights *= np.where(self._scale == recent[2], 0.3, 1)
        return np.asarray(weights)

    def _form(self, state: Tokens) -> np.ndarray:
        step, degrees = self._steps[len(state)], np.arange(len(self._scale))
        ending = self._endings[step.closes]
        if step.copies is not None:
            return np.asarray(degrees == self._degree(state[step.copies]))
        if step.answers is None:
            return np.ones(len(degrees)) if step.left else ending
        model = [self._degree(token) for token in state[step.answers : step.answers + step.left + 1]]
        if state and self._steps[len(state) - 1].answers == step.answers - 1 and self._steps[len(state) - 1].left:
            return np.asarray(degrees == self._degree(state[-1]) + model[0] - self._degree(state[step.answers - 1]))
        paths = degrees[:, None] + np.array(model) - model[0]
        inside = ((paths >= 0) & (paths < len(degrees))).all(1)
        return np.asarray(inside * ending[paths[:, -1].clip(0, len(degrees) - 1)])


class _Network:
    def __init__(self, steps: Sequence[Step], setting: TuneSettings) -> None:
        self._network, self._steps, self._setting = copy(network()), steps, setting

    def start(self, prompt: Sequence[int]) -> tuple[Slots, Floats]:
        return self._network.start([self._rows(0, None)])

    def extend(self, contexts: Sequence[Slots], tokens: Sequence[int]) -> tuple[list[Slots], Floats]:
        return self._network.extend(contexts, [self._rows(len(c), token) for c, token in zip(contexts, tokens)])

    def retain(self, contexts: Iterable[Slots]) -> None:
        self._network.retain(contexts)

    def _rows(self, at: int, last: int | None) -> list[int]:
        return self._steps[at].rows + note_rows(self._setting, last, self._steps[at].start, None)


def choose_pitches(
    steps: Sequence[Step], setting: TuneSettings, compass: tuple[int, int], rng: np.random.Generator
) -> list[int]:
    constraint, model = _Singable(steps, setting, compass), _Network(steps, setting)
    for attempt in range(ATTEMPTS):
        if found := search(model, [], constraint, rng, particles=PARTICLES * (1 + attempt), sharpness=SHARPNESS):
            return list(map(constraint.pitch, max(found, key=lambda one: one.log_weight + rng.gumbel()).state))
    raise RondelError("the search found no tune for these words; widen the range")
