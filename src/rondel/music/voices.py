"""Make one score of the voices that a reader has found, and choose its melody."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, takewhile
from statistics import fmean
from typing import Any

from rondel.errors import require, unknown
from rondel.music.key import Key, hear_key
from rondel.music.order import close_endings, mark_openings, playing_order, settle_signs
from rondel.music.playing import SHARED
from rondel.music.score import (
    HELD,
    MAX_NOTES,
    NO_MELODY,
    TOO_MANY_NOTES,
    Event,
    Measure,
    Part,
    Score,
    barred,
    leads,
    length_of,
    timed,
)

Layer = list[tuple[int, Event]]  # the events of one voice in one measure, each after its start

_MELODY = re.compile(
    r"\b(melod(y|ie|[ií]a)s?|vocals?|vox|voice|lead(?! \d)|tune|sopranos?|singer|canto|cantus|chant|gesang)\b", re.I
)
BUSIER = 0.6  # of the top part's notes, the share that a sung part must have for the two to be one choir
_SECOND = re.compile(r"back|counter|harmon|oohs|\b(bg|bass)\b", re.I)
_PLAYED = re.compile(r"guitar|synth|sax|recorder|pian|klavier|organ|harp|flute|violin|strings|accomp", re.I)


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
    named = [at for at in sounding if any(map(_names_melody, names[at]))]
    worded = [at for at in sounding if sung[at]]
    return highest([at for at in worded if at in named] or worded or named or sounding, pitches)


def _names_melody(name: str) -> bool:
    """As "Alto Sax (Melody)" does, and "Lead Guitar" and "Alto Voice" do not."""
    found = [word[0].lower() for word in _MELODY.finditer(name)]
    other = _PLAYED.search(name) or re.search(r"(?i)\b(alto|tenor)\b", name)
    return bool(found) and not _SECOND.search(name) and (not other or any(one.startswith("melod") for one in found))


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
    measures = lead.measures + _beyond(lead, voices)
    require(len(measures) * len(voices) <= MAX_NOTES, TOO_MANY_NOTES)
    parts = [_fitted(voice, lead, measures) for voice in voices]
    if track is not None:
        own = [replace(parts[at], joins=""), *takewhile(lambda part: part.inner, parts[at + 1 :])]
        others = ["the other parts"] * any(part.pitches for part in (*parts[:at], *parts[at + len(own) :]))
        parts, at, fields = own, 0, fields | {"left_out": [*fields.get("left_out", ()), *others]}
    score = Score(measures, parts, at, **fields)
    if missing := sorted(set(score.order) - {measure.label for measure in measures}):
        unplayed = f"it is played as it stands, as its order of parts has {missing[0]}, and no part has that name"
        score = replace(score, order=(), guessed=[*score.guessed, unplayed])
    settle_signs(measures)
    close_endings(measures)
    mark_openings(score, at_double_bars)
    if list(score.order) == [m.label for m in measures if m.label] and any(m.signs for m in measures):
        score = replace(score, order=())  # it says nothing, and the jumps do
    played = set(playing_order(replace(score, order=()))) if any(measure.endings for measure in measures) else set()
    stranded = [measure for at, measure in enumerate(measures) if measure.endings and at not in played]
    for measure in stranded:
        measure.endings = frozenset()
    return replace(
        score, guessed=[*score.guessed, *["an ending that no repeat leads to is played once"] * bool(stranded)]
    )


def with_modes(score: Score) -> Score:
    """For a format that gives only signatures: each key's mode is found by ear, from the melody."""
    sounds = defaultdict[int, list[tuple[int, int]]](list)
    for measure, bar in zip(score.measures, score.parts[score.melody].bars):
        sounds[measure.key.fifths] += [(event.tones[0].pitch, event.length) for event in bar if event.tones]
    heard = {fifths: hear_key(own, fifths) if own else Key(fifths) for fifths, own in sounds.items()}
    guessed = [f"the key is {key}" for key in heard.values() if key.mode != "major"][:1]
    measures = [replace(measure, key=heard[measure.key.fifths]) for measure in score.measures]
    return replace(score, measures=measures, guessed=[*score.guessed, *guessed])


def with_opening_tempo(score: Score) -> Score:
    """A tempo that is set by the end of the melody's first bar, or its upbeat's, is the score's own."""
    first = next(at for at, bar in enumerate(score.parts[score.melody].bars) if any(event.tones for event in bar))
    early = score.measures[: first + 1 + bool(leads(score.measures)[first])]
    marked = next((measure for measure in early if measure.tempo), early[0])
    score, marked.tempo = replace(score, tempo=marked.tempo), 0
    return score


def _lead(voices: Sequence[Voice], track: str | int | None) -> Voice:
    tracks = [voice for voice in voices if not voice.part.inner]
    pitches = [voice.part.pitches for voice in tracks]
    require(any(pitches), NO_MELODY)
    top = tracks[highest(range(len(tracks)), pitches)]
    sung = [bool(voice.part.verses) and (voice is top or not _moves_with(voice.part, top.part)) for voice in tracks]
    return tracks[choose_melody([(voice.part.name, voice.alias) for voice in tracks], pitches, sung, track)]


def _moves_with(sung: Part, other: Part) -> bool:
    """Whether the other could be singing the same words."""
    onsets, own = (
        {(at, start) for at, bar in enumerate(part.bars) for start, event in timed(bar) if event.tones}
        for part in (other, sung)
    )
    places = [(at, start) for at, bar in enumerate(sung.bars) for start, e in timed(bar) if {*e.lyrics} - {"", HELD}]
    together = sum(place in onsets for place in places) >= SHARED * len(places) and len(own) >= BUSIER * len(onsets)
    return together and not _PLAYED.search(other.name)


def _in_step(a: Voice, b: Voice) -> bool:
    """Whether their bar lines fall together, but for a slip or two."""
    slips = sum(x.length != y.length for x, y in zip(a.measures, b.measures))
    return slips <= max(len(a.measures) / 10, 1) * (len(a.measures) == len(b.measures))


def _beyond(lead: Voice, voices: Sequence[Voice]) -> list[Measure]:
    """The measures that other voices have after the melody's last."""
    longest = max(voices, key=lambda voice: sum(measure.length for measure in voice.measures))
    if _in_step(lead, longest):
        return longest.measures[len(lead.measures) :]
    over, last = sum(m.length for m in longest.measures) - sum(m.length for m in lead.measures), lead.measures[-1]
    return [Measure(last.time, last.key, min(left, last.time.length)) for left in range(over, 0, -last.time.length)]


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
