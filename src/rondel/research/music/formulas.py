"""The relations between bars as formulas for Z3, over the pitches and lengths of one bar's notes."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import Any

from z3 import And, BoolVal, Not, Or

from rondel.music import relations
from rondel.music.relations import LEAP, PREFIX, SCALES, SUFFIX, WHOLE, steps
from rondel.music.time import EIGHTH
from rondel.music.tune import Bar

Term = Any  # of Z3
COMPASS = range(55, 85)  # the pitches that the formulas hold for


def formula(name: str, pitches: Sequence[Term], lengths: Sequence[Term], other: Bar, unit: int) -> Term:
    """That a bar with these notes, one after another, has the relation with `other`. Lengths count `unit` ticks."""
    part = PREFIX if name.endswith("prefix") else SUFFIX if name.endswith("suffix") else WHOLE
    ours, theirs = pitches[part], other.pitches[part]
    onsets = [0, *accumulate(lengths[:-1])]
    units, starts = ([_whole(ticks, unit) for ticks in values] for values in (other.lengths, other.onsets))
    same_rhythm = And(_equal(lengths, units), _equal(onsets, starts))
    match name.removesuffix("-prefix").removesuffix("-suffix"):
        case "pitch-classes" | "pitch-class":
            return And(len(ours) == len(theirs), *(_in_classes(a, frozenset({b % 12})) for a, b in zip(ours, theirs)))
        case "one-pitch-apart":
            return And(_within(ours, theirs, 1), Not(_equal(ours, theirs)))
        case "similar-intervals":
            gaps = [a - b for a, b in zip(steps(ours), other.intervals)]
            return And(len(ours) == len(theirs), *(And(gap <= 2, gap >= -2) for gap in gaps))
        case "interval":
            return _equal(steps(ours), steps(theirs))
        case "note":
            return And(_equal(ours, theirs), _equal(lengths[part], units[part]))
        case "rhythm":
            return same_rhythm
        case "similar-rhythm":
            return _within(lengths, units, 2)
        case "nested-onsets":
            inside = And(*(Or(*(a == b for b in starts)) for a in onsets))
            return Or(inside, And(*(Or(*(a == b for a in onsets)) for b in starts)))
        case "contour":
            return And(_contour(ours, theirs), _contour(lengths[part], other.lengths[part]))
        case "half":
            return _half(pitches, lengths, onsets, other, unit)
        case "leaps":
            return Or(*(Or(step > LEAP, step < -LEAP) for step in steps(ours))) == relations.has_leap(other)
        case "scale":
            fitting = (scale for scale in SCALES if {pitch % 12 for pitch in theirs} <= scale)
            return Or(*(And(*(_in_classes(pitch, scale) for pitch in ours)) for scale in fitting))
        case "syncopation":
            beats = range(other.time.beat // unit, other.time.length // unit, other.time.beat // unit)
            held = (
                And(start > beat - beats.step, start < beat, start + length > beat)
                for start, length in zip(onsets, lengths)
                for beat in beats
            )
            return Or(*held) == relations.has_syncopation(other)
        case "quick-notes":
            quick = (And(a < -(-EIGHTH // unit), b < -(-EIGHTH // unit)) for a, b in pairwise(lengths))
            return Or(*quick) == relations.has_quick_notes(other)
        case "identical":
            return And(same_rhythm, _equal(ours, theirs))
        case _:
            return And(same_rhythm, _transposed(ours, other))


def _whole(ticks: int, unit: int) -> int:
    """A time that is off the grid becomes one that no note has."""
    return -1 if ticks % unit else ticks // unit


def _equal(a: Sequence[Term], b: Sequence[int]) -> Term:
    return And(*(x == y for x, y in zip(a, b))) if len(a) == len(b) else BoolVal(False)


@lru_cache(maxsize=2**12)
def _in_classes(pitch: Term, classes: frozenset[int]) -> Term:
    return Or(*(pitch == value for value in COMPASS if value % 12 in classes))


def _contour(a: Sequence[Term], b: Sequence[int]) -> Term:
    ways = relations.contour(b)
    moves = (step > 0 if way > 0 else step < 0 if way else step == 0 for step, way in zip(steps(a), ways))
    return And(len(a[1:]) == len(ways), *moves)


def _within(a: Sequence[Term], b: Sequence[int], edits: int) -> Term:
    @cache
    def rest(i: int, j: int, left: int) -> Term:
        if left < abs(len(a) - i - len(b) + j) or i == len(a) or j == len(b):
            return BoolVal(left >= abs(len(a) - i - len(b) + j))
        spent = (rest(i + x, j + y, left - 1) for x, y in ((1, 1), (1, 0), (0, 1)) if left)
        return Or(And(a[i] == b[j], rest(i + 1, j + 1, left)), *spent)

    return rest(0, 0, edits)


def _half(pitches: Sequence[Term], lengths: Sequence[Term], onsets: Sequence[Term], other: Bar, unit: int) -> Term:
    middle = -(-(other.time.length // 2) // unit)
    ways = []
    for early, notes in zip((True, False), relations.halves(other)):
        if 0 < len(notes) <= len(pitches):
            own = slice(len(notes)) if early else slice(-len(notes), None)
            parts = [
                _equal(pitches[own], [note.pitch for note in notes]),
                _equal(onsets[own], [_whole(note.start, unit) for note in notes]),
            ]
            if early:  # the last note of the first half is cut at the middle
                parts.append(_equal(lengths[own][:-1], [_whole(note.length, unit) for note in notes[:-1]]))
                parts += [notes[-1].end == other.time.length // 2, *(a >= middle for a in onsets[len(notes) :][:1])]
            else:
                parts.append(_equal(lengths[own], [_whole(note.length, unit) for note in notes]))
                parts += [a < middle for a in onsets[: -len(notes)][-1:]]
            ways.append(And(*parts))
    return Or(*ways)


def _transposed(pitches: Sequence[Term], other: Bar) -> Term:
    at_degree = defaultdict(list)
    for pitch in COMPASS:
        at_degree[other.key.degree(pitch)].append(pitch)
    degrees = list(map(other.key.degree, other.pitches))
    return Or(
        *(
            And(*(Or(*(a == b for b in at_degree[degree + shift])) for a, degree in zip(pitches, degrees)))
            for shift in range(-14, 15)
            if shift and degrees
        )
    )
