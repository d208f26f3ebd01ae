"""A form as the paper's sequence of (s, r) pairs, each with the traits that a Form has besides."""

from collections.abc import Mapping
from typing import NamedTuple

from rondel.errors import require
from rondel.form import Form, Group, Link, Slot, TraitValue
from rondel.form.model import cut


class Step(NamedTuple):
    """`back` is the paper's s, and 0 for a slot that starts afresh. `relations` is its r: wanted, or forbidden."""

    back: int
    relations: Mapping[str, bool]
    traits: Mapping[str, TraitValue]


class Encoded(NamedTuple):
    """In an `anchored` form, as in the paper, a slot has the prototype of the slot `back` places before it, and its
    relations are with that prototype. In any other, they are with that slot itself.
    """

    domain: str
    shape: tuple[int, ...]
    steps: tuple[Step, ...]
    anchored: bool = False


def encode(form: Form) -> Encoded:
    """All of the form but its name, its labels and the text of its prototypes."""
    anchored = bool(form.prototypes)
    last: dict[int | str, int] = {}
    steps = []
    for at, slot in enumerate(form.slots):
        require(
            [isinstance(link.to, str) for link in slot.links] in ([[True]] if anchored else [[], [False]]),
            f"a prior learns from forms with one link a slot, all to prototypes or none, and slot {at + 1} differs",
        )
        back, relations = 0, {}
        for link in slot.links:
            back = at - (link.to if isinstance(link.to, int) else last.get(link.to, at))
            relations = dict.fromkeys(link.must, True) | dict.fromkeys(link.must_not, False)
            last[link.to] = at
        steps.append(Step(back, relations, slot.traits))
    return Encoded(form.domain, form.shape, tuple(steps), anchored)


def link_to(target: int | str, holding: Mapping[str, bool]) -> Link:
    return Link(target, *(tuple(name for name in holding if holding[name] == side) for side in (True, False)))


def decode(encoded: Encoded) -> Form:
    """Prototypes are named P1, P2 and so on, and are left blank for a writer to draw."""
    prototypes: dict[str, str] = {}
    slots: list[Slot] = []
    for at, (back, relations, traits) in enumerate(encoded.steps):
        if encoded.anchored:
            name = str(slots[at - back].links[0].to) if back else f"P{len(prototypes) + 1}"
            prototypes[name] = ""
            slots.append(Slot(traits, (link_to(name, relations),)))
        else:
            slots.append(Slot(traits, (link_to(at - back, relations),) if back and relations else ()))
    return Form(encoded.domain, tuple(map(Group, cut(slots, encoded.shape))), prototypes=prototypes)
