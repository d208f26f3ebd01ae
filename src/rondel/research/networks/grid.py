"""A tune on a grid, as the recurrent networks read it: in each step of a bar, a new pitch or the last one held."""

from collections.abc import Sequence
from statistics import median_low

import torch
from torch import Tensor

from rondel.music.key import MODES
from rondel.music.rhythms import TIMES
from rondel.music.time import QUARTER, Time
from rondel.music.tune import Bar, Note
from rondel.music.writer.features import LOWEST, PITCHES, TuneSettings

BARS, STEPS = 16, 16
HOLD, OUTSIDE = 0, -100  # a pitch is 1 or more; a short bar's last steps are outside it
TOKENS = 1 + PITCHES
KINDS = 2 * (len(TIMES) + 1)


def step_of(time: Time) -> int:
    """A sixteenth, unless the bar has too many."""
    step = QUARTER // 4
    while time.length > STEPS * step:
        step *= 2
    return step


def steps_in(time: Time) -> int:
    return -(-time.length // step_of(time))


def kind_of(setting: TuneSettings | Bar) -> int:
    """The time signature, and whether the third is minor."""
    return 2 * (*TIMES, setting.time).index(setting.time) + (MODES[setting.key.mode] > 1)


def to_grid(bars: Sequence[Bar], count: int = BARS, centre: int | None = None) -> Tensor:
    """[count, STEPS]. A short tune is played again to fill it. `centre` is the tune's, if these are only part."""
    centre = centre or median_low([pitch for bar in bars for pitch in bar.pitches] or [70])
    rows = []
    for at in range(count):
        bar = bars[at % len(bars)]
        setting, size = TuneSettings(bars[0].key, bar.time, "", centre), steps_in(bar.time)
        row = [HOLD] * size + [OUTSIDE] * (STEPS - size)
        for note in reversed(bar.notes):
            row[min(note.start // step_of(bar.time), size - 1)] = 1 + setting.pitch_index(note.pitch)
        rows.append(row)
    return torch.tensor(rows)


def to_grids(tunes: Sequence[Sequence[Bar]]) -> tuple[Tensor, Tensor]:
    """Each tune's grid, and its kind."""
    return torch.stack(list(map(to_grid, tunes))), torch.tensor([kind_of(bars[0]) for bars in tunes])


def from_grid(grid: Tensor, setting: TuneSettings) -> list[Bar]:
    step, size = step_of(setting.time), steps_in(setting.time)
    bars = []
    for row in grid.tolist():
        starts = [at for at in range(size) if row[at] > HOLD]
        notes = (
            Note(setting.tonic + LOWEST + row[start] - 1, start * step, (end - start) * step)
            for start, end in zip(starts, [*starts[1:], size])
        )
        bars.append(Bar(tuple(notes), setting.time, setting.key))
    return bars
