"""Recognise the named forms in a poem that has been read."""

from collections.abc import Sequence

from rondel.form import Form, named_forms
from rondel.form.scheme import variant_forms
from rondel.verse.domain import ECHOES, FORMS, RELATIONS
from rondel.verse.line import Line
from rondel.verse.meter import Meter, parse_meter


def name_form(
    lines: Sequence[Line], found: Form, meters: Sequence[Meter], syllables: Sequence[int]
) -> Form | None:
    """The named form that asks the most of those that the poem, whose own form is `found`, has."""
    classes = found.classes(ECHOES)
    matches = []
    for named in named_forms(FORMS).values():
        form = named.with_length(len(lines))
        if len(form) != len(lines) or not _same_meter(form, meters, syllables):
            continue
        # Where the length is open, the stanzas are what tells a ballad from a run of lines.
        if form.period > 2 and found.shape != form.shape and len(found.shape) > 1:
            continue
        for candidate in (form, *variant_forms(form)):
            links = [
                (at, k.to, k.must)
                for at, slot in enumerate(candidate.slots)
                for k in slot.links
                if isinstance(k.to, int)
            ]
            kept = sum(
                classes[at] == classes[to]
                if must == ("rhyme",)
                else all(RELATIONS[name].degree(lines[at], lines[to]) for name in must)
                for at, to, must in links
            )
            # A form of many links is still itself with one in ten amiss; one with few has no rhymes to spare.
            spare = len(set(candidate.classes(ECHOES))) - len(set(classes))
            if (
                kept >= 0.9 * len(links)
                and spare <= max(len(lines) / 4, len(lines) == 3)
                and (links or form.period or len(lines) == 3)
            ):
                repeats = sum(must != ("rhyme",) for *_, must in links)
                matches.append(
                    ((repeats, not form.period or form.period == len(form) > 4, kept, form.period), candidate)
                )
    return max(matches, key=lambda match: match[0])[1] if matches else None


def _same_meter(form: Form, meters: Sequence[Meter], syllables: Sequence[int]) -> bool:
    agreeing = 0
    for slot, heard, count in zip(form.slots, meters, syllables):
        asked = parse_meter(str(slot.traits["meter"]))
        agreeing += bool(slot.traits.get("any_meter")) or (
            heard == asked if asked.foot else count == asked.length
        )
    return agreeing >= 0.8 * len(form)
