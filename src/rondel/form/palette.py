"""A colour for each prototype."""

from collections.abc import Sequence

from rondel.form.model import Form

# Dark enough to read on white, and light enough to read on black.
PALETTE = ("#c2452d", "#2a7fc1", "#3d8f44", "#a05cc2", "#b5770b", "#12908e", "#d0468c", "#76802a", "#6c6fd8")


def colours(prototypes: Sequence[int]) -> list[str | None]:
    """A colour for each part, shared with its prototype; None for a part that is alone."""
    shared = dict.fromkeys(p for at, p in enumerate(prototypes) if p != at)
    given = {prototype: PALETTE[number % len(PALETTE)] for number, prototype in enumerate(shared)}
    return [given.get(prototype) for prototype in prototypes]


def families(form: Form) -> list[int]:
    """For each slot, the first that it is tied to by any required relation."""
    return form.classes({name for slot in form.slots for link in slot.links for name in link.must})


def form_colours(form: Form) -> list[str | None]:
    return colours(families(form))
