"""The kinds of tune: how each begins and ends, how fast it goes, and its rhythms where the corpus has too few of it.

A rhythm is written in eighths. A `t` is a note of a triplet, and a `z` marks a rest. Each has its weight.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from rondel.music.time import EIGHTH, Time

Weighed = Mapping[str, float]

# Those that the network has been taught, in the order of their rows.
LEARNED = ("jig", "reel", "hornpipe", "slip-jig", "strathspey", "march", "air", "hymn")


@dataclass(frozen=True)
class Kind:
    """`tempos` are in quarter notes a minute. The strains of a `dance` may come back in any order, and end otherwise.

    With `figures`, each bar is given one of those rhythms, or at a cadence one of the `closes`. With the chance `held`,
    a phrase reaches the tonic a bar early, by one of the `landings`, and is tied over into the last bar.
    `scale` has the weight of each semitone above the tonic, where that is not the key's own.
    """

    time: Time
    upbeats: Weighed
    tempos: tuple[int, ...] = ()
    dance: bool = True
    like: str = ""  # the kind that the network is asked for, if it has not been taught this one
    figures: Weighed = field(default_factory=dict)
    closes: Weighed = field(default_factory=dict)
    held: float = 0
    landings: Weighed = field(default_factory=dict)
    scale: Mapping[int, float] = field(default_factory=dict)
    major: bool = False  # unless a key is asked for


KINDS = {
    "jig": Kind(Time(6, 8), {"": 16, "1": 72, "1/2 1/2": 12}, (162, 168, 174, 180)),
    "slip-jig": Kind(Time(9, 8), {"": 60, "1": 40}, (168, 174, 180)),
    "reel": Kind(Time(2, 2), {"": 35, "1": 15, "2": 10, "1 1": 40}, (192, 200, 208, 216)),
    "hornpipe": Kind(Time(4, 4), {"": 8, "3/2 1/2": 60, "t t t": 32}, (144, 152, 160), major=True),
    "strathspey": Kind(
        Time(4, 4), {"": 10, "1": 90}, (120, 126, 132),
        figures={
            "1/2 3/2 3/2 1/2 1/2 3/2 3/2 1/2": 4, "3/2 1/2 1/2 3/2 3/2 1/2 1/2 3/2": 4, "1/2 3/2 2 3/2 1/2 3/2 1/2": 3,
            "2 3/2 1/2 1/2 3/2 3/2 1/2": 3, "3/2 1/2 3/2 1/2 1/2 3/2 3/2 1/2": 3, "3/2 1/2 1/2 3/2 3/2 1/2 t t t": 1.5,
            "3/2 1/2 3/2 1/2 3/2 1/2 1/2 3/2": 2, "1/2 3/2 3/2 1/2 t t t t t t": 1,
        },
        closes={"3/2 1/2 1/2 3/2 2 2": 3, "1/2 3/2 3/2 1/2 2 2": 3, "3/2 1/2 3/2 1/2 1/2 3/2 2": 3},
    ),
    "polka": Kind(
        Time(2, 4), {"": 45, "1": 30, "1/2 1/2": 25}, (120, 126, 132), like="march", major=True,
        figures={
            "1 1 1 1": 5, "3/2 1/2 1 1": 5, "1 1/2 1/2 1 1": 6, "1 1 2": 3, "2 1 1": 2, "1 1 1 1/2 1/2": 3,
            "1/2 1/2 1 1 1": 1, "1 1 3/2 1/2": 1, "1/2 1/2 1/2 1/2 1 1": 1.5,
        },
        closes={"2 2": 5, "1 1 2": 4, "4": 1, "2 z2": 1.5},
    ),
    "march": Kind(
        Time(4, 4), {"": 15, "2": 25, "3/2 1/2": 45, "1 1": 15}, (108, 112, 116, 120), major=True,
        figures={
            "2 3/2 1/2 2 2": 7, "2 2 2 3/2 1/2": 4, "2 3/2 1/2 2 3/2 1/2": 5, "2 2 2 2": 3, "3 1 2 2": 4,
            "3/2 1/2 3/2 1/2 2 2": 2, "4 2 3/2 1/2": 2, "2 t t t 2 2": 1, "2 2 4": 1.5,
        },
        closes={"2 2 4": 4, "2 3/2 1/2 4": 4, "2 2 2 z2": 4, "4 z4": 1, "6 z2": 1},
    ),
    "waltz": Kind(
        Time(3, 4), {"": 35, "2": 40, "1 1": 25}, (138, 144, 152, 160), like="air", major=True,
        figures={"2 2 2": 7, "4 2": 8, "3 1 2": 5, "4 1 1": 2, "2 2 1 1": 2, "2 1 1 1 1": 1, "3 1 1 1": 1.5},
        closes={"6": 6, "4 z2": 1}, held=0.6, landings={"6": 1},
    ),
    "blues": Kind(
        Time(4, 4), {"": 1}, (88, 96, 104), dance=False, like="hornpipe", major=True,
        figures={
            "z1 1 1 1 1 2 1": 3, "z2 1 1 1 2 1": 3, "1 2 1 2 2": 3, "1 1 1 2 1 2": 3, "2 t t t 1 2 1": 2,
            "3 1 z1 1 1 1": 2, "1 2 1 t t t 2": 2, "z1 1 1 1 2 1 1": 2,
        },
        held=1, landings={"1 1 1 5": 3, "1 2 1 4": 2, "t t t 1 5": 2, "2 1 1 4": 1},
        scale={0: 1, 2: 0.02, 3: 2, 5: 1, 7: 1, 9: 0.1, 10: 1.5},
    ),
    "air": Kind(Time(3, 4), {"": 25, "2": 35, "1 1": 40}, (88, 96, 104), dance=False),
    "hymn": Kind(Time(4, 4), {"": 50, "2": 50}, (92, 100, 108), dance=False, major=True),
}  # fmt: skip


def usual_kind(time: Time) -> Kind:
    """For a tune of no named kind."""
    short = time.compound or time.length < 6 * EIGHTH
    return Kind(time, {"": 30, "1": 70} if short else {"": 35, "2": 35, "1 1": 30}, dance=False)


class Figure(NamedTuple):
    """`lengths` fill the bar. A rest lengthens the note before it or, at the start, stands for one."""

    lengths: tuple[int, ...]
    rests: tuple[tuple[int, int], ...]  # the start and end of each


def parse_figure(text: str) -> Figure:
    words = text.split()
    values = [int(EIGHTH * Fraction(word.lstrip("z").replace("t", "2/3"))) for word in words]
    starts = list(accumulate(values, initial=0))
    onsets = [start for word, start in zip(words, starts) if not start or word[0] != "z"]
    lengths = (end - start for start, end in zip(onsets, [*onsets[1:], starts[-1]]))
    return Figure(tuple(lengths), tuple((a, a + n) for word, a, n in zip(words, starts, values) if word[0] == "z"))
