"""What holds and what fails in each part of a draft, and so what would have to be written again."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from rondel.form import HOLDS, Domain, Link
from rondel.web.draft import Draft
from rondel.web.music import tune_of, unreadable

State = Literal["holds", "licence", "fault"]


class Remark(NamedTuple):
    """On a part, or on the piece if `at` is None. With a `link`, it is about that link of the part's."""

    at: int | None
    state: State
    message: str
    link: Link | None = None


def remarks_on(draft: Draft) -> list[Remark]:
    """Parts that are still to be written are not judged, nor are links to them."""
    domain, bad = draft.domain, unreadable(draft)
    remarks = [
        Remark(at, "fault", f"does not make a whole bar of {draft.time} in ABC, where a letter is an eighth")
        for at in bad
    ]
    tune = tune_of(draft) if draft.kind == "tune" else None
    found: list[Any] = list(tune.bars if tune else () if draft.kind == "tune" else map(domain.parse, draft.parts))
    skipped = draft.gaps | bad
    parts = {at: part for at, part in enumerate(found) if at not in skipped}
    others = parts | {name: domain.parse(text) for name, text in (draft.form.prototypes if draft.form else {}).items()}
    for at, part in parts.items():
        slot = draft.slots[at]
        for name, value in slot.traits.items():
            if judge := domain.traits[name].judge:
                degree, reason = judge(part, slot.traits)
                kept = {"meter": f"scans as {str(value).replace('-', ' ')}", "cadence": f"makes its {value} cadence"}
                if degree < 1 or name in kept:
                    remarks.append(Remark(at, _state(degree), reason if degree < 1 else kept[name]))
        for link in (link for link in slot.links if link.to in others):
            remarks += _on_link(domain, at, link, part, others[link.to])
    for number, (degree, reason) in domain.review(found, draft.slots) if domain.review and not skipped else ():
        remarks.append(Remark(number and number - 1, _state(degree), reason))
    return remarks


def _state(degree: float) -> State:
    return "holds" if degree >= 1 else "licence" if degree >= HOLDS else "fault"


def _on_link(domain: Domain[Any], at: int, link: Link, part: Any, other: Any) -> Iterator[Remark]:
    for name in link.must + link.must_not:
        relation, wanted = domain.relations[name], name in link.must
        degree = relation.degree(part, other)
        plain = f"{'is' if degree else 'is not'} {name}" if name in ("identical", "transposed") else ""
        plain = plain or f"{'has' if degree else 'lacks'} the relation '{name.replace('-', ' ')}'"
        reason = relation.explain(part, other) if relation.explain else plain
        state = _state(degree if wanted else degree < HOLDS)
        yield Remark(at, state, reason + ", which the form forbids" * (state == "fault" and not wanted), link)


def to_mend(draft: Draft, remarks: list[Remark]) -> frozenset[int]:
    """The gaps, and the unlocked parts that are at fault or would be once those are written."""
    chosen, moved = set(draft.unwritten), set()
    for at, _, _, link in (remark for remark in remarks if remark.state == "fault"):
        ends = (end for end in (at, link and link.to) if isinstance(end, int) and end not in draft.locked)
        if (end := next(ends, None)) is not None:
            chosen.add(end)
            moved |= {end} if link else set()
    for at, slot in enumerate(draft.slots):
        if at not in draft.locked and any(link.to in moved and link.must for link in slot.links):
            moved.add(at)
    chosen |= moved
    same = draft.shaped.classes(["identical"]) if draft.form else []
    heads = {at for at in chosen if same[at] == at}  # a copy that has strayed is mended from its original
    return frozenset(chosen | {at for at, first in enumerate(same) if first in heads} - draft.locked)
