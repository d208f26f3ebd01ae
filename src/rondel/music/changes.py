"""The form of a tune that is written over given chords."""

from dataclasses import replace
from itertools import accumulate

from rondel.errors import require
from rondel.files import StrPath
from rondel.form import COPY, Form, TraitValue
from rondel.form.named import plain_name, read_once
from rondel.music.key import Key, parse_key
from rondel.music.phrases import from_phrases, melody_form, through_composed
from rondel.music.progressions import comes_home, key_of_chords, scheme_of_chords, split_bars


def over_chords(text: str, spec: Form | StrPath | None, key: str | None, count: int | None = None) -> Form:
    """With a bar of `text` on each slot. To make up `count` bars, the chords come round again.

    A form's repeats may be given their chords only once. A named form that the chords do not fit lends only its manner.
    """
    bars, asked = split_bars(text), None if spec is None else melody_form(spec := read_once(spec))
    if count is not None:
        require(count % len(bars) == 0 < count, f"the chords fill {len(bars)} bars, which do not go into {count}")
        bars *= len(through_composed(count)) // len(bars)
    form = asked and _fitted(asked, bars)
    if not form:
        named = isinstance(spec, str) and asked and plain_name(spec) == asked.name
        form = _fitted(melody_form(spec, len(bars)), bars) if spec and not named else _own(bars, asked)
    require(
        bool(form),
        f"the {len(bars)} bars of chords do not fit this form: give chords for each of its bars, "
        "the same wherever it repeats, or for each of its phrases once",
    )
    assert form
    given = form.slots[0].traits.get("key")
    home = parse_key(key) if key else key_of_chords(bars) or (parse_key(str(given)) if given else Key(1))
    ends, slots = set(accumulate(form.shape)), []
    for number, slot in enumerate(form.slots, 1):
        closes = comes_home(str(slot.traits["chords"]), home)
        cadence: dict[str, TraitValue] = {"cadence": "closed" if closes else "open"} if number in ends else {}
        slots.append(replace(slot, traits={**slot.traits, **cadence, "key": str(home)}))
    return form.with_slots(slots)


def _fitted(form: Form, bars: list[str]) -> Form | None:
    same = form.classes([COPY])
    firsts = list(dict.fromkeys(same))
    bars = [bars[firsts.index(first)] for first in same] if len(bars) == len(firsts) else bars
    if len(bars) != len(form) or any(bars[at] != bars[first] for at, first in enumerate(same)):
        return None
    return form.with_slots(replace(slot, traits={**slot.traits, "chords": bar}) for slot, bar in zip(form.slots, bars))


def _own(bars: list[str], manner: Form | None) -> Form | None:
    scheme = scheme_of_chords(bars)
    form = from_phrases(scheme, len(bars)) if scheme else through_composed(len(bars))
    if manner:
        traits = {name: value for name, value in manner.slots[0].traits.items() if name != "cadence"}
        form = replace(form.with_traits(traits), name=manner.name)
    return _fitted(form, bars)
