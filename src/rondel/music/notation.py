"""Lay a tune out as notation: values that can be written, ties, tuplets, accidentals and beams."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from rondel.music.time import EIGHTH, QUARTER, WHOLE
from rondel.music.tune import Span, Tune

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


@dataclass
class Sign:
    """A written note or rest. `value` is its length as written, and `length` as played."""

    pitch: int | None
    start: int
    length: int
    value: int
    tuplet: tuple[int, int] = (1, 1)  # so many in the time of so many
    tuplet_size: int = 0  # on a tuplet's first sign, how many it has
    tuplet_ends: bool = False
    tied_from: bool = False
    tied_on: bool = False
    accidental: bool = False
    beamed: bool = False  # to the sign before
    chord: str = ""
    lyric: str = ""
    label: str = ""
    held: bool = False  # the syllable of an earlier sign is still being sung
    slur_opens: bool = False
    slur_closes: bool = False


def notate(tune: Tune) -> Iterator[tuple[Span, list[Sign]]]:
    chords, lyrics, labels = dict(tune.chords), dict(tune.lyrics), dict(tune.labels)
    changes = sorted(start for start in chords if start % (EIGHTH // 2) == 0)
    opening, closing = dict(tune.slurs), {last for _, last in tune.slurs}
    at, slurred_to, sung = 0, -1, False
    for span in tune.spans:
        now, end = span.start, span.start + span.length
        origin = span.start if span.bar else end - span.time.length
        signs: list[Sign] = []
        while now < end:
            while at < len(tune.notes) and tune.notes[at].end <= now:
                at += 1
            note = tune.notes[at] if at < len(tune.notes) and tune.notes[at].start <= now else None
            until = min(end, note.end if note else tune.notes[at].start if at < len(tune.notes) else end)
            if now % (EIGHTH // 2) == 0:  # a chord under a held note needs a sign to stand over
                until = min([until, *changes[bisect_right(changes, now) :][:1]])
            sign = _first_sign(note.pitch if note else None, now - origin, until - now, span)
            sign.chord, sign.lyric, sign.label = chords.get(now, ""), lyrics.get(now, ""), labels.get(now, "")
            sign.tied_from = note is not None and note.start < now
            sign.slur_opens, sign.slur_closes, slurred_to = now in opening, now in closing, opening.get(now, slurred_to)
            sign.held = not sign.lyric and note is not None and (now <= slurred_to or (sign.tied_from and sung))
            sung = sign.held or bool(sign.lyric)
            now += sign.length
            sign.tied_on = note is not None and now < note.end
            signs.append(sign)
        _group_tuplets(signs)
        _mark_accidentals(signs, span)
        _beam(signs, span)
        yield span, signs


def _first_sign(pitch: int | None, start: int, length: int, span: Span) -> Sign:
    """As much of a note or rest as one sign can show without hiding the beat."""
    beat = span.time.beat
    to_beat = -start % beat
    if not span.time.compound and length % SHORTEST and any(length * p / q in VALUES for p, q in TUPLETS):
        pass  # a tuplet's note is shown whole, though it cross the beat
    elif 0 < to_beat < length and (span.time.compound or pitch is None or length not in VALUES or start % SHORTEST):
        length = to_beat
    elif length > beat and length % beat and (span.time.compound or length not in VALUES):
        length -= length % beat
    for tuplet in TUPLETS:
        value, left = divmod(length * tuplet[0], tuplet[1])
        if not left and value % SHORTEST == 0:
            fits = (v for v in VALUES if v <= value and not (span.time.compound and v > beat and v % beat))
            value = next(fits)
            if value * tuplet[1] % tuplet[0] == 0:
                return Sign(pitch, start, value * tuplet[1] // tuplet[0], value, tuplet)
    return Sign(pitch, start, length, length)


def _group_tuplets(signs: list[Sign]) -> None:
    group: list[Sign] = []
    for sign, following in zip(signs, [*signs[1:], None]):
        if sign.tuplet != (1, 1):
            group.append(sign)
            if not following or following.tuplet != sign.tuplet or sum(s.length for s in group) % SHORTEST == 0:
                group[0].tuplet_size, sign.tuplet_ends, group = len(group), True, []


def _mark_accidentals(signs: list[Sign], span: Span) -> None:
    """Readers differ on whether an accidental holds in other octaves, so there it is always restated."""
    altered: dict[str, tuple[int, int]] = {}
    for sign in signs:
        if sign.pitch is not None and not sign.tied_from:
            letter, alter, octave = span.key.spell(sign.pitch)
            sign.accidental = altered.get(letter, (span.key.signature[letter], octave)) != (alter, octave)
            if sign.accidental:
                altered[letter] = alter, octave


def _beam(signs: list[Sign], span: Span) -> None:
    """By the beat; but plain eighths in common and cut time go in fours."""
    width = span.time.beat if span.time.unit <= 4 or span.time.compound else QUARTER
    fours = span.time.length == WHOLE and not span.time.compound
    for before, sign in pairwise(signs):
        size = width
        if fours:
            half = [other for other in signs if other.start // (2 * QUARTER) == sign.start // (2 * QUARTER)]
            size = 2 * QUARTER if all(other.length == EIGHTH for other in half) else QUARTER
        short = all(one.pitch is not None and one.value < QUARTER for one in (before, sign))
        sign.beamed = (
            short and before.start // size == sign.start // size and not sign.tuplet_size and not before.tuplet_ends
        )
