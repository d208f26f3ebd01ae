"""The meter that each line of a poem is meant to have: the simplest pattern of lengths that nearly all of them keep."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from statistics import median

from rondel.form import HOLDS, Form, Slot, TraitValue
from rondel.form.model import cut
from rondel.languages import Line
from rondel.languages.meter import DEFAULT_METER, Meter, parse_meter
from rondel.verse.domain import is_rentrement
from rondel.verse.relations import ECHOES

OWN_LENGTH = 1.2  # the slips that must be saved to give some lines a length of their own
BALLAD = 0.6  # the same, for lines of four beats between those of three
FEW = 2  # slips that even a short poem may have
SLIPS = 0.2  # the share of the lines that may slip, in a poem that still has a pattern
MANNERS = {"tight": 0.09, "": 0.15, "loose": 1.0}  # traits from the strictest, and that share for each

Traits = dict[str, TraitValue]


class Measures:
    """`whole` has the lines that have no gaps, by index."""

    def __init__(self, whole: Mapping[int, Line], shape: Sequence[int], rhymed: bool) -> None:
        self.shape, self._whole, self._keeps = shape, whole, cache(self._judge)
        self._stanzas = cut(range(sum(shape)), shape)
        stanzas = [lines for numbers in self._stanzas if (lines := [whole[at] for at in numbers if at in whole])]
        self._scansion = stanzas[0][0].language.scan(stanzas, rhymed or len(whole) < sum(shape)) if whole else None
        self._heard = dict(zip(whole, self._scansion.meters if self._scansion else ()))
        self._usual = self._scansion.prevailing if self._scansion else DEFAULT_METER
        self.metrical, self.loose = self._usual is not None, bool(self._scansion and self._scansion.loose)
        self._counts = self._usual is not None and not self._usual.foot  # as a language that counts syllables does

    def could_be(self, form: Form) -> bool:
        """Whether enough lines keep a named form's meters, where it insists on them."""
        asked = {at: _meter(slot) for at, slot in enumerate(form.slots) if not slot.traits.get("any_meter")}
        if not self._whole:
            return _meter(form.slots[0]).foot == "iambic" and not form.period
        judged = [at for at in asked if at in self._whole]
        missed = [at for at in judged if not self._keeps(at, asked[at], "")]
        far = (abs(self._syllables(at) - asked[at].length) > 2 for at in missed if not asked[at].foot)
        return len(missed) <= len(judged) / 3 and not any(far)

    def traits(self, form: Form) -> list[Traits]:
        """For each slot. A named form's own meters stand, unless it allows others."""
        if form.name and not (form.slots[0].traits.get("any_meter") and self._whole and self.metrical):
            meters: list[Meter | None] = list(map(_meter, form.slots))
        elif self._usual:
            meters = self._pattern(form, self._usual)
            meters = [_meter(slot) if is_rentrement(slot) else meter for slot, meter in zip(form.slots, meters)]
        else:
            counted = Meter("", max(round(median(map(self._syllables, self._whole))), 1))
            meters = [None if at in self._whole else counted for at in range(len(form))]
        written = {at: meter for at, meter in enumerate(meters) if meter and at in self._whole}
        manner = self._manner(written)
        if manner is None:
            meters, manner = [None if at in written and not form.name else one for at, one in enumerate(meters)], {}
        return [
            {"meter": str(meter)} | (manner if meter.foot or self._counts else {}) if meter else {} for meter in meters
        ]

    def _manner(self, meters: Mapping[int, Meter]) -> Traits | None:
        """The strictest that the poet keeps to nearly everywhere; None if even a loose meter is forced on the lines."""
        lines = [self._whole[at] for at in meters]
        for manner, share in MANNERS.items():
            traits: Traits = {manner: True} if manner and lines else {}
            slips = sum(not self._keeps(at, meter, manner) for at, meter in meters.items())
            unavoidable = sum(not self._keeps(at, meter, "loose") for at, meter in meters.items())
            if slips <= max(share * len(lines), min(len(lines) // 3, FEW), unavoidable):
                slots = [Slot({"meter": str(meter)} | traits) for meter in meters.values()]
                if not lines or not lines[0].language.review_meter(lines, slots):
                    return traits
        return None

    def _pattern(self, form: Form, usual: Meter) -> list[Meter | None]:
        """Where too many lines would slip, each has the meter that it is heard in."""
        options = list(dict.fromkeys([usual, *(meter for meter in self._heard.values() if meter.foot == usual.foot)]))
        meters: list[Meter | None]
        _, meters = min((self._grouped(groups, options) for groups in self._groupings(form)), key=lambda one: one[0])
        slips = {at for at in self._whole if not self._keeps(at, meters[at], "loose")}
        irregular = len(slips) > max(SLIPS * len(self._whole), min(len(self._whole) // 3, FEW + 1), 1)
        for stanza in self._stanzas:
            if irregular or len(own := slips.intersection(stanza)) > max(len(stanza) / 2, 1):
                for at in slips.intersection(stanza) if irregular else own:
                    meters[at] = self._heard[at] if self._keeps(at, self._heard[at], "loose") else None
        return meters

    def _groupings(self, form: Form) -> Iterator[Sequence[Hashable]]:
        """Ways to sort the lines into those that should have one length, the simplest first."""
        places = [(len(stanza), place) for stanza in self._stanzas for place in range(len(stanza))]
        classes = form.classes(ECHOES)
        yield [place % 2 for _, place in places]
        yield [(len(stanza), [classes[n] for n in stanza[:20]].index(classes[at]) if at - stanza[0] < 20 else -1)
               for stanza in self._stanzas for at in stanza]  # fmt: skip
        yield [place % 3 == 2 for _, place in places]
        yield list(places)
        yield from ([place % size for _, place in places] for size in range(4, 11) if max(self.shape) >= 2 * size)

    def _grouped(self, groups: Sequence[Hashable], options: Sequence[Meter]) -> tuple[float, list[Meter | None]]:
        """The cost, in slips, of the best meters that give each group one."""
        misses: dict[Hashable, Counter[Meter]] = defaultdict(Counter)
        for at in self._whole:
            misses[groups[at]].update({meter: self._miss(at, meter) for meter in options})
        found = []
        for base in options:
            prices = {m: BALLAD if (m.length, base.length, len(misses)) == (4, 3, 2) else OWN_LENGTH for m in options}
            costs = {g: {m: missed[m] + prices[m] * (m != base) for m in options} for g, missed in misses.items()}
            chosen = {group: min(own, key=own.__getitem__) for group, own in costs.items()}
            meters: list[Meter | None] = [chosen.get(group, base) for group in groups]
            found.append((sum(costs[group][meter] for group, meter in chosen.items()), meters))
        return min(found, key=lambda one: one[0])

    def _miss(self, at: int, meter: Meter) -> float:
        if abs(self._heard[at].length - meter.length) > 1 and self._heard[at].foot:
            return 1
        return 1 if not self._keeps(at, meter, "loose") else 0.3 * (meter != self._heard[at])

    def _judge(self, at: int, meter: Meter, manner: str) -> bool:
        line = self._whole[at]
        if manner == "loose" and self._keeps(at, meter, ""):
            return True
        return line.language.judge_meter(line, {"meter": str(meter), manner: True}).degree >= HOLDS

    def _syllables(self, at: int) -> int:
        return self._whole[at].language.spoken_syllables(self._whole[at])


def _meter(slot: Slot) -> Meter:
    return parse_meter(str(slot.traits["meter"]))
