"""Sung phrases as a constraint on notes: each has its rhythm, its repeats and its cadence, and is easy to sing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rondel.decoding import Options
from rondel.music.rhythms import DURATIONS
from rondel.music.time import QUARTER
from rondel.music.writer.features import LOWEST, PITCHES, TOKENS, TuneSettings, duration_index, note_rows

CADENCE = 3  # the notes at the end of a phrase, which move by the same steps in each line of a rhyme
THIRD, FOURTH = 4, 5  # semitones

# How readily a singer takes a note, as factors on what the network has learned from fiddlers.
INTERVALS = np.array([0.7, 1, 1, 1, 1, 1, 0, 0.8, 0.4, 0.4, 0, 0, 0.2, *[0] * PITCHES])  # by semitones
PAUSES = np.array([0.1, 1, 0.6, 0.03, 1, 0.15, 0.01])  # by the degree on which an open phrase ends, from the tonic
SLURRED_REPEAT, SLURRED_LEAP = 1e-3, 0.05
AWKWARD_LEAP = 0.15  # from a short note, or after another leap
REPEAT_IN_CADENCE = 0.15
REPEAT_IN_RUN = 0.25  # for a third note alike, and again for a fourth
ROCKING = 0.3  # between two notes

Tokens = tuple[int, ...]


class NotePlan(NamedTuple):
    """A note whose time is settled. Other notes are named by their place among all the plans.

    `rows` describe its bar to the network. `left` counts the notes after it in its phrase. It `copies` a note, or
    `answers` one in a rhyming cadence. `lift` is the nats by which each semitone of height is favoured.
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


class PhraseConstraint:
    """It counts in degrees: places in the list of the scale's pitches within the range."""

    def __init__(self, plans: Sequence[NotePlan], settings: TuneSettings, compass: tuple[int, int]) -> None:
        self._plans, self._settings, self._base, key = plans, settings, settings.tonic + LOWEST, settings.key
        low, high = max(compass[0], self._base), min(compass[1], self._base + PITCHES - 1)
        self._scale = np.array([pitch for pitch in range(low, high + 1) if pitch % 12 in key.scale])
        names = np.array([(key.degree(pitch) - key.degree(settings.tonic)) % 7 for pitch in self._scale])
        self._endings = {True: (names == 0) * 1.0, False: PAUSES[names]}

    def start(self) -> Tokens:
        return ()

    def advance(self, state: Tokens, token: int) -> Tokens:
        return (*state, token)

    def complete(self, state: Tokens) -> bool:
        return len(state) == len(self._plans)

    def rows(self, state: Tokens) -> list[int]:
        plan = self._plans[len(state)]
        return plan.rows + note_rows(self._settings, state[-1] if state else None, plan.start, None)

    def options(self, state: Tokens) -> Options:
        weights = np.zeros(TOKENS, np.float32)
        tokens = (self._scale - self._base) * len(DURATIONS) + duration_index(self._plans[len(state)].length)
        weights[tokens] = self._ease(state) * self._form(state)
        return Options(weights, np.full(TOKENS, len(state) + 1))

    def pitch(self, token: int) -> int:
        return self._base + token // len(DURATIONS)

    def _degree(self, token: int) -> int:
        return int(self._scale.searchsorted(self.pitch(token)))

    def _ease(self, state: Tokens) -> np.ndarray:
        plan, recent = self._plans[len(state)], list(map(self.pitch, state[-4:]))
        weights = np.exp(plan.lift * (self._scale - self._scale.mean()))
        if not state:
            return np.asarray(weights)
        before, sizes = self._plans[len(state) - 1], np.abs(self._scale - recent[-1])
        weights *= INTERVALS[sizes]
        if plan.slurred:
            weights *= np.where(sizes == 0, SLURRED_REPEAT, np.where(sizes > THIRD, SLURRED_LEAP, 1))
        if before.left and (before.length < QUARTER or (len(recent) > 1 and abs(recent[-1] - recent[-2]) > THIRD)):
            weights *= np.where(sizes > FOURTH, AWKWARD_LEAP, 1)
        if plan.left < CADENCE - 1:  # a cadence with no wide leap can be answered on another degree
            weights *= np.where(sizes > FOURTH, 0, np.where(sizes == 0, REPEAT_IN_CADENCE, 1))
        for run in (2, 3):
            weights *= np.where((sizes == 0) & (recent[-run:] == recent[-1:] * run), REPEAT_IN_RUN, 1)
        if len(recent) == 4 and recent[0] == recent[2] and recent[1] == recent[3]:
            weights *= np.where(self._scale == recent[2], ROCKING, 1)
        return np.asarray(weights)

    def _form(self, state: Tokens) -> np.ndarray:
        plan, degrees = self._plans[len(state)], np.arange(len(self._scale))
        ending = self._endings[plan.closes]
        if plan.copies is not None:
            return np.asarray(degrees == self._degree(state[plan.copies]))
        if plan.answers is None:
            return np.ones(len(degrees)) if plan.left else ending
        model = [self._degree(token) for token in state[plan.answers : plan.answers + plan.left + 1]]
        if state and self._plans[len(state) - 1].answers == plan.answers - 1 and self._plans[len(state) - 1].left:
            return np.asarray(degrees == self._degree(state[-1]) + model[0] - self._degree(state[plan.answers - 1]))
        paths = degrees[:, None] + np.array(model) - model[0]
        inside = ((paths >= 0) & (paths < len(degrees))).all(1)
        return np.asarray(inside * ending[paths[:, -1].clip(0, len(degrees) - 1)])
