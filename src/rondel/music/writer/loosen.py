"""Find what cannot be met beside the given bars, and give way where the user did not ask for it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rondel.errors import RondelError
from rondel.form import Form
from rondel.music.relations import RELATIONS
from rondel.music.request import TuneRequest
from rondel.music.tune import Bar
from rondel.music.writer.masks import Demand, Masks
from rondel.music.writer.plan import BarPlan, plan_bars
from rondel.music.writer.settings import choose_settings


def _possible(plan: BarPlan, masks: Masks) -> bool:
    demands = tuple(Demand(tie.relation, tie.other, tie.wanted) for tie in plan.ties if isinstance(tie.other, Bar))
    return bool(plan.given or plan.copy_of is not None or masks.branches(demands, plan.cadence))


def first_impossible(plans: Sequence[BarPlan], masks: Masks) -> int | None:
    return next((at for at, plan in enumerate(plans) if not _possible(plan, masks)), None)


def settle(plans: Sequence[BarPlan], masks: Masks, form: Form) -> list[BarPlan]:
    """The plans without a close on the tonic that is the writer's own habit, where given bars rule it out."""
    same = form.classes(["identical"])
    settled = []
    for at, plan in enumerate(plans):
        if not _possible(plan, masks):
            asked = (str(slot.traits.get("cadence", "")) for slot, first in zip(form.slots, same) if first == at)
            plan = replace(plan, cadence=min(filter(None, asked), default=""))
        settled.append(plan)
    return settled


def loosened(form: Form) -> Form:
    """A form found in a tune, less the relations to its prototypes that no new bar could have.

    The tune's own bars may owe them to rests, or to rhythms and notes that the writer does not use.
    """
    rng = np.random.default_rng(0)
    try:
        plans = plan_bars(form, [None] * len(form), rng)
        settings, compass = choose_settings(TuneRequest(form), [plan.given for plan in plans if plan.given], rng)
    except RondelError:  # it is still a form to check by, and writing will say what is wrong
        return form
    masks = Masks(settings, *compass)
    while (bar := first_impossible(settle(plans, masks, form), masks)) is not None:
        slot = form.slots[bar]
        if not slot.links or not slot.links[0].must:
            break
        link = slot.links[0]
        weaker = replace(link, must=tuple(sorted(link.must, key=lambda name: RELATIONS[name].weight)[:-1]))
        form = form.with_slots([*form.slots[:bar], replace(slot, links=(weaker,)), *form.slots[bar + 1 :]])
        plans = plan_bars(form, [None] * len(form), rng)
    return form
