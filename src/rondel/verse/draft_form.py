"""The form that a poet's draft implies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from rondel.form import HOLDS, Form, Group, Link, Slot, named_forms
from rondel.form.model import cut
from rondel.languages import Lexicon, Line
from rondel.languages.meter import DEFAULT_METER, Meter, parse_meter
from rondel.verse.domain import FORMS
from rondel.verse.poem import GAP, Poem
from rondel.verse.relations import ECHOES, near_rhyme, rhyme, rhyme_kind


def draft_form(draft: Poem, lexicon: Lexicon) -> Form:
    """The named form that the draft agrees with, or else the likeliest scheme and meter around its gaps."""
    shape = tuple(map(len, draft.stanzas))
    ends = [Line(GAP.split(text)[-1], lexicon) for text in draft.lines]
    whole = {at: ends[at] for at, text in enumerate(draft.lines) if not GAP.search(text) and ends[at].keys}
    meters = _heard_meters(whole, shape)
    support = {name: _support(form, shape, ends, whole) for name, form in named_forms(FORMS).items()}
    best = max(support, key=lambda name: (support[name], name == "sonnet"))
    if support[best] >= 0:
        form = named_forms(FORMS)[best]
        if not form.slots[0].traits.get("any_meter") or not any(meter.foot for meter in meters.values()):
            return form
        usual = str(Counter(meters.values()).most_common(1)[0][0])
        return form.with_slots(replace(slot, traits={"meter": usual}) for slot in form.slots)

    labels = draft.labels or ("",) * len(shape)
    links: dict[int, Link] = {}
    for i, j in ends[0].language.rhyming_pairs(cut(ends, shape), draft=True):
        known = ends[i].keys and ends[j].keys
        if not known or near_rhyme(ends[j], ends[i]):
            links[j] = Link(i, ("near-rhyme" if known and not rhyme(ends[j], ends[i]) else "rhyme",))
    stanzas = cut(range(len(ends)), shape)
    for number, (stanza, label) in enumerate(zip(draft.stanzas, labels)):
        if (label or any(ends[at].keys for at in stanzas[number])) and draft.stanzas.index(stanza) < number:
            first = draft.stanzas.index(stanza)
            if label == labels[first]:  # a chorus is filled once
                links |= {j: Link(i, ("identical",)) for i, j in zip(stanzas[first], stanzas[number])}
    # Where the poet's own lines are many and none rhymes, the gaps should not start to.
    if sum(bool(end.keys) for end in ends) >= 5 and not any(
        ends[j].keys and ends[int(k.to)].keys for j, k in links.items()
    ):
        links = {} if sum(bool(end.keys) for end in ends) > 0.6 * len(ends) else links
    linked = [Slot(links=(links[at],) if at in links else ()) for at in range(len(ends))]
    form = Form("verse", tuple(map(Group, cut(linked, shape))))
    classes = form.classes(ECHOES)
    places = [(size, place) for size in shape for place in range(size)]

    def meter_of(at: int) -> Meter:
        if at in links and links[at].must == ("identical",):
            return meter_of(int(links[at].to))
        if at in meters:
            return meters[at]
        kin = (
            [n for n in meters if places[n] == places[at]],
            [n for n in meters if classes[n] == classes[at]],
            [n for n in meters if n % 2 == at % 2],
            list(meters),
        )
        found = [meters[n] for n in next(filter(None, kin), [])] or [DEFAULT_METER]
        return (
            Counter(found).most_common(1)[0][0] if found[0].foot else Meter("", round(median(m.length for m in found)))
        )

    slots = [
        replace(
            slot,
            traits={"meter": str(meter_of(at))} | ({"loose": True} if at in meters and meters[at].foot else {}),
        )
        for at, slot in enumerate(form.slots)
    ]
    return Form("verse", tuple(map(Group, cut(slots, shape), labels)))


def _heard_meters(whole: dict[int, Line], shape: Sequence[int]) -> dict[int, Meter]:
    if not whole:
        return {}
    stanzas = [[whole[at] for at in numbers if at in whole] for numbers in cut(range(sum(shape)), shape)]
    language = next(iter(whole.values())).language
    heard = language.scan([stanza for stanza in stanzas if stanza]).meters
    return {
        at: meter if meter.foot else Meter("", max(language.spoken_syllables(whole[at]), 1))
        for at, meter in zip(whole, heard)
    }


def _support(form: Form, shape: tuple[int, ...], ends: Sequence[Line], whole: dict[int, Line]) -> int:
    """How many of the form's rhymes the draft already keeps; -1 if it does not look like this form at all."""
    stanza_form = form.period and form.name != "limerick"  # the schemes that poets use cover these
    if stanza_form or len(form) != len(ends) or (len(shape) > 1 and shape != form.shape):
        return -1
    fixed = [(line, form.slots[at].traits) for at, line in whole.items() if not form.slots[at].traits.get("any_meter")]
    off_meter = sum(line.language.judge_meter(line, traits).degree < HOLDS for line, traits in fixed)
    if off_meter > len(fixed) / 3 or (not whole and parse_meter(str(form.slots[0].traits["meter"])).foot != "iambic"):
        return -1
    known = [at for at, end in enumerate(ends) if end.keys]
    pairs = [(i, j) for j in known for i in known if i < j]
    rhymes, words = form.classes(ECHOES), form.classes(ECHOES[:2])
    kept = [
        ends[i].end_word == ends[j].end_word if words[i] == words[j] else rhyme(ends[i], ends[j]) > 0
        for i, j in pairs
        if rhymes[i] == rhymes[j]
    ]
    unexplained = sum(
        rhymes[i] != rhymes[j] and j - i < 4 and rhyme_kind(ends[i], ends[j]) == "perfect" for i, j in pairs
    )
    repeats = len(set(words)) < len(words)
    evident = len(set(shape)) > 1 or any(words[i] == words[j] for i, j in pairs)
    if unexplained or sum(kept) < 0.75 * len(kept) or (repeats and not evident):
        return -1
    return 2 * sum(kept) - len(kept)
