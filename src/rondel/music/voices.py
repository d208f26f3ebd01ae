"""Make one score of the voices that a reader has found, and choose its melody."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, takewhile
from statistics import fmean
from typing import Any

from rondel.errors import require, unknown
from rondel.music.key import hear_key
from rondel.music.order import mark_openings, playing_order, settle_signs
from rondel.music.playing import SHARED
from rondel.music.score import HELD, NO_MELODY, Event, Measure, Part, Score, barred, length_of, timed

Layer = list[tuple[int, Event]]  # the events of one voice in one measure, each after its start

_MELODY = re.compile(r"\b(melod\w*|vocals?|vox|voice|lead|tune|sopranos?|singer|canto|cantus|chant|gesang)\b", re.I)
_NOT_MELODY = re.compile(r"back|counter|harmon|guitar|synth|oohs|\b(bg|bass|alto|tenor|sax\w*|recorder)\b", re.I)


@dataclass
class Voice:
    """A part, with the measures as its own staff has them. `alias` is another name for it."""

    part: Part
    measures: list[Measure] = field(default_factory=list)
    alias: str = ""


def choose_melody(
    names: Sequence[Sequence[str]], pitches: Sequence[Sequence[int]], sung: Sequence[bool], track: str | int | None
) -> int:
    """The index of a track. Each has some names, its pitches, and whether words are sung to it and not to the top."""
    sounding = [at for at, own in enumerate(pitches) if own]
    require(bool(sounding), NO_MELODY)
    if track is not None:
        wanted = str(track).strip().lower()
        found = [at for number, at in enumerate(sounding, 1) if str(number) == wanted]
        found += [at for at in sounding if wanted in map(str.lower, names[at])]
        if not found:
            labels = (f"track {n}" + f" ({names[at][0]})" * bool(names[at][0]) for n, at in enumerate(sounding, 1))
            raise unknown("track", str(track), [names[at][0] for at in sounding], f"There is {', '.join(labels)}.")
        return found[0]
    named = [at for at in sounding if any(_MELODY.search(name) and not _NOT_MELODY.search(name) for name in names[at])]
    worded = [at for at in sounding if sung[at]]
    return highest([at for at in worded if at in named] or worded or named or sounding, pitches)


def highest(choices: Sequence[int], pitches: Sequence[Sequence[int]]) -> int:
    """Of those that have a fair share of the notes. An earlier one has the benefit of a doubt."""
    most = max(len(pitches[at]) for at in choices)
    heights = {at: fmean(pitches[at]) for at in choices if len(pitches[at]) >= most / 5 and pitches[at]}
    return next((at for at, height in heights.items() if height >= max(heights.values()) - 2), choices[0])


def staff_parts(model: Part, layers: Sequence[Sequence[Layer]], lengths: Sequence[int]) -> list[Part]:
    """The voices of one staff, the highest first, from the layers that each measure has. `model` has all but bars."""
    parts = []
    for number in range(max(map(len, layers), default=0) or 1):
        bars = [barred(own[number], [n])[0] if own[number:] else [] for own, n in zip(layers, lengths)]
        parts.append(replace(model, bars=bars))
    first = parts.pop(highest(range(len(parts)), [part.pitches for part in parts]))
    for at, length in enumerate(lengths):
        if not first.bars[at]:
            other = next((part for part in parts if part.bars[at]), first)
            other.bars[at], first.bars[at] = [], other.bars[at] or [Event((), length)]
    return [first, *(replace(part, joins="staff", inner=True) for part in parts if part.pitches)]


def assemble(voices: Sequence[Voice], track: str | int | None, at_double_bars: bool = False, **fields: Any) -> Score:
    """The melody's measures are the score's, with any marks that only another voice has. `track` keeps only that one.

    `fields` are the score's own. With `at_double_bars`, a repeat that has no opening sign goes back to one.
    """
    lead = _lead(voices, track)
    at = next(at for at, voice in enumerate(voices) if voice is lead)
    count = max(len(voice.measures) for voice in voices)
    longest = next(voice for voice in voices if len(voice.measures) == count)
    measures = lead.measures + longest.measures[len(lead.measures) :] * _in_step(lead, longest)
    parts = [_fitted(voice, lead, measures) for voice in voices]
    if track is not None:
        own = [replace(parts[at], joins=""), *takewhile(lambda part: part.inner, parts[at + 1 :])]
        others = ["the other parts"] * any(part.pitches for part in (*parts[:at], *parts[at + len(own) :]))
        parts, at, fields = own, 0, fields | {"left_out": [*fields.get("left_out", ()), *others]}
    score = Score(measures, parts, at, **fields)
    if not set(score.order) <= {measure.label for measure in measures}:
        score = replace(score, order=())
    settle_signs(measures)
    mark_openings(score, at_double_bars)
    played = set(playing_order(replace(score, order=()))) if any(measure.endings for measure in measures) else set()
    stranded = [measure for at, measure in enumerate(measures) if measure.endings and at not in played]
    for measure in stranded:
        measure.endings = frozenset()
    return replace(
        score, guessed=[*score.guessed, *["an ending that no repeat leads to is played once"] * bool(stranded)]
    )


def with_modes(score: Score) -> Score:
    """For a format that gives only signatures: each key's mode is found by ear, from the melody."""
    sounds = [(event.tones[0].pitch, event.length) for event in score.parts[score.melody].events if event.tones]
    heard = {fifths: hear_key(sounds, fifths) for fifths in {measure.key.fifths for measure in score.measures}}
    return replace(score, measures=[replace(measure, key=heard[measure.key.fifths]) for measure in score.measures])


def _lead(voices: Sequence[Voice], track: str | int | None) -> Voice:
    tracks = [voice for voice in voices if not voice.part.inner]
    pitches = [voice.part.pitches for voice in tracks]
    require(any(pitches), NO_MELODY)
    top = tracks[highest(range(len(tracks)), pitches)]
    sung = [bool(voice.part.verses) and (voice is top or not _moves_with(voice.part, top.part)) for voice in tracks]
    return tracks[choose_melody([(voice.part.name, voice.alias) for voice in tracks], pitches, sung, track)]


def _moves_with(sung: Part, other: Part) -> bool:
    onsets = {(at, start) for at, bar in enumerate(other.bars) for start, event in timed(bar) if event.tones}
    places = [(at, start) for at, bar in enumerate(sung.bars) for start, e in timed(bar) if {*e.lyrics} - {"", HELD}]
    return sum(place in onsets for place in places) >= SHARED * len(places)


def _in_step(a: Voice, b: Voice) -> bool:
    """Whether their bar lines fall together, but for a slip or two."""
    pairs = list(zip(a.measures, b.measures))
    return sum(x.length != y.length for x, y in pairs) <= len(pairs) / 10 * (len(a.measures) == len(b.measures))


def _fitted(voice: Voice, lead: Voice, measures: Sequence[Measure]) -> Part:
    """The voice's part, with a list of events for each measure. Its marks are copied to those."""
    if voice.measures is lead.measures or _in_step(voice, lead):
        for own, shared in zip(voice.measures, measures) if voice.measures is not lead.measures else ():
            _merge(own, shared)
        return replace(voice.part, bars=voice.part.bars + [[] for _ in measures[len(voice.part.bars) :]])
    starts = accumulate(
        (max(length_of(bar), own.length) for bar, own in zip(voice.part.bars, voice.measures)), initial=0
    )
    placed = chain(*([(now + t, event) for t, event in timed(bar)] for now, bar in zip(starts, voice.part.bars)))
    return replace(voice.part, bars=barred(placed, (measure.length for measure in measures)))


def _merge(own: Measure, shared: Measure) -> None:
    for name in ("opens", "plays", "endings", "closes", "label", "tempo"):
        setattr(shared, name, getattr(shared, name) or getattr(own, name))
    shared.signs |= own.signs
    shared.chords, shared.texts = shared.chords or own.chords, own.texts | shared.texts
