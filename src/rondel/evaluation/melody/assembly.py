"""What the paper's systems for tunes share: the setting that a form asks for, and the making of a tune from bars."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from rondel.form import Form, check
from rondel.form.model import cut
from rondel.melody.domain import MELODY, parse_bar
from rondel.melody.files.abc_writer import bar_to_abc
from rondel.melody.phrases import through_composed, with_traits
from rondel.melody.sampling import from_bars
from rondel.melody.tune import Bar, Tune
from rondel.melody.writer.features import Setting
from rondel.melody.writer.setting import choose_setting
from rondel.melody.writer.writer import Request, write_tune


def given_prototypes(form: Form) -> dict[str, Bar]:
    return {name: parse_bar(text) for name, text in form.prototypes.items() if text}


def setting_of(form: Form, rng: np.random.Generator) -> Setting:
    return choose_setting(form, list(given_prototypes(form).values()), None, rng)[0]


def drawn_bars(count: int, setting: Setting, folder: Path, rng: np.random.Generator) -> list[Bar]:
    """From the melody transformer, with no links."""
    form = with_traits(
        through_composed(count + 1),  # the last is made to close on the tonic, and is left out
        {"key": str(setting.key), "time": str(setting.time), "pace": setting.pace, "motifs": False},
    )
    return list(write_tune(Request(form, [None] * len(form), folder=folder), int(rng.integers(2**31))).bars[:count])


def assembled(bars: Sequence[Bar], form: Form, seed: int, prototypes: Mapping[str, Bar] | None = None) -> Tune:
    """Its remarks say where it breaks the form."""
    drawn = {name: text or bar_to_abc((prototypes or {})[name]) for name, text in form.prototypes.items()}
    form = with_traits(replace(form, prototypes=drawn), {"key": str(bars[0].key), "time": str(bars[0].time)})
    faults = check(cut(bars, form.shape), form, MELODY).faults
    return replace(from_bars(list(bars)), form=form, seed=seed, remarks=tuple(fault.message for fault in faults))
