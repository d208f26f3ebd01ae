"""The verb that writes tunes: `tune`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict, Unpack, overload

from rondel.api.options import choose_seeds, files_among, refuse_options, require_compatible
from rondel.errors import RondelError, located, require
from rondel.files import StrPath
from rondel.form import Form, check
from rondel.form.named import read_once
from rondel.formats import Outputs, PieceSource, one_piece
from rondel.music.analysis import analyze_tune
from rondel.music.chords import with_chords
from rondel.music.domain import MELODY, kind_of, parse_bar
from rondel.music.key import parse_key, parse_range
from rondel.music.phrases import PHRASE, form_at_length, melody_form, through_composed
from rondel.music.request import TuneRequest
from rondel.music.sampling import described
from rondel.music.time import parse_time
from rondel.music.tune import Tune
from rondel.style import load_style
from rondel.writers import OWN, Listener, choose_writer, load_writer

MAX_COUNT = 1000


class TuneOptions(TypedDict, total=False):
    form: Form | StrPath | None
    key: str | None
    time: str | None
    bars: int | None
    range: str | None
    chords: bool
    like: PieceSource | None
    fill: PieceSource | None
    revise: PieceSource | None
    track: str | int | None
    style: StrPath | None
    writer: str | None
    seed: int | None
    cluster: str | None
    output: StrPath | None
    save_form: StrPath | None


@overload
def tune(*, n: None = None, **options: Unpack[TuneOptions]) -> Tune: ...
@overload
def tune(*, n: int, **options: Unpack[TuneOptions]) -> list[Tune]: ...
def tune(
    *,
    n: int | None = None,
    form: Form | StrPath | None = None,
    key: str | None = None,
    time: str | None = None,
    bars: int | None = None,
    range: str | None = None,
    chords: bool = False,
    like: PieceSource | None = None,
    fill: PieceSource | None = None,
    revise: PieceSource | None = None,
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
    and `cluster` the address of a Dask scheduler to write on. A tune that is given as a `str` is its ABC; a file is a
    `Path`.
    """
    seeds = choose_seeds(seed, n, MAX_COUNT, "tunes")
    require_compatible(form, like, fill, revise)
    require(revise is None or form is not None or like is not None, "--revise needs the new form: give --form")
    outputs = Outputs(Tune, len(seeds), output, save_form, (form, *files_among(like, fill, revise)))
    opened, compass = (
        None if style is None else load_style(style, "melody"),
        None if range is None else parse_range(range),
    )
    request = TuneRequest(bars=bars, key=key, time=time, range=compass, style=opened, cluster=cluster)
    if (name := choose_writer("melody", opened, writer)) != OWN:
        reason = f"only Rondel's own writer takes {{}}, and '{name}' does not"
        refuse_options(reason, fill=fill, revise=revise, range=range, cluster=cluster)

    if like is not None:
        place, model = one_piece(like, Tune, track)
        with located(place):
            form = analyze_tune(model).form
        usual = str(Counter(bar.time for bar in model.bars).most_common(1)[0][0])
        request = replace(request, time=time or usual, unlike=model.bars)
    if (source := revise if fill is None else fill) is not None:
        request = _with_draft(request, form, *one_piece(source, Tune, track, gaps=fill is not None), fill is not None)
    elif form is not None:
        request = replace(request, form=_asked_form(form, None, request))

    tunes = write(request, seeds, name)
    tunes = list(map(with_chords, tunes)) if chords else tunes
    outputs.save(tunes)
    return tunes[0] if n is None else tunes


def write(request: TuneRequest, seeds: Sequence[int], writer: str = OWN) -> list[Tune]:
    """Each with a title, and with a line about its form if that was drawn."""
    tunes = load_writer("melody", writer)(request, seeds, Listener())
    return [_titled(one if request.form else described(one), number) for one, number in zip(tunes, seeds)]


def _with_draft(
    request: TuneRequest, form: Form | StrPath | None, place: str, draft: Tune, filling: bool
) -> TuneRequest:
    """As for `check`, the phrases of a tune that is revised may be of any one length."""
    form = None if form is None else read_once(form)
    specs = [form] if form is None or filling or request.bars else [form_at_length(form, draft), form]
    forms = [_asked_form(spec, draft, request) for spec in specs]
    closest = min(forms, key=lambda one: (len(one) < len(draft.bars), len(check([draft.bars], one, MELODY).faults)))
    with located(place):
        request = replace(request, form=closest).with_draft(draft, filling)
        require(not filling or bool(request.rewrite[0]), "there is nothing to fill: leave a bar empty, or give --bars")
    return request


def _asked_form(form: Form | StrPath | None, source: Tune | None, request: TuneRequest) -> Form:
    """The form that was named, or else one that continues `source`, in the key and time of what is to be kept."""
    bars, key, time = request.bars, request.key, request.time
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
    return wanted.with_traits({"time": str(own_time), "key": key or str(source.key)})


def _titled(written: Tune, number: int) -> Tune:
    name = (written.form.name if written.form else "") or "tune"
    return replace(written, title=written.title or f"{name.capitalize()} No. {number}")
