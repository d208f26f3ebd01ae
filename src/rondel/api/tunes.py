"""The verb that writes tunes: `tune`."""

import builtins
import random
from collections import Counter
from dataclasses import replace
from typing import TypedDict, Unpack, overload

from rondel.api.options import choose_seed, require_compatible
from rondel.errors import RondelError, located, require
from rondel.files import StrPath, refuse_overwriting
from rondel.form import Form
from rondel.melody.analysis import analyze_tune
from rondel.melody.domain import kind_of, parse_bar
from rondel.melody.drafts import bars_that_stand, given_bars
from rondel.melody.files import TuneSource, output_paths, read_tunes, require_writable, save_tunes
from rondel.melody.key import parse_key, parse_range
from rondel.melody.phrases import PHRASE, melody_form, through_composed, with_traits
from rondel.melody.time import parse_time
from rondel.melody.tune import Bar, Tune
from rondel.synthesis.palette import colours

UNASKED = ("air", "jig", "reel", "waltz")  # the seed picks when no form is given
MAX_COUNT = 1000


class Options(TypedDict, total=False):
    form: Form | StrPath | None
    key: str | None
    time: str | None
    bars: int | None
    range: str | None
    like: TuneSource | None
    fill: TuneSource | None
    revise: TuneSource | None
    track: str | int | None
    seed: int | None
    output: StrPath | None


@overload
def tune(*, n: None = None, **options: Unpack[Options]) -> Tune: ...
@overload
def tune(*, n: int, **options: Unpack[Options]) -> list[Tune]: ...
def tune(
    *,
    n: int | None = None,
    form: Form | StrPath | None = None,
    key: str | None = None,
    time: str | None = None,
    bars: int | None = None,
    range: str | None = None,
    like: TuneSource | None = None,
    fill: TuneSource | None = None,
    revise: TuneSource | None = None,
    track: str | int | None = None,
    seed: int | None = None,
    output: StrPath | None = None,
) -> Tune | list[Tune]:
    """Write a tune or, given `n`, a list of that many. `output` saves them, in the format of its extension.

    The form is `form` (a name, phrases like "AABA'", a file or a Form), or that of the tune `like`. `fill` is
    a tune whose empty bars are written, and which is continued to the form's length or to `bars`. `revise`
    is a tune of which only the bars that break the form are rewritten. `range` is like "C4-G5".
    """
    from rondel.melody.writer.writer import Request, write_tune  # loads ONNX Runtime

    seed = choose_seed(seed)
    require(n is None or 1 <= n <= MAX_COUNT, f"the number of tunes must be from 1 to {MAX_COUNT}")
    require_compatible(form, like, fill, revise)
    if output is not None:
        require_writable(output)
        for path in output_paths(output, n or 1):
            refuse_overwriting(path, form, like, fill, revise)

    stale: tuple[Bar, ...] = ()
    if like is not None:
        place, model = first_tune(like, track)
        with located(place):
            form, stale = analyze_tune(model).form, model.bars
        time = time or str(Counter(bar.time for bar in model.bars).most_common(1)[0][0])
    place, source = "", None
    if (own := fill if fill is not None else revise) is not None:
        place, source = first_tune(own, track, gaps=fill is not None)
        if form is None:
            gapped = any(not bar.notes for bar in source.bars)
            form = through_composed(bars or (len(source.bars) if gapped else (len(source.bars) // PHRASE + 1) * PHRASE))
    elif form is None:
        form = (
            through_composed(bars)
            if bars is not None and bars % 16
            else "AABB"
            if time
            else random.Random(seed).choice(UNASKED)
        )
    wanted = melody_form(form, bars, key, time)
    require(bars in (None, len(wanted)), f"this form has {len(wanted)} bars, and cannot be given {bars}")
    fixed = [*(source.bars[:1] if source else ()), *(parse_bar(t) for t in wanted.prototypes.values() if "K:" in t)]
    if key is not None and fixed and fixed[0].key.fifths != parse_key(key).fifths:
        raise RondelError(f"the bars that are to be kept are in {fixed[0].key}, so the tune cannot be in {key}")
    if source is not None:  # a reel may be in 2/4 or 4/4 if the user's is, but not in 6/8
        asked = parse_time(str(wanted.slots[0].traits.get("time", source.time)))
        own_time = source.time if time is None and kind_of(asked) == kind_of(source.time) else asked
        wanted = with_traits(wanted, {"time": str(own_time), "key": key or str(source.key)})

    def written(widely: bool) -> list[Tune]:
        draft: list[Bar | None] = [None] * len(wanted)
        if source is not None:
            with located(place):
                draft = given_bars(source, wanted) if revise is None else bars_that_stand(source, wanted, widely)
                require(
                    revise is not None or None in draft, "there is nothing to fill: leave a bar empty, or give --bars"
                )
        request = Request(wanted, draft, source, None if range is None else parse_range(range), stale)
        return [_titled(write_tune(request, seed + number)) for number in builtins.range(n or 1)]

    try:
        tunes = written(widely=False)
    except RondelError:
        if revise is None:
            raise
        tunes = written(widely=True)  # the bars linked to a changed one may leave it no room
    if output is not None:
        save(tunes, output)
    return tunes[0] if n is None else tunes


def save(tunes: list[Tune], path: StrPath) -> None:
    save_tunes(tunes, path, lambda one: colours(analyze_tune(one).prototype_of))


def first_tune(source: TuneSource, track: str | int | None, gaps: bool = False) -> tuple[str, Tune]:
    """The one tune in `source`."""
    found = read_tunes(source, track, gaps)
    first = next(found)
    if next(found, None):
        raise RondelError(f"{source} holds several tunes, and only one can be used here; copy it to a file of its own")
    return first


def _titled(written: Tune) -> Tune:
    name = (written.form.name if written.form else "") or "tune"
    return replace(written, title=written.title or f"{name.capitalize()} No. {written.seed}")
