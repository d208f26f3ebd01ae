"""Recognise known forms in a poem that has been read."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle, pairwise

from rondel.form import HOLDS, Form, letters
from rondel.form.model import cut
from rondel.form.scheme import variant_forms
from rondel.languages import Line
from rondel.languages.meter import Meter, parse_meter
from rondel.verse.domain import form_language, forms_in
from rondel.verse.readings import allows, unfolded
from rondel.verse.relations import ECHOES, RELATIONS, RHYMES, identical, rhyme

PENTAMETER = Meter("iambic", 5)


def name_form(lines: Sequence[Line], found: Form, meters: Sequence[Meter]) -> tuple[str, tuple[int, ...]]:
    """The name of the poem's form, or "", and the stanzas that the form is told in. `found` is its own form."""
    classes = found.classes(ECHOES)
    code = lines[0].lexicon.code
    possible = [
        variant
        for name, form in forms_in(code).items()
        if _could_be(form, found.shape, lines, meters)
        for variant in _variants(code, name, len(lines))
    ]
    matches = [(rank, form) for form in possible if (rank := _rank(form, lines, classes))]
    best = max(matches, key=lambda match: match[0])[1] if matches else None
    if (best is None or best.period) and (name := _open_form(lines, found.shape, classes, meters)):
        return name, found.shape
    return (best.name, best.shape) if best else ("", found.shape)


@lru_cache(maxsize=256)
def _variants(code: str, name: str, length: int) -> tuple[Form, ...]:
    form = forms_in(code)[name].with_length(length)
    return (form, *variant_forms(form))


def _could_be(form: Form, shape: tuple[int, ...], lines: Sequence[Line], meters: Sequence[Meter]) -> bool:
    """Whether the length, the stanzas and the meter allow it."""
    if len(lines) % form.period if form.period else len(lines) != len(form):
        return False
    # Where the length is open, the stanzas are what tells a ballad from a run of lines.
    if form.period > 2 and len(shape) > 1 and set(shape) != {form.period}:
        return False
    if form.edges and not form.with_length(len(lines)).edges:
        return False
    if "o" in parse_meter(str(form.slots[0].traits["meter"])).pattern and len(set(meters)) == 1:  # it is meant to vary
        if all(line.language.judge_meter(line, {"meter": str(meters[0])}).degree == 1 for line in lines):
            return False
    agreeing = 0
    for number, (slot, line, heard) in enumerate(zip(cycle(form.slots), lines, meters)):
        asked = line.language.own_meter(parse_meter(str(slot.traits["meter"])))
        if asked.pattern:
            agreeing += line.language.judge_meter(line, slot.traits).degree >= HOLDS
        else:
            counted = heard == asked or (not asked.foot and line.language.spoken_syllables(line) == asked.length)
            agreeing += allows(slot, heard) or counted
        if number + 1 - agreeing > 0.2 * len(lines):
            return False
    return True


def _rank(form: Form, lines: Sequence[Line], classes: list[int]) -> tuple[int, ...] | None:
    """Higher for a form that asks more of the poem; None if the poem does not have it."""
    links = [(at, int(link.to), link.must[0]) for at, slot in enumerate(form.slots) for link in slot.links]
    repeats = sum(name not in RHYMES for *_, name in links)
    kept = sum(
        classes[at] == classes[to] or (repeats > 0 and rhyme(lines[at], lines[to]) > 0)
        if name == "rhyme"
        else RELATIONS[name].degree(lines[at], lines[to]) > 0
        for at, to, name in links
    )
    if kept < (0.8 if repeats else 0.9) * len(links):
        return None
    unexplained = len(set(form.classes(ECHOES))) - len(set(classes))
    if unexplained > max(len(lines) / 4, 1) or (form.period == 1 and (len(lines) < 4 or unexplained > len(lines) / 8)):
        return None
    return repeats, not form.period, bool(form_language(form)), kept, form.period


def _open_form(lines: Sequence[Line], shape: tuple[int, ...], classes: list[int], meters: Sequence[Meter]) -> str:
    """Forms that no one file describes, as their length or their rhymes may vary."""
    stanzas = cut(lines, shape)
    schemes = [letters(stanza) for stanza in cut(classes, shape)]
    pentameter = meters.count(lines[0].language.own_meter(PENTAMETER)) >= 0.75 * len(lines)

    def mostly(tests: list[bool]) -> bool:
        return bool(tests) and sum(tests) >= 0.75 * len(tests)

    if set(shape) == {4} and mostly([identical(a[at + 1], b[at]) > 0 for a, b in pairwise(stanzas) for at in (0, 2)]):
        return "pantoum"
    if shape in ((8, 8, 8, 4), (10, 10, 10, 5)) and all(identical(stanza[-1], lines[-1]) for stanza in stanzas):
        return "ballade"
    tercets = range(0, len(lines) - 3, 3)
    chained = [classes[at] == classes[at + 2] != classes[at + 1] == classes[at + 3] for at in tercets]
    if len(lines) >= 7 and mostly(chained):
        return "terza-rima"
    if mostly([scheme[:2] + scheme[3:] == "AAA" and len(unfolded(s)) == 5 for s, scheme in zip(stanzas, schemes)]):
        return "limerick" if mostly([meter.triple for meter in meters]) else ""
    if len(lines) == 14 and pentameter and len(set(classes)) <= 8 and letters(classes)[:6] != "AABBCC":
        return "irregular-sonnet"
    return ""
