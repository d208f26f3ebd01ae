"""Verse as the core sees it: the traits of a line and the relations between two."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rondel.files import StrPath
from rondel.form import (
    Domain,
    Form,
    Relation,
    Slot,
    Trait,
    TraitValue,
    Verdict,
    find_form,
    named_forms,
    validate,
)
from rondel.form.domain import one_of, switch
from rondel.form.model import components
from rondel.languages.en.lexicon import Lexicon
from rondel.languages.en.rhyme import near_rhyme, rhyme, rhyme_kind
from rondel.languages.en.scansion import judge_meter, review_meter, shared_meter
from rondel.languages.line import Line
from rondel.languages.meter import ENDINGS, parse_meter

FORMS = Path(__file__).parent / "forms"
# The relations that give two lines the same letter in a scheme.
ECHOES = ("identical", "same-end-word", "rhyme", "near-rhyme")


def identical(a: Line, b: Line) -> float:
    """1 for the same words, whatever the punctuation. A refrain may, by licence, vary a word in three."""
    if a.keys == b.keys:
        return 1.0
    kept = sum(min(a.keys.count(word), b.keys.count(word)) for word in set(a.keys))
    return 0.7 if a.end_word == b.end_word and kept >= 0.66 * max(len(a.keys), len(b.keys)) else 0.0


def same_end_word(a: Line, b: Line) -> float:
    if a.end_word == b.end_word:
        return 1.0
    shorter, longer = sorted((a.end_word, b.end_word), key=len)
    return 0.7 if longer in (shorter + "s", shorter + "es", shorter + "'s") else 0.0


def _explain_rhyme(a: Line, b: Line) -> str:
    word, other, kind = a.end_word, b.end_word, rhyme_kind(a, b)
    if kind == "identical":
        return f"'{word}' is rhymed with itself"
    if kind == "perfect":
        return f"'{word}' rhymes with '{other}'"
    if rhyme(a, b):
        return f"'{word}' makes {'an' if kind == 'eye' else 'a'} {kind} rhyme with '{other}'"
    return f"'{word}' does not rhyme with '{other}'"


def _explain_near(a: Line, b: Line) -> str:
    if near_rhyme(a, b) and not rhyme(a, b):
        return f"'{a.end_word}' makes a near rhyme with '{b.end_word}'"
    return _explain_rhyme(a, b)


def _explain_identical(a: Line, b: Line) -> str:
    return f"{ {1.0: 'repeats', 0.0: 'does not repeat'}.get(identical(a, b), 'varies') } '{b.text}'"


def _explain_end_word(a: Line, b: Line) -> str:
    return f"ends on '{a.end_word}', " + ("again" if a.end_word == b.end_word else f"not on '{b.end_word}'")


def _explain_meter(a: Line, b: Line) -> str:
    return f"{'shares' if shared_meter(a, b) else 'does not share'} the meter of '{b.text}'"


RELATIONS: dict[str, Relation[Line]] = {
    "identical": Relation(identical, 2.0, _explain_identical, ("same-end-word", "rhyme", "near-rhyme", "meter")),
    "same-end-word": Relation(same_end_word, 1.0, _explain_end_word, ("rhyme", "near-rhyme")),
    "rhyme": Relation(rhyme, 1.0, _explain_rhyme, ("near-rhyme",)),
    "near-rhyme": Relation(near_rhyme, 1.0, _explain_near),
    "meter": Relation(shared_meter, 0.25, _explain_meter),
}


def _review(lines: Sequence[Line], slots: Sequence[Slot]) -> list[tuple[int | None, Verdict]]:
    verdicts: list[tuple[int | None, Verdict]] = [(None, verdict) for verdict in review_meter(lines, slots)]
    # A word may come round again among other rhymes, as in Lear, but cannot be a rhyme all by itself.
    rhymed = [
        (k.to, at)
        for at, s in enumerate(slots[: len(lines)])
        for k in s.links
        if "rhyme" in k.must and isinstance(k.to, int)
    ]
    classes = components(len(lines), rhymed)
    varied = {classes[j] for i, j in rhymed if rhyme_kind(lines[i], lines[j]) != "identical"}
    for i, j in rhymed:
        if classes[j] not in varied:
            verdicts.append((j + 1, Verdict(0, f"'{lines[j].end_word}' has no rhyme but itself (line {i + 1})")))
    blank = [line for line, slot in zip(lines, slots) if slot.traits.get("unrhymed")]
    echoes = sum(
        any(rhyme_kind(line, other) == "perfect" for other in blank[max(at - 3, 0) : at])
        for at, line in enumerate(blank)
    )
    if echoes > max(1, len(blank) / 4):
        verdicts.append((None, Verdict(0, f"the form is unrhymed, but {echoes} lines rhyme with one just before them")))
    return verdicts


def verse_domain(lexicon: Lexicon) -> Domain[Line]:
    def fixed(line: Line, traits: dict[str, TraitValue]) -> Verdict:
        given = Line(str(traits["text"]), lexicon)
        return Verdict(float(line.keys == given.keys), f"is not the given line '{given.text}'")

    return Domain(
        name="verse",
        relations=RELATIONS,
        parse=lambda text: Line(text, lexicon),
        traits={
            "meter": Trait(lambda value: parse_meter(str(value)), judge_meter),
            "ending": Trait(one_of("ending", ENDINGS)),
            "loose": Trait(switch),
            "steady": Trait(switch),
            "any_meter": Trait(switch),
            "unrhymed": Trait(switch),
            "text": Trait(str, lambda line, traits: fixed(line, dict(traits))),
        },
        centre=0.4,
        part="line",
        group="stanza",
        review=_review,
    )


def verse_form(spec: Form | StrPath, meter: str | None = None) -> Form:
    """The form that `spec` names. `meter` replaces its meters; several, with commas, take turns in a stanza."""
    form = find_form(spec, named_forms(FORMS), "verse", "rhyme")
    validate(form, verse_domain(Lexicon()))
    if meter is None:
        return form
    meters = [str(parse_meter(name)) for name in meter.split(",")]
    metrical = ("ending", "loose", "steady", "any_meter")
    return form.with_slots(
        replace(
            slot,
            traits={k: v for k, v in slot.traits.items() if k not in metrical} | {"meter": meters[at % len(meters)]},
        )
        for group in form.groups
        for at, slot in enumerate(group.slots)
    )
