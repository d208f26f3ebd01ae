"""Write a new tune for words: a phrase for each line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate, groupby, pairwise

import numpy as np

from rondel.errors import require
from rondel.form import Form
from rondel.form.model import cut
from rondel.music.key import Key, parse_key
from rondel.music.time import QUARTER, Time
from rondel.music.tune import PACES, Note, Span
from rondel.music.writer.features import TuneSettings, bar_rows
from rondel.songs.phrase import Phrase
from rondel.songs.pitches import CADENCE, Step, choose_pitches
from rondel.songs.rhythm import FIGURES, Choose, Figure, beat_pattern, onsets_of, pulse_of, pulses, upbeat
from rondel.songs.strains import Place, plan_places
from rondel.songs.syllables import Sung
from rondel.songs.underlay import PLIANT, underlay

SINGABLE = (60, 76)  # C4 to E5
KEYS = ("G", "F", "D", "G", "F", "D", "C", "Eb")
DUPLE_TIMES = (Time(4, 4), Time(4, 4), Time(3, 4), Time(6, 8))
TRIPLE_TIMES = (Time(6, 8), Time(6, 8), Time(3, 4))
TEMPOS = {Time(4, 4): 112, Time(2, 2): 132, Time(2, 4): 72, Time(3, 4): 138, Time(6, 8): 120}
# Which phrases of a quatrain open as an earlier one did: ABAC, AABA and their kin.
HABITS: list[dict[int, int]] = [{2: 0}, {2: 0}, {2: 0}, {1: 0, 3: 0}, {3: 0}, {3: 1}]
ECHOED = 0.65  # in other strains, the chance that a phrase opens like the one that it rhymes with
LIFT = 0.07  # nats a semitone, in the phrase that is a strain's high point


def require_time(time: Time | None) -> None:
    require(time is None or time in FIGURES, f"a song's time must be one of {', '.join(map(str, FIGURES))}")


def compose(
    form: Form, lines: Sequence[Sequence[Sung]], seed: int, key: Key | None, time: Time | None,
    compass: tuple[int, int] | None,
) -> list[Phrase]:  # fmt: skip
    rng, (low, high) = np.random.default_rng(seed), compass or SINGABLE
    patterns = list(map(beat_pattern, lines))
    triple = sum(pattern.count("1001") for pattern in patterns) > sum(pattern.count("101") for pattern in patterns)
    times = TRIPLE_TIMES if triple else DUPLE_TIMES
    time = time or times[rng.integers(len(times))]
    keys = [one for one in ([key] if key else map(parse_key, KEYS)) if (one.tonic - low) % 12 <= high - low]
    require(bool(keys), f"the range has no tonic of {key} for the tune to close on")
    key = keys[rng.integers(len(keys))]

    places = plan_places(form, list(map(pulses, patterns)))
    usual = [Counter(patterns[at] for at in place.lines).most_common(1)[0][0] for place in places]
    place_of = {at: number for number, place in enumerate(places) for at in place.lines}
    echoes = _echoes(places, rng)
    drawn = cache(lambda phrase, pulse: rng.random())

    def figure(phrase: int, pulse: int, figures: Sequence[Figure]) -> Figure:
        return figures[int(drawn(echoes.get(phrase, phrase), pulse) * len(figures))]

    phrases = [
        _bare(usual[at], usual[place_of[(place.lines[0] + 1) % len(lines)]], place, time, key, partial(figure, at))
        for at, place in enumerate(places)
    ]
    words = [next(lines[at] for at in place.lines if patterns[at] == own) for place, own in zip(places, usual)]
    setting = TuneSettings(key, time, _pace(phrases, time), (low + high + 1) // 2)
    pitches = choose_pitches(list(_steps(places, phrases, words, echoes, setting)), setting, (low, high), rng)
    written = [
        replace(phrase, notes=tuple(note._replace(pitch=pitch) for note, pitch in zip(phrase.notes, own)))
        for phrase, own in zip(phrases, cut(pitches, (len(phrase.notes) for phrase in phrases)))
    ]
    return [written[place_of[at]] for at in range(len(lines))]


def _pace(phrases: Sequence[Phrase], time: Time) -> str:
    quarters = sum(len(phrase.spans) for phrase in phrases) * time.length / QUARTER
    return next(name for name, limit in PACES.items() if sum(len(one.notes) for one in phrases) < limit * quarters)


def _echoes(places: Sequence[Place], rng: np.random.Generator) -> dict[int, int]:
    echoes: dict[int, int] = {}
    for _, members in groupby(range(len(places)), lambda at: places[at].strain):
        own = list(members)
        if len(own) == 4:
            echoes |= {own[late]: own[early] for late, early in HABITS[rng.integers(len(HABITS))].items()}
        else:
            echoes |= {at: to for at in own if (to := places[at].answers) in own and rng.random() < ECHOED}
    return echoes


def _bare(pattern: str, following: str, place: Place, time: Time, key: Key, choose: Choose) -> Phrase:
    """The rhythm alone. A closing note that would be cut short is held for a bar more."""
    onsets, length = onsets_of(pattern, time, following, choose), pulses(pattern) * pulse_of(time)
    lead = -min(upbeat(following, time), default=0)
    while length - lead - onsets[-1] < (min(2 * QUARTER, pulse_of(time)) if place.closes else 1):
        length += time.length
    notes = tuple(Note(0, start, end - start) for start, end in pairwise([*onsets, length - lead]))
    spans = tuple(Span(start, time.length, time, key) for start in range(0, length, time.length))
    return Phrase(notes, spans, spans[0])


def _steps(
    places: Sequence[Place], phrases: Sequence[Phrase], words: Sequence[Sequence[Sung]], echoes: dict[int, int],
    setting: TuneSettings,
) -> Iterator[Step]:  # fmt: skip
    firsts = list(accumulate((len(phrase.notes) for phrase in phrases), initial=0))
    for _, members in groupby(range(len(places)), lambda at: places[at].strain):
        own = list(members)
        origins = list(accumulate((len(phrases[at].spans) for at in own), initial=0))
        peak = next((at for at in reversed(own[:-1]) if at not in echoes and at != own[0]), None)
        for at, origin in zip(own, origins):
            place, notes = places[at], phrases[at].notes
            sung = underlay(words[at], phrases[at], PLIANT)[1]
            model = (
                {n.start: firsts[echoes[at]] + k for k, n in enumerate(phrases[echoes[at]].notes)}
                if at in echoes
                else {}
            )
            rhymed = min(CADENCE, len(notes), len(phrases[place.answers].notes)) if place.answers is not None else 0
            for number, note in enumerate(notes):
                bar, start = divmod(note.start, setting.time.length)
                left, to_come = len(notes) - 1 - number, origins[-1] - 1 - origin - bar
                resting = bar == notes[-1].start // setting.time.length and notes[-1].length > QUARTER
                cadence = ("closed" if place.closes else "open") if resting else ""
                yield Step(
                    start=start,
                    length=note.length,
                    rows=bar_rows(setting, max(origin + bar, 0), (7 - to_come) % 8, to_come, cadence, 0, ()),
                    left=left,
                    closes=place.closes,
                    slurred=note.start not in sung,
                    lift=LIFT * (at == peak),
                    copies=model.get(note.start) if left > CADENCE and 2 * number <= len(notes) else None,
                    answers=firsts[(place.answers or 0) + 1] - 1 - left if left < rhymed else None,
                )
