"""The verb that writes tunes: `tune`."""

import builtins
from collections import Counter
from dataclasses import replace
from typing import TypedDict, Unpack, overload

from rondel.api.options import choose_seed, refuse_outputs, require_compatible
from rondel.errors import RondelError, located, require, saving
from rondel.files import StrPath
from rondel.form import Form
from rondel.form import save_form as save_form_file
from rondel.form.palette import colours
from rondel.formats import TuneSource, format_tunes, output_paths, read_tunes, require_writable, save_tunes
from rondel.music.analysis import analyze_tune
from rondel.music.chords import with_chords
from rondel.music.domain import kind_of, parse_bar
from rondel.music.key import parse_key, parse_range
from rondel.music.phrases import PHRASE, melody_form, through_composed, with_traits
from rondel.music.time import parse_time
from rondel.music.tune import Bar, Tune
from rondel.parallel import in_order

MAX_COUNT = 1000


class Options(TypedDict, total=False):
    form: Form | StrPath | None
    key: str | None
    time: str | None
    bars: int | None
    range: str | None
    chords: bool
    like: TuneSource | None
    fill: TuneSource | None
    revise: TuneSource | None
    track: str | int | None
    style: StrPath | None
    writer: str | None
    seed: int | None
    cluster: str | None
    output: StrPath | None
    save_form: StrPath | None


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
    chords: bool = False,
    like: TuneSource | None = None,
    fill: TuneSource | None = None,
    revise: TuneSource | None = None,
    track: str | int | None = None,
    style: StrPath | None = None,
    writer: str | None = None,
    seed: int | None = None,
    cluster: str | None = None,
    output: StrPath | None = None,
    save_form: StrPath | None = None,
) -> Tune | list[Tune]:
    """Write a tune or, given `n`, a list of that many. `output` saves them, in the format of its extension.

    The form is `form` (a name, phrases like "AABA'", a file or a Form), or that of the tune `like`, or else drawn
    from the prior for each tune. `save_form` saves the first one's. `fill` is a tune whose empty bars are written,
    and which is continued to the form's length or to `bars`. `revise` is a tune of which only the bars that break the
    form are rewritten. `range` is like "C4-G5". `chords` adds chord symbols. `style` is a folder made by `train`,
    and `cluster` the address of a Dask scheduler to write on.
    """
    # Imported here so that the verbs that only read start sooner.
    from rondel.api.styles import choose_writer, refuse_options, write_by_system
    from rondel.api.tune_order import TuneOrder
    from rondel.music import sampling
    from rondel.music.writer.writer import Request
    from rondel.research.names import DEFAULT

    seed = choose_seed(seed)
    seeds = builtins.range(seed, seed + (n or 1))
    require(n is None or 1 <= n <= MAX_COUNT, f"the number of tunes must be from 1 to {MAX_COUNT}")
    require_compatible(form, like, fill, revise)
    if output is not None:
        require_writable(output)
    refuse_outputs([*(output_paths(output, n or 1) if output is not None else ()), save_form], form, like, fill, revise)
    choice = choose_writer("melody", style, writer)

    stale: tuple[Bar, ...] = ()
    if like is not None:
        place, model = one_tune(like, track)
        with located(place):
            form, stale = analyze_tune(model).form, model.bars
        time = time or str(Counter(bar.time for bar in model.bars).most_common(1)[0][0])
    own = fill if fill is not None else revise
    place, source = ("", None) if own is None else one_tune(own, track, gaps=fill is not None)
    wanted = None if form is None and source is None else _asked_form(form, source, bars, key, time)

    request = Request(through_composed(1), [], source, None if range is None else parse_range(range), stale)
    order = TuneOrder(request, wanted, place, revise is not None, style, bars, key, time)
    if choice.writer != DEFAULT:
        refuse_options(choice, fill=fill, revise=revise, range=range, cluster=cluster)
        tunes = write_by_system(choice, seeds, sampling.SHIPPED_PRIOR, order.forms)
    else:
        tunes = list(in_order(order.write, iter(seeds), cluster) if cluster else map(order.write, seeds))
    tunes = [_titled(one if wanted else sampling.described(one), number) for one, number in zip(tunes, seeds)]
    tunes = list(map(with_chords, tunes)) if chords else tunes
    if output is not None:
        with saving(format_tunes(tunes, as_json=False)):
            save(tunes, output)
    if save_form is not None and tunes[0].form:
        save_form_file(tunes[0].form, save_form)
    return tunes[0] if n is None else tunes


def _asked_form(
    form: Form | StrPath | None, source: Tune | None, bars: int | None, key: str | None, time: str | None
) -> Form:
    """The form that was named, or else one that continues `source`, in the key and time of what is to be kept."""
    if form is None:
        own = source.bars if source else ()
        gapped = any(not bar.notes for bar in own)
        form = through_composed(bars or (len(own) if gapped else (len(own) // PHRASE + 1) * PHRASE))
    wanted = melody_form(form, bars, key, time)
    require(bars in (None, len(wanted)), f"this form has {len(wanted)} bars, and cannot be given {bars}")
    fixed = [*(source.bars[:1] if source else ()), *(parse_bar(t) for t in wanted.prototypes.values() if "K:" in t)]
    if key is not None and fixed and fixed[0].key.fifths != parse_key(key).fifths:
        raise RondelError(f"the bars that are to be kept are in {fixed[0].key}, so the tune cannot be in {key}")
    if source is None:
        return wanted
    asked = parse_time(str(wanted.slots[0].traits.get("time", source.time)))
    # A reel may be in 2/4 or 4/4 if the user's is, but not in 6/8.
    own_time = source.time if time is None and kind_of(asked) == kind_of(source.time) else asked
    return with_traits(wanted, {"time": str(own_time), "key": key or str(source.key)})


def save(tunes: list[Tune], path: StrPath) -> None:
    save_tunes(tunes, path, lambda one: colours(analyze_tune(one).prototype_of))


def one_tune(source: TuneSource, track: str | int | None, gaps: bool = False) -> tuple[str, Tune]:
    """The one tune in `source`."""
    found = read_tunes(source, track, gaps)
    first = next(found)
    if next(found, None):
        raise RondelError(f"{source} holds several tunes, and only one can be used here; copy it to a file of its own")
    return first


def _titled(written: Tune, number: int) -> Tune:
    name = (written.form.name if written.form else "") or "tune"
    return replace(written, title=written.title or f"{name.capitalize()} No. {number}")
