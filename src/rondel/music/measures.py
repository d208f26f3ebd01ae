"""Music as it is written, in measures with repeat signs, and how that is played out into a tune."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import mean

from rondel.errors import RondelError, require, unknown
from rondel.music.key import Key
from rondel.music.time import Time
from rondel.music.tune import Note, Span, Tune

MAX_MEASURES = 5000  # once played out
MAX_REPEATS = 100
TOO_LONG = f"it is longer than the limit of {MAX_MEASURES:,} bars"


@dataclass(slots=True)
class Event:
    """A note, or a rest if it has no pitch. `tied` joins it to the next."""

    pitch: int | None
    length: int
    tied: bool = False
    chord: str = ""
    lyrics: tuple[str, ...] = ()


@dataclass(slots=True)
class Measure:
    """`plays` is how often a repeat that ends here is played; `endings`, the times through on which this is.

    `closes` marks a double bar after it. `free` music has no bar length of its own.
    """

    time: Time
    key: Key
    events: list[Event] = field(default_factory=list)
    opens: bool = False
    plays: int = 0
    endings: frozenset[int] = frozenset()
    closes: bool = False
    part: str = ""
    free: bool = False


@dataclass
class Voice:
    name: str
    measures: list[Measure] = field(default_factory=list)
    chorded: bool = False


def choose_voice(names: Sequence[str], pitches: Sequence[Sequence[int]], track: str | int | None) -> tuple[int, str]:
    """The index of the melody, and words that say which it is if there was a choice."""
    if not any(pitches):
        raise RondelError("it holds no melody: there are no notes")
    sounding = [at for at, own in enumerate(pitches) if own]
    labels = {at: f"track {number}" + f" ({names[at]})" * bool(names[at]) for number, at in enumerate(sounding, 1)}
    if track is not None:
        wanted = str(track).strip().lower()
        by_name = [at for at in sounding if names[at].lower() == wanted]
        by_number = [at for number, at in enumerate(sounding, 1) if str(number) == wanted]
        if not by_number + by_name:
            raise unknown(
                "track", str(track), [names[at] for at in sounding], f"There is {', '.join(labels.values())}."
            )
        chosen = (by_number + by_name)[0]
    else:  # the highest that has a fair share of the notes; an earlier one has the benefit of a doubt
        busy = [at for at in sounding if len(pitches[at]) >= max(map(len, pitches)) / 5]
        top = max(mean(pitches[at]) for at in busy)
        chosen = next(at for at in busy if mean(pitches[at]) >= top - 2)
    return chosen, f"{labels[chosen]} of {len(sounding)}" if len(sounding) > 1 else ""


def melody_of(voices: Sequence[Voice], track: str | int | None) -> tuple[Voice, str]:
    pitches = [[e.pitch for m in voice.measures for e in m.events if e.pitch is not None] for voice in voices]
    at, said = choose_voice([voice.name for voice in voices], pitches, track)
    return voices[at], ", ".join(filter(None, (said, "the top note of each chord" * voices[at].chorded)))


def unroll(measures: Sequence[Measure]) -> Iterator[Measure]:
    """The measures in the order of playing. A repeat with no opening sign goes back to its section's start."""
    start, at, turn = 0, 0, 1
    while at < len(measures):
        measure = measures[at]
        if measure.opens and at != start:
            start, turn = at, 1
        at += 1
        if measure.endings and turn not in measure.endings:
            if at == len(measures) or not measures[at].endings:
                start, turn = at, 1
            continue
        yield measure
        following = measures[at].endings if at < len(measures) else frozenset()
        if measure.plays and (
            turn < measure.plays or any(turn + 1 in m.endings for m in _endings_around(measures, at - 1))
        ):
            at, turn = start, turn + 1
        elif (
            measure.plays or measure.endings or (measure.closes and not measures[start].opens and turn == 1)
        ) and not following:
            start, turn = at, 1


def _endings_around(measures: Sequence[Measure], at: int) -> Iterator[Measure]:
    for step in (-1, 1):
        place = at
        while 0 <= place < len(measures) and measures[place].endings:
            yield measures[place]
            place += step


def play(measures: Iterator[Measure], title: str = "", melody: str = "", tempo: int = 0) -> Tune:
    """Join ties, and the two halves of a bar that a repeat sign divides."""
    notes: list[Note] = []
    chords, lyrics = [], []
    written: list[Span] = []
    sung: dict[int, int] = {}
    now, tied = 0, False
    for count, measure in enumerate(measures):
        require(count < MAX_MEASURES, f"with its repeats played out {TOO_LONG}")
        start = now
        verse = sung[id(measure)] = sung.get(id(measure), -1) + 1
        later = min(measure.endings, default=1) - 1  # a second ending is sung in the second verse, if that has words
        verse += later * any(any(event.lyrics[later + verse :][:1]) for event in measure.events)
        for event in measure.events:
            if event.chord:
                chords.append((now, event.chord))
            if event.lyrics and (syllable := event.lyrics[min(verse, len(event.lyrics) - 1)]):
                lyrics.append((now, syllable))
            if event.pitch is not None and event.length:
                if not 0 <= event.pitch < 128:
                    raise RondelError("a note lies beyond the range of any instrument")
                if tied and notes[-1].pitch == event.pitch:
                    notes[-1] = notes[-1]._replace(length=notes[-1].length + event.length)
                else:
                    notes.append(Note(event.pitch, now, event.length))
            tied = event.tied and event.pitch is not None and bool(notes)
            now += event.length
        if now > start:
            written.append(Span(start, now - start, measure.time, measure.key, bar=not measure.free))
    if not notes:
        raise RondelError("it holds no melody: there are no notes")
    return Tune(tuple(notes), _barred(written), title, tempo, tuple(chords), tuple(lyrics), melody)


def _barred(written: list[Span]) -> tuple[Span, ...]:
    """Here a span is no `bar` if it is in free time."""
    spans: list[Span] = []
    for at, span in enumerate(written):
        full, last = span.time.length, spans[-1] if spans else None
        if span.length >= 2 * full or (span.bar and span.length > 1.7 * full):  # bar lines are missing
            require(span.length <= MAX_MEASURES * full, TOO_LONG)
            starts = range(span.start, span.start + span.length, full)
            spans += [span._replace(start=s, length=min(full, span.start + span.length - s), bar=True) for s in starts]
        elif not span.bar:
            spans.append(span._replace(bar=span.length > full / 2 or bool(spans)))
        elif last and len(spans) > 1 and last.length + span.length == full and not last.upbeat:
            spans[-1] = last._replace(length=full, bar=True, upbeat=span.length if span.length <= last.length else 0)
        else:
            leads = at + 1 < len(written) and (span.length < full if not spans else span.length < full / 2)
            spans.append(span._replace(bar=not leads))
    return tuple(spans)
