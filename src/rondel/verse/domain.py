"""Verse as the core sees it: the traits of a line, and what shows only in a whole poem."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from anyascii import anyascii

from rondel.errors import require
from rondel.files import StrPath
from rondel.form import (
    Domain,
    Form,
    Group,
    Link,
    Slot,
    Trait,
    TraitValue,
    Verdict,
    find_form,
    named_forms,
    validate,
)
from rondel.form.domain import one_of, switch
from rondel.form.model import components, cut
from rondel.form.named import plain_name
from rondel.languages import CODES, Language, Lexicon, Lexicons, Line, language_of
from rondel.languages.choice import FOLDER
from rondel.languages.meter import ENDINGS, parse_meter
from rondel.verse.inside import INNER_TRAITS
from rondel.verse.readings import readings
from rondel.verse.relations import RELATIONS, SAME_LINE, rhyme_kind

FORMS = Path(__file__).parent / "forms"
MAX_ACROSTIC = 400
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
            **INNER_TRAITS,
        },
        centre=0.4,
        part="line",
        group="stanza",
        review=_review,
        readings=readings,
    )


def require_words(lines: Sequence[Line]) -> None:
    require(any(line.keys for line in lines), "there are no words in this poem")


def forms_in(*codes: str) -> dict[str, Form]:
    """The named forms of those languages, and after them those that all languages share."""
    folders = [*(FOLDER / code / "forms" for code in codes), FORMS]
    return {name: form for folder in folders for name, form in named_forms(folder).items()}


def form_language(spec: Form | StrPath | None) -> str:
    """The code of the language whose own form this names, if it does."""
    name = plain_name(spec.name if isinstance(spec, Form) else spec if isinstance(spec, str) else "")
    return next((code for code in CODES for path in (FOLDER / code).glob("forms/*.toml") if path.stem == name), "")


def verse_form(spec: Form | StrPath, meter: str | None = None) -> Form:
    """The form that `spec` names. `meter` replaces its meters; several, with commas, take turns in a stanza."""
    form = find_form(
        spec, forms_in() if isinstance(spec, Form) or spec in forms_in() else forms_in(*CODES), "verse", "rhyme"
    )
    validate(form, verse_domain(Lexicons().of()))
    if meter is not None:
        meters = [str(parse_meter(name)) for name in meter.split(",")]
        form = form.with_slots(
            slot if is_rentrement(slot) else replace(slot, traits=_in_meter(slot.traits, meters[at % len(meters)]))
            for group in form.groups
            for at, slot in enumerate(group.slots)
        )
    long = {end for *ends, _ in form.requiring({"long-rhyme"}) for end in ends}  # it takes a syllable after the beat
    slots = (
        replace(s, traits={"ending": "feminine", **s.traits}) if at in long else s for at, s in enumerate(form.slots)
    )
    return form.with_slots(slots) if long else form


def in_language(form: Form, language: Language, drawn: bool = False) -> Form:
    """With each meter as the language counts it. A form that was `drawn` then loses its English endings."""

    def own(slot: Slot) -> Slot:
        meter = parse_meter(str(slot.traits["meter"])) if "meter" in slot.traits else None
        if not meter or meter.pattern or slot.traits.get("steady") or language.own_meter(meter) == meter:
            return slot
        traits = {name: value for name, value in slot.traits.items() if name not in ("loose", "ending" * drawn)}
        return replace(slot, traits=traits | {"meter": str(language.own_meter(meter))})

    return form.with_slots(map(own, form.slots))


def _in_meter(traits: Mapping[str, TraitValue], meter: str) -> dict[str, TraitValue]:
    return {name: value for name, value in traits.items() if name not in METRICAL} | {"meter": meter}


def is_rentrement(slot: Slot) -> bool:
    """A short line that is the opening of another, whatever the poem's meter."""
    return any("opening-words" in link.must for link in slot.links)


def with_acrostic(form: Form | None, text: str) -> Form:
    """Each line begins with a letter of the text. With no form, it is in couplets, and a space ends a stanza."""
    words = ["".join(filter(str.isalpha, word)) for word in anyascii(text).upper().split()]
    initials = "".join(words)
    require(0 < len(initials) <= MAX_ACROSTIC, f"an acrostic needs from 1 to {MAX_ACROSTIC} letters")
    if form is None:
        answers = (at % 2 or (at and at + 1 == len(word)) for word in words for at in range(len(word)))
        slots = [Slot(links=(Link(at - 1, ("rhyme",)),) if answer else ()) for at, answer in enumerate(answers)]
        form = Form("verse", tuple(map(Group, filter(None, cut(slots, map(len, words))))))
    form = form.with_length(len(initials))
    require(len(form) == len(initials), f"the acrostic has {len(initials)} letters, and the form {len(form)} lines")
    firsts = form.classes(SAME_LINE)
    clash = next((at for at, first in enumerate(firsts) if initials[at] != initials[first]), 0)
    require(
        not clash, f"line {clash + 1} repeats line {firsts[clash] + 1}, so they cannot begin with different letters"
    )
    slots = [replace(slot, traits={**slot.traits, "initial": letter}) for slot, letter in zip(form.slots, initials)]
    return replace(form.with_slots(slots), period=0)
