"""Find where a form contradicts itself, before any model runs."""

from rondel.errors import RondelError
from rondel.form import Form
from rondel.languages.meter import DEFAULT_METER, Meter, parse_meter
from rondel.verse.domain import ECHOES


def _conflict(reason: str) -> RondelError:
    return RondelError(f"the form contradicts itself: {reason}")


def refuse_contradictions(form: Form) -> None:
    implied = {name: form.classes(ECHOES[: at + 1]) for at, name in enumerate(ECHOES[:3])}
    implied |= {"near-rhyme": implied["rhyme"], "meter": form.classes(("identical", "meter"))}
    for at, slot in enumerate(form.slots):
        for link in slot.links:
            if not isinstance(link.to, int):
                continue
            pair = f"lines {link.to + 1} and {at + 1}"
            for name in link.must_not:
                if implied[name][at] == implied[name][link.to]:
                    raise _conflict(f"{pair} must not have '{name}', but other links give it to them")
            rhymed = {"rhyme", "near-rhyme"} & set(link.must)
            if rhymed and implied["same-end-word"][at] == implied["same-end-word"][link.to]:
                raise _conflict(f"{pair} must rhyme and end in the same word, but no word rhymes with itself")
    for trait in ("text", "ending"):
        first: dict[int, int] = {}
        for at, slot in enumerate(form.slots):
            if trait in slot.traits:
                other = first.setdefault(implied["identical"][at], at)
                if form.slots[other].traits[trait] != slot.traits[trait]:
                    raise _conflict(f"lines {other + 1} and {at + 1} must be identical, but differ in '{trait}'")


def line_meters(form: Form) -> list[Meter]:
    """Each line's meter: its own, or that of a line that it must match."""
    classes = form.classes(("identical", "meter"))
    settled: dict[int, tuple[int, Meter]] = {}
    for at, slot in enumerate(form.slots):
        if "meter" in slot.traits:
            meter = parse_meter(str(slot.traits["meter"]))
            other, earlier = settled.setdefault(classes[at], (at, meter))
            if earlier != meter:
                raise _conflict(
                    f"lines {other + 1} and {at + 1} must match, but one is in {earlier} and one in {meter}"
                )
    meters = [settled[first][1] if first in settled else DEFAULT_METER for first in classes]
    for at, slot in enumerate(form.slots):
        for link in slot.links:
            if "meter" in link.must and not meters[at].foot:
                raise _conflict(f"line {at + 1} must share a meter, but only counts its syllables")
            if "meter" in link.must_not and isinstance(link.to, int) and meters[at] == meters[link.to]:
                raise _conflict(f"lines {link.to + 1} and {at + 1} must differ in meter, but both are in {meters[at]}")
    return meters
