"""Put the network, the constraint and the search together."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np

from rondel.decoding import search
from rondel.errors import RondelError
from rondel.form import Form, check
from rondel.form.model import cut
from rondel.music.domain import MELODY
from rondel.music.phrases import MAX_BARS, with_traits
from rondel.music.rhythms import DATA
from rondel.music.tune import Bar, Note, Span, Tune
from rondel.music.writer.constraint import MelodyConstraint, MelodyModel
from rondel.music.writer.features import TuneSettings
from rondel.music.writer.loosen import first_impossible, settle
from rondel.music.writer.masks import Masks
from rondel.music.writer.network import network
from rondel.music.writer.plan import BarPlan, plan_bars
from rondel.music.writer.settings import choose_settings

PARTICLES = 8
SHARPNESS = 1.15
CUTOFF = 1e-3
ATTEMPTS = 12


@dataclass(frozen=True)
class Request:
    """`draft` has a bar of the user's, or None, for each slot; `source` is the tune that those are from.

    Bars of `stale` are not to be repeated. `folder` has the network and the rhythms.
    """

    form: Form
    draft: Sequence[Bar | None]
    source: Tune | None = None
    range: tuple[int, int] | None = None
    stale: Sequence[Bar] = ()
    folder: Path = DATA
    attempts: int = ATTEMPTS
    sharpness: float = SHARPNESS


def write_tune(request: Request, seed: int) -> Tune:
    rng = np.random.default_rng(seed)
    if len(request.form) > MAX_BARS:
        raise RondelError(f"a tune may have at most {MAX_BARS} bars")
    plans = plan_bars(request.form, request.draft, rng)
    given = [plan.given for plan in plans if plan.given]
    setting, (low, high) = choose_settings(request.form, given, request.range, rng)
    form = with_traits(request.form, {"key": str(setting.key), "time": str(setting.time)})
    masks = Masks(setting, low, high, request.folder)
    plans = settle(plans, masks, form)
    plans, request = _with_opening(plans, request, masks)
    if (at := first_impossible(plans, masks)) is not None:
        raise RondelError(
            f"the form cannot be met: no bar {at + 1} in this range, and without rests, has its cadence and its links"
        )
    for attempt in range(request.attempts):
        constraint = MelodyConstraint(plans, setting, masks, request.stale)
        start = constraint.start()
        if constraint.complete(start):
            return _assemble(request, form, plans, start.bars, setting, seed)
        # A form that likely tunes cannot meet needs more particles, and then less likely tunes.
        width, sharpness = PARTICLES * (1 + attempt // 2), request.sharpness * 0.85 ** max(attempt - 3, 0)
        model = MelodyModel(copy(network(request.folder)), constraint, start)  # with a cache of its own
        if found := search(
            model, [], constraint, rng, particles=width, sharpness=sharpness, cutoff=CUTOFF * (attempt < 4)
        ):
            chosen = max(found, key=lambda particle: particle.log_weight + rng.gumbel())
            return _assemble(request, form, plans, chosen.state.bars, setting, seed)
    raise RondelError("the search found no tune in this form; loosen its links or widen the range")


def _with_opening(plans: list[BarPlan], request: Request, masks: Masks) -> tuple[list[BarPlan], Request]:
    """Where the user's tune stops in mid-bar and is to go on, the rest of that bar is written too."""
    source = request.source
    at = len(source.bars) - 1 if source else len(plans)
    if not source or at + 1 >= len(plans) or not (bar := request.draft[at]) or not bar.notes:
        return plans, request
    linked = any(link.to == at for slot in request.form.slots for link in slot.links) or request.form.slots[at].links
    if linked or source.spans[-1].length >= bar.time.length or not masks.can_open(bar.notes, plans[at].cadence):
        return plans, request
    opened = replace(plans[at], given=None, opening=bar.notes)
    return [*plans[:at], opened, *plans[at + 1 :]], replace(
        request, draft=[*request.draft[:at], None, *request.draft[at + 1 :]]
    )


def _assemble(
    request: Request, form: Form, plans: Sequence[BarPlan], bars: Sequence[Bar], setting: TuneSettings, seed: int
) -> Tune:
    """The user's tune, with its upbeats and ties, and the new bars in its gaps and after its end."""
    source, length = request.source, setting.time.length
    spans, notes = list(source.spans if source else ()), list(source.notes if source else ())
    places = [at for at, span in enumerate(spans) if span.bar]
    now, numbers = 0, count()
    laid: list[Span] = []
    result: list[Note] = []
    for at, span in enumerate(spans + [Span(0, length, setting.time, setting.key)] * (len(bars) - len(places))):
        number = next(numbers) if span.bar else None
        if number is None or request.draft[number]:
            result += [
                n._replace(start=n.start - span.start + now) for n in notes if 0 <= n.start - span.start < span.length
            ]
            grown = span.bar and at == len(spans) - 1 and len(bars) > len(places)
            laid.append(span._replace(start=now, length=max(span.length, length) if grown else span.length))
        else:
            if result and result[-1].end > now:
                result[-1] = result[-1]._replace(length=now - result[-1].start)
            result += [note._replace(start=note.start + now) for note in bars[number].notes]
            laid.append(Span(now, length, setting.time, setting.key))
        now += laid[-1].length
    tune = Tune(
        tuple(result), tuple(laid), source.title if source else "", source.tempo if source else 0, form=form, seed=seed
    )
    if source and [span.start for span in laid[: len(spans)]] == [span.start for span in spans]:
        tune = replace(tune, chords=source.chords, lyrics=source.lyrics)
    faults = check(cut(tune.bars, form.shape), form, MELODY).faults
    if faults and not any(plan.given for plan in plans):
        raise RondelError(f"the form cannot be met: {faults[0].message}")
    return replace(tune, remarks=tuple(fault.message for fault in faults))
