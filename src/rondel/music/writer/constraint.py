"""A tune's form as a constraint on notes: each bar's links, cadence and rhythm."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from rondel.decoding import Options
from rondel.music.kinds import Figure
from rondel.music.relations import RELATIONS
from rondel.music.rhythms import DURATIONS, STEP
from rondel.music.tune import Bar, Note
from rondel.music.writer.features import LOWEST, PITCHES, TOKENS, TuneSettings, bar_rows, note_rows
from rondel.music.writer.harmony import Harmony
from rondel.music.writer.masks import Branch, Demand, Masks, allowed, narrowed
from rondel.music.writer.plan import BarPlan

CHROMATIC = 1e-7  # the weight of a note outside the scale, which comes only when the form demands it
EARLY_CLOSE = 0.003  # the factor on the tonic as a first ending's last note
OUTLINE = 30  # the factor on the note that a varied bar had on that beat
STRIDES = np.tile(np.array(DURATIONS) // STEP, PITCHES)
NOTHING = Options(np.zeros(TOKENS, np.float32), STRIDES)


@dataclass(slots=True)
class BarState:
    """`script` is the bar being copied, if it is not being chosen. With neither it nor branches, this is a dead end."""

    bars: tuple[Bar, ...]
    notes: tuple[Note, ...] = ()
    last: int | None = None
    branches: tuple[Branch, ...] = ()
    script: Bar | None = None
    children: dict[int, "BarState"] = field(default_factory=dict)

    @property
    def now(self) -> int:
        if self.script:
            return self.script.notes[len(self.notes)].start
        return self.notes[-1].end if self.notes else 0


class BarConstraint:
    def __init__(
        self, plans: Sequence[BarPlan], settings: TuneSettings, masks: Masks, unlike: Collection[Bar] = (),
        scale: Mapping[int, float] = {},
    ) -> None:  # fmt: skip
        """No new bar of four notes or more will have the pitches of one in `unlike`. `scale` is as a `Kind` has it."""
        self._plans, self._settings, self._masks = plans, settings, masks
        self._unlike = {bar.pitches for bar in unlike if len(bar.notes) > 3}
        self._steps = settings.time.length // STEP
        scale = scale or {(pitch - settings.tonic) % 12: 1 for pitch in settings.key.scale}
        self._in_scale = np.array([scale.get((LOWEST + at) % 12, CHROMATIC) for at in range(PITCHES)], np.float32)
        self._heights = np.arange(PITCHES, dtype=np.float32)[:, None] + LOWEST + settings.tonic - settings.centre
        self._harmony, self._furthest = Harmony(settings), (0, 0)
        self._column = cache(lambda bits: self._in_scale * (bits >> np.arange(PITCHES) & 1))
        self._rows = cache(self._bar_rows)
        # The bars whose ties are all known once each bar is written: it must leave them possible.
        self._dependants: list[list[int]] = [[] for _ in plans]
        for at, plan in enumerate(plans):
            ties = [(tie.other, tie.relation) for tie in plan.ties if isinstance(tie.other, int)]
            if any(relation != "identical" for _, relation in ties):  # merely to differ is always possible
                self._dependants[max(ties)[0]].append(at)

        self._start = self._begin((), None)

    @property
    def stuck(self) -> int:
        """The bar whose links ended the furthest search that they ended."""
        return self._furthest[1]

    def start(self) -> BarState:
        """Always the same one, so that the search and the network share the states that follow."""
        return self._start

    def complete(self, state: BarState) -> bool:
        return len(state.bars) == len(self._plans)

    def options(self, state: BarState) -> Options:
        done = len(state.bars) * self._steps
        if state.script:
            weights = np.zeros(TOKENS, np.float32)
            weights[self._settings.token(state.script.notes[len(state.notes)])] = 1
            following = state.script.notes[len(state.notes) + 1 :]
            return Options(weights, np.full(TOKENS, done + (following[0].start // STEP if following else self._steps)))
        if not state.branches:
            return NOTHING
        table = np.zeros((PITCHES, len(DURATIONS)), np.float32)
        for duration, pitches in allowed(state.branches, len(state.notes), (state.last or 0) // len(DURATIONS)).items():
            table[:, duration] = self._column(pitches)
        plan = self._plans[len(state.bars)]
        if plan.chords:
            table *= self._harmony.weights(plan.chords, state.now)
        for note in plan.theme.notes if plan.theme and state.now % self._settings.time.beat == 0 else ():
            table[self._settings.pitch_index(note.pitch)] *= OUTLINE if note.start == state.now else 1
        if plan.pauses:
            table[-LOWEST % 12 :: 12, state.now + np.array(DURATIONS) == self._settings.time.length] *= EARLY_CLOSE
        if plan.lift:
            table *= np.exp(plan.lift * self._heights)
        if opening := plan.opening[len(state.notes) :]:
            table = (np.arange(TOKENS) == self._settings.token(opening[0])).astype(np.float32)
        return Options(table.ravel(), STRIDES + (done + state.now // STEP))

    def advance(self, state: BarState, token: int) -> BarState:
        if token not in state.children:
            state.children[token] = self._after(state, token)
        return state.children[token]

    def rows(self, state: BarState) -> list[int]:
        """What the network is given to predict the state's next note."""
        hint = self._plans[len(state.bars)].hint
        linked = self._bar(hint[0], state.bars) if hint else None
        return self._rows(len(state.bars)) + note_rows(self._settings, state.last, state.now, linked)

    def branches(self, at: int, bars: Sequence[Bar]) -> tuple[Branch, ...]:
        """For bar `at`, as far as its ties are to `bars` or to given ones."""
        plan = self._plans[at]
        known = (tie for tie in plan.ties if isinstance(tie.other, Bar) or tie.other < len(bars))
        demands = tuple(Demand(tie.relation, self._bar(tie.other, bars), tie.wanted) for tie in known)
        return self._masks.branches(demands, plan.cadence, plan.figure.lengths if plan.figure else ())

    def _after(self, state: BarState, token: int) -> BarState:
        at = len(state.notes)
        if state.script:
            if at + 1 == len(state.script.notes):
                return self._begin((*state.bars, state.script), token)
            return BarState(state.bars, state.script.notes[: at + 1], token, (), state.script)
        plan, note = self._plans[len(state.bars)], self._settings.note(token, state.now)
        if plan.chords and at >= len(plan.opening):
            note = note._replace(pitch=self._harmony.sounded(plan.chords, note.start, note.pitch))
        notes = (*state.notes, note)
        if notes[-1].end < self._settings.time.length:
            branches = narrowed(state.branches, at, (state.last or 0) // len(DURATIONS), *divmod(token, len(DURATIONS)))
            return BarState(state.bars, notes, token, branches)
        bar = Bar(_with_rests(notes, plan.figure) if plan.figure else notes, self._settings.time, self._settings.key)
        kept = all(RELATIONS[t.relation].degree(bar, self._bar(t.other, state.bars)) == t.wanted for t in plan.ties)
        bars, number = (*state.bars, bar), len(state.bars)
        if kept and bar.pitches not in self._unlike:
            if (blocked := next((n for n in self._dependants[number] if not self.branches(n, bars)), None)) is None:
                return self._begin(bars, token)
            number = blocked
        self._furthest = max(self._furthest, (len(state.bars), number))
        return BarState(state.bars, (), token)

    def _begin(self, bars: tuple[Bar, ...], last: int | None) -> BarState:
        if len(bars) == len(self._plans):
            return BarState(bars)
        plan = self._plans[len(bars)]
        script = plan.given or (bars[plan.copy_of] if plan.copy_of is not None else None)
        if script and not script.notes:  # held over from the bar before
            return self._begin((*bars, script), last)
        branches = () if script else self.branches(len(bars), bars)
        self._furthest = self._furthest if script or branches else max(self._furthest, (len(bars), len(bars)))
        return BarState(bars, (), last, branches, script)

    def _bar_rows(self, at: int) -> list[int]:
        plan = self._plans[at]
        other, relations = plan.hint or (at, ())
        distance = at - other if isinstance(other, int) else 8
        return bar_rows(self._settings, at, plan.place, len(self._plans) - 1 - at, plan.cadence, distance, relations)

    @staticmethod
    def _bar(other: int | Bar, bars: Sequence[Bar]) -> Bar:
        return bars[other] if isinstance(other, int) else other


def _with_rests(notes: Sequence[Note], figure: Figure) -> tuple[Note, ...]:
    starts = [start for start, _ in figure.rests]
    ends = (min([note.end, *(start for start in starts if start >= note.start)]) for note in notes)
    return tuple(note._replace(length=end - note.start) for note, end in zip(notes, ends) if end > note.start)
