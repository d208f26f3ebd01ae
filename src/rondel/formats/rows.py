"""Poems and tunes as rows of JSON."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, pairwise
from typing import Any, TypeGuard

from rondel.errors import RondelError, require
from rondel.files import without_controls
from rondel.form import Form, to_dict
from rondel.form.file import form_of_row
from rondel.formats.gutenberg import is_gutenberg, passages
from rondel.formats.json_lines import read_rows
from rondel.formats.source import Input, Pending, Piece
from rondel.formats.text.page import parse_poem
from rondel.languages import CODES
from rondel.music.instruments import find_instrument
from rondel.music.key import parse_key
from rondel.music.playing import melody_of
from rondel.music.score import (
    MAX_MEASURES,
    MAX_NOTES,
    MAX_PARTS,
    TOO_MANY_NOTES,
    TOO_MANY_PARTS,
    Event,
    Part,
    Score,
    Tone,
    barred,
)
from rondel.music.scoring import played_out
from rondel.music.time import QUARTER, nearest_tempo, parse_time
from rondel.music.tune import Note, Span, Tune
from rondel.verse.poem import Poem

TEXT_FIELDS = ("poem", "text", "lyrics", "lines", "content", "body", "verse")  # where others keep a poem's words


def read(source: Input) -> Pending:
    rows = read_rows(source.unread, source.progress)
    if (first := next(rows, None)) is None:
        raise RondelError(f"{source.name} is empty")
    if not isinstance(first[1], dict) or _listed(first[1]):
        if listed := _whole(source):
            return ((source.place(f"item {n}"), partial(from_row, row, source.kind)) for n, row in enumerate(listed, 1))
    if is_gutenberg(first[1]):
        found = passages(row for _, row in chain([first], rows))
        return (
            (source.place(f"passage {n}"), partial(from_row, {"stanzas": [lines]})) for n, lines in enumerate(found, 1)
        )
    return (
        (source.place(f"row {number}"), partial(from_row, row, source.kind)) for number, row in chain([first], rows)
    )


def _whole(source: Input) -> list[Any]:
    """The rows of a file that is one JSON value: a piece, a list of them, or an object with such a list."""
    try:
        value = json.loads(source.text)
    except (ValueError, RecursionError, RondelError):
        return []
    if isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
        return value
    if isinstance(value, list):
        return [{"lines" if _strings(value) else "stanzas": value}]
    return _listed(value) or [value] if isinstance(value, dict) else []


def _listed(row: dict[str, Any]) -> list[Any]:
    return next((row[name] for name in ("poems", "tunes", "songs", "data") if isinstance(row.get(name), list)), [])


def write(values: Sequence[Any]) -> str:
    return "".join(json.dumps(to_dict(one) if isinstance(one, Form) else one.to_dict()) + "\n" for one in values)


def from_row(row: Any, kind: type | None = None) -> Piece:
    """A song's row is read as its tune, unless the `kind` that is wanted is a poem."""
    require(row is not None, "not valid JSON; JSON Lines has one object to a line")
    row = {str(name).lower(): value for name, value in row.items()} if isinstance(row, dict) else {}
    pitched = isinstance(notes := row.get("notes"), list) and any(isinstance(note, list) for note in notes)
    return _tune(row) if kind is Tune or (pitched and kind is None) else _poem(row)


def _poem(row: dict[str, Any]) -> Poem:
    stanzas, title, labels = row.get("stanzas"), row.get("title"), row.get("labels", [])
    language = row["language"] if row.get("language") in CODES else ""
    texts = (row.get(name) for name in TEXT_FIELDS if stanzas is None)
    if text := next(
        (t if isinstance(t, str) else "\n".join(t) for t in texts if isinstance(t, str) or _strings(t)), ""
    ):
        named = isinstance(title, str) and title.strip()
        return replace(parse_poem(f"Title: {' '.join(named.split())}\n\n{text}" if named else text), language=language)
    if not isinstance(stanzas, list) or not all(map(_strings, stanzas)):
        raise RondelError('a poem must be given as {"stanzas": [["a line", ...], ...]}, or as {"text": "..."}')
    kept = [list(map(without_controls, stanza)) for stanza in stanzas if stanza]
    labels = tuple(map(without_controls, labels)) if _strings(labels) and len(labels) == len(kept) else ()
    title = without_controls(title) if isinstance(title, str) else ""
    return Poem(kept, title, labels, form_of_row(row), language=language)


def _strings(value: object) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _tune(row: dict[str, Any]) -> Tune:
    try:
        key, time = parse_key(row["key"]), parse_time(row["time"])
        notes = _notes(row["notes"])
        starts = [round(start * QUARTER) for start in row["bars"]]
        keys = {round(at * QUARTER): parse_key(name) for at, name in row.get("key_changes", ())}
        times = {round(at * QUARTER): parse_time(name) for at, name in row.get("time_changes", ())}
        end = max(notes[-1].end, starts[-1] + [time, *times.values()][-1].length)
        end -= starts[0] * (notes[-1].end == end - starts[0])  # a last bar that makes up for the upbeat
        instrument = find_instrument(row["instrument"]).name if row.get("instrument") else ""
        tempo = nearest_tempo(max(float(row.get("tempo", 0)), 0))
        chords, lyrics = (
            tuple((round(at * QUARTER), str(t)) for at, t in row.get(k, ())) for k in ("chords", "lyrics")
        )
        parts = [(str(one["name"]), _notes(one["notes"])) for one in row.get("parts", ())]
    except RondelError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        raise RondelError(
            'a tune must be given as {"key", "time", "notes": [[pitch, start, length], ...], "bars"}'
        ) from error
    in_order = all(a.end <= b.start + 1 for a, b in pairwise(notes)) and starts == sorted(set(starts))
    if (
        not in_order
        or min(starts[0], notes[0].start) < 0
        or not all(0 <= n.pitch < 128 and n.length > 0 for n in notes)
    ):
        raise RondelError("a tune's notes and bars must follow one another, with MIDI pitches and lengths above 0")
    if end > MAX_MEASURES * time.length:
        raise RondelError(f"it is longer than the limit of {MAX_MEASURES:,} bars")
    spans = [Span(0, starts[0], time, key, bar=False)] * (starts[0] > 0)
    for start, stop in pairwise([*starts, end]):
        time, key = times.get(start, time), keys.get(start, key)
        spans.append(Span(start, stop - start, time, key))
    title, kind = (str(row.get(name) or "") for name in ("title", "kind"))
    form = form_of_row(row)
    tune = Tune(notes, tuple(spans), title, tempo, chords, lyrics, form=form, kind=kind, instrument=instrument)
    if parts:
        read = melody_of(_with_parts(tune, parts))
        bars = tune.spans if read.notes == tune.notes else read.spans  # a score would take a short bar for an upbeat
        tune = replace(read, spans=bars, tempo=tempo, form=form, instrument=instrument)
    return replace(tune, loop=row.get("loop") is True)


def _notes(rows: Any) -> tuple[Note, ...]:
    return tuple(Note(int(pitch), round(start * QUARTER), round(length * QUARTER)) for pitch, start, length in rows)


def _with_parts(tune: Tune, parts: Sequence[tuple[str, Sequence[Note]]]) -> Score:
    """The melody's own part is the first that has all its notes."""
    require(len(parts) <= MAX_PARTS, TOO_MANY_PARTS)
    require(sum(len(notes) for _, notes in parts) <= MAX_NOTES, TOO_MANY_NOTES)
    require(
        all(0 <= n.pitch < 128 and n.length > 0 for _, notes in parts for n in notes), "a part has a note that is none"
    )
    score, written = played_out(tune), []
    melody = next((at for at, (_, notes) in enumerate(parts) if set(tune.notes) <= set(notes)), None)
    for at, (name, notes) in enumerate(parts):
        stems = groupby(sorted(notes, key=lambda note: (note.start, -note.pitch)), lambda note: note.start)
        events = [
            (start, Event(tuple(Tone(n.pitch) for n in own), own[0].length))
            for start, own in ((s, list(o)) for s, o in stems)
            if start >= 0
        ]
        own = score.parts[0] if at == melody else Part(bars=barred(events, (one.length for one in score.measures)))
        written.append(replace(own, name=without_controls(name)))
    left_out = ["the introduction"] * any(note.start < 0 for _, notes in parts for note in notes)
    return replace(score, parts=[*score.parts[: melody is None], *written], melody=melody or 0, left_out=left_out)
