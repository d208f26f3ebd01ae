"""The form that a poem is aiming at: the most regular one that it nearly keeps. It may be a draft with gaps."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from rondel.form import Form, Group, Link, Slot
from rondel.form.model import components, cut
from rondel.form.scheme import variant_forms
from rondel.languages import Lexicon, Line
from rondel.languages.meter import parse_meter
from rondel.verse.analysis import FREE_VERSE, in_words
from rondel.verse.domain import form_language, forms_in
from rondel.verse.echoes import echoes
from rondel.verse.measures import Measures
from rondel.verse.naming import name_form
from rondel.verse.poem import GAP, Poem
from rondel.verse.relations import ECHOES, SAME_WORD, near_rhyme, rhyme, rhyme_kind

UNCOMMON = ("limerick", "ghazal", "sapphics", "spenserian-stanza")  # among the forms of any length
KEPT = 0.75  # the share of a named form's links that a poem must keep
SLANT = 0.2  # the share of its rhymes from which near ones are a poet's habit
MISSED = 0.3  # the share of them that may be missed
CHANCE = 0.12  # the share of a poem's lines that may answer another by chance


def intended_form(poem: Poem, lexicon: Lexicon) -> Form:
    """Its `about` says what it is. Free verse has that name, and asks nothing of the lines that are written."""
    ends = [Line(GAP.split(text)[-1], lexicon) for text in poem.lines]
    whole = {at: ends[at] for at, text in enumerate(poem.lines) if not GAP.search(text) and ends[at].keys}
    shape = tuple(map(len, poem.stanzas))
    links = _links(poem, ends, whole)
    own = Form("verse", tuple(map(Group, cut([Slot(links=links.get(at, ())) for at in range(len(ends))], shape))))
    measures = Measures(whole, shape, rhymed=bool(links))
    possible = (form for form in _named(shape, lexicon.code) if form.edges or not (links and form.period))
    named = [(support, form) for form in possible if (support := _support(form, ends, measures)) >= 0]
    best = max(named, key=lambda one: (one[0], one[1].name == "sonnet"), default=(0, own))[1]
    form = best.with_slots(replace(slot, traits=traits) for slot, traits in zip(best.slots, measures.traits(best)))
    form = form if form.name else _as_ballad(form, ends)
    if poem.labels and form.shape == shape:
        form = replace(form, groups=tuple(replace(g, label=label) for g, label in zip(form.groups, poem.labels)))
    meters = [parse_meter(str(slot.traits["meter"])) for slot in form.slots if "meter" in slot.traits]
    name = form.name or (name_form(ends, form, meters)[0] if len(meters) == len(whole) == len(ends) else "")
    if measures.loose and form_language(name) and forms_in(lexicon.code)[name].slots[0].traits.get("loose"):
        form = form.with_slots(replace(s, traits={"meter": s.traits["meter"], "loose": True}) for s in form.slots)
    if not (name or links or measures.metrical):
        return replace(form, name=FREE_VERSE, about="free verse")
    return replace(form, name=name, about=in_words(form, name), variants=(), period=0)


def _links(poem: Poem, ends: Sequence[Line], whole: dict[int, Line]) -> dict[int, tuple[Link, ...]]:
    """Each line's link to the nearest earlier one that it answers, or that it was meant to."""
    stanzas = cut(ends, map(len, poem.stanzas))
    heard = list(echoes(stanzas)) if len(whole) == len(ends) else []
    meant = ends[0].language.rhyming_pairs(stanzas, meant=True)
    alone = set(range(len(ends))).difference(*meant)
    heard = [(i, j) for i, j in heard if i in alone or j in alone or ends[i].keys == ends[j].keys]
    rhymes: dict[int, list[int]] = defaultdict(list)
    pairs = []
    for at, first in enumerate(components(len(ends), [*heard, *meant])):
        if earlier := rhymes[first][:-9:-1]:
            pairs.append((max(earlier, key=lambda other: _closeness(ends[other], ends[at])), at))
        rhymes[first].append(at)
    sounding = {(i, j) for i, j in pairs if not (ends[i].keys and ends[j].keys) or near_rhyme(ends[i], ends[j])}
    answered = set(chain(*sounding))  # two rhymes that are each whole are not one that was missed
    pairs = [pair for pair in pairs if pair in sounding or not answered.issuperset(pair)]
    known = [(ends[i], ends[j]) for i, j in pairs if ends[i].keys and ends[j].keys]
    exact, near = (sum(bool(relation(*pair)) for pair in known) for relation in (rhyme, near_rhyme))
    written = sum(bool(end.keys) for end in ends)
    if written >= 5 and written > 0.6 * len(ends) and near < CHANCE * written:  # none was meant to rhyme
        pairs = [(i, j) for i, j in pairs if {i, j} <= whole.keys() and ends[i].keys == ends[j].keys]
    elif len(known) - near > min(near, max(MISSED * len(known), 2)):  # there is no scheme to have missed
        pairs = sorted(sounding)
    assonant = near >= 2 * exact and any(map(_is_assonant, forms_in(ends[0].lexicon.code).values()))
    slant = assonant or near - exact > max(SLANT * len(known), 1)
    links: dict[int, tuple[Link, ...]]
    links = {j: (Link(i, (_relation(ends[i], ends[j], {i, j} <= whole.keys(), slant),)),) for i, j in pairs}
    numbers, labels = cut(range(len(ends)), map(len, stanzas)), poem.labels or ("",) * len(stanzas)
    firsts: dict[object, Sequence[int]] = {}
    for stanza, label, own in zip(poem.stanzas, labels, numbers):  # a chorus is filled once
        if (earliest := firsts.setdefault((label, *stanza), own)) != own and (
            label or any(ends[at].keys for at in own)
        ):
            links |= {j: (Link(i, ("identical",)),) for i, j in zip(earliest, own)}
    return links


def _as_ballad(form: Form, ends: Sequence[Line]) -> Form:
    """In a ballad's meter the short lines are meant to rhyme, and the long ones only if they mostly do."""
    slots = list(form.slots)
    feet = [parse_meter(str(slot.traits["meter"])).length if "meter" in slot.traits else 0 for slot in slots]
    if feet != [4, 3] * (len(slots) // 2) or any(size % 4 for size in form.shape):
        return form
    thirds = [at for at in range(2, len(slots), 4) if any(link.to == at - 2 for link in slots[at].links)]
    missed = [at for at in thirds if ends[at].keys and ends[at - 2].keys and not near_rhyme(ends[at], ends[at - 2])]
    for at in missed if 2 * len(missed) >= len(thirds) else ():
        slots[at] = replace(slots[at], links=())
    if len(slots) == 4 and not any(slot.links for slot in slots):
        slots[3] = replace(slots[3], links=(Link(1, ("rhyme",)),))
    return form.with_slots(slots)


def _closeness(a: Line, b: Line) -> tuple[float, ...]:
    return bool(a.keys) and a.keys == b.keys, rhyme_kind(a, b) != "identical" and rhyme(a, b), near_rhyme(a, b)


def _relation(a: Line, b: Line, whole: bool, slant: bool) -> str:
    if whole and a.keys == b.keys:
        return "identical"
    if rhyme_kind(a, b) == "identical":
        return "same-end-word"
    return "near-rhyme" if slant and near_rhyme(a, b) and not rhyme(a, b) else "rhyme"


def _named(shape: tuple[int, ...], code: str) -> Iterator[Form]:
    """Those that a poem of this shape could be. The schemes that poets use cover the common stanzas."""
    for form in forms_in(code).values():
        if not form.period or form.name in UNCOMMON or (_is_assonant(form) and sum(shape) > 2):
            form = form.with_length(sum(shape))
            freely_spaced = len(form) == 14 or _is_assonant(form)
            if len(form) == sum(shape) and (freely_spaced or shape == form.shape or len(shape) == 1):
                yield from (form, *variant_forms(form))


def _is_assonant(form: Form) -> bool:
    return any("near-rhyme" in link.must for *_, link in form.edges)


def _support(form: Form, ends: Sequence[Line], measures: Measures) -> int:
    """The form's rhymes that the poem keeps, less those that it misses; -1 if it does not look like this form."""
    if not measures.could_be(form):
        return -1
    known = [at for at, end in enumerate(ends) if end.keys]
    rhymes, words = form.classes(ECHOES), form.classes(SAME_WORD)
    pairs = [(i, j) for j in known for i in known[max(known.index(j) - 40, 0) : known.index(j)]]
    echo = near_rhyme if _is_assonant(form) else rhyme
    kept = [
        ends[i].end_word == ends[j].end_word if words[i] == words[j] else echo(ends[i], ends[j]) > 0
        for i, j in pairs
        if rhymes[i] == rhymes[j]
    ]
    unexplained = sum(
        rhymes[i] != rhymes[j] and j - i < 4 and rhyme_kind(ends[i], ends[j]) == "perfect" for i, j in pairs
    )
    repeats = [ends[i].end_word == ends[j].end_word for i, j in pairs if words[i] == words[j]]
    evident = 2 * sum(repeats) > len(repeats) if repeats else len(set(measures.shape)) > 1
    if (
        unexplained
        or sum(kept) < min(KEPT * len(kept), len(kept) - 2)
        or (len(set(words)) < len(words) and not evident)
    ):
        return -1
    return 2 * sum(kept) - len(kept)
