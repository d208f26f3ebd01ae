"""The key, time, pace and range that a tune is written in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low

import numpy as np

from rondel.errors import RondelError
from rondel.form import Form
from rondel.music.key import parse_key
from rondel.music.kinds import KINDS, Kind, usual_kind
from rondel.music.request import TuneRequest
from rondel.music.rhythms import TIMES
from rondel.music.time import Time, parse_time
from rondel.music.tune import Bar, pace_of
from rondel.music.writer.features import TuneSettings

SINGABLE = (60, 79)  # C4 to G5
# For a form that names no key. The slow tunes that the model has seen are nearly all major.
MAJOR = ("G", "D", "G", "D", "A", "F", "C")
KEYS = (*MAJOR, "Em", "Ador", "Edor", "Dmix", "Bm")
DANCES = ("2/4", "2/2", "6/8", "9/8", "12/8")  # times that are quick unless the form says otherwise


def choose_settings(
    request: TuneRequest, given: Sequence[Bar], rng: np.random.Generator
) -> tuple[TuneSettings, tuple[int, int]]:
    """From the form's traits, or else from the given bars. Also the lowest and highest pitch."""
    form, compass = request.form, request.range
    assert form

    def trait(name: str) -> list[str]:
        return [
            value for value, _ in Counter(str(s.traits[name]) for s in form.slots if name in s.traits).most_common()
        ]

    name = [*trait("kind"), ""][0]
    keys = MAJOR if trait("pace") == ["slow"] or (name in KINDS and KINDS[name].major) else KEYS
    easy = parse_key(keys[rng.integers(len(keys))]).moved(-request.shift)
    key = [*map(parse_key, trait("key")), *(bar.key for bar in given), easy][0]
    time, *others = dict.fromkeys(
        [*map(parse_time, trait("time")), *(bar.time for bar in given)] or [parse_time("4/4")]
    )
    if others:
        raise RondelError(
            f"a tune is written in one time throughout, but its form and given bars have {time} and {others[0]}"
        )
    if time not in TIMES:
        raise RondelError(f"Rondel cannot write in {time}. It knows {', '.join(map(str, TIMES))}.")
    pitches = [pitch for bar in given for pitch in bar.pitches]
    low, high = compass or SINGABLE
    centre = (low + high + 1) // 2
    if pitches and not compass:  # around the user's own notes, and at least as wide as they go
        slack = max(high - low - (max(pitches) - min(pitches)), 0)
        low, high, centre = min(pitches) - slack // 3, max(pitches) + slack - slack // 3, median_low(pitches)
    if (key.tonic - low) % 12 > high - low:
        raise RondelError(f"the range has no tonic of {key} for the tune to close on")
    usual = pace_of(tuple(given)) if pitches else "quick" if str(time) in DANCES else "moderate"
    taught = (KINDS[name].like or name) if name in KINDS and not request.folder else ""
    return TuneSettings(key, time, [*trait("pace"), usual][0], centre, taught), (low, high)


def kind_in(form: Form, time: Time) -> Kind:
    """The one that the form names. In another time, it has that time's upbeats."""
    kind = KINDS.get(str(form.slots[0].traits.get("kind"))) or usual_kind(time)
    return kind if kind.time == time else replace(kind, time=time, upbeats=usual_kind(time).upbeats, figures={})
