"""The rhythms open to a sung phrase. Each beat of its pattern takes a pulse: half a bar, or all of one in 3/4.

A pattern has a digit a syllable, 1 on the beat.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate

from rondel.errors import require
from rondel.music.time import EIGHTH, Time

Figure = tuple[float, ...]
Choose = Callable[[int, Sequence[Figure]], Figure]

# The ways to fill a pulse, in eighths, by the number of weak syllables that follow its beat. The first is the plainest.
# Where a figure has a note to spare, a syllable is slurred.
_DUPLE: list[list[Figure]] = [
    [(4,), (2, 2)],
    [(2, 2), (2, 2), (2, 2), (2, 2), (3, 1), (3, 1), (1, 1, 2)],
    [(2, 1, 1)],
    [(1, 1, 1, 1)],
]
FIGURES: dict[Time, list[list[Figure]]] = {
    Time(4, 4): _DUPLE,
    Time(2, 2): _DUPLE,
    Time(2, 4): [[tuple(length / 2 for length in figure) for figure in figures] for figures in _DUPLE],
    Time(3, 4): [
        [(6,), (4, 2)],
        [(4, 2), (4, 2), (4, 2), (2, 2, 2), (3, 1, 2)],
        [(2, 2, 2), (2, 2, 2), (3, 1, 2)],
        [(2, 2, 1, 1)],
    ],
    Time(6, 8): [[(3,)], [(2, 1), (2, 1), (2, 1), (1, 1, 1)], [(1, 1, 1)], [(1, 1, 0.5, 0.5)]],
}


def require_time(time: Time | None) -> None:
    require(time is None or time in FIGURES, f"a song's time must be one of {', '.join(map(str, FIGURES))}")


def pulses(pattern: str) -> int:
    """A line of an odd number of beats holds its last for one pulse more, and a line of six for two."""
    beats = pattern.count("1")
    return 8 if beats == 6 else beats + beats % 2


def pulse_of(time: Time) -> int:
    return round(sum(FIGURES[time][0][0]) * EIGHTH)


def upbeat(pattern: str, time: Time) -> list[int]:
    """The onsets before the first beat."""
    count = pattern.index("1")
    return [start - pulse_of(time) for start in _starts(FIGURES[time][count][0])[1:]]


def onsets_of(pattern: str, time: Time, following: str, choose: Choose) -> list[int]:
    """`following` is the pattern of the next line, whose upbeat may share the last pulse. `choose` picks a figure."""
    *gaps, tail = map(len, pattern.split("1")[1:])
    figures = [choose(at, FIGURES[time][gap]) for at, gap in enumerate(gaps)]
    shared = following.index("1") * (pulses(pattern) == len(gaps) + 1)
    closing = _starts(FIGURES[time][min(tail + shared, 3)][0])
    if tail and shared and closing[tail] >= pulse_of(time) + upbeat(following, time)[0]:
        closing = _starts(FIGURES[time][3][0])
    starts = [*map(_starts, figures), closing[: tail + 1]]
    return upbeat(pattern, time) + [at * pulse_of(time) + start for at, own in enumerate(starts) for start in own]


def _starts(figure: Figure) -> list[int]:
    return [round(start * EIGHTH) for start in accumulate(figure[:-1], initial=0.0)]
