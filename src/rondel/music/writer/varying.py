"""Choose the bars in which a tune is to be varied."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import numpy as np

from rondel.errors import require
from rondel.form import COPY
from rondel.music.playing import Performance, lead_in
from rondel.music.request import TuneRequest
from rondel.music.rhythms import DATA
from rondel.music.time import QUARTER
from rondel.music.tune import Tune
from rondel.music.writer.loosen import first_impossible
from rondel.music.writer.masks import Masks
from rondel.music.writer.plan import plan_bars
from rondel.music.writer.settings import choose_settings


def with_bars_to_vary(request: TuneRequest, rng: np.random.Generator) -> TuneRequest:
    """As near to its `amount` as whole bars come, each with its copies. The first is the last to go.

    Cadences, the bars that lead to a held close, and tied notes stay.
    """
    assert request.form and request.draft
    form, bars = request.form, request.draft.bars
    same, ends = form.classes([COPY]), {*accumulate(form.shape), *_marked_ends(request.draft)}
    ends |= {end - 1 for end in ends if len(bars[end - 1].notes) == 1}
    fixed = {
        first for at, (first, bar) in enumerate(zip(same, bars))
        if at + 1 in ends or bar.held is not None or bars[at + 1].held is not None or bar.excess or not bar.notes
        or (bar.time, bar.key) != (bars[0].time, bars[0].key)
    }  # fmt: skip
    pitches = [note.pitch for note in request.draft.notes]
    request = replace(request, range=request.range or (min(pitches) - 1, max(*pitches, min(pitches) + 11) + 1))
    settings, compass = choose_settings(request, bars, rng)
    masks, sizes, chosen = Masks(settings, *compass, request.folder or DATA), Counter(same), frozenset[int]()
    for first in sorted(rng.permutation(sorted(sizes.keys() - fixed)).tolist(), key=lambda at: at == 0):
        more = chosen | {at for at, own in enumerate(same) if own == first}
        if not chosen or abs(len(more) - request.amount * len(bars)) < abs(len(chosen) - request.amount * len(bars)):
            trial = replace(request, rewrite=[more])
            if first_impossible(plan_bars(form, trial.kept, rng, request.draft), masks) is None:
                chosen = more
    require(bool(chosen), "none of its bars can be changed without changing its form or its cadences")
    return replace(request, rewrite=[chosen])


def _marked_ends(tune: Tune) -> Iterator[int]:
    """The number of each bar that ends a line of words or a strain, by its long note or by its score's signs."""
    for number, bar in enumerate(tune.bars, 1):
        if number % 2 == 0 and max(bar.lengths, default=0) >= max(bar.time.length * 3 // 4, 3 * QUARTER):
            yield number
    if tune.score:
        played, starts = Performance(tune.score), [span.start for span in tune.spans if span.bar]
        lead = lead_in(tune.score, tune)
        for at, end in zip(played.order, played.starts[1:]):
            if (measure := tune.score.measures[at]).plays or measure.closes or measure.endings:
                yield max(bisect_left(starts, end - lead), 1)
