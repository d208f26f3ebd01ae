"""Lay a part out as notation: values that can be written, ties, tuplets, accidentals and beams."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from rondel.music.key import Key, spelled
from rondel.music.score import Event, Measure, Part, Score, Tone, divided, leads, length_of, timed
from rondel.music.time import EIGHTH, QUARTER, WHOLE, Time

SHORTEST = QUARTER // 32
TUPLETS = ((1, 1), (3, 2), (5, 4), (7, 4), (9, 8))
# Each written value, the longest first, with the plain value that it is made from and its dots.
VALUES = dict(
    sorted(
        ((plain * (2 + dots) // 2, (plain, dots)) for plain in (2 * WHOLE >> n for n in range(9)) for dots in (0, 1)),
        reverse=True,
    )
)
del VALUES[SHORTEST * 3 // 2]


class Head(NamedTuple):
    """A note head. `accidental` says whether its `alter` has to be shown."""

    letter: str
    alter: int
    octave: int
    accidental: bool
    tied_from: bool
    tied_on: bool


@dataclass
class Sign:
    """A written note, chord or rest. `value` is its length as written. `start` counts from its measure's."""

    event: Event
    start: int
    value: int
    tuplet: tuple[int, int] = (1, 1)  # so many in the time of so many
    tuplet_size: int = 0  # on a tuplet's first sign, how many it has
    tuplet_ends: bool = False
    beamed: bool = False  # to the sign before
    heads: tuple[Head, ...] = ()
    graces: tuple[Head, ...] = ()

    @property
    def length(self) -> int:
        return self.event.length


def clef_of(part: Part) -> str:
    return part.clef or ("bass" if median(part.pitches or [60]) + part.shift < 57 else "treble")


def notate(score: Score, part: Part, under_chords: bool = False) -> Iterator[list[Sign]]:
    """The signs of each measure. With `under_chords`, a held note is divided where the chord changes."""
    tied: set[int] = set()
    for measure, lead, events in zip(score.measures, leads(score.measures), part.bars):
        missing = measure.length - length_of(events)
        events = [*events, Event((), missing)] if missing > 0 and (events or not part.inner) else events
        cuts = [at for at in measure.chords if at % (EIGHTH // 2) == 0] * under_chords
        signs = list(_signs(events, measure, lead, cuts))
        _group_tuplets(signs)
        _beam(signs, measure.time, lead)
        altered: dict[str, tuple[int, int]] = {}
        for sign in signs:
            sign.graces = tuple(_head(tone, measure.key, altered, False, True) for tone in sign.event.graces)
            sign.heads = tuple(_head(tone, measure.key, altered, tone.pitch in tied) for tone in sign.event.tones)
            tied = {tone.pitch for tone in sign.event.tones if tone.tied}
        yield signs


def _signs(events: list[Event], measure: Measure, lead: int, cuts: Iterable[int]) -> Iterator[Sign]:
    for now, event in timed(events):
        while event.length:
            room = min([event.length, *(at - now for at in cuts if at > now and now % (EIGHTH // 2) == 0)])
            if not event.tones and room == measure.time.length and room in VALUES:
                length, value, tuplet = room, room, (1, 1)
            else:
                length, value, tuplet = _first_value(bool(event.tones), now + lead, room, measure.time)
            first, event = divided(event, length) if length < event.length else (event, Event((), 0))
            yield Sign(first, now, value, tuplet)
            now += length


def _first_value(sounds: bool, start: int, length: int, time: Time) -> tuple[int, int, tuple[int, int]]:
    """As much of a note or rest as one sign can show without hiding the beat: its length, value and tuplet."""
    beat = time.beat
    to_beat = -start % beat
    if not time.compound and length % SHORTEST and any(length * p / q in VALUES for p, q in TUPLETS):
        pass  # a tuplet's note is shown whole, though it cross the beat
    elif 0 < to_beat < length and (time.compound or not sounds or length not in VALUES or start % SHORTEST):
        length = to_beat
    elif length > beat and length % beat and (time.compound or length not in VALUES):
        length -= length % beat
    for tuplet in TUPLETS:
        value, left = divmod(length * tuplet[0], tuplet[1])
        if not left and value % SHORTEST == 0:
            value = next(v for v in VALUES if v <= value and not (time.compound and v > beat and v % beat))
            if value * tuplet[1] % tuplet[0] == 0:
                return value * tuplet[1] // tuplet[0], value, tuplet
    return length, length, (1, 1)


def _group_tuplets(signs: list[Sign]) -> None:
    group: list[Sign] = []
    for sign, following in zip(signs, [*signs[1:], None]):
        if sign.tuplet != (1, 1):
            group.append(sign)
            if not following or following.tuplet != sign.tuplet or sum(s.length for s in group) % SHORTEST == 0:
                group[0].tuplet_size, sign.tuplet_ends, group = len(group), True, []


def _head(tone: Tone, key: Key, altered: dict[str, tuple[int, int]], tied_from: bool, grace: bool = False) -> Head:
    """Readers differ on whether an accidental holds in other octaves, or past a grace note, so there it is restated."""
    letter, alter, octave = spelled(tone.pitch, key.name_of(tone.pitch) if tone.name is None else tone.name)
    accidental = not tied_from and altered.get(letter, (key.signature[letter], octave)) != (alter, octave)
    if accidental:
        altered[letter] = alter, -99 if grace else octave
    return Head(letter, alter, octave, accidental, tied_from, tone.tied)


def _beam(signs: list[Sign], time: Time, lead: int) -> None:
    """By the beat; but plain eighths in common and cut time go in fours."""
    width = time.beat if time.unit <= 4 or time.compound else QUARTER
    fours = time.length == WHOLE and not time.compound
    uneven = {(sign.start + lead) // (2 * QUARTER) for sign in signs if sign.length != EIGHTH}
    for before, sign in pairwise(signs):
        first, second = before.start + lead, sign.start + lead
        size = width if not fours else QUARTER if second // (2 * QUARTER) in uneven else 2 * QUARTER
        short = all(one.event.tones and one.value < QUARTER for one in (before, sign))
        sign.beamed = short and first // size == second // size and not sign.tuplet_size and not before.tuplet_ends
