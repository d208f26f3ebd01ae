"""The relations between two bars: the paper's twenty, in its order, then identical and transposed.

A prefix or suffix is three notes; a shorter bar is compared whole.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

from rondel.form import Relation
from rondel.music.key import Key
from rondel.music.time import EIGHTH
from rondel.music.tune import Bar, Note

LEAP = 4  # semitones, beyond which an interval is a leap
SCALES = tuple(Key(fifths).scale for fifths in range(12))
WHOLE, PREFIX, SUFFIX = slice(None), slice(3), slice(-3, None)

Test = Callable[[Bar, Bar], bool]


@lru_cache(maxsize=2**16)
def within_edits(a: tuple[int, ...], b: tuple[int, ...], edits: int) -> bool:
    if a == b or not edits or abs(len(a) - len(b)) > edits:
        return a == b
    at = next((at for at, (x, y) in enumerate(zip(a, b)) if x != y), min(len(a), len(b)))
    return any(within_edits(a[at + i :], b[at + j :], edits - 1) for i, j in ((1, 1), (1, 0), (0, 1)))


def steps(values: Sequence[int]) -> list[int]:
    return [b - a for a, b in pairwise(values)]


def contour(values: Sequence[int]) -> list[int]:
    return [(b > a) - (b < a) for a, b in pairwise(values)]


def halves(bar: Bar) -> tuple[list[Note], list[Note]]:
    """The notes that start in each half. Those of the first are cut at the middle."""
    middle = bar.time.length // 2
    first = [note._replace(length=min(note.end, middle) - note.start) for note in bar.notes if note.start < middle]
    return first, list(bar.notes[len(first) :])


def has_leap(bar: Bar) -> bool:
    return any(abs(interval) > LEAP for interval in bar.intervals)


def has_syncopation(bar: Bar) -> bool:
    beat = bar.time.beat
    return any(note.start % beat and note.start % beat + note.length > beat for note in bar.notes)


def has_quick_notes(bar: Bar) -> bool:
    return any(max(pair) < EIGHTH for pair in pairwise(bar.lengths))


def same_rhythm(a: Bar, b: Bar) -> bool:
    return a.lengths == b.lengths and a.onsets == b.onsets


def _same(view: Callable[[Bar], object]) -> Test:
    return lambda a, b: view(a) == view(b)


def _classes(part: slice) -> Test:
    return _same(lambda bar: [pitch % 12 for pitch in bar.pitches[part]])


def _intervals(part: slice) -> Test:
    return _same(lambda bar: steps(bar.pitches[part]))


def _notes(part: slice) -> Test:
    return _same(lambda bar: (bar.pitches[part], bar.lengths[part]))


def _contours(part: slice) -> Test:
    return _same(lambda bar: (contour(bar.pitches[part]), contour(bar.lengths[part])))


def _similar_intervals(a: Bar, b: Bar) -> bool:
    return len(a.notes) == len(b.notes) and all(abs(x - y) <= 2 for x, y in zip(a.intervals, b.intervals))


def _one_scale(a: Bar, b: Bar) -> bool:
    classes = {pitch % 12 for pitch in a.pitches + b.pitches}
    return any(classes <= scale for scale in SCALES)


def _transposed(a: Bar, b: Bar) -> bool:
    """The same bar from another step of the scale."""
    if not same_rhythm(a, b):
        return False
    shifts = {a.key.degree(x) - a.key.degree(y) for x, y in zip(a.pitches, b.pitches)}
    return len(shifts) == 1 and shifts != {0}


# Each relation's test, and its weight in finding prototypes: those that most bars have count for little.
_TESTS: dict[str, tuple[Test, float]] = {
    "pitch-classes": (_classes(WHOLE), 1.0),
    "pitch-class-prefix": (_classes(PREFIX), 0.5),
    "pitch-class-suffix": (_classes(SUFFIX), 0.4),
    "one-pitch-apart": (lambda a, b: a.pitches != b.pitches and within_edits(a.pitches, b.pitches, 1), 1.0),
    "similar-intervals": (_similar_intervals, 0.4),
    "interval-prefix": (_intervals(PREFIX), 0.2),
    "interval-suffix": (_intervals(SUFFIX), 0.2),
    "note-prefix": (_notes(PREFIX), 0.4),
    "note-suffix": (_notes(SUFFIX), 0.3),
    "rhythm": (same_rhythm, 0.1),
    "similar-rhythm": (lambda a, b: within_edits(a.lengths, b.lengths, 2), 0.03),
    "nested-onsets": (lambda a, b: set(a.onsets) <= set(b.onsets) or set(a.onsets) >= set(b.onsets), 0.03),
    "contour": (_contours(WHOLE), 0.4),
    "contour-prefix": (_contours(PREFIX), 0.05),
    "contour-suffix": (_contours(SUFFIX), 0.05),
    "half": (lambda a, b: any(x == y != [] for x, y in zip(halves(a), halves(b))) or a.notes == b.notes, 0.5),
    "leaps": (_same(has_leap), 0.01),
    "scale": (_one_scale, 0.01),
    "syncopation": (_same(has_syncopation), 0.01),
    "quick-notes": (_same(has_quick_notes), 0.01),
    "identical": (lambda a, b: a.notes == b.notes, 4.0),
    "transposed": (_transposed, 1.5),
}
# What follows from each relation whatever the bars, so that a form need not say it.
IMPLIES = {
    "identical": tuple(name for name in _TESTS if name not in ("one-pitch-apart", "scale", "identical", "transposed")),
    "pitch-classes": ("pitch-class-prefix", "pitch-class-suffix"),
    "note-prefix": ("pitch-class-prefix", "interval-prefix", "contour-prefix"),
    "note-suffix": ("pitch-class-suffix", "interval-suffix", "contour-suffix"),
    "rhythm": ("similar-rhythm", "nested-onsets", "quick-notes"),
    "contour": ("contour-prefix", "contour-suffix"),
    "transposed": ("rhythm", "similar-rhythm", "nested-onsets", "quick-notes"),
}
_NOT_TRANSITIVE = (
    "one-pitch-apart", "similar-intervals", "similar-rhythm", "nested-onsets", "half", "scale", "transposed",
)  # fmt: skip


def _relation(name: str, test: Test, weight: float) -> Relation[Bar]:
    excludes = ("one-pitch-apart", "transposed") if name == "identical" else ()
    return Relation(
        lambda a, b: float(test(a, b)), weight, None, IMPLIES.get(name, ()), excludes, name not in _NOT_TRANSITIVE
    )


RELATIONS = {name: _relation(name, *entry) for name, entry in _TESTS.items()}


def strongest_relations(a: Bar, b: Bar) -> tuple[str, ...]:
    """Those that hold between the bars, less any that another of them implies."""
    holding = [name for name, relation in RELATIONS.items() if relation.degree(a, b)]
    implied = {weaker for name in holding for weaker in IMPLIES.get(name, ())}
    return tuple(name for name in holding if name not in implied)
