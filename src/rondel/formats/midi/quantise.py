"""Turn played times into written ones: on the file's own beat if the player kept to it, or else on one found by ear."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rondel.formats.midi.grid import USUAL_TIMES
from rondel.music.rhythms import DURATIONS, STEP, surprises
from rondel.music.time import QUARTER, Time
from rondel.music.tune import Note

BEAM = 600
WOBBLE = 0.16  # how far a played length strays from the written one, as a share of it
JITTER = 0.03  # and in seconds, whatever its length
DRIFT = 0.35  # how much of a stray is taken for a change of tempo, at a quarter note


class Played(NamedTuple):
    start: float
    end: float
    pitch: int


def snap(line: Sequence[Played]) -> list[Note]:
    """Notes from times in quarters; none if they do not keep to the file's beat."""
    starts = np.array([note.start for note in line])

    def nearest(*divisions: int) -> np.ndarray:
        options = np.array([np.round(starts * division) / division for division in divisions])
        return np.asarray(options[np.abs(options - starts).argmin(0), np.arange(len(starts))])

    if np.mean(np.abs(nearest(8, 6) - starts) < 0.012) > 0.85:  # written by a program
        placed = np.where(np.abs(nearest(8, 6) - starts) < 0.012, nearest(8, 6), nearest(16, 12, 5, 7))
    elif np.mean(np.abs(nearest(2) - starts)) < 0.07 or np.mean(np.abs(nearest(4) - starts)) < 0.04:
        placed = np.where(np.abs(nearest(2) - starts) < 0.13, nearest(2), nearest(4))
        triplet = (np.abs(nearest(3) - starts) < 0.06) & (np.abs(nearest(3) - nearest(1)) > 0.1)
        placed = np.where(triplet & (np.roll(triplet, 1) | np.roll(triplet, -1)), nearest(3), placed)
    else:
        return []
    kept = {round(place * QUARTER): note for place, note in zip(placed.tolist(), line)}  # a grace note gives way
    notes = []
    for (start, note), following in zip(kept.items(), [*list(kept)[1:], None]):
        held = (note.end - note.start) * QUARTER
        written = max(round(held / (QUARTER // 4) + 0.2), 1) * QUARTER // 4
        # Players and programs both let go early: only a clear gap is a rest.
        legato = following is not None and (
            following - start - held < 0.45 * QUARTER or held > 0.8 * (following - start)
        )
        notes.append(Note(note.pitch, start, following - start if following is not None and legato else written))
    return notes


def find_beat(line: Sequence[Played], stated: Time | None) -> tuple[list[Note], Time, int, int]:
    """From times in seconds: the notes, their time signature, the start of a bar, and the tempo."""
    gaps = np.diff([*(note.start for note in line), line[-1].end]).clip(0.02)
    readings = [(_follow(gaps, time), time) for time in ([stated] if stated else USUAL_TIMES)]
    (_, phase, lengths), time = min(readings, key=lambda reading: reading[0][0])
    starts = np.cumsum([0, *lengths]).tolist()
    notes = [Note(note.pitch, start, length) for note, start, length in zip(line, starts, lengths)]
    return notes, time, -phase % time.length, round(60 * starts[-1] / QUARTER / gaps.sum())


def _follow(gaps: np.ndarray, time: Time) -> tuple[float, int, list[int]]:
    """A beam search over each note's written length, carrying a place in the bar and a tempo that drifts."""
    odds, steps = surprises(time), time.length // STEP
    quarters = np.array(DURATIONS) / QUARTER
    openings, paces = np.arange(0, steps, 6), np.linspace(-1.6, 0.4, 14)  # a pace is the log of a quarter's seconds
    place, pace = np.tile(openings, len(paces)), np.repeat(paces, len(openings))
    cost = ((pace - np.log(0.55)) / 0.3) ** 2 + 1.5 * (place > 0)
    phases, trail = place, []
    for gap in gaps:
        error = np.log(gap / quarters) - pace[:, None]
        spread = np.hypot(WOBBLE, JITTER / gap)
        total = (cost[:, None] + odds[place] + 3 * np.log1p((error / spread) ** 2 / 5)).ravel()
        after = ((place[:, None] + np.array(DURATIONS) // STEP) % steps).ravel()
        paces = (pace[:, None] + np.clip(error, -0.3, 0.3) * DRIFT * np.minimum(quarters, 1.5)).ravel()
        order = np.argsort(total)
        distinct = np.unique((after * 1000 + np.round(paces * 25))[order], return_index=True)[1]
        best = order[np.sort(distinct)[:BEAM]]
        trail.append(best)
        place, pace, cost = after[best], paces[best], total[best]
    at, lengths = 0, []
    for best in reversed(trail):
        at, choice = divmod(int(best[at]), len(DURATIONS))
        lengths.append(DURATIONS[choice])
    return float(cost[0]), int(phases[at]) * STEP, lengths[::-1]
