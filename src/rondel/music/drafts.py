"""The user's own bars: those of a draft with gaps, and those that a changed form leaves standing."""

from rondel.errors import RondelError
from rondel.form import Form, check
from rondel.music.domain import MELODY
from rondel.music.tune import Bar, Tune


def given_bars(tune: Tune, form: Form) -> list[Bar | None]:
    """None for each bar in which nothing sounds, and for those past the tune's end."""
    if len(tune.bars) > len(form):
        raise RondelError(f"the tune has {len(tune.bars)} bars, and the form has room for {len(form)}")
    spans = [span for span in tune.spans if span.bar]
    held = [any(note.start < span.start < note.end for note in tune.notes) for span in spans]
    bars = [bar if bar.notes or sounding else None for bar, sounding in zip(tune.bars, held)]
    return bars + [None] * (len(form) - len(bars))


def bars_that_stand(tune: Tune, form: Form, widely: bool = False) -> list[Bar | None]:
    """As `given_bars`, less each bar that breaks the form, and its copies; `widely`, all that follow from it."""
    bars = given_bars(tune, form)
    broken = {fault.number - 1 for fault in check([tune.bars], form, MELODY).faults if fault.number}
    for at, slot in enumerate(form.slots):
        if any(link.to in broken and (link.must if widely else "identical" in link.must) for link in slot.links):
            broken.add(at)
    return [None if at in broken else bar for at, bar in enumerate(bars)]
