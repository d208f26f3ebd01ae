"""Find the bars whose links cannot be met together, and refuse the form by naming them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from rondel.errors import RondelError
from rondel.form import COPY, Form
from rondel.form.contradictions import advice
from rondel.form.model import components
from rondel.music.tune import Bar
from rondel.music.writer.constraint import BarConstraint
from rondel.music.writer.features import TuneSettings
from rondel.music.writer.masks import Masks
from rondel.music.writer.plan import BarPlan
from rondel.music.writer.search import Pass, search_notes

PROBES = [Pass(8, 0.7), Pass(16, 0.2)]  # likely bars, and then almost any


def refuse_if_stuck(
    stuck: int, plans: Sequence[BarPlan], form: Form, settings: TuneSettings, masks: Masks, rng: np.random.Generator,
    folder: Path,
) -> None:  # fmt: skip
    """Search only that bar and those tied to it, which takes a moment, where the whole tune would take a minute."""
    ties = [
        (at, tie.other) for at, plan in enumerate(plans[: stuck + 1]) for tie in plan.ties
        if isinstance(tie.other, int) and tie.relation != COPY
    ]  # fmt: skip
    joined = components(len(plans), ties)
    tied = {at for at in range(stuck + 1) if joined[at] == joined[stuck]}
    silent = BarPlan(Bar((), settings.time, settings.key), None, (), "", 0, None)
    alone = [
        replace(plan, hint=None, figure=None, chords=()) if at in tied else silent for at, plan in enumerate(plans)
    ]
    if search_notes(BarConstraint(alone[: stuck + 1], settings, masks), PROBES, rng, folder) is None:
        raise unmet(form, tied)


def unmet(form: Form, bars: Collection[int]) -> RondelError:
    same = form.classes([COPY])
    own = {at for at, first in enumerate(same) if first in bars}
    within = len(bars) > 1
    links = [e for e in form.edges if e[2].must != (COPY,) and (own.issuperset if within else own.intersection)(e[:2])]
    links = links or [edge for edge in form.edges if own.intersection(edge[:2])]
    *others, last = (str(at + 1) for at in sorted(bars))
    named = f"no bars {', '.join(others)} and {last} in this range have their cadences and their links"
    reason = named if others else f"no bar {last} in this range has its cadence and its links"
    return RondelError(f"the form cannot be met: {reason}" + f". {advice(links)}" * bool(links))
