"""The fast form of the relations: given the other bar and a rhythm, what each asks of the pitches.

The answer is a list of clauses, of which one must hold, each being a list of conditions that must all hold.
No clause means that the rhythm has already ruled it out; one empty clause, that any pitches will do.
"""

from collections.abc import Iterable
from itertools import product
from math import prod
from typing import NamedTuple

from rondel.music.key import Key
from rondel.music.relations import LEAP, PREFIX, RELATIONS, SCALES, SUFFIX, WHOLE, contour, halves, has_leap, steps
from rondel.music.tune import Bar

OF_RHYTHM = ("rhythm", "similar-rhythm", "nested-onsets", "syncopation", "quick-notes")
FAR = 127
MOST = 200  # clauses that a negation may have


class Condition(NamedTuple):
    """That a measure of note `at` lies from `low` to `high`; or, if not `wanted`, outside that.

    The measure is its "pitch", "class" or "degree"; whether it is in a "set" of classes; or the "step" to it.
    """

    at: int
    measure: str
    low: int
    high: int
    wanted: bool = True
    classes: frozenset[int] = frozenset()

    def holds(self, before: int, pitch: int, key: Key) -> bool:
        match self.measure:
            case "pitch":
                value = pitch
            case "class":
                value = pitch % 12
            case "set":
                value = int(pitch % 12 in self.classes)
            case "step":
                value = pitch - before
            case _:
                value = key.degree(pitch) - key.degree(before)
        return (self.low <= value <= self.high) == self.wanted


Clause = tuple[Condition, ...]
Clauses = tuple[Clause, ...]
ALWAYS: Clauses = ((),)
NEVER: Clauses = ()


def requiring(name: str, shape: Bar, other: Bar) -> Clauses:
    """`shape` is the new bar with its rhythm, and any pitches."""
    count = len(shape.notes)
    if name in OF_RHYTHM:
        return ALWAYS if RELATIONS[name].degree(shape, other) else NEVER
    part = PREFIX if name.endswith("prefix") else SUFFIX if name.endswith("suffix") else WHOLE
    places, pitches = range(count)[part], other.pitches[part]
    if name == "one-pitch-apart":
        return _one_edit(count, pitches)
    if name == "leaps":
        calm = (_steps(places, [(-LEAP, LEAP)] * count),)
        return _negated(calm) if has_leap(other) else calm
    if name == "scale":
        fitting = (scale for scale in SCALES if {pitch % 12 for pitch in pitches} <= scale)
        return tuple(tuple(Condition(at, "set", 1, 1, True, scale) for at in places) for scale in fitting)
    if name == "half":
        starts = (0, len(halves(shape)[0]))
        return tuple(
            _equal(range(start, count), (note.pitch for note in theirs))
            for start, ours, theirs in zip(starts, halves(shape), halves(other))
            if theirs and [note[1:] for note in ours] == [note[1:] for note in theirs]
        )
    if max(len(places), 1) != max(len(pitches), 1) or not (pitches or name.startswith(("interval", "contour"))):
        return NEVER
    if name.startswith("pitch-class"):
        return (_equal(places, (pitch % 12 for pitch in pitches), "class"),)
    if name.startswith("note"):
        return (_equal(places, pitches),) * (shape.lengths[part] == other.lengths[part])
    if name.startswith("contour"):
        moves = [{-1: (-FAR, -1), 0: (0, 0), 1: (1, FAR)}[way] for way in contour(pitches)]
        return (_steps(places, moves),) * (contour(shape.lengths[part]) == contour(other.lengths[part]))
    if name in ("identical", "transposed"):
        if not RELATIONS["rhythm"].degree(shape, other):
            return NEVER
        degrees = [shape.key.degree(pitch) for pitch in pitches]
        moved = _equal(places[1:], steps(degrees), "degree")
        same_degree = frozenset(p for p in range(pitches[0] - 2, pitches[0] + 3) if shape.key.degree(p) == degrees[0])
        elsewhere = Condition(0, "pitch", min(same_degree), max(same_degree), False)
        return (_equal(places, pitches),) if name == "identical" else ((elsewhere, *moved),)
    slack = 2 if name == "similar-intervals" else 0
    return (_steps(places, [(step - slack, step + slack) for step in steps(pitches)]),)


def forbidding(name: str, shape: Bar, other: Bar) -> Clauses:
    """Exact but for two relations whose negations are too many to list. The finished bar is checked in any case."""
    clauses = requiring(name, shape, other)
    if name == "scale" and clauses:  # a note in none of the scales will do, or else two that share none
        scales = [clause[0].classes for clause in clauses]
        apart = [(a, b) for a in range(12) for b in range(a, 12) if not any({a, b} <= scale for scale in scales)]
        alone = frozenset(a for a, b in apart if a == b)
        if alone:
            return tuple((Condition(at, "set", 1, 1, True, alone),) for at in range(len(shape.notes)))
        return tuple(_equal([at, at + 1], pair, "class") for at in range(len(shape.notes) - 1) for pair in apart[:6])
    return _negated(clauses) if prod(map(len, clauses)) <= MOST else ALWAYS


def _negated(clauses: Clauses) -> Clauses:
    return tuple(tuple(one._replace(wanted=not one.wanted) for one in broken) for broken in product(*clauses))


def _equal(places: Iterable[int], values: Iterable[int], measure: str = "pitch") -> Clause:
    return tuple(Condition(at, measure, value, value) for at, value in zip(places, values))


def _steps(places: range, bounds: list[tuple[int, int]]) -> Clause:
    return tuple(Condition(at, "step", low, high) for at, (low, high) in zip(places[1:], bounds))


def _one_edit(count: int, pitches: tuple[int, ...]) -> Clauses:
    places = range(count)
    without = [(*pitches[:at], *pitches[at + 1 :]) for at in range(len(pitches))]
    others = [[place for place in places if place != at] for at in places]
    if count == len(pitches) - 1:
        return tuple(_equal(places, rest) for rest in without)
    if count == len(pitches) + 1:
        return tuple(_equal(rest, pitches) for rest in others)
    changed = (Condition(at, "pitch", pitch, pitch, False) for at, pitch in enumerate(pitches))
    return tuple((one, *_equal(rest, kept)) for one, rest, kept in zip(changed, others, without)) * (
        count == len(pitches)
    )
