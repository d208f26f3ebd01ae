"""Verse as the core sees it: the traits of a line, and what shows only in a whole poem."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rondel.files import StrPath
from rondel.form import (
    Domain,
    Form,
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
from rondel.languages import Lexicon, Line, language_of, load_lexicon
from rondel.languages.meter import ENDINGS, parse_meter
from rondel.verse.readings import readings
from rondel.verse.relations import RELATIONS, rhyme_kind

FORMS = Path(__file__).parent / "forms"
METRICAL = ("meter", "ending", "loose", "tight", "steady", "any_meter")  # the traits that go with a line's meter


def _review(lines: Sequence[Line | None], slots: Sequence[Slot]) -> list[tuple[int | None, Verdict]]:
    written = {at: line for at, line in enumerate(lines[: len(slots)]) if line}
    if not written:
        return []
    beat = next(iter(written.values())).language.review_meter([*written.values()], [slots[at] for at in written])
    verdicts: list[tuple[int | None, Verdict]] = [(None, verdict) for verdict in beat]
    # A word may come round again among other rhymes, as in Lear, but cannot be a rhyme all by itself.
    links = ((link, at) for at, slot in enumerate(slots[: len(lines)]) for link in slot.links if "rhyme" in link.must)
    rhymed = [(link.to, at) for link, at in links if isinstance(link.to, int)]
    classes = components(len(lines), rhymed)
    varied = {
        classes[j]
        for i, j in rhymed
        if not {i, j} <= written.keys() or rhyme_kind(written[i], written[j]) != "identical"
    }
    for i, j in rhymed:
        if classes[j] not in varied:
            verdicts.append((j + 1, Verdict(0, f"'{written[j].end_word}' has no rhyme but itself (line {i + 1})")))
    blank = [line for at, line in written.items() if slots[at].traits.get("unrhymed")]
    echoes = sum(
        any(rhyme_kind(line, other) == "perfect" for other in blank[max(at - 3, 0) : at])
        for at, line in enumerate(blank)
    )
    if echoes > max(1, len(blank) / 4):
        verdicts.append((None, Verdict(0, f"the form is unrhymed, but {echoes} lines rhyme with one just before them")))
    return verdicts


def _judge_text(line: Line, traits: Mapping[str, TraitValue]) -> Verdict:
    given = Line(str(traits["text"]), line.lexicon)
    return Verdict(1) if line.keys == given.keys else Verdict(0, f"is not the given line '{given.text}'")


def verse_domain(lexicon: Lexicon) -> Domain[Line]:
    return Domain(
        name="verse",
        relations=RELATIONS,
        parse=lambda text: Line(text, lexicon),
        traits={
            "meter": Trait(lambda value: parse_meter(str(value)), language_of(lexicon.code).judge_meter),
            "ending": Trait(one_of("ending", ENDINGS)),
            "loose": Trait(switch),
            "tight": Trait(switch),
            "steady": Trait(switch),
            "any_meter": Trait(switch),
            "unrhymed": Trait(switch),
            "text": Trait(str, _judge_text),
        },
        centre=0.4,
        part="line",
        group="stanza",
        review=_review,
        readings=readings,
    )


def verse_form(spec: Form | StrPath, meter: str | None = None) -> Form:
    """The form that `spec` names. `meter` replaces its meters; several, with commas, take turns in a stanza."""
    form = find_form(spec, named_forms(FORMS), "verse", "rhyme")
    validate(form, verse_domain(load_lexicon()))
    if meter is None:
        return form
    meters = [str(parse_meter(name)) for name in meter.split(",")]
    return form.with_slots(
        replace(
            slot,
            traits={k: v for k, v in slot.traits.items() if k not in METRICAL} | {"meter": meters[at % len(meters)]},
        )
        for group in form.groups
        for at, slot in enumerate(group.slots)
    )
