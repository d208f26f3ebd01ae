"""One voice of an ABC tune while it is read: its notes, the marks that wait for a note, and its bar lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import accumulate

from rondel.errors import require
from rondel.music.abc.fields import Fields
from rondel.music.key import NATURALS, fifths_of
from rondel.music.order import closes_measure
from rondel.music.score import (
    CODA,
    MAX_MEASURES,
    MAX_REPEATS,
    SEGNO,
    TO_CODA,
    TOO_LONG,
    Event,
    Measure,
    Part,
    Tone,
)
from rondel.music.voices import Voice

_SIGNS = {"^^": 2, "^": 1, "=": 0, "_": -1, "__": -2}
MAX_OVERLAYS = 8


@dataclass
class VoiceState:
    """`measure` has the marks of the one that is being read. Until it ends, its chords and texts are by event."""

    voice: Voice
    fields: Fields
    measure: Measure
    layers: list[list[Event]] = field(default_factory=lambda: [[]])  # the measure's events, and any overlays
    overlays: list[Part] = field(default_factory=list)
    line: list[Event | None] = field(default_factory=list)  # the notes and bar lines that lyrics go under
    earlier: list[Event | None] = field(default_factory=list)  # and those before them that have no lyrics
    sung: bool = False
    accidentals: dict[str, int] = field(default_factory=dict)
    last: Event | None = None
    named: dict[tuple[str, int], int] = field(default_factory=dict)  # the last event's pitches, by letter and octave
    marks: tuple[str, ...] = ()
    graces: tuple[Tone, ...] = ()
    scale: Fraction | int = 1  # of the next note, after a broken rhythm
    tuplet: tuple[int, int, int] = (1, 1, 0)

    def tones(self, notes: Sequence[Sequence[str]], grace: bool = False) -> tuple[Tone, ...]:
        """Each note has its accidental, letter, octave marks, length and tie. A tie carries an accidental on."""
        fields, tones, named = self.fields, [], {}
        tied = {tone.pitch: tone for tone in self.last.tones if tone.tied} if self.last and not grace else {}
        for sign, letter, marks, _, tie in notes:
            step, octave = letter.upper(), 5 + letter.islower() + marks.count("'") - marks.count(",")
            if tied and not sign and (held := tied.get(self.named.get((step, octave), -1))):
                tones.append(held._replace(tied=bool(tie)))
            else:
                place = f"{step}{octave}" if fields.reach == "octave" else step
                alter = _SIGNS[sign] if sign else self.accidentals.get(place, fields.signature[step])
                if sign and fields.reach != "not" and not grace:
                    self.accidentals[place] = alter
                pitch = 12 * octave + NATURALS[step] + alter + fields.shift
                tones.append(Tone(pitch, bool(tie), fifths_of(step, alter) + fields.fifths))
            named[step, octave] = tones[-1].pitch
        self.named = self.named if grace else named
        return tuple(tones if grace or len(tones) == 1 else sorted(set(tones), key=lambda tone: -tone.pitch))

    def add(self, tones: tuple[Tone, ...], length: int) -> None:
        notes, room, left = self.tuplet
        if left:
            length, self.tuplet = length * room // notes, (notes, room, left - 1)
        if self.scale != 1:
            length, self.scale = int(length * self.scale), 1
        self.last = Event(tones, length, (), self.marks, self.graces)
        self.marks = self.graces = ()
        self.layers[-1].append(self.last)
        if tones and len(self.layers) == 1:
            self.line.append(self.last)

    def overlay(self) -> None:
        require(len(self.layers) <= MAX_OVERLAYS, f"a bar may have at most {MAX_OVERLAYS} overlays")
        self.layers.append([])

    def sign(self, name: str) -> None:
        """A coda's sign after some notes is the one that leads to it."""
        self.measure.signs |= {TO_CODA if name == CODA and self.layers[0] else name}

    def end_row(self) -> None:
        """A Fine or a jump that no note follows belongs to the measure before it."""
        if self.voice.measures and not self.layers[0]:
            last, closing = self.voice.measures[-1], self.measure.signs - {SEGNO, CODA}
            last.signs, self.measure.signs = last.signs | closing, self.measure.signs - closing
            if closes_measure(self.measure.texts.get(0, "")):
                last.texts[max(last.length - 1, 0)] = self.measure.texts.pop(0)

    def bar_line(self, text: str) -> None:
        measures = self.voice.measures
        if self.layers[0]:
            self._end_measure()
        else:
            self.end_row()
        self.accidentals, self.layers = {}, [[]]
        if text == "|":
            return
        sign, numbers = re.findall(r"(\D*)(.*)", text)[0]
        sign, new = re.sub(r"\s*\[?$", "", sign), self.measure
        ends, double = sign.startswith(":"), sign.strip(":") not in ("|", "", "[|]")
        if measures and ends:
            measures[-1].plays = 2 if "|" not in sign else len(sign) - len(sign.lstrip(":")) + 1
        if measures and double:
            measures[-1].closes = True
        new.opens |= sign.endswith(":") and sign != ":"
        if ends or new.opens or (double and 1 not in new.endings):
            new.endings = frozenset()
        if numbers:
            ranges = [list(map(int, item.split("-"))) for item in numbers.split(",")]
            new.endings = frozenset(n for r in ranges for n in range(r[0], min(r[-1], MAX_REPEATS) + 1))

    def _end_measure(self) -> None:
        (events, *overlays), fields, old, part = self.layers, self.fields, self.measure, self.voice.part
        starts = list(accumulate((event.length for event in events), initial=0))
        new = self.measure = Measure(fields.time, fields.key, endings=old.endings)
        if (chord := old.chords.pop(len(events), None)) is not None:  # it stands before the bar line
            new.chords[0] = chord
        old.time, old.key, old.free, old.length = fields.time, fields.sounding, fields.free, starts[-1]
        old.chords = {starts[at]: symbol for at, symbol in old.chords.items()}
        old.texts = {starts[min(at, len(events) - 1)]: text for at, text in old.texts.items()}
        if not part.bars:
            part.clef, part.shift = fields.clef, -fields.transpose
        for _ in overlays[len(self.overlays) :]:
            self.overlays.append(replace(part, bars=[[] for _ in part.bars], joins="staff", inner=True))
        for other, layer in zip(self.overlays, overlays + [[] for _ in self.overlays]):
            other.bars.append(layer)
        self.voice.measures.append(old)
        part.bars.append(events)
        require(len(part.bars) <= 2 * MAX_MEASURES, TOO_LONG)
        self.line.append(None)
