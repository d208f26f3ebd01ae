"""Turn played times into written ones: on the file's own beat if the player kept to it, or else on one found by ear."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rondel.formats.midi.grid import USUAL_TIMES, nearest_tick
from rondel.formats.midi.lines import Played
from rondel.music.rhythms import DURATIONS, STEP, surprises
from rondel.music.score import Event, Tone
from rondel.music.time import QUARTER, Time
from rondel.music.tune import Note

BEAM = 600
WOBBLE = 0.16  # how far a played length strays from the written one, as a share of it
JITTER = 0.03  # and in seconds, whatever its length
DRIFT = 0.35  # how much of a stray is taken for a change of tempo, at a quarter note
TUPLETS = (16, 12, 10, 14, 18)  # the divisions of a quarter note that a program's times may have
LATEST = 0.2  # quarter notes, by which a player may be behind the beat throughout, or ahead of it


class Quantised(NamedTuple):
    """The melody as it would be written. `tick` gives the written time of any other moment in the file."""

    notes: list[Note]
    tick: Callable[[float], int]


def _nearest(times: NDArray[np.float64], *divisions: int) -> NDArray[np.float64]:
    options = np.array([np.round(times * division) / division for division in divisions])
    return np.asarray(options[np.abs(options - times).argmin(0), np.arange(len(times))])


def _stray(times: NDArray[np.float64], *divisions: int) -> NDArray[np.float64]:
    return np.asarray(np.abs(_nearest(times, *divisions) - times))


def snap(line: Sequence[Played]) -> Quantised | None:
    """None if the notes do not keep to the file's beat."""
    starts = np.array([note.start for note in line])
    exact = _stray(starts, *TUPLETS) < 0.004
    if np.mean(_stray(starts, 8, 6) < 0.012) > 0.85 or (np.mean(exact) > 0.85 and len(starts) > 4):  # by a program
        finer = np.where(exact, _nearest(starts, *TUPLETS), _nearest(starts, 16, 12))
        placed = np.where(_stray(starts, 8, 6) < 0.012, _nearest(starts, 8, 6), finer)
        return Quantised(_held(line, placed), _exact_tick)
    lags = sorted(np.arange(-LATEST, LATEST, 0.01).tolist(), key=abs)
    lag = min(lags, key=lambda lag: _stray(starts - lag, 2).mean() + abs(lag) / 10)
    starts -= lag
    if _stray(starts, 2).mean() >= 0.07 and _stray(starts, 4).mean() >= 0.04 and _stray(starts, 2, 3).mean() >= 0.035:
        return None
    placed = np.where(_stray(starts, 2) < 0.13, _nearest(starts, 2), _nearest(starts, 4))
    triplet = (_stray(starts, 3) < 0.06) & (np.abs(_nearest(starts, 3) - _nearest(starts, 1)) > 0.1)
    placed = np.where(triplet & (np.roll(triplet, 1) | np.roll(triplet, -1)), _nearest(starts, 3), placed)
    return Quantised(_held(line, np.maximum(placed, 0)), lambda time: round((time - lag) * 4) * QUARTER // 4)


def _exact_tick(time: float) -> int:
    sixths = round(time * 6)
    return sixths * QUARTER // 6 if abs(sixths / 6 - time) < 0.012 else nearest_tick(time)


def _held(line: Sequence[Played], placed: NDArray[np.float64]) -> list[Note]:
    """Players and programs both let go early: only a clear gap is a rest, and a note before one is made up likewise."""
    kept = {round(place * QUARTER): note for place, note in zip(placed.tolist(), line)}  # a grace note gives way
    starts, held = list(kept), [(note.end - note.start) * QUARTER for note in kept.values()]
    gaps = np.diff(starts).tolist()
    shares, ends = [own / gap for own, gap in zip(held, gaps)] or [1], np.array([note.end for note in kept.values()])
    if _stray(ends, 8, 6).max() < 0.012 and max(shares) > 0.97:  # it was made from a score, whose rests it has
        exact = (np.round(_nearest(ends, 8, 6) * QUARTER) - starts).astype(int).tolist()
        lengths = (min(own, gap or own) if own > 0 else gap or QUARTER // 8 for own, gap in zip(exact, [*gaps, 0]))
        return [Note(note.pitch, start, length) for start, note, length in zip(starts, kept.values(), lengths)]
    share = min(max(usual, 0.8), 1) if (usual := float(np.median(shares))) > 0.6 else 1
    notes = []
    for start, note, own, gap in zip(starts, kept.values(), held, [*gaps, 0]):
        written = max(round(own / share / (QUARTER // 4) + 0.2 * (share > 0.98)), 1) * QUARTER // 4
        written = round(own / share / QUARTER) * QUARTER if share < 0.98 and written > 2.2 * QUARTER else written
        notes.append(
            Note(
                note.pitch,
                start,
                gap if gap and (gap - own < 0.45 * QUARTER or own > 0.8 * gap) else min(written, gap or written),
            )
        )
    return notes


def accompanying(notes: Sequence[Played], tick: Callable[[float], int], most: int) -> list[list[tuple[int, Event]]]:
    """Notes as chords in at `most` so many voices. Where all are taken, a note joins a chord or cuts one short."""
    starts = sorted({tick(note.start) for note in notes})
    following = dict(pairwise(starts))
    chords = defaultdict(set)
    for note in notes:
        start, end = tick(note.start), tick(note.end)
        end += -end % (QUARTER // 4) if end % (QUARTER // 6) else 0  # it was let go early
        near = start in following and abs(following[start] - end) <= (following[start] - start) / 4
        chords[
            start, following[start] if near or (end <= start and start in following) else max(end, start + QUARTER // 4)
        ].add(note.pitch)
    voices: list[list[tuple[int, Event]]] = []
    for (start, end), pitches in sorted(chords.items(), key=lambda chord: (chord[0][0], -max(chord[1]))):
        voice = next((one for one in voices if one[-1][0] + one[-1][1].length <= start), None)
        if voice is None and len(voices) < most:
            voices.append(voice := [])
        elif voice is None:
            voice = min(voices, key=lambda one: one[-1][0])
            pitches |= {tone.pitch for tone in voice.pop()[1].tones} if voice[-1][0] == start else set()
        voice.append((start, Event(tuple(map(Tone, sorted(pitches, reverse=True))), end - start)))
    return voices


def find_beat(line: Sequence[Played], beat: float, stated: Time | None) -> tuple[Quantised, Time, int, int]:
    """`beat` is the seconds in one of the file's. Also the time signature, the start of a bar, and the tempo."""
    moments = [*(note.start for note in line), max(line[-1].end, line[-1].start + 0.01)]
    gaps = (np.diff(moments) * beat).clip(0.02)
    readings = [(_follow(gaps, time), time) for time in ([stated] if stated else USUAL_TIMES)]
    (_, phase, lengths), time = min(readings, key=lambda reading: reading[0][0])
    starts = np.cumsum([0, *lengths]).tolist()
    notes = [Note(note.pitch, start, length) for note, start, length in zip(line, starts, lengths)]
    pace: float = starts[-1] / (moments[-1] - moments[0])

    def tick(moment: float) -> int:
        beyond = min(moment - moments[0], 0) + max(moment - moments[-1], 0)
        return round((float(np.interp(moment, moments, starts)) + beyond * pace) / (QUARTER // 4)) * QUARTER // 4

    return Quantised(notes, tick), time, -phase % time.length, round(60 * starts[-1] / QUARTER / gaps.sum())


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
