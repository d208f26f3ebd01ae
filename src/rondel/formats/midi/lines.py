"""The notes that the tracks of a MIDI file play, sorted into instruments, and the melody in each."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from rondel.formats.midi.events import CONTROL, INSTRUMENT, NAME, NOTE_OFF, NOTE_ON, PROGRAM, Track
from rondel.formats.midi.karaoke import text_of

DRUMS = 9
DRUM_BANKS = (bytes([0, 120]), bytes([0, 127]))  # of General MIDI 2, and of XG
ALL_OFF = (120, 123)
TOGETHER = 0.06  # quarter notes, within which notes begin as a chord
PLAYABLE = range(36, 100)  # a sampler's keyswitches lie outside this
BENEATH = 10  # semitones under the melody on both sides, from which a note is the accompaniment's


class Played(NamedTuple):
    start: float
    end: float
    pitch: int
    velocity: int = 0


@dataclass
class Player:
    """One instrument's notes. `track` is the index of its track."""

    track: int
    name: str
    program: int | None
    notes: list[Played]
    switches: list[Played] = field(default_factory=list)


def players(tracks: Sequence[Track]) -> Iterator[Player]:
    """The channels of a track are one player if they have one sound and take turns, as they do under MPE."""
    programs = {one.channel: one.data[0] for track in tracks for one in reversed(track) if one.kind == PROGRAM}
    for number, track in enumerate(tracks):
        name = next((text_of(one.data).strip() for one in track if one.kind in (NAME, INSTRUMENT)), "")
        own = programs | {one.channel: one.data[0] for one in reversed(track) if one.kind == PROGRAM}
        by_sound = defaultdict(list)
        for channel, notes in sorted(_notes(track).items()):
            by_sound[own.get(channel)].append(sorted(notes))
        for program, channels in by_sound.items():
            merged = sorted(note for notes in channels for note in notes)
            overlaps = sum(a.end - b.start > (b.end - b.start) / 2 for a, b in pairwise(merged))
            for notes in [merged] if overlaps < len(merged) / 10 else channels:
                yield Player(number, name * (len(tracks) > 1), program, *_without_switches(notes))


def _notes(track: Track) -> dict[int, list[Played]]:
    """By channel. A key that is struck again before it is let go is released in turn, if each stroke has a release."""
    keyed = [
        (one, one.kind == NOTE_ON and one.data[1] > 0) for one in track if one.kind in (NOTE_ON, NOTE_OFF, CONTROL)
    ]
    unreleased = Counter[tuple[int, int]]()
    for one, struck in keyed:
        unreleased[one.channel, one.data[0]] += 1 if struck else -(one.kind != CONTROL)
    found: dict[int, list[Played]] = defaultdict(list)
    held: dict[int, dict[int, deque[Played]]] = defaultdict(lambda: defaultdict(deque))
    for (now, kind, channel, data), struck in keyed:
        if kind == CONTROL and data[0] in ALL_OFF:
            found[channel] += [note._replace(end=now) for notes in held.pop(channel, {}).values() for note in notes]
        elif kind != CONTROL:
            notes = held[channel][data[0]]
            if notes and (not struck or unreleased[channel, data[0]] > 0):
                found[channel].append(notes.popleft()._replace(end=now))
            notes += [Played(now, now + 0.25, data[0], data[1])] * struck
    for channel, keys in held.items():
        found[channel] += [
            note._replace(end=max(track[-1].time, note.end)) for notes in keys.values() for note in notes
        ]
    kits = drums(track)
    return {channel: notes for channel, notes in found.items() if notes and channel not in kits}


def drums(track: Track) -> set[int]:
    """The tenth channel, and any that choose a bank of drum kits."""
    return {DRUMS, *(one.channel for one in track if one.kind == CONTROL and one.data in DRUM_BANKS)}


def _without_switches(notes: list[Played]) -> tuple[list[Played], list[Played]]:
    """Keyswitches are a few notes at one end of the keyboard, more than an octave from all the others."""
    inside = [note.pitch for note in notes if note.pitch in PLAYABLE]
    if len(inside) < 0.6 * len(notes):
        return notes, []
    low, high = min(inside) - 12, max(inside) + 12
    if any(low <= note.pitch <= high for note in notes if note.pitch not in PLAYABLE):
        return notes, []
    return [note for note in notes if note.pitch in PLAYABLE], [note for note in notes if note.pitch not in PLAYABLE]


def top_line(notes: Sequence[Played]) -> list[Played]:
    """The highest note of each chord, less the notes of an accompaniment that fall between the melody's."""
    tops: list[Played] = []
    for note in notes:
        if tops and note.start - tops[-1].start < TOGETHER:
            tops[-1] = max(tops[-1], note, key=lambda played: played.pitch)
        else:
            tops.append(note)
    line = tops[:1]
    for note in tops[1:]:
        if note.pitch >= line[-1].pitch or line[-1].end - note.start < 0.6 * (note.end - note.start):
            line.append(note)
    under = sorted(set(notes) - set(line))
    over = (line[max(bisect_left(line, (note.start + TOGETHER,)) - 1, 0)] for note in under)
    apart = bool(under) and median(top.pitch - note.pitch for top, note in zip(over, under)) >= BENEATH
    ceiling = sorted(note.pitch for note in under)[len(under) * 9 // 10] if apart else -1
    clear = [note for note in line if note.pitch > ceiling]

    def beneath(note: Played) -> bool:
        at = bisect_left(clear, note)
        return note.pitch <= ceiling and all(
            one.pitch - note.pitch >= BENEATH for one in clear[max(at - 1, 0) : at + 1]
        )

    if len(under) < 0.07 * len(notes):  # a few overlaps are only a finger left on a key
        line = tops
    return [note for note in line if not beneath(note)] if len(clear) > len(line) / 8 else line
