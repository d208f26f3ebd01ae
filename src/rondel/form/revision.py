"""The one answer to what must be rewritten for a piece to keep a form. `--revise`, `--fill` and Mend all use it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Generic, NamedTuple

from rondel.form.check import check, findings
from rondel.form.domain import HOLDS, Domain, Part
from rondel.form.model import COPY, Form, components, cut


class Revision(NamedTuple):
    """`form` is the variant that the piece comes closest to, and so the one to write in.

    `choices` are sets of parts to write, by index, the smallest first. A later one is for when the parts that stand
    leave the writer no room.
    """

    form: Form
    choices: tuple[frozenset[int], ...]


def plan_revision(
    parts: Sequence[Part | None], form: Form, domain: Domain[Part], locked: Collection[int] = (),
    unwanted: Collection[int] = (), earlier: bool = False, strict: bool = False,
) -> Revision:  # fmt: skip
    """`parts` has None for each slot that is still to be written. `locked` parts stay, and `unwanted` ones go.

    A part is rewritten together with its copies. Of two parts that break a link, the one that first appears later goes,
    or else the `earlier`, unless it is locked. With `strict`, a licence is a fault.
    """
    form = check(cut(parts, form.shape), form, domain, strict).form
    plan = _Plan(parts, form, domain, locked, earlier)
    for at in unwanted:
        plan.free_one_of(at)
    plan.mend_faults(strict)
    while any(plan.free_one_of(*pair) for pair in plan.hidden_conflicts()):
        pass
    plan.mend_whole()
    choices = [plan.chosen()]
    for backwards in (False, True):
        plan.widen(backwards)
        choices.append(plan.chosen())
    return Revision(form, tuple(dict.fromkeys(choices)))


class _Plan(Generic[Part]):
    """Slots and prototypes are numbered as in `Form.edges`. A prototype counts as a locked part."""

    def __init__(
        self, parts: Sequence[Part | None], form: Form, domain: Domain[Part], locked: Collection[int], earlier: bool
    ) -> None:
        self._form, self._domain, self._junior = form, domain, min if earlier else max
        self._parts = [*parts, *map(domain.parse, form.prototypes.values())]
        written = [at for at, part in enumerate(self._parts) if part is not None]
        self._locked = {at for at in written if at in locked or at >= len(form)}
        self._original = components(len(self._parts), (edge[:2] for edge in form.requiring({COPY})))
        self._copies = defaultdict(set)
        for at, first in enumerate(self._original):
            self._copies[first].add(at)
        self._freed: set[int] = set()  # to be written anew, where the user had something

        # A copy that is missing or has strayed will be made from a locked copy, or else from the first.
        models = {self._original[at]: self._parts[at] for at in sorted(written, key=self._seniority, reverse=True)}
        self._copied = set()
        for at, (part, first) in enumerate(zip(parts, self._original)):
            if (model := models.get(first)) is not None and at not in self._locked:
                if part is None or (part is not model and domain.relations[COPY].degree(part, model) < HOLDS):
                    self._copied.add(at)
                    self._parts[at] = model

    def chosen(self) -> frozenset[int]:
        return frozenset(self._copied | {at for at, part in enumerate(self._parts) if part is None})

    def free_one_of(self, *ends: int) -> bool:
        """Free the junior of these parts and its copies, unless one is free already or all have a locked copy."""
        movable = [at for at in ends if self._locked.isdisjoint(self._copies[self._original[at]])]
        if not movable or any(self._parts[at] is None for at in ends):
            return False
        for at in self._copies[self._junior(self._original[at] for at in movable)]:
            self._parts[at] = None
            self._freed.add(at)
        return True

    def mend_faults(self, strict: bool) -> None:
        """A part's own faults come first, since rewriting it for those may mend its links too."""
        targets = {(at, link): to for at, to, link in self._form.edges}
        found = findings(cut(self._parts, self._form.shape), self._form, self._domain, strict, every_link=True)
        for fault in sorted((one for one in found if one.state == "fault"), key=lambda one: bool(one.link)):
            if fault.number:
                at = fault.number - 1
                self.free_one_of(at, targets[at, fault.link] if fault.link else at)

    def mend_whole(self) -> None:
        """For a fault of the whole piece, each part stays that can stand beside the earlier ones without it."""

        def faulty(parts: Sequence[Part | None]) -> bool:
            verdicts = self._domain.review(parts, self._form.slots) if self._domain.review else ()
            return any(named is None and verdict.degree < HOLDS for named, verdict in verdicts)

        parts = self._parts[: len(self._form)]
        standing = [part if at in self._locked else None for at, part in enumerate(parts)]
        if faulty(parts) and not faulty(standing):
            for at in range(len(parts)):
                if faulty([*standing[:at], self._parts[at], *standing[at + 1 :]]):
                    self.free_one_of(at)
                standing[at] = self._parts[at]

    def hidden_conflicts(self) -> Iterator[tuple[int, int]]:
        """Parts that lack a transitive relation which the parts to be written between them would give them."""
        asked = {name for _, _, link in self._form.edges for name in link.must}
        standing = {at: part for at, part in enumerate(self._parts) if part is not None}
        for name, relation in self._domain.relations.items():
            if relation.transitive and name in asked:
                edges = self._form.requiring(self._domain.giving(name))
                joined = components(len(self._parts), (e[:2] for e in edges if not {*e[:2]} <= standing.keys()))
                seniors: dict[int, int] = {}
                for at in sorted(standing, key=self._seniority):
                    senior = seniors.setdefault(joined[at], at)
                    if senior != at and relation.degree(standing[at], standing[senior]) < HOLDS:
                        yield at, senior

    def widen(self, backwards: bool) -> None:
        """Free the later parts that must have a relation with a freed one; and `backwards`, the earlier ones too."""
        pairs = [(at, to) for at, to, link in self._form.edges if link.must]
        pairs += [(to, at) for at, to in reversed(pairs) if backwards]
        while sum(self.free_one_of(at) for at, to in pairs if to in self._freed):
            pass

    def _seniority(self, at: int) -> tuple[bool, int]:
        return at not in self._locked, at
