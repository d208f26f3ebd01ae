"""A melody in sung phrases: choose each one's rhythm, plan its notes, and search for their pitches."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from rondel.errors import RondelError, require
from rondel.form.model import cut
from rondel.music.key import Key, parse_key
from rondel.music.time import QUARTER, Time
from rondel.music.tune import PACES, Note, Span, Tune
from rondel.music.writer.features import TuneSettings, bar_rows
from rondel.music.writer.figures import Choose, Figure, onsets_of, pulse_of, pulses, upbeat
from rondel.music.writer.phrases import CADENCE, NotePlan, PhraseConstraint
from rondel.music.writer.search import Pass, search_notes

SINGABLE = (60, 76)  # C4 to E5
KEYS = ("G", "F", "D", "G", "F", "D", "C", "Eb")
DUPLE_TIMES = (Time(4, 4), Time(4, 4), Time(3, 4), Time(6, 8))
TRIPLE_TIMES = (Time(6, 8), Time(6, 8), Time(3, 4))
TEMPOS = {Time(4, 4): 112, Time(2, 2): 132, Time(2, 4): 72, Time(3, 4): 138, Time(6, 8): 120}
# Which phrases of a quatrain open as an earlier one did: ABAC, AABA and their kin.
HABITS: list[dict[int, int]] = [{2: 0}, {2: 0}, {2: 0}, {1: 0, 3: 0}, {3: 0}, {3: 1}]
ECHOED = 0.65  # in other strains, the chance that a phrase opens like the one that it rhymes with
LIFT = 0.07  # nats a semitone, in the phrase that is a strain's high point
PASSES = [Pass(24 * n) for n in range(1, 7)]


class PhrasePlan(NamedTuple):
    """`beats` is its pattern, and `following` that of the phrase after it. It `answers` an earlier phrase's cadence.

    `sung` is given its rhythm, and says on which onsets a syllable begins. The other notes are slurred.
    """

    beats: str
    following: str
    strain: int
    closes: bool
    answers: int | None
    sung: Callable[[Tune], Collection[int]]


def write_phrases(
    plans: Sequence[PhrasePlan], triple: bool, key: Key | None, time: Time | None, compass: tuple[int, int] | None,
    seed: int,
) -> list[Tune]:  # fmt: skip
    """Each is timed from its first bar line. `triple` says that the beats mostly come in threes."""
    rng, (low, high) = np.random.default_rng(seed), compass or SINGABLE
    times = TRIPLE_TIMES if triple else DUPLE_TIMES
    time = time or times[rng.integers(len(times))]
    keys = [one for one in ([key] if key else map(parse_key, KEYS)) if (one.tonic - low) % 12 <= high - low]
    require(bool(keys), f"the range has no tonic of {key} for the tune to close on")
    key, echoes = keys[rng.integers(len(keys))], _echoes(plans, rng)
    drawn = cache(lambda phrase, pulse: rng.random())

    def figure(phrase: int, pulse: int, figures: Sequence[Figure]) -> Figure:
        return figures[int(drawn(echoes.get(phrase, phrase), pulse) * len(figures))]

    rhythms = [_rhythm(plan, time, key, partial(figure, at)) for at, plan in enumerate(plans)]
    sizes = [len(one.notes) for one in rhythms]
    quarters = sum(len(one.spans) for one in rhythms) * time.length / QUARTER
    pace = next(name for name, limit in PACES.items() if sum(sizes) < limit * quarters)
    settings = TuneSettings(key, time, pace, (low + high + 1) // 2)
    constraint = PhraseConstraint(list(_note_plans(plans, rhythms, echoes, settings)), settings, (low, high))
    if (tokens := search_notes(constraint, PASSES, rng)) is None:
        raise RondelError("the search found no tune for these words; widen the range")
    return [
        replace(one, notes=tuple(note._replace(pitch=constraint.pitch(token)) for note, token in zip(one.notes, own)))
        for one, own in zip(rhythms, cut(tokens, sizes))
    ]


def _strains(plans: Sequence[PhrasePlan]) -> list[list[int]]:
    return [list(members) for _, members in groupby(range(len(plans)), lambda at: plans[at].strain)]


def _echoes(plans: Sequence[PhrasePlan], rng: np.random.Generator) -> dict[int, int]:
    """For each phrase that opens as an earlier one did, that one."""
    echoes: dict[int, int] = {}
    for own in _strains(plans):
        if len(own) == 4:
            echoes |= {own[late]: own[early] for late, early in HABITS[rng.integers(len(HABITS))].items()}
        else:
            echoes |= {at: to for at in own if (to := plans[at].answers) in own and rng.random() < ECHOED}
    return echoes


def _rhythm(plan: PhrasePlan, time: Time, key: Key, choose: Choose) -> Tune:
    """With no pitches yet. A closing note that would be cut short is held for a bar more."""
    onsets, length = onsets_of(plan.beats, time, plan.following, choose), pulses(plan.beats) * pulse_of(time)
    lead = -min(upbeat(plan.following, time), default=0)
    while length - lead - onsets[-1] < (min(2 * QUARTER, pulse_of(time)) if plan.closes else 1):
        length += time.length
    notes = tuple(Note(0, start, end - start) for start, end in pairwise([*onsets, length - lead]))
    return Tune(notes, tuple(Span(start, time.length, time, key) for start in range(0, length, time.length)))


def _note_plans(
    plans: Sequence[PhrasePlan], rhythms: Sequence[Tune], echoes: dict[int, int], settings: TuneSettings
) -> Iterator[NotePlan]:
    firsts = list(accumulate((len(rhythm.notes) for rhythm in rhythms), initial=0))
    for own in _strains(plans):
        origins = list(accumulate((len(rhythms[at].spans) for at in own), initial=0))
        peak = next((at for at in reversed(own[:-1]) if at not in echoes and at != own[0]), None)
        for at, origin in zip(own, origins):
            plan, notes, sung = plans[at], rhythms[at].notes, plans[at].sung(rhythms[at])
            echoed = enumerate(rhythms[echoes[at]].notes, firsts[echoes[at]]) if at in echoes else ()
            model = {note.start: number for number, note in echoed}
            rhymed = min(CADENCE, len(notes), len(rhythms[plan.answers].notes)) if plan.answers is not None else 0
            for number, note in enumerate(notes):
                bar, start = divmod(note.start, settings.time.length)
                left, to_come = len(notes) - 1 - number, origins[-1] - 1 - origin - bar
                resting = bar == notes[-1].start // settings.time.length and notes[-1].length > QUARTER
                cadence = ("closed" if plan.closes else "open") if resting else ""
                yield NotePlan(
                    start=start,
                    length=note.length,
                    rows=bar_rows(settings, max(origin + bar, 0), (7 - to_come) % 8, to_come, cadence, 0, ()),
                    left=left,
                    closes=plan.closes,
                    slurred=note.start not in sung,
                    lift=LIFT * (at == peak),
                    copies=model.get(note.start) if left > CADENCE and 2 * number <= len(notes) else None,
                    answers=firsts[(plan.answers or 0) + 1] - 1 - left if left < rhymed else None,
                )
