"""Fit chords to a tune as an accompanist would, by Viterbi over half-bars, with cadences where its phrases end."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rondel.music.key import Key
from rondel.music.symbols import chord_pitches
from rondel.music.time import QUARTER
from rondel.music.tune import Note, Span, Tune

# By mode: each chord's root in semitones above the tonic, its kind, and its cost in each bar. The tonic's is first.
CHORDS = {
    "major": (
        (0, "", 0.0), (7, "", 0.05), (5, "", 0.25), (2, "m", 0.5), (9, "m", 0.7), (4, "m", 1.2),
        (2, "7", 1.3), (4, "7", 1.6), (9, "7", 1.6), (0, "7", 1.3), (10, "", 1.3),
    ),
    "minor": ((0, "m", 0.0), (10, "", 0.2), (7, "", 0.3), (3, "", 0.35), (5, "m", 0.4), (8, "", 0.6), (7, "m", 0.6)),
    "dorian": ((0, "m", 0.0), (10, "", 0.05), (3, "", 0.45), (5, "", 0.5), (7, "m", 0.55)),
    "mixolydian": ((0, "", 0.0), (10, "", 0.1), (5, "", 0.3), (7, "m", 0.5), (2, "m", 0.7)),
    "lydian": ((0, "", 0.0), (2, "", 0.2), (7, "", 0.2), (9, "m", 0.6), (4, "m", 0.7)),
    "phrygian": ((0, "m", 0.0), (1, "", 0.2), (10, "m", 0.3), (5, "m", 0.4), (3, "", 0.5), (8, "", 0.6)),
    "locrian": ((0, "dim", 0.0), (1, "", 0.1), (3, "m", 0.3), (6, "", 0.3), (8, "", 0.4), (10, "m", 0.4)),
}  # fmt: skip
MISFIT = 3.0  # for a whole bar of notes outside the chord
CHANGE, IN_MID_BAR = 0.1, 0.3
FALLING_FIFTH = 0.15  # off the cost of such a change
# Off a chord's cost, by its root: where a phrase opens, and back from the end of one that closes or that pauses.
OPENING = {0: 0.6}
CLOSE = ({0: 2.0}, {7: 0.8, 10: 0.3}, {5: 0.15, 2: 0.2})
PAUSE = {7: 0.4}
RESTED_ON = 0.3  # and off the chord whose root it pauses on


class Window(NamedTuple):
    """The time that one chord has. `bar` counts from 0."""

    bar: int
    span: Span
    start: int
    end: int
    notes: Sequence[Note]


def with_chords(tune: Tune) -> Tune:
    """A tune that has chord symbols keeps them."""
    if tune.chords or not (windows := list(_windows(tune))):
        return tune
    phrases = [list(run) for _, run in groupby(windows, lambda one: sum(end <= one.bar for end in tune.phrase_ends))]
    chords, known = list[tuple[int, str]](), dict[object, str]()
    for phrase in phrases:
        origin, before, heard = phrase[0].start, "", tuple[object, ...]()
        for window, name in zip(phrase, _with_sevenths(phrase, _fitted(phrase))):
            # As far as a phrase goes as an earlier one did, it has the same chords, so that they can share a repeat.
            heard = hash(heard), window.span.key, *((n.pitch, n.start - origin) for n in window.notes)
            if before != (before := known.setdefault(heard, name)):
                chords.append((window.start, before))
    return replace(tune, chords=tuple(chords))


def with_more_chords(tune: Tune, draft: Tune) -> Tune:
    """Bars that go on from the draft get chords: a repeated bar's own, or else fitted ones."""
    fitted, chords, known = with_chords(replace(tune, chords=())).chords, list(tune.chords), dict[object, int]()
    starts, ended = [span.start for span in tune.spans if span.bar], max(draft.notes[-1].start, tune.chords[-1][0])
    for start, bar in zip(starts, tune.bars):
        first, length = known.setdefault(bar.notes, start), bar.time.length
        if start > ended:
            source, origin = (sorted(chords), first) if first != start else (fitted, start)
            own = {max(at - origin, 0): name for at, name in source if at < origin + length}
            chords += [(start + at, name) for at, name in own.items()]
    return replace(tune, chords=tuple(sorted(chords)))


def _fitted(phrase: Sequence[Window]) -> list[str]:
    totals, names, back = np.zeros(1), list[tuple[str, ...]]([("",)]), []
    for window, wishes in zip(phrase, _cadenced(phrase)):
        symbols = _symbols(window.span.key)
        costs = _misfits(window) - [
            wishes.get(root, 0) * (kind != "7") for root, kind, _ in CHORDS[window.span.key.mode]
        ]
        moves = totals[:, None] + _changes(names[-1], symbols, window.start > window.span.start)
        totals = moves.min(0) + costs
        back.append(moves.argmin(0))
        names.append(symbols)
    chosen, path = int(totals.argmin()), []
    for symbols, before in zip(reversed(names), reversed(back)):
        path.append(symbols[chosen])
        chosen = before[chosen]
    return path[::-1]


def _cadenced(phrase: Sequence[Window]) -> list[dict[int, float]]:
    wishes, last = [OPENING, *[{}] * (len(phrase) - 1)], phrase[-1]
    tonic = [window.notes[0].pitch % 12 == last.span.key.tonic for window in phrase]
    closes = last.notes[-1].pitch % 12 == last.span.key.tonic
    early = closes and len(phrase) > 1 and phrase[-2].bar == last.bar and tonic[-2]  # the tonic has the whole last bar
    pause = {(last.notes[-1].pitch - last.span.key.tonic) % 12: RESTED_ON} | PAUSE
    for back, wish in zip(reversed(range(len(phrase))), CLOSE[:early] + CLOSE if closes else [pause]):
        wishes[back] = wish
    return wishes


def _with_sevenths(phrase: Sequence[Window], names: Sequence[str]) -> Iterator[str]:
    """A dominant has one where it leads home or ends a phrase. In a mode, so has the chord before the last."""
    runs = [(name, [phrase[at] for at in run]) for name, run in groupby(range(len(names)), names.__getitem__)]
    for number, ((name, windows), (following, _)) in enumerate(pairwise([*runs, ("", [])])):
        key, tones = windows[0].span.key, chord_pitches(name)
        root, home = (tones[0] - key.tonic) % 12, chord_pitches(following)[:1] == [key.tonic]
        dominant = root == 7 and not name.endswith("m") and (home or not following)
        modal = key.mode != "major" and home and number == len(runs) - 2 and (tones[0] + 10) % 12 in key.scale
        clashes = any(note.pitch % 12 == (tones[0] + 11) % 12 for window in windows for note in window.notes)
        yield from [name + "7" * ((dominant or modal) and not clashes and len(tones) == 3)] * len(windows)


@cache
def _symbols(key: Key) -> tuple[str, ...]:
    return tuple(key.note_name(key.tonic + root) + kind for root, kind, _ in CHORDS[key.mode])


def _windows(tune: Tune) -> Iterator[Window]:
    """Each starts on a bar line, or with a note at a bar's middle beat. An upbeat to the next phrase is in none."""
    starts = [note.start for note in tune.notes]
    onsets = set(starts)
    for number, span in enumerate(span for span in tune.spans if span.bar):
        beats = span.time.length // span.time.beat
        end, middle = span.start + span.length - span.upbeat, span.start + (beats + 1) // 2 * span.time.beat
        halved = (beats % 2 == 0 or span.time.compound) and middle < end and middle in onsets
        for start, stop in ((span.start, middle), (middle, end)) if halved else ((span.start, end),):
            first = bisect_left(starts, start)
            notes = tune.notes[first : bisect_left(starts, stop)]
            if notes and not (first and tune.notes[first - 1].end > start):
                yield Window(number, span, start, stop, notes)


def _misfits(window: Window) -> NDArray[np.float64]:
    """A note counts by its length and its beat."""
    _, span, start, end, notes = window
    weights = np.array([min(n.length, 3 * QUARTER) * (2 if n.start == start else 1) for n in notes], float)
    weights *= [1.0 if span.time.strength(n.start - span.start) >= 0 else 0.7 for n in notes]
    outside = _outside(span.key)[:, [note.pitch % 12 for note in notes]] @ weights / weights.sum()
    share = max(end - start, notes[0].length) / span.time.length
    return np.asarray(share * ([cost for _, _, cost in CHORDS[span.key.mode]] + MISFIT * outside))


@cache
def _outside(key: Key) -> NDArray[np.float64]:
    """[chord, pitch class]. A seventh sits well on the dominant. A note beside the chord's, or out of key, clashes."""

    def cost(pitch: int, tones: Sequence[int]) -> float:
        if pitch in tones or ((pitch + 2) % 12 == tones[0] == (key.tonic + 7) % 12):
            return 0 if pitch in tones else 0.3
        near = (pitch - 1) % 12 in tones or (pitch + 1) % 12 == tones[1]
        return 1 + 0.2 * near + 1.5 * (pitch not in key.scale or (near and tones[1] not in key.scale))

    return np.array([[cost(pitch, chord_pitches(symbol)) for pitch in range(12)] for symbol in _symbols(key)])


@cache
def _changes(before: tuple[str, ...], after: tuple[str, ...], mid_bar: bool) -> NDArray[np.float64]:
    def cost(old: str, new: str) -> float:
        if not old or old == new:
            return 0.0
        fifth = (chord_pitches(old)[0] - chord_pitches(new)[0]) % 12 == 7
        return CHANGE + IN_MID_BAR * mid_bar - FALLING_FIFTH * fifth + 0.5 * (old.endswith("7") and not fifth)

    return np.array([[cost(old, new) for new in after] for old in before])
