"""Give a tune its upbeats: before its first bar, and at the end of each phrase, whose last note makes room."""

import json
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import replace
from functools import cache

import numpy as np

from rondel.music.key import Key
from rondel.music.rhythms import DATA, Rhythm
from rondel.music.time import EIGHTH, QUARTER, Time
from rondel.music.tune import Note, Span, Tune

UPBEATS = DATA / "upbeats.json"
LEAP = 4.0  # semitones from the last phrase's end, for each of which an upbeat is less likely by a nat


def goal(pitch: int, key: Key) -> str:
    """What the notes that lead to a pitch are counted under."""
    return f"{'major' if key.mode == 'major' else 'modal'} {(key.degree(pitch) - key.degree(key.tonic)) % 7 + 1}"


def shortest_close(upbeat: int, time: Time) -> int:
    """The least that a phrase's last note must last, to have that upbeat taken from it."""
    return upbeat and upbeat + (QUARTER if time.compound or upbeat >= QUARTER else EIGHTH)


@cache
def _counts() -> dict[str, dict[str, int]]:
    return dict(json.loads(UPBEATS.read_bytes()))


def with_upbeats(
    tune: Tune, rhythm: Rhythm, new: Collection[int], compass: tuple[int, int], rng: np.random.Generator
) -> Tune:
    """Only the bars whose indices are in `new` give up any time. A tune's own upbeat comes again with its bar."""
    length, bars = sum(rhythm), [at for at, span in enumerate(tune.spans) if span.bar]
    notes, spans, starts = list(tune.notes), list(tune.spans), [note.start for note in tune.notes]
    ends = {number: spans[at].start + spans[at].length for number, at in enumerate(bars, 1)}
    open_ends = [n for n in tune.phrase_ends if n - 1 in new and not spans[bars[n - 1]].upbeat]
    last = {number: bisect_left(starts, ends[number]) - 1 for number in open_ends}
    roomy = [n for n, at in sorted(last.items()) if ends[n] - starts[at] >= shortest_close(length, tune.time)]
    if not length or not (tune.upbeat or len(bars) in roomy):
        return tune
    chosen = {tune.bars[0].notes: [note for note in notes if note.start < length]} if tune.upbeat else {}

    def leading_to(bar: int, before: int | None) -> list[Note]:
        if (own := tune.bars[bar].notes) not in chosen:
            opens = own and not own[0].start
            pitches = _pitches(len(rhythm), own[0].pitch, before, tune.key, compass, rng) if opens else []
            chosen[own] = [Note(pitch, sum(rhythm[:at]), rhythm[at]) for at, pitch in enumerate(pitches)]
        return chosen[own]

    added = [] if tune.upbeat else [note._replace(start=note.start - length) for note in leading_to(0, None)]
    if not (tune.upbeat or added):
        return tune
    for number in roomy:
        note, cut, span = notes[last[number]], ends[number] - length, spans[bars[number - 1]]
        if number == len(bars):
            spans[-1] = span._replace(length=span.length - length)
        elif own := leading_to(number, note.pitch):
            spans[bars[number - 1]] = span._replace(upbeat=length)
            added += [one._replace(start=one.start + cut) for one in own]
        else:
            continue
        notes[last[number]] = note._replace(length=min(note.end, cut) - note.start)
    lead = length * (not tune.upbeat)
    return replace(
        tune,
        notes=tuple(note._replace(start=note.start + lead) for note in sorted(notes + added, key=lambda n: n.start)),
        spans=(
            *[Span(0, lead, tune.time, tune.key, bar=False)] * bool(lead),
            *(span._replace(start=span.start + lead) for span in spans),
        ),
    )


def _pitches(
    count: int, first: int, before: int | None, key: Key, compass: tuple[int, int], rng: np.random.Generator
) -> list[int]:
    """As the corpus leads to that note, within the range; or else up or down the scale."""
    scale = {key.degree(pitch): pitch for pitch in range(compass[0], compass[1] + 1) if pitch % 12 in key.scale}
    ways = {tuple(map(int, text.split())): float(n) for text, n in _counts().get(goal(first, key), {}).items()}
    ways = {tuple(range(-count, 0)): 0.5, tuple(range(count, 0, -1)): 0.5} | ways
    fitting = [way for way in ways if len(way) == count and all(key.degree(first) + step in scale for step in way)]
    if not fitting:
        return [first] * count
    choices = [[scale[key.degree(first) + step] for step in way] for way in fitting]
    leaps = np.array([abs(one[0] - (before or one[0])) for one in choices])
    weights = np.array([ways[way] for way in fitting]) * np.exp(-leaps / LEAP)
    return choices[rng.choice(len(choices), p=weights / weights.sum())]
