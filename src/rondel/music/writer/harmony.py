"""What a bar's chords ask of its notes."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache

import numpy as np

from rondel.decoding.interface import Floats
from rondel.form import Form
from rondel.music.progressions import Chords, chords_in
from rondel.music.rhythms import DURATIONS
from rondel.music.symbols import chord_pitches, parse_chord
from rondel.music.time import QUARTER
from rondel.music.tune import Tune
from rondel.music.writer.features import LOWEST, PITCHES, TuneSettings

# Factors on a note that is not in its chord: on a strong beat, on another or held, and in passing.
STRONG, WEAK, PASSING = 1e-5, 0.15, 0.8
CLASHING = 0.1  # more, a semitone from a note that the chord has brought into the key


def bar_chords(form: Form, draft: Tune | None, settings: TuneSettings) -> list[Chords]:
    """For each slot, the form's own; or else those that the draft has over that bar."""
    found: list[Chords] = [()] * len(form)
    starts = [at for at, _ in draft.chords] if draft else []
    for number, span in enumerate([span for span in draft.spans if span.bar][: len(form)] if draft else ()):
        first, stop = bisect_right(starts, span.start) - 1, bisect_right(starts, span.start + span.length - 1)
        if draft and first >= 0 and (span.start <= starts[-1] or span is draft.spans[-1]):
            found[number] = tuple((max(at - span.start, 0), name) for at, name in draft.chords[first:stop])
    given = (slot.traits.get("chords") for slot in form.slots)
    return [chords_in(str(bar), settings.key, settings.time) if bar else own for bar, own in zip(given, found)]


class Harmony:
    """The network writes in the key. A note whose letter the chord has with an accidental is then given that."""

    def __init__(self, settings: TuneSettings) -> None:
        self._settings = settings
        self._pitches = range(settings.tonic + LOWEST, settings.tonic + LOWEST + PITCHES)
        self.weights = cache(self._weights)

    def sounded(self, chords: Chords, start: int, pitch: int) -> int:
        chord, name = parse_chord(_in_force(chords, start)), self._settings.key.name_of(pitch)
        if not chord or name in chord.names:
            return pitch
        return pitch + next(((other - name) // 7 for other in chord.names if (other - name) % 7 == 0), 0)

    def _weights(self, chords: Chords, start: int) -> Floats:
        """[pitch, duration], for a note that starts there."""
        time, changes = self._settings.time, {at for at, _ in chords}
        sounded = np.array([self.sounded(chords, start, pitch) % 12 for pitch in self._pitches])
        weights, lengths = np.ones((PITCHES, len(DURATIONS)), np.float32), np.array(DURATIONS)
        for now in sorted({start, *range(0, time.length, time.beat), *changes}):
            tones = chord_pitches(_in_force(chords, now))
            if now >= start and tones:
                beat = now % time.beat == 0
                strong = now in changes or time.strength(now) > 0 or (beat and (time.compound or time.beats == 2))
                factor = STRONG if strong else np.where(beat | (lengths >= QUARTER), WEAK, PASSING)
                brought = [
                    tone + step for tone in tones if tone not in self._settings.key.scale for step in (-1, 1, 11, -11)
                ]
                outside = np.where(np.isin(sounded, brought), CLASHING, 1)[:, None] * factor
                weights *= np.where(~np.isin(sounded, tones)[:, None] & (start + lengths > now), outside, 1)
        return weights


def _in_force(chords: Sequence[tuple[int, str]], now: int) -> str:
    return next((name for at, name in reversed(chords) if at <= now), "")
