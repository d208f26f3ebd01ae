"""A tune in a form of bars: plan each bar, search for the notes, and set them among the user's own."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from rondel.errors import RondelError, require
from rondel.form import COPY, Form, check
from rondel.form.contradictions import advice
from rondel.form.model import cut
from rondel.music.domain import MELODY
from rondel.music.phrases import MAX_BARS
from rondel.music.request import TuneRequest
from rondel.music.rhythms import DATA
from rondel.music.tune import Bar, Note, Span, Tune
from rondel.music.writer.constraint import BarConstraint
from rondel.music.writer.features import TuneSettings
from rondel.music.writer.loosen import first_impossible, settle
from rondel.music.writer.masks import Masks
from rondel.music.writer.plan import BarPlan, plan_bars
from rondel.music.writer.search import SHARPNESS, Pass, search_notes
from rondel.music.writer.settings import choose_settings

PARTICLES = 8
CUTOFF = 1e-3
# A form that likely tunes cannot meet needs more particles, and then less likely tunes.
PASSES = [Pass(PARTICLES * (1 + n // 2), SHARPNESS * 0.85 ** max(n - 3, 0), CUTOFF * (n < 4)) for n in range(12)]
# Another form is sooner drawn than a hard one met. It has its repeats in it, and a sharper network would add more.
DRAWN_PASSES = [Pass(PARTICLES, 1.0, CUTOFF)] * 2


def write_tune(request: TuneRequest, seed: int) -> Tune:
    """The request must have a form."""
    assert request.form
    require(len(request.form) <= MAX_BARS, f"a tune may have at most {MAX_BARS} bars")
    rng, kept, folder = np.random.default_rng(seed), request.kept, request.folder or DATA
    plans = plan_bars(request.form, kept, rng)
    given = [plan.given for plan in plans if plan.given]
    settings, (low, high) = choose_settings(request.form, given, request.range, rng)
    form = request.form.with_traits({"key": str(settings.key), "time": str(settings.time)})
    masks = Masks(settings, low, high, folder)
    plans = settle(plans, masks, form)
    if (
        request.draft
        and _goes_on(request.draft, form, plans, masks)
        and (bar := kept[last := len(request.draft.bars) - 1])
    ):
        plans[last], kept[last] = replace(plans[last], given=None, opening=bar.notes), None
    if (at := first_impossible(plans, masks)) is not None:
        same = form.classes([COPY])
        own = {number for number, first in enumerate(same) if first == at}
        links = [edge for edge in form.edges if (edge[0] in own) != (edge[1] in own)]
        raise RondelError(
            f"the form cannot be met: no bar {at + 1} in this range, and without rests, has its cadence and its links"
            + f". {advice(links)}" * bool(links)
        )
    constraint = BarConstraint(plans, settings, masks, request.unlike)
    found = search_notes(constraint, DRAWN_PASSES if request.drawn else PASSES, rng, folder)
    if found is None:
        raise RondelError("the search found no tune in this form; loosen its links or widen the range")
    tune = replace(_assemble(request.draft, kept, found.bars, settings), form=form, seed=seed)
    faults = check(cut(tune.bars, form.shape), form, MELODY).faults
    if faults and not given:
        raise RondelError(f"the form cannot be met: {faults[0].message}")
    return replace(tune, remarks=tuple(fault.message for fault in faults))


def _goes_on(draft: Tune, form: Form, plans: Sequence[BarPlan], masks: Masks) -> bool:
    """Whether the user's tune stops in mid-bar, and the rest of that bar can be written too."""
    at = len(draft.bars) - 1
    if not 0 <= at < len(plans) - 1 or any(at in edge[:2] for edge in form.edges):
        return False
    bar = draft.bars[at]
    return bool(bar.notes) and draft.spans[-1].length < bar.time.length and masks.can_open(bar.notes, plans[at].cadence)


def _assemble(source: Tune | None, kept: Sequence[Bar | None], bars: Sequence[Bar], settings: TuneSettings) -> Tune:
    """The user's tune, with its upbeats and ties, and the new bars in its gaps and after its end."""
    length = settings.time.length
    spans, notes = list(source.spans if source else ()), list(source.notes if source else ())
    places = [at for at, span in enumerate(spans) if span.bar]
    now, numbers = 0, count()
    laid: list[Span] = []
    result: list[Note] = []
    for at, span in enumerate(spans + [Span(0, length, settings.time, settings.key)] * (len(bars) - len(places))):
        number = next(numbers) if span.bar else None
        if number is None or kept[number]:
            result += [
                n._replace(start=n.start - span.start + now) for n in notes if 0 <= n.start - span.start < span.length
            ]
            grown = span.bar and at == len(spans) - 1 and len(bars) > len(places)
            laid.append(span._replace(start=now, length=max(span.length, length) if grown else span.length))
        else:
            if result and result[-1].end > now:
                result[-1] = result[-1]._replace(length=now - result[-1].start)
            result += [note._replace(start=note.start + now) for note in bars[number].notes]
            laid.append(Span(now, length, settings.time, settings.key))
        now += laid[-1].length
    tune = Tune(tuple(result), tuple(laid), source.title if source else "", source.tempo if source else 0)
    unmoved = [span.start for span in laid[: len(spans)]] == [span.start for span in spans]
    return replace(tune, chords=source.chords, lyrics=source.lyrics) if source and unmoved else tune
