"""Find the form of a tune."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate, combinations
from typing import Any

from rondel.errors import RondelError, require
from rondel.form import Form, Group, Link, Slot, TraitValue
from rondel.form.model import cut
from rondel.music.abc.writer import bar_to_abc
from rondel.music.cadence import judge_cadence
from rondel.music.domain import MELODY, parse_bar
from rondel.music.phrases import MAX_BARS, find_phrases
from rondel.music.relations import RELATIONS, strongest_relations
from rondel.music.tune import Bar, Tune
from rondel.synthesis import infer_program

MAX_NOTES = 256  # in a bar


@dataclass(frozen=True)
class TuneAnalysis:
    """`phrases` are letters such as A, A and B'. `prototype_of` has the index of each bar's prototype."""

    tune: Tune
    form: Form
    phrases: list[str]
    prototype_of: tuple[int, ...]
    optimal: bool

    @property
    def summary(self) -> str:
        return f"{' '.join(self.phrases)}: {len(self.form)} bars of {self.tune.time} in {self.tune.key}"

    def __str__(self) -> str:
        return self.summary

    def to_dict(self) -> dict[str, Any]:
        found = {"phrases": self.phrases, "prototype_of": self.prototype_of, "optimal": self.optimal}
        return replace(self.tune, form=self.form).to_dict() | found

    def form_with_prototypes(self) -> Form:
        """The paper's program: the prototype bars themselves, and each bar's relations to its own."""
        bars = self.tune.bars
        shared = (p for at, p in enumerate(self.prototype_of) if p != at)
        names = {at: f"P{n}" for n, at in enumerate(dict.fromkeys(p for p in shared if bars[p].notes), 1)}
        prototypes = {name: bar_to_abc(bars[at]) for at, name in names.items()}
        slots = []
        for bar, slot, prototype in zip(bars, self.form.slots, self.prototype_of):
            if prototype in names and not any("identical" in link.must for link in slot.links):
                must = strongest_relations(bar, parse_bar(prototypes[names[prototype]]))
                slot = replace(slot, links=(Link(names[prototype], must, ("identical",) * ("identical" not in must)),))
            slots.append(slot)
        return replace(self.form, prototypes=prototypes).with_slots(slots)


def analyze_tune(tune: Tune, solver: str = "auto") -> TuneAnalysis:
    bars = tune.bars
    if len(bars) > MAX_BARS:
        raise RondelError(f"a tune may have at most {MAX_BARS} bars, and this has {len(bars)}")
    require(all(len(bar.notes) <= MAX_NOTES for bar in bars), f"a bar may have at most {MAX_NOTES} notes")
    phrases = find_phrases(bars)
    shape = [length for _, length in phrases]
    # Copies of a bar go wherever it goes, so only the first of each takes part in synthesis.
    firsts: dict[object, int] = {}
    copy_of = [firsts.setdefault(bar.notes, at) for at, bar in enumerate(bars)]
    distinct = list(firsts.values())
    heard = {(i, j): _holding(bars[distinct[j]], bars[distinct[i]]) for i, j in combinations(range(len(distinct)), 2)}
    program = infer_program([[bars[at] for at in distinct]], MELODY, solver, heard)
    places = {at: number for number, at in enumerate(distinct)}

    key = Counter(bar.key for bar in bars).most_common(1)[0][0]
    endings = set(accumulate(shape))
    slots = []
    for at, bar in enumerate(bars):
        traits: dict[str, TraitValue] = {"time": str(bar.time), "key": str(key), "pace": tune.pace}
        kinds = ("closed", "open") if at + 1 in endings and bar.notes else ()
        traits |= next(({"cadence": kind} for kind in kinds if judge_cadence(bar, kind).degree == 1), {})
        own = program.form.slots[places[copy_of[at]]].links
        links = [Link(distinct[int(link.to)], link.must, ("identical",)) for link in own]
        slots.append(Slot(traits, (Link(copy_of[at], ("identical",)),) if copy_of[at] < at else tuple(links)))
    groups = (Group(part, label) for part, (label, _) in zip(cut(slots, shape), phrases))
    return TuneAnalysis(
        tune=tune,
        form=Form("melody", tuple(groups)),
        phrases=[label for label, _ in phrases],
        prototype_of=tuple(distinct[program.prototype_of[places[first]]] for first in copy_of),
        optimal=program.optimal,
    )


def _holding(a: Bar, b: Bar) -> dict[str, float]:
    return {name: 1.0 for name, relation in RELATIONS.items() if relation.degree(a, b)}
