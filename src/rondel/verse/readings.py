"""The ways to take a poem and a form that a fair judge would try."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rondel.form import Form, Slot, TraitValue
from rondel.form.domain import Groups
from rondel.languages import Line
from rondel.languages.meter import Meter, parse_meter
from rondel.verse.relations import ECHOES

SHORTEST_EVIDENCE = 3  # feet, in a meter that is heard in no more than half of a poem


def readings(stanzas: Groups[Line], form: Form) -> Iterator[tuple[Groups[Line], Form]]:
    if is_limerick(form):
        stanzas = [unfolded(whole) if len(whole := list(filter(None, s))) == len(s) else s for s in stanzas]
    yield stanzas, form
    form = form.with_length(sum(map(len, stanzas)))
    if any(slot.traits.get("any_meter") for slot in form.slots) and len(form) == sum(map(len, stanzas)):
        yield from ((stanzas, fitted) for fitted in _in_own_meter(stanzas, form))


def _in_own_meter(stanzas: Groups[Line], form: Form) -> Iterator[Form]:
    """A villanelle is usually in pentameter, but one that keeps to another meter is a villanelle too."""
    written = [lines for stanza in stanzas if (lines := list(filter(None, stanza)))]
    if not written or (scansion := written[0][0].language.scan(written)).prevailing is None:
        return
    if 2 * (count := sum(map(len, written))) <= len(form) or count < 2:  # a few words may be a line half typed
        if scansion.prevailing.length < SHORTEST_EVIDENCE:
            return
    classes = form.classes(ECHOES)
    rhymes = (rhyme for rhyme, line in zip(classes, (line for stanza in stanzas for line in stanza)) if line)
    heard: dict[int, Counter[Meter]] = defaultdict(Counter)
    for rhyme, meter in zip(rhymes, scansion.meters):
        heard[rhyme][meter] += 1
    slots = []
    for slot, rhyme in zip(form.slots, classes):
        # Lines that rhyme are expected to match, though they may be longer or shorter than the others.
        meter, votes = (heard[rhyme].most_common(1) or [(scansion.prevailing, 0)])[0]
        own: dict[str, TraitValue] = {
            "meter": str(meter if meter.foot == scansion.prevailing.foot and votes > 1 else scansion.prevailing)
        }
        own["loose"] = scansion.loose and (meter.triple or len(classes) >= 8)
        slots.append(
            replace(slot, traits={**slot.traits, **own}) if allows(slot, parse_meter(str(own["meter"]))) else slot
        )
    yield form.with_slots(slots)


def allows(slot: Slot, meter: Meter) -> bool:
    """Whether the meter may stand for the slot's own. Where that is loose, it must be about as long."""
    if not (slot.traits.get("any_meter") and slot.traits.get("loose")):
        return bool(slot.traits.get("any_meter"))
    return abs(meter.length - parse_meter(str(slot.traits["meter"])).length) <= 1


def is_limerick(form: Form) -> bool:
    return form.name == "limerick" and set(form.shape) == {5}


def unfolded(stanza: Sequence[Line]) -> list[Line]:
    """A limerick that is printed in four lines, as Lear's are, with its third parted at the rhyme inside it."""
    if len(stanza) == 4:
        third = stanza[2]
        rhyme, spoken_syllables = third.language.rhyme, third.language.spoken_syllables
        cuts = (space.end() for space in re.finditer(r"[\s—]+", third.text))
        halves = [(Line(third.text[:at].strip(), third.lexicon), Line(third.text[at:], third.lexicon)) for at in cuts]
        even = [pair for pair in halves if all(4 <= spoken_syllables(half) <= 8 for half in pair) and rhyme(*pair)]
        if even:
            return [*stanza[:2], *max(even, key=lambda pair: rhyme(*pair)), stanza[3]]
    return list(stanza)
