"""The rhythms that bars have in the corpus, in each time signature."""

import json
from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rondel.music.time import QUARTER, Time

DATA = Path(__file__).parent / "data"
STEP = QUARTER // 12
DURATIONS = tuple(steps * STEP for steps in (2, 3, 4, 6, 8, 9, 12, 18, 24, 30, 36, 48, 54, 72))
TIMES = tuple(Time(*pair) for pair in ((2, 4), (3, 4), (4, 4), (2, 2), (6, 8), (9, 8), (3, 8), (12, 8), (6, 4)))

Rhythm = tuple[int, ...]


@cache
def rhythm_book(time: Time, folder: Path = DATA, kind: str = "") -> dict[Rhythm, int]:
    """Each rhythm that fills a bar, and how many tunes have it. `folder` is a style's, or the package's own.

    They are those of a `kind` of tune, if it has a book in that time.
    """
    books = json.loads((folder / "rhythms.json").read_text(encoding="utf-8"))
    rows = books.get(f"{kind} {time}") or books.get(str(time), {})
    return {tuple(int(steps) * STEP for steps in text.split()): count for text, count in rows.items()}


@cache
def surprises(time: Time) -> NDArray[np.float64]:
    """[step of the bar, duration]: how unlikely that length is for a note that starts there, in nats."""
    steps = np.arange(time.length // STEP)[:, None] * STEP
    ends = steps + np.array(DURATIONS)
    counts = np.where(ends % time.beat == 0, 0.6, np.where(ends % (QUARTER // 2) == 0, 0.2, 0.02))
    for rhythm, count in rhythm_book(time).items():
        for start, length in zip(accumulate(rhythm, initial=0), rhythm):
            counts[start // STEP, DURATIONS.index(length)] += count**0.6
    return np.asarray(-np.log(counts / counts.sum(1, keepdims=True)))


def surprise(time: Time, start: int, length: int) -> float:
    """As `surprises`, for any note."""
    known = start % STEP == 0 and start < time.length // STEP * STEP and length in DURATIONS
    return float(surprises(time)[start // STEP, DURATIONS.index(length)]) if known else 6.0
