"""What the paper's systems for tunes share: choosing settings for a form, and making a tune from bars."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from rondel.form import Form, check
from rondel.form.model import cut
from rondel.music.abc.writer import bar_to_abc
from rondel.music.domain import MELODY, parse_bar
from rondel.music.phrases import through_composed
from rondel.music.request import TuneRequest
from rondel.music.sampling import from_bars
from rondel.music.tune import Bar, Tune
from rondel.music.writer.bars import write_tune
from rondel.music.writer.features import TuneSettings
from rondel.music.writer.settings import choose_settings
from rondel.research.system import System
from rondel.training.loop import seeded


def given_prototypes(form: Form) -> dict[str, Bar]:
    return {name: parse_bar(text) for name, text in form.prototypes.items() if text}


class TuneSystem(System[Tune]):
    """A system that writes one tune at a time."""

    def write(self, forms: Sequence[Form], seed: int) -> list[Tune]:
        rng, tunes = np.random.default_rng(seed), []
        with seeded(seed):
            for form in forms:
                setting, _ = choose_settings(TuneRequest(form), list(given_prototypes(form).values()), rng)
                tunes.append(replace(self.write_one(form, setting, rng), seed=seed))
        return tunes

    def write_one(self, form: Form, setting: TuneSettings, rng: np.random.Generator) -> Tune:
        raise NotImplementedError


def drawn_bars(count: int, setting: TuneSettings, folder: Path, rng: np.random.Generator) -> list[Bar]:
    """From the melody transformer, with no links."""
    form = through_composed(count + 1).with_traits(
        {"key": str(setting.key), "time": str(setting.time), "pace": setting.pace, "motifs": False}
    )
    return list(write_tune(TuneRequest(form, network=folder, upbeat=0), int(rng.integers(2**31))).bars[:count])


def assembled(bars: Sequence[Bar], form: Form, prototypes: Mapping[str, Bar] | None = None) -> Tune:
    """Its remarks say where it breaks the form."""
    drawn = {name: text or bar_to_abc((prototypes or {})[name]) for name, text in form.prototypes.items()}
    form = replace(form, prototypes=drawn).with_traits({"key": str(bars[0].key), "time": str(bars[0].time)})
    faults = check(cut(bars, form.shape), form, MELODY).faults
    return replace(from_bars(list(bars)), form=form, remarks=tuple(fault.message for fault in faults))
