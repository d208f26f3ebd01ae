"""Write a score as a standard MIDI file, with its repeats played out and a track for each part."""

import io
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any

import mido

from rondel.formats.midi.karaoke import as_bytes, as_event
from rondel.formats.midi.lines import DRUMS
from rondel.formats.midi.reader import CHORD_MARK, KEY_MARK
from rondel.music.key import Key
from rondel.music.playing import Performance, melody_of
from rondel.music.score import Part, Score
from rondel.music.time import QUARTER, WHOLE, Time
from rondel.music.tune import Span

FIDDLE = 110
RESOLUTION = 480
CHANNELS = [channel for channel in range(16) if channel != DRUMS]

Timed = Iterator[tuple[int, Any]]


def to_midi(score: Score) -> bytes:
    played = Performance(score)
    spans = played.spans()
    lead = 0 if spans[0].bar else spans[0].time.length - spans[0].length  # an upbeat ends a silent bar
    tracks = [list(_conducted(played, spans, -lead))]
    for at, part in enumerate(score.parts):
        if len(score.parts) > 1 and not (part.inner and at):
            tracks.append([(-lead, _text("track_name", as_bytes(part.name)))])
        tracks[-1] += _part(played, part, CHANNELS[max(len(tracks) - 2, 0) % len(CHANNELS)], spans, -lead)
    file = mido.MidiFile(type=int(len(tracks) > 1), ticks_per_beat=RESOLUTION)
    for events in tracks:
        messages, now = file.add_track(), 0
        for start, message in sorted(events, key=lambda event: (event[0], event[1].type == "note_on")):
            ticks = round((start + lead) * RESOLUTION / QUARTER)
            message.time, now = ticks - now, ticks
            messages.append(message)
    content = io.BytesIO()
    file.save(file=content)
    return content.getvalue()


def _text(kind: str, data: bytes) -> Any:
    return mido.MetaMessage(kind, **{"name" if kind == "track_name" else "text": data.decode("latin_1")})


def _conducted(played: Performance, spans: Sequence[Span], zero: int) -> Timed:
    score = played.score
    yield zero, _text("track_name", as_bytes(score.title))
    yield zero, _text("text", as_bytes(f"{KEY_MARK}{spans[0].key}"))
    opening = score.tempo or melody_of(score).speed
    written = list(accumulate((one.tempo for one in score.measures), lambda old, new: new or old, initial=opening))
    tempos = zip([zero, *played.starts[1:]], (written[at + 1] for at in played.order))
    for start, tempo in (next(run) for _, run in groupby(tempos, lambda one: one[1])):
        yield start, mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(max(tempo, 4)))
    time, key = None, None
    for span in spans:
        start = span.start if time else zero
        if time != (time := span.time if span in (spans[0], spans[-1]) else _filling(span)):
            clocks = 24 * time.beat // QUARTER
            yield (
                start,
                mido.MetaMessage(
                    "time_signature", numerator=time.beats, denominator=time.unit, clocks_per_click=clocks
                ),
            )
        if key != (key := span.key):
            yield start, mido.MetaMessage("key_signature", key=str(key if key.mode == "minor" else Key(key.fifths)))
    yield from ((start, _text("text", as_bytes(CHORD_MARK + symbol))) for start, symbol in played.chords())


def _filling(span: Span) -> Time:
    """A bar that is too long or short needs a time of its own, or every later bar line would be out of place."""
    units = (unit for unit in (span.time.unit, 8, 16, 32) if span.length * unit % WHOLE == 0)
    unit = next(units, 0)
    return Time(span.length * unit // WHOLE, unit) if 0 < span.length * unit // WHOLE < 256 else span.time


def _part(played: Performance, part: Part, channel: int, spans: Sequence[Span], zero: int) -> Timed:
    usual = FIDDLE if len(played.score.parts) == 1 else 0
    yield zero, mido.Message("program_change", channel=channel, program=usual if part.program is None else part.program)
    sung = part is played.score.parts[played.score.melody]
    yield from ((start, _text("lyrics", as_event(text))) for start, text in (played.words() if sung else ()))
    downbeats = {span.start for span in spans if span.bar}
    for note in played.notes(part):
        yield (
            note.start,
            mido.Message("note_on", channel=channel, note=note.pitch, velocity=96 if note.start in downbeats else 80),
        )
        yield note.end, mido.Message("note_off", channel=channel, note=note.pitch)
