"""Put the network, the constraint and the search together."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from statistics import median_low

import numpy as np

from rondel.decoding import search
from rondel.errors import RondelError
from rondel.form import Form, check
from rondel.form.model import cut
from rondel.melody.domain import MELODY
from rondel.melody.key import Key, parse_key
from rondel.melody.phrases import MAX_BARS, with_traits
from rondel.melody.rhythms import DATA, TIMES
from rondel.melody.time import Time, parse_time
from rondel.melody.tune import Bar, Note, Span, Tune
from rondel.melody.writer.constraint import MelodyConstraint, MelodyModel
from rondel.melody.writer.features import Setting
from rondel.melody.writer.masks import Masks
from rondel.melody.writer.plan import BarPlan, plan_bars
from rondel.runtime.llama import Llama
from rondel.runtime.onnx_model import OnnxModel

SINGABLE = (60, 79)  # C4 to G5
PARTICLES = 8
SHARPNESS = 1.15
CUTOFF = 1e-3
ATTEMPTS = 12
KEYS = ("G", "D", "G", "D", "A", "F", "C", "Em", "Ador", "Edor", "Dmix", "Bm")  # for a form that names none
USUAL_PACE = {(6, 8): "quick", (9, 8): "quick", (12, 8): "quick", (2, 2): "quick", (2, 4): "quick"}


@dataclass(frozen=True)
class Request:
    """`draft` has a bar of the user's, or None, for each slot; `source` is the tune that those are from.

    Bars of `stale` are not to be repeated.
    """

    form: Form
    draft: Sequence[Bar | None]
    source: Tune | None = None
    range: tuple[int, int] | None = None
    stale: Sequence[Bar] = ()


@cache
def network() -> OnnxModel:
    shape = Llama.from_config(json.loads((DATA / "model" / "config.json").read_bytes()))
    return OnnxModel(DATA / "model", shape, threads=1)


def write_tune(request: Request, seed: int) -> Tune:
    rng = np.random.default_rng(seed)
    if len(request.form) > MAX_BARS:
        raise RondelError(f"a tune may have at most {MAX_BARS} bars")
    plans = plan_bars(request.form, request.draft, rng)
    given = [plan.given for plan in plans if plan.given]
    setting, (low, high) = _setting(request, given, rng)
    form = with_traits(request.form, {"key": str(setting.key), "time": str(setting.time)})
    masks = Masks(setting, low, high)
    for attempt in range(ATTEMPTS):
        constraint = MelodyConstraint(plans, setting, masks, request.stale)
        for at, plan in enumerate(plans):
            if not plan.given and plan.copy_of is None and not constraint.threads(at, ()):
                raise RondelError(
                    f"the form cannot be met: no bar {at + 1} in this range has its cadence and its links"
                )
        start = constraint.start()
        if constraint.complete(start):
            return _assemble(request, form, plans, start.bars, setting, seed)
        model = MelodyModel(network(), constraint, start)
        width, cutoff = PARTICLES * (1 + attempt // 2), CUTOFF * (attempt < 6)
        if found := search(model, [], constraint, rng, particles=width, sharpness=SHARPNESS, cutoff=cutoff):
            chosen = max(found, key=lambda particle: particle.log_weight + rng.gumbel())
            return _assemble(request, form, plans, chosen.state.bars, setting, seed)
        plans = plan_bars(request.form, request.draft, rng)
    raise RondelError("the search found no tune in this form; loosen its links or widen the range")


def _setting(request: Request, given: Sequence[Bar], rng: np.random.Generator) -> tuple[Setting, tuple[int, int]]:
    def trait(name: str) -> str | None:
        values = Counter(str(slot.traits[name]) for slot in request.form.slots if name in slot.traits)
        return values.most_common(1)[0][0] if values else None

    key: Key = parse_key(trait("key") or (str(given[0].key) if given else KEYS[rng.integers(len(KEYS))]))
    time: Time = parse_time(trait("time") or (str(given[0].time) if given else "4/4"))
    if time not in TIMES:
        raise RondelError(f"Rondel cannot write in {time}. It knows {', '.join(map(str, TIMES))}.")
    if any(bar.time.length != time.length for bar in given):
        raise RondelError(f"the given bars are not all in {time}, and a tune is written in one time throughout")
    pitches = [pitch for bar in given for pitch in bar.pitches]
    low, high = request.range or SINGABLE
    if pitches and not request.range:  # around the user's own notes, and at least as wide as they go
        slack = max(high - low - (max(pitches) - min(pitches)), 0)
        low, high = min(pitches) - slack // 3, max(pitches) + slack - slack // 3
    centre = median_low(pitches) if pitches and not request.range else (low + high + 1) // 2
    pace = trait("pace") or (request.source.pace if request.source else USUAL_PACE.get(time, "moderate"))
    return Setting(key, time, pace, centre), (low, high)


def _assemble(
    request: Request, form: Form, plans: Sequence[BarPlan], bars: Sequence[Bar], setting: Setting, seed: int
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
