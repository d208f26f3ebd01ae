"""Steps as the whole numbers that a network reads and predicts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from rondel.errors import require
from rondel.form import TraitValue
from rondel.prior.encoding import Encoded, Step

PLACES = 17  # values that each number about a slot's place may have; the last stands for all beyond it
Value = TraitValue | None
Code = Sequence[int]  # a step: for each field, the index of its value


class Outline(NamedTuple):
    """What is settled before the first slot: the sizes of the groups, and the traits that hold throughout."""

    shape: tuple[int, ...]
    traits: tuple[tuple[str, TraitValue], ...]


@dataclass(frozen=True)
class Codebook:
    """A step's fields are `back`, then each relation, then each trait. `outlines` are counted in the corpus."""

    domain: str
    anchored: bool
    backs: list[int]
    relations: dict[str, list[Value]]
    traits: dict[str, list[Value]]
    outlines: dict[Outline, int]

    @classmethod
    def of(cls, forms: Sequence[Encoded]) -> "Codebook":
        require(len({(form.domain, form.anchored) for form in forms}) == 1, "a prior needs forms, all of one kind")
        steps = [step for form in forms for step in form.steps]
        names = sorted({name for step in steps for name in step.traits})
        varying = [n for n in names if any(len({step.traits.get(n) for step in form.steps}) > 1 for form in forms)]
        relations = sorted({name for step in steps for name in step.relations})
        return cls(
            forms[0].domain,
            forms[0].anchored,
            sorted({step.back for step in steps}),
            {name: sorted({step.relations.get(name) for step in steps}, key=repr) for name in relations},
            {name: sorted({step.traits.get(name) for step in steps}, key=repr) for name in varying},
            dict(Counter(_outline(form, varying) for form in forms)),
        )

    @cached_property
    def fields(self) -> list[list[Value]]:
        return [list(self.backs), *self.relations.values(), *self.traits.values()]

    @cached_property
    def offsets(self) -> list[int]:
        """Where each field's values start in a list of them all, whose length comes last."""
        return list(accumulate(map(len, self.fields), initial=0))

    @cached_property
    def _settings(self) -> dict[tuple[str, TraitValue], int]:
        found = dict.fromkeys(trait for outline in self.outlines for trait in outline.traits)
        return {trait: number for number, trait in enumerate(found)}

    def outline(self, form: Encoded) -> Outline:
        return _outline(form, list(self.traits))

    def code(self, step: Step) -> Code:
        """Raises ValueError for a value that the corpus never had."""
        values = [step.back, *map(step.relations.get, self.relations), *map(step.traits.get, self.traits)]
        return [field.index(value) for field, value in zip(self.fields, values)]

    def step(self, code: Code, outline: Outline) -> Step:
        values = [field[index] for field, index in zip(self.fields, code)]
        relations = {name: bool(value) for name, value in zip(self.relations, values[1:]) if value is not None}
        traits = {
            name: value for name, value in zip(self.traits, values[1 + len(self.relations) :]) if value is not None
        }
        return Step(self.backs[code[0]], relations, dict(outline.traits) | traits)

    def size(self, window: int) -> int:
        """The number of rows that `context` chooses among."""
        return 1 + 5 * PLACES + len(self._settings) + (window + 1) * self.offsets[-1]

    def context(self, outline: Outline, codes: Sequence[Code], window: int) -> list[int]:
        """The embedding rows that describe the slot after `codes`: its place, the outline's traits, the step at
        that place in the group before, and the last `window` steps. Row 0 stands for nothing.
        """
        at, shape = len(codes), outline.shape
        group, end = next((group, end) for group, end in enumerate(accumulate(shape)) if end > at)
        place = at - end + shape[group]
        numbers = (place, end - 1 - at, shape[group], group, len(shape) - 1 - group)
        rows = [1 + kind * PLACES + min(number, PLACES - 1) for kind, number in enumerate(numbers)]
        start = 1 + 5 * PLACES
        rows += [start + self._settings[trait] for trait in outline.traits if trait in self._settings]
        above = at - shape[group - 1] if group and place < shape[group - 1] else -1
        for block, other in enumerate([above, *range(at - 1, at - 1 - window, -1)]):
            first = start + len(self._settings) + block * self.offsets[-1]
            rows += [first + offset + index for offset, index in zip(self.offsets, codes[other])] if other >= 0 else []
        return rows

    def to_dict(self) -> dict[str, Any]:
        outlines = [[shape, dict(traits), count] for (shape, traits), count in self.outlines.items()]
        return {name: getattr(self, name) for name in ("domain", "anchored", "backs", "relations", "traits")} | {
            "outlines": outlines
        }

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Codebook":
        counts = {Outline(tuple(shape), tuple(traits.items())): count for shape, traits, count in content["outlines"]}
        return cls(
            content["domain"], content["anchored"], content["backs"], content["relations"], content["traits"], counts
        )


def _outline(form: Encoded, varying: Sequence[str]) -> Outline:
    return Outline(form.shape, tuple(sorted(item for item in form.steps[0].traits.items() if item[0] not in varying)))
