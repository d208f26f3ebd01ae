"""Fit the plain triads of its key to a tune, by Viterbi over half-bars."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rondel.music.key import NATURALS
from rondel.music.time import QUARTER
from rondel.music.tune import Span, Tune

# By mode: each chord's root in semitones above the tonic, its kind, and its cost in each bar. The tonic's is first.
TRIADS = {
    "major": ((0, "", 0.0), (7, "", 0.05), (5, "", 0.25), (2, "m", 0.55), (9, "m", 0.7), (4, "m", 1.2)),
    "minor": ((0, "m", 0.0), (10, "", 0.2), (7, "", 0.3), (3, "", 0.35), (5, "m", 0.4), (8, "", 0.6), (7, "m", 0.6)),
    "dorian": ((0, "m", 0.0), (10, "", 0.05), (3, "", 0.45), (5, "", 0.5), (7, "m", 0.55)),
    "mixolydian": ((0, "", 0.0), (10, "", 0.1), (5, "", 0.3), (7, "m", 0.5), (2, "m", 0.7)),
    "lydian": ((0, "", 0.0), (2, "", 0.2), (7, "", 0.2), (9, "m", 0.6), (4, "m", 0.7)),
    "phrygian": ((0, "m", 0.0), (1, "", 0.2), (10, "m", 0.3), (5, "m", 0.4), (3, "", 0.5), (8, "", 0.6)),
    "locrian": ((0, "dim", 0.0), (1, "", 0.1), (3, "m", 0.3), (6, "", 0.3), (8, "", 0.4), (10, "m", 0.4)),
}
MISFIT = 3.0  # for a whole bar of notes outside the chord
CHANGE, IN_MID_BAR = 0.1, 0.3
FALLING_FIFTH = 0.15  # off the cost of such a change
OPENING = 0.6  # off the tonic's chord at the start
CLOSE = 2.0  # and at an end on the tonic, where a little also comes off the dominant before it


def with_chords(tune: Tune) -> Tune:
    """A tune that has chord symbols keeps them."""
    if tune.chords:
        return tune
    windows = list(_windows(tune))
    starts = [note.start for note in tune.notes]
    totals, names, back = np.zeros(1), [[""]], []
    for number, (span, start, end) in enumerate(windows):
        symbols = [span.key.note_name(span.key.tonic + root) + kind for root, kind, _ in TRIADS[span.key.mode]]
        costs = _misfits(tune, starts, span, start, end)
        if tune.notes[-1].pitch % 12 == span.key.tonic and number >= len(windows) - 2:
            wanted, bonus = (0, CLOSE) if number == len(windows) - 1 else (7, CLOSE / 5)
            costs -= [bonus * (root == wanted) for root, _, _ in TRIADS[span.key.mode]]
        costs[0] -= OPENING * (not number)
        moves = totals[:, None] + [[_change(old, new, start > span.start) for new in symbols] for old in names[-1]]
        totals = moves.min(0) + costs
        back.append(moves.argmin(0))
        names.append(symbols)
    chosen, path = int(totals.argmin()), []
    for symbols, before in zip(reversed(names), reversed(back)):
        path.append(symbols[chosen])
        chosen = before[chosen]
    path.reverse()
    return replace(tune, chords=tuple((w[1], new) for w, old, new in zip(windows, ["", *path], path) if new != old))


def chord_pitches(symbol: str) -> list[int]:
    """The pitch classes of a symbol's triad, the root first; none if it is not a chord."""
    if not (parts := re.match(r"\(?([A-G])([#b]?)(dim|m(?!aj)|)", symbol)):
        return []
    root = NATURALS[parts[1]] + {"#": 1, "b": -1, "": 0}[parts[2]]
    return [(root + step) % 12 for step in (0, 3 if parts[3] else 4, 6 if parts[3] == "dim" else 7)]


def _windows(tune: Tune) -> Iterator[tuple[Span, int, int]]:
    """Each starts with a note, on a bar line or at a bar's middle beat."""
    onsets = {note.start for note in tune.notes}
    for span in (span for span in tune.spans if span.bar):
        end, middle = span.start + span.length, span.start + span.time.length // 2
        halved = span.time.length // span.time.beat % 2 == 0 and middle < end and middle in onsets
        for start, stop in ((span.start, middle), (middle, end)) if halved else ((span.start, end),):
            if start in onsets:
                yield span, start, stop


def _misfits(tune: Tune, starts: list[int], span: Span, start: int, end: int) -> NDArray[np.float64]:
    """A note counts by its length and its beat."""
    notes = tune.notes[bisect_left(starts, start) : bisect_left(starts, end)]
    weights = np.array([min(n.length, 3 * QUARTER) * (2 if n.start == start else 1) for n in notes], float)
    weights *= [1.0 if span.time.strength(n.start - span.start) >= 0 else 0.7 for n in notes]
    share, costs = max(end - start, notes[0].length) / span.time.length, []
    for root, kind, cost in TRIADS[span.key.mode]:
        tones = chord_pitches(span.key.note_name(span.key.tonic + root) + kind)
        # A seventh sits well on the dominant, and a note a semitone above one of the chord's clashes.
        outside = [
            0 if pitch in tones else 0.4 if root == 7 and (pitch + 2) % 12 == tones[0]
            else 1.2 if (pitch - 1) % 12 in tones or (pitch + 1) % 12 == tones[1] else 1
            for pitch in (note.pitch % 12 for note in notes)
        ]  # fmt: skip
        costs.append(share * (cost + MISFIT * (weights @ outside) / weights.sum()))
    return np.array(costs)


def _change(old: str, new: str, mid_bar: bool) -> float:
    if not old or old == new:
        return 0.0
    fifth = (chord_pitches(old)[0] - chord_pitches(new)[0]) % 12 == 7
    return CHANGE + IN_MID_BAR * mid_bar - FALLING_FIFTH * fifth
