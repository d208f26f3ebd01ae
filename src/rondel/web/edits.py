"""What the page may do to a draft. Parts are named by their index, from 0."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field

from rondel.api.poem import MAX_TOPIC
from rondel.errors import RondelError, require
from rondel.files import printable
from rondel.form import Form, Group, Link, Slot, TraitValue, validate
from rondel.form.model import cut
from rondel.music.abc.writer import to_abc
from rondel.songs.lining import Lining
from rondel.songs.meters import form_for
from rondel.songs.phrase import phrases_of
from rondel.songs.setting import singing_tempo
from rondel.verse.domain import METRICAL
from rondel.verse.poem import MAX_LINE
from rondel.web.draft import Draft, Strict, split_bar
from rondel.web.intake import Brief
from rondel.web.music import tune_of
from rondel.web.verdicts import report_on


class AtPart(Strict):
    at: int = Field(ge=0)

    def apply(self, draft: Draft) -> Draft:
        require(self.at < len(draft.parts), f"there is no {draft.domain.part} {self.at + 1}")
        return self.changed(draft)

    @abstractmethod
    def changed(self, draft: Draft) -> Draft: ...


class FormEdit(AtPart):
    """It changes the form as the page shows it: in the piece's variant, and for an edit of meter its meter."""

    @property
    def of_meter(self) -> bool:
        return False

    def apply(self, draft: Draft) -> Draft:
        shown = report_on(draft).form
        if not self.of_meter:
            shown = shown.with_slots(replace(slot, traits=own.traits) for slot, own in zip(shown.slots, draft.slots))
        return super().apply(draft.but(form=shown))


class SetText(AtPart):
    """Its unlocked copies follow. What the user has `typed` is locked, so that it is not written over."""

    do: Literal["text"]
    text: str = Field(max_length=MAX_LINE)
    typed: bool = True

    def changed(self, draft: Draft) -> Draft:
        text, changed = printable(self.text), draft.copies(self.at) - draft.locked | {self.at}
        parts = [text if at in changed else old for at, old in enumerate(draft.parts)]
        for at in changed - {self.at} if draft.kind == "tune" else ():  # each bar has its own upbeat
            parts[at] = split_bar(draft.parts[at])[0] + split_bar(text)[1]
        locked = draft.locked | {self.at} if self.typed else draft.locked
        return draft.but(parts=tuple(parts), locked=locked if text.strip() else locked - {self.at})


class Lock(AtPart):
    do: Literal["lock"]
    locked: bool

    def changed(self, draft: Draft) -> Draft:
        return draft.but(locked=draft.locked | {self.at} if self.locked else draft.locked - {self.at})


class Relate(FormEdit):
    """Require or forbid a `relation` between two parts, or with none add nothing; and take `dropping` away."""

    do: Literal["link"]
    to: Annotated[int, Field(ge=0)] | str
    relation: str | None = None
    wanted: bool = True
    dropping: tuple[str, ...] = ()

    def changed(self, draft: Draft) -> Draft:
        at, to = (self.at, self.to) if isinstance(self.to, str) else (max(self.at, self.to), min(self.at, self.to))
        require(at != to, f"a {draft.domain.part} cannot be linked to itself")
        require(at < len(draft.parts), f"there is no {draft.domain.part} {at + 1}")
        slots, slot, gone = list(draft.slots), draft.slots[at], (*self.dropping, self.relation)
        old, links = ([link for link in slot.links if (link.to == to) == same] for same in (True, False))
        must = [name for link in old for name in link.must if name not in gone]
        must_not = [name for link in old for name in link.must_not if name not in gone]
        if self.relation:
            (must if self.wanted else must_not).append(self.relation)
        if must or must_not:
            links.append(Link(to, tuple(must), tuple(must_not)))
        slots[at] = replace(slot, links=tuple(links))
        draft = _regrouped(draft, slots, _labels(draft.shaped))
        if isinstance(to, int) and draft.kind != "tune" and self.wanted and self.relation in ("identical", "meter"):
            return _with_traits(draft, draft.copies(at), METRICAL, _meter_of(slots[to]))
        return draft


class SetTrait(FormEdit):
    """An empty `value` takes the trait away."""

    do: Literal["trait"]
    name: Literal["meter", "ending", "cadence"]
    value: str = Field(max_length=40)

    @property
    def of_meter(self) -> bool:
        return self.name == "meter"

    def changed(self, draft: Draft) -> Draft:
        dropped = METRICAL if self.name == "meter" else (self.name,)
        return _with_traits(draft, draft.copies(self.at), dropped, {self.name: self.value} if self.value else {})


class SpreadMeter(FormEdit):
    """Give every line this one's meter and ending."""

    do: Literal["spread"]

    @property
    def of_meter(self) -> bool:
        return True

    def changed(self, draft: Draft) -> Draft:
        return _with_traits(draft, range(len(draft.parts)), METRICAL, _meter_of(draft.slots[self.at]))


class Paste(AtPart):
    """Several lines, in this one and the empty ones after it. Where there are none, the form grows."""

    do: Literal["paste"]
    lines: list[Annotated[str, Field(max_length=MAX_LINE)]]

    def changed(self, draft: Draft) -> Draft:
        for at, text in enumerate(self.lines, self.at):
            if at == len(draft.parts) or (at > self.at and at not in draft.gaps and draft.parts[at] != text):
                draft = Add(do="add", at=at - 1).apply(draft)
            draft = SetText(do="text", at=at, text=text).apply(draft)
        return draft


class Add(FormEdit):
    """An empty part, after this one."""

    do: Literal["add"]

    def changed(self, draft: Draft) -> Draft:
        new = Slot(
            {name: value for name, value in draft.slots[self.at].traits.items() if name not in ("cadence", "text")}
        )
        order = [*range(self.at + 1), None, *range(self.at + 1, len(draft.parts))]
        return _reordered(draft, [new if at is None else draft.slots[at] for at in order], order)


class Remove(FormEdit):
    do: Literal["remove"]

    def changed(self, draft: Draft) -> Draft:
        """Parts that were alike through this one stay alike."""
        gone, slots = draft.slots[self.at], list(draft.slots)
        require(len(slots) > 1, f"the last {draft.domain.part} cannot be removed")
        heirs = {name: link.to for link in gone.links for name in link.must}
        for at, slot in enumerate(slots):
            names = [name for link in slot.links if link.to == self.at for name in link.must]
            passed = [Link(heir, (name,)) for name in names if (heir := heirs.setdefault(name, at)) != at]
            slots[at] = replace(slot, links=(*(link for link in slot.links if link.to != self.at), *passed))
        order = [at for at in range(len(slots)) if at != self.at]
        return _reordered(draft, [slots[at] for at in order], order)


class Divide(FormEdit):
    """Begin a stanza or phrase here or, if one does, join it to the one before."""

    do: Literal["divide"]

    def changed(self, draft: Draft) -> Draft:
        labels = _labels(draft.shaped)
        if self.at and labels.pop(self.at, None) is None:
            labels[self.at] = ""
        return _regrouped(draft, draft.slots, labels)


class Retitle(Strict):
    do: Literal["title"]
    text: str = Field(max_length=MAX_TOPIC)

    def apply(self, draft: Draft) -> Draft:
        return draft.but(title=printable(self.text))


class Rebrief(Strict):
    do: Literal["brief"]
    text: Brief

    def apply(self, draft: Draft) -> Draft:
        return draft.but(brief=self.text)


class Chords(Strict):
    do: Literal["chords"]
    shown: bool

    def apply(self, draft: Draft) -> Draft:
        return draft.but(chords=self.shown)


class Tempo(Strict):
    do: Literal["tempo"]
    quarters: int = Field(ge=20, le=400)

    def apply(self, draft: Draft) -> Draft:
        return draft.but(tempo=self.quarters)


class Sing(Strict):
    """Make a song of a poem, keeping its words, or of a tune."""

    do: Literal["sing"]

    def apply(self, draft: Draft) -> Draft:
        if draft.kind != "tune":
            return draft.but(kind="song").in_form(draft.shaped, draft.parts)
        if (tune := tune_of(draft)) is None or draft.gaps:
            raise RondelError("the tune is not all written yet")
        cuts = Lining(tune).free()
        song = Draft(
            kind="song",
            title=draft.title,
            score=to_abc(replace(tune, tempo=singing_tempo(tune))),
            cuts=tuple(cuts),
            borrowed=True,
        )
        return song.in_form(form_for(phrases_of(tune, cuts)))


Edit = (
    SetText | Paste | Lock | Relate | SetTrait | SpreadMeter | Add | Remove | Divide | Retitle | Rebrief | Chords
    | Tempo | Sing
)  # fmt: skip


def _meter_of(slot: Slot) -> dict[str, TraitValue]:
    return {name: value for name, value in slot.traits.items() if name in METRICAL}


def _labels(form: Form) -> dict[int, str]:
    """By the index at which each group begins."""
    return {numbers[0]: group.label for numbers, group in zip(cut(range(len(form)), form.shape), form.groups)}


def _with_traits(draft: Draft, chosen: Iterable[int], dropped: Sequence[str], traits: dict[str, TraitValue]) -> Draft:
    slots = list(draft.slots)
    for at in chosen:
        slots[at] = replace(slots[at], traits={k: v for k, v in slots[at].traits.items() if k not in dropped} | traits)
    return _regrouped(draft, slots, _labels(draft.shaped))


def _regrouped(draft: Draft, slots: Sequence[Slot], labels: dict[int, str]) -> Draft:
    """An edited form is no longer the named one that it began as."""
    groups = (Group(tuple(slots[a:b]), labels[a]) for a, b in pairwise([*sorted(labels), len(slots)]))
    form = Form(draft.shaped.domain, tuple(groups), prototypes=draft.shaped.prototypes)
    validate(form, draft.domain)
    return draft.in_form(form, draft.parts)


def _reordered(draft: Draft, slots: Sequence[Slot], order: Sequence[int | None]) -> Draft:
    """`order` has the old index of each of the slots, or None for a new one."""
    moved = {old: new for new, old in enumerate(order) if old is not None}
    slots = [
        replace(slot, links=tuple(replace(k, to=moved[k.to]) if isinstance(k.to, int) else k for k in slot.links))
        for slot in slots
    ]
    starts = {moved.get(at, moved.get(at + 1)): label for at, label in _labels(draft.shaped).items()}
    draft = draft.but(
        parts=tuple("" if at is None else draft.parts[at] for at in order),
        locked=frozenset(moved[at] for at in draft.locked if at in moved),
        score=draft.score if draft.borrowed else "",
        cuts=(),
    )
    return _regrouped(draft, slots, {at: label for at, label in starts.items() if at is not None})
