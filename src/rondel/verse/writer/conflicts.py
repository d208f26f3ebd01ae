"""Find where the traits of lines that must match contradict each other, before any model runs."""

from rondel.errors import RondelError
from rondel.form import COPY, Form
from rondel.form.contradictions import chain, contradiction
from rondel.languages.meter import Meter, parse_meter


def _conflict(form: Form, relations: tuple[str, ...], first: int, second: int, reason: str) -> RondelError:
    return contradiction(
        f"lines {first + 1} and {second + 1} {reason}", chain(form.requiring(relations), first, second)
    )


def refuse_unlike_copies(form: Form) -> None:
    for trait in ("text", "ending"):
        first: dict[int, int] = {}
        for at, (slot, original) in enumerate(zip(form.slots, form.classes([COPY]))):
            if trait in slot.traits:
                other = first.setdefault(original, at)
                if form.slots[other].traits[trait] != slot.traits[trait]:
                    raise _conflict(form, (COPY,), other, at, f"must be identical, but differ in '{trait}'")


def line_meters(form: Form, usual: Meter) -> list[Meter]:
    """Each line's meter: its own, or that of a line that it must match, or else the `usual` one."""
    classes = form.classes(matching := (COPY, "meter"))
    settled: dict[int, tuple[int, Meter]] = {}
    for at, slot in enumerate(form.slots):
        if "meter" in slot.traits:
            meter = parse_meter(str(slot.traits["meter"]))
            other, earlier = settled.setdefault(classes[at], (at, meter))
            if earlier != meter:
                raise _conflict(form, matching, other, at, f"must match, but one is in {earlier} and one in {meter}")
    meters = [settled[first][1] if first in settled else usual for first in classes]
    for at, to, link in form.edges:
        if "meter" in link.must and usual.foot and not meters[at].foot:
            raise contradiction(f"line {at + 1} must share a meter, but only counts its syllables", [(at, to, link)])
        if "meter" in link.must_not and to < at and meters[at] == meters[to]:
            reason = f"lines {to + 1} and {at + 1} must differ in meter, but both are in {meters[at]}"
            raise contradiction(reason, [(at, to, link)])
    return meters
