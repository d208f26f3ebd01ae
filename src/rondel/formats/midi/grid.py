"""Find the bars of notes that come with no bar lines."""

from collections.abc import Mapping, Sequence

from rondel.errors import require
from rondel.music.key import Key
from rondel.music.measures import MAX_MEASURES, TOO_LONG
from rondel.music.rhythms import surprise
from rondel.music.time import EIGHTH, QUARTER, Time
from rondel.music.tune import Note, Span, Tune

USUAL_TIMES = (Time(4, 4), Time(3, 4), Time(6, 8), Time(2, 4))
DOUBT = 0.04  # nats a note by which another place for the bar lines must beat the file's own


def nearest_tick(quarters: float) -> int:
    """The time of an event in a file, to the nearest thirty-second note."""
    return round(quarters * 8) * QUARTER // 8


def on_grid(
    notes: Sequence[Note], times: Sequence[tuple[int, Time]], keys: Sequence[tuple[int, Key]], first_bar: int | None,
    accents: Sequence[int], lyrics: Mapping[int, str], *, title: str, melody: str, tempo: int,
) -> Tune:  # fmt: skip
    """`times` and `keys` say where each begins. Without `first_bar`, rhythm and accents show the upbeat."""
    opening = [time for start, time in times if start <= notes[0].start][-1:]
    changes = [(start, time) for start, time in times if start > notes[0].start]
    if first_bar is None:
        early = [note for note in notes if not changes or note.start < changes[0][0]][:200]
        choices = [(time, shift) for time in opening or USUAL_TIMES for shift in range(0, time.length, EIGHTH // 2)]
        if notes[0].start > EIGHTH // 4 and opening:  # a file that opens with a rest has put its bar lines in place
            choices = choices[:1]

        def cost(time: Time, shift: int) -> float:
            own = sum(surprise(time, (note.start - shift) % time.length, note.length) for note in early)
            own += 2 * sum((start - shift) % time.length > 0 for start in accents if start <= early[-1].start)
            return own + (shift > 0) * (DOUBT * len(early) + 3) + 3 * (time != Time())

        time, first_bar = min(choices, key=lambda choice: cost(*choice))
    else:
        time = opening[0]
    now = notes[0].start - (notes[0].start - first_bar) % time.length
    require(notes[-1].end - now <= MAX_MEASURES * time.length, TOO_LONG)
    overhang = (notes[-1].end - now) % time.length
    if not changes and overhang <= EIGHTH and notes[-1].length > 2 * overhang:  # a last note that was left to ring
        notes = [*notes[:-1], notes[-1]._replace(length=notes[-1].length - overhang)]
    # Silence before the first note is dropped, unless the bar is mostly notes.
    zero = notes[0].start if notes[0].start - now >= time.length / 3 else now
    spans: list[Span] = []
    while now < notes[-1].end:
        while changes and changes[0][0] <= now:
            time = changes.pop(0)[1]
        end = min([now + time.length, *(start for start, _ in changes[:1])])
        key = [key for start, key in keys if start <= max(now, 0)][-1]
        bar = (now >= zero and (end - now == time.length or bool(spans))) or end >= notes[-1].end
        spans.append(Span(max(now, zero) - zero, end - max(now, zero), time, key, bar))
        now = end
    moved = tuple(note._replace(start=note.start - zero) for note in notes)
    sung = tuple((note.start - zero, lyrics[note.start]) for note in notes if lyrics.get(note.start))
    return Tune(moved, tuple(spans), title, tempo, lyrics=sung, melody=melody)
