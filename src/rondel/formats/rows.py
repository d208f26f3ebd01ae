"""Read back a tune from the JSON that Rondel prints."""

import json
from itertools import pairwise

from rondel.errors import RondelError
from rondel.form.file import form_of_row
from rondel.music.key import parse_key
from rondel.music.measures import MAX_MEASURES
from rondel.music.time import QUARTER, parse_time
from rondel.music.tune import Note, Span, Tune


def from_row(text: str) -> Tune:
    try:
        row = json.loads(text)
        key, time = parse_key(row["key"]), parse_time(row["time"])
        notes = tuple(
            Note(int(p), round(start * QUARTER), round(length * QUARTER)) for p, start, length in row["notes"]
        )
        starts = [round(start * QUARTER) for start in row["bars"]]
        end = max(notes[-1].end, starts[-1] + time.length)
        tempo = min(max(int(row.get("tempo", 0)), 0), 1000)
        chords, lyrics = (
            tuple((round(at * QUARTER), str(t)) for at, t in row.get(k, ())) for k in ("chords", "lyrics")
        )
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
    spans += [Span(start, stop - start, time, key) for start, stop in pairwise([*starts, end])]
    return Tune(notes, tuple(spans), str(row.get("title", "")), tempo, chords, lyrics, form=form_of_row(row))
