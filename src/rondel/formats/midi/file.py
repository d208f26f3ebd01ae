"""Read and write standard MIDI files."""

import io
from collections import defaultdict
from itertools import pairwise
from typing import Any

import mido
from anyascii import anyascii

from rondel.errors import RondelError
from rondel.formats.midi.grid import nearest_tick, on_grid
from rondel.formats.midi.karaoke import as_event, read_words
from rondel.formats.midi.quantise import Played, find_beat, snap
from rondel.music.key import Key, hear_key, parse_key
from rondel.music.measures import choose_voice
from rondel.music.time import QUARTER, Time
from rondel.music.tune import Tune

DRUMS = 9
FIDDLE = 110
RESOLUTION = 480
KEY_MARK = "Key: "  # a key signature can only be major or minor, so the mode goes in a text event


def read_midi(data: bytes, track: str | int | None) -> Tune:
    try:
        file = mido.MidiFile(file=io.BytesIO(_known_chunks(data)), clip=True)
    except Exception as error:  # mido raises many kinds for a damaged file
        raise RondelError(f"it is not a MIDI file, or is a damaged one ({error or 'it ends too soon'})") from error
    if file.ticks_per_beat <= 0:
        raise RondelError("it is timed in film frames, not in beats")
    voices: dict[tuple[int, int], list[Played]] = defaultdict(list)
    loudness: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    events: list[tuple[float, Any]] = []
    for number, messages in enumerate(file.tracks):
        ticks = 0
        held: dict[tuple[int, int], float] = {}
        for message in messages:
            ticks += message.time
            now = ticks / file.ticks_per_beat
            if message.is_meta:
                events.append((now, message))
            elif message.type in ("note_on", "note_off") and message.channel != DRUMS:
                if (start := held.pop((message.channel, message.note), None)) is not None:
                    voices[number, message.channel].append(Played(start, now, message.note))
                if message.type == "note_on" and message.velocity:
                    held[message.channel, message.note] = now
                    loudness[number, message.channel][nearest_tick(now)] = message.velocity
        for (channel, pitch), start in held.items():
            voices[number, channel].append(Played(start, max(ticks / file.ticks_per_beat, start + 0.25), pitch))
    events.sort(key=lambda event: event[0])
    places = sorted(voices)
    lines = [_top_line(voices[place]) for place in places]
    at, said = choose_voice(
        [file.tracks[n].name.strip() for n, _ in places], [[p.pitch for p in n] for n in lines], track
    )
    if len(lines[at]) < len(voices[places[at]]):
        said = ", ".join(filter(None, (said, "the top note of each chord")))

    def all_of(kind: str) -> list[tuple[float, Any]]:
        return [(now, message) for now, message in events if message.type == kind]

    times = [
        (now, Time(m.numerator, m.denominator))
        for now, m in all_of("time_signature")
        if m.numerator and m.denominator <= 64
    ]
    beat = next((message.tempo / 1e6 for _, message in all_of("set_tempo") if message.tempo), 0.5)
    if notes := snap(lines[at]):
        changes = [(nearest_tick(now), time) for now, time in times]
        first_bar, tempo = None, round(60 / beat)
    else:
        stated = times[0][1] if times and times[0][1] != Time() else None  # 4/4 is a sequencer's default
        seconds = [Played(start * beat, end * beat, pitch) for start, end, pitch in lines[at]]
        notes, time, first_bar, tempo = find_beat(seconds, stated)
        changes = [(0, time)]
    marked = [message.text.removeprefix(KEY_MARK) for _, message in all_of("text") if message.text.startswith(KEY_MARK)]
    sounds = [(note.pitch, note.length) for note in notes]
    signed = [(nearest_tick(now), parse_key(message.key)) for now, message in all_of("key_signature")]
    first = [key for start, key in signed if start <= notes[0].start][-1:] or [Key()]
    key = first[0] if first[0].mode == "minor" else hear_key(sounds, first[0].fifths or None)  # C is a default too
    keys = [(0, _key(marked[0], key) if marked else key), *(change for change in signed if change[0] > notes[0].start)]
    lyrics, title = read_words(events, file.tracks[0].name)
    peak = max(loudness[places[at]].values())
    accents = [start for start, velocity in loudness[places[at]].items() if velocity == peak]
    if len(accents) >= len(notes) / 2:  # too many to show where the bars begin
        accents = []
    return on_grid(notes, changes, keys, first_bar, accents, lyrics, title=title, melody=said, tempo=tempo)


def _known_chunks(data: bytes) -> bytes:
    """A reader is to skip chunks of other kinds, which mido does not."""
    kept, at = [], 0
    while at < len(data) and (chunk := data[at : at + 8 + int.from_bytes(data[at + 4 : at + 8])]).strip(b"\0"):
        kept += [chunk] * (not at or chunk.startswith(b"MTrk"))
        at += len(chunk)
    return b"".join(kept)


def _key(text: str, otherwise: Key) -> Key:
    try:
        return parse_key(text)
    except RondelError:
        return otherwise


def _top_line(notes: list[Played]) -> list[Played]:
    """The highest note of each chord, less the notes of an accompaniment that fall between the melody's."""
    tops: list[Played] = []
    for note in sorted(notes):
        if tops and note.start - tops[-1].start < 0.06:
            tops[-1] = max(tops[-1], note._replace(start=tops[-1].start), key=lambda played: played.pitch)
        else:
            tops.append(note)
    line = tops[:1]
    for note, following in zip(tops[1:], [*tops[2:], tops[-1]]):
        covered = note.pitch < line[-1].pitch and line[-1].end - note.start >= 0.6 * (note.end - note.start)
        bass = len(tops) < 0.9 * len(notes) and min(line[-1].pitch, following.pitch) - note.pitch > 12
        if not covered and not bass:
            line.append(note)
    return line if len(line) < 0.93 * len(notes) else tops  # a few overlaps are only a finger left on a key


def to_midi(tune: Tune) -> bytes:
    lead = 0 if tune.spans[0].bar else tune.time.length - tune.spans[0].length  # an upbeat ends a silent bar
    events: list[tuple[int, Any]] = [
        (-lead, mido.MetaMessage("track_name", name=anyascii(tune.title))),
        (-lead, mido.MetaMessage("text", text=f"{KEY_MARK}{tune.key}")),
        (-lead, mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(max(tune.speed, 4)))),
        (-lead, mido.Message("program_change", program=FIDDLE)),
    ]
    for before, span in pairwise([None, *tune.spans]):
        assert span is not None
        start = span.start if before else -lead
        if not before or before.time != span.time:
            events.append(
                (start, mido.MetaMessage("time_signature", numerator=span.time.beats, denominator=span.time.unit))
            )
        if not before or before.key != span.key:
            signature = span.key if span.key.mode == "minor" else Key(span.key.fifths)
            events.append((start, mido.MetaMessage("key_signature", key=str(signature))))
    events += [(start, mido.MetaMessage("lyrics", text=as_event(text))) for start, text in tune.lyrics]
    downbeats = {span.start for span in tune.spans if span.bar}
    for note in tune.notes:
        events.append(
            (note.start, mido.Message("note_on", note=note.pitch, velocity=96 if note.start in downbeats else 80))
        )
        events.append((note.end, mido.Message("note_off", note=note.pitch)))
    file = mido.MidiFile(type=0, ticks_per_beat=RESOLUTION)
    messages, now = file.add_track(), 0
    for start, message in sorted(events, key=lambda event: event[0]):
        ticks = round((start + lead) * RESOLUTION / QUARTER)
        messages.append(message.copy(time=ticks - now))
        now = ticks
    content = io.BytesIO()
    file.save(file=content)
    return content.getvalue()
