"""Plan the bars of a tune in the manner of its kind: their rhythms, its held notes, and a higher second strain."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from rondel.form import Form
from rondel.form.model import cut
from rondel.music.kinds import Figure, Kind, Weighed, parse_figure
from rondel.music.tune import Bar
from rondel.music.writer.features import TuneSettings
from rondel.music.writer.plan import BarPlan
from rondel.music.writer.upbeats import shortest_close

PALETTE = 5  # draws of a rhythm for each strain, from which its bars choose
RISES, LIFT = (
    0.5,
    0.035,
)  # the chance that a second strain is raised further, and the nats that each semitone then earns


def draw(choices: Weighed, rng: np.random.Generator) -> str:
    weights = np.array(list(choices.values()), float)
    return list(choices)[rng.choice(len(choices), p=weights / weights.sum())]


def with_contrast(plans: Sequence[BarPlan], form: Form, rng: np.random.Generator) -> list[BarPlan]:
    letters = [group.label[:1] for group in form.groups for _ in group.slots]
    if not {"A", "B"} <= set(letters) or rng.random() >= RISES:
        return list(plans)
    return [replace(plan, lift=LIFT * {"A": -1, "B": 1}.get(letter, 0)) for plan, letter in zip(plans, letters)]


def in_manner(
    plans: Sequence[BarPlan], form: Form, kind: Kind, settings: TuneSettings, upbeat: int, rng: np.random.Generator
) -> list[BarPlan]:
    """A bar that must have a relation with another is left to find its own rhythm, as is that other."""
    if not kind.figures:
        return list(plans)
    bound = {one for at, plan in enumerate(plans) for tie in plan.ties if tie.wanted for one in (at, tie.other)}
    free = [
        not plan.given and plan.copy_of is None and not plan.opening and at not in bound
        for at, plan in enumerate(plans)
    ]
    room = shortest_close(upbeat, settings.time)
    closes = {text: weight for text, weight in kind.closes.items() if parse_figure(text).lengths[-1] >= room}
    planned = list(plans)
    for group in cut(range(len(plans)), form.shape):
        palette = [parse_figure(draw(kind.figures, rng)) for _ in range(PALETTE)]
        for at in (at for at in group if free[at]):
            echoed, _ = plans[at].hint or (at, ())
            figure = planned[echoed].figure if isinstance(echoed, int) else None
            if not plans[at].cadence:
                planned[at] = replace(plans[at], figure=figure or palette[rng.integers(PALETTE)])
            elif closes:
                planned[at] = replace(plans[at], figure=parse_figure(draw(closes, rng)))
    answered = {tie.other for plan in plans for tie in plan.ties if isinstance(tie.other, int)}
    same = form.classes(["identical"])
    for end in (end for size, end in zip(form.shape, accumulate(form.shape)) if size >= 4):
        at, before = end - 1, end - 2
        together = [n - 1 for n, first in enumerate(same) if first == at] == [
            n for n, first in enumerate(same) if first == before
        ]
        steady = bool(kind.scale) or len({chord for n in (before, at) for _, chord in plans[n].chords}) < 2
        if plans[at].cadence == "closed" and free[at] and free[before] and together and steady and at not in answered:
            if rng.random() < kind.held:
                _hold(planned, same, at, parse_figure(draw(kind.landings, rng)), settings)
    return planned


def _hold(plans: list[BarPlan], same: Sequence[int], at: int, landing: Figure, settings: TuneSettings) -> None:
    plans[at - 1] = replace(plans[at - 1], figure=landing, cadence="closed", place=plans[at].place, hint=None)
    for number in (number for number, first in enumerate(same) if first == at):
        plans[number] = replace(plans[number], given=Bar((), settings.time, settings.key), ties=(), held=True)
