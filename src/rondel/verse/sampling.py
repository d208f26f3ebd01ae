"""Poems' forms as a prior learns them, and forms drawn from one that a poem can be written in."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np

from rondel.form import Form, Link, Slot
from rondel.languages import Lexicon, language_of
from rondel.languages.choice import USUAL, require_english
from rondel.languages.meter import parse_meter
from rondel.prior import Prior
from rondel.verse.analysis import FREE_VERSE, analyze_poem, scheme_of
from rondel.verse.domain import in_language, verse_form
from rondel.verse.poem import Poem
from rondel.verse.readings import unfolded
from rondel.verse.relations import ECHOES

SHIPPED_PRIOR = Path(__file__).parent / "data" / "prior.safetensors"
LONGEST = 40  # lines of a poem that are learned from: a sestina has 39
PATIENCE = 8  # forms that may fail before each link keeps only one relation, and linked lines one meter
SHARPNESS = 1.5  # a slip in one stanza of a regular form reads as a fault, so the likelier steps are favoured


def opening(poem: Poem, lines: int = LONGEST) -> Poem:
    """As many whole stanzas as fit, or the start of the first."""
    whole = [stanza for stanza, end in zip(poem.stanzas, accumulate(map(len, poem.stanzas))) if end <= lines]
    return Poem(whole or [poem.stanzas[0][:lines]], poem.title)


def learnable(poem: Poem, lexicon: Lexicon) -> tuple[Poem, Form]:
    """The poem's opening, set out as it is heard, and the form that its poet was aiming at."""
    require_english((poem := opening(poem)).lines, "a style learns from")
    analysis = analyze_poem(poem, lexicon)
    stanzas = list(map(unfolded, poem.parts(lexicon)))
    parted = replace(poem, stanzas=[[line.text for line in stanza] for stanza in stanzas])
    if parted != poem and (again := analyze_poem(parted, lexicon)).name == "limerick":
        poem, analysis = parted, again
    elif parted != poem and all(len(stanza) == 5 and stanza[0].end_word == stanza[4].end_word for stanza in stanzas):
        # As Lear's do, it comes back to a place name, whose rhyme no dictionary has.
        return parted, verse_form("limerick").with_length(len(parted.lines))
    form = analysis.form
    if analysis.meter not in (FREE_VERSE, "syllabic"):
        form = _evened(form)
    return poem, form


def _evened(form: Form) -> Form:
    """A line that was too rough to scan is given the meter of its rhyme, and one that scans is not held to be loose."""
    classes = form.classes(ECHOES)
    scanned = [(rhyme, slot.traits) for rhyme, slot in zip(classes, form.slots) if scans(slot)]
    slots = []
    for rhyme, slot in zip(classes, form.slots):
        own = slot.traits if scans(slot) else next((t for r, t in scanned if r == rhyme), slot.traits)
        slots.append(replace(slot, traits={name: value for name, value in own.items() if name != "loose"}))
    return form.with_slots(slots)


def scans(slot: Slot) -> bool:
    return "meter" in slot.traits and bool(parse_meter(str(slot.traits["meter"])).foot)


def sampled_forms(prior: Prior, seed: int, meter: str | None = None, code: str = USUAL) -> Iterator[Form]:
    """Forms to try in turn, as the writer may refuse one. `meter` replaces their own."""
    sharpness = 1 if prior.codebook.anchored else SHARPNESS
    for tried, drawn in enumerate(prior.forms(np.random.default_rng(seed), sharpness=sharpness)):
        if tried >= PATIENCE:
            first = drawn.classes(ECHOES)
            drawn = drawn.with_slots(
                Slot(drawn.slots[first[at]].traits, tuple(Link(k.to, k.must[:1]) for k in slot.links if k.must))
                for at, slot in enumerate(drawn.slots)
            )
        form = in_language(verse_form(drawn, meter), language_of(code), drawn=True)
        yield replace(form, about=describe(form))


def describe(form: Form) -> str:
    if form.prototypes:
        return "lines drawn from prototypes " + " ".join(str(slot.links[0].to) for slot in form.slots)
    meters = Counter(str(slot.traits["meter"]).replace("-", " ") for slot in form.slots if "meter" in slot.traits)
    names = [name for name, _ in meters.most_common(3)]
    refrain = any("identical" in link.must for slot in form.slots for link in slot.links)
    return " ".join(scheme_of(form)) + f" in {' and '.join(names)}" * bool(names) + ", with a refrain" * refrain
