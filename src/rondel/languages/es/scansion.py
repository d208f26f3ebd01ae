"""Find the few lengths of line that a Spanish poem is written in, and read each line in one of them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log

from rondel.form import TraitValue
from rondel.languages import Line
from rondel.languages.es.fitting import Reading, fit, plain
from rondel.languages.es.judge import LINE_LIMIT, length_of, regular
from rondel.languages.meter import MAX_SYLLABLES, Meter

# In nats: a poem's first length, a further one that often goes with another, any other, and a line that has none.
FIRST = {11: 0, 8: 0, 7: 0.7, 14: 1.5, 6: 2, 5: 2.5}
UNUSUAL, COMPANION, FURTHER, STRAY = 4.5, 3.0, 10.0, 13.0
COMPANIONS = {(7, 11), (5, 11), (4, 8), (7, 14), (5, 7), (6, 12), (6, 10), (11, 14), (8, 11)}
DOUBTFUL = 4.0  # the cost from which a line may be of another length
MOST_LENGTHS = 6
NEAR = 4  # lines on each side, whose lengths decide between two that a line could have


@dataclass(frozen=True)
class Scansion:
    paths: Sequence[Reading]
    prevailing: Meter | None
    loose: bool = False

    @property
    def meters(self) -> list[Meter]:
        return [Meter("", len(path.stress)) for path in self.paths]

    def traits(self) -> list[dict[str, TraitValue]]:
        """For each line, the length that `check` will find it to keep."""
        kept = regular([path for path in self.paths if path.strain <= LINE_LIMIT])
        lengths = (len(p.stress) if kept and p.strain <= LINE_LIMIT else p.usual_length for p in self.paths)
        return [{"meter": str(Meter("", length))} if 0 < length <= MAX_SYLLABLES else {} for length in lengths]


def scan(stanzas: Sequence[Sequence[Line]], rhymed: bool = True) -> Scansion:
    """A poem that is not `rhymed` must show its measure more plainly to be credited with one."""
    lines = [line for stanza in stanzas for line in stanza]
    usual = list(map(plain, lines))
    fits = _measures(lines, usual)
    paths = _chosen(fits, usual)
    counts = Counter(len(path.stress) for path in paths if len(path.stress) in fits)
    main = sum(count for _, count in counts.most_common(3 if rhymed else 2))
    if main < (0.6 if rhymed else 0.75) * len(lines) or not regular(paths):
        return Scansion(usual, None)
    return Scansion(paths, Meter("", max(counts, key=lambda length: (counts[length], length))))


def _cost(reading: Reading | None) -> float:
    return min(reading.cost, STRAY) if reading else STRAY


def _measures(lines: Sequence[Line], usual: Sequence[Reading]) -> dict[int, list[Reading | None]]:
    """The poem's lengths, each with the lines read in it. One is added for as long as it explains enough."""
    fits: dict[int, list[Reading | None]] = {}
    costs = [STRAY] * len(lines)
    while len(fits) < MOST_LENGTHS and (doubtful := [at for at, cost in enumerate(costs) if cost > DOUBTFUL]):
        counts = Counter(len(usual[at].stress) for at in doubtful if usual[at].stress)
        trials = []
        for length in _likely_lengths(counts) - fits.keys():
            price = FURTHER + FIRST.get(length, UNUSUAL) if fits else FIRST.get(length, UNUSUAL)
            price = COMPANION if any((min(length, n), max(length, n)) in COMPANIONS for n in fits) else price
            if sum(costs[at] for at in doubtful) > price:
                read = {at: fit(lines[at], length) for at in doubtful}
                # Each line pays for the choice that a further length gives it.
                gain = sum(max(costs[at] - _cost(read[at]) - 1.5 * bool(fits), 0) for at in doubtful) - price
                trials.append((gain, length, read))
        gain, length, read = max(trials, key=lambda trial: trial[:2], default=(0, 0, {}))
        if gain <= 0:
            break
        fits[length] = [read[at] if at in read else fit(line, length) for at, line in enumerate(lines)]
        costs = [min(cost, _cost(reading)) for cost, reading in zip(costs, fits[length])]
    return fits


def _likely_lengths(counts: Counter[int]) -> set[int]:
    """The commonest, and unless that is clearly the one, the usual lengths beside it."""
    top = [length for length, _ in counts.most_common(2)]
    if top and top[0] in FIRST and counts[top[0]] > max(counts.total() / 2, 3):
        return {top[0]}
    return {*top, *(length + off for length in top for off in (-1, 1) if length + off in FIRST)}


def _chosen(fits: Mapping[int, Sequence[Reading | None]], usual: Sequence[Reading]) -> list[Reading]:
    options: list[list[Reading]] = [
        [one for one in own if one and one.cost < STRAY] or [alone] for alone, *own in zip(usual, *fits.values())
    ]
    first = [min(own, key=_cost) for own in options]
    if len(fits) < 2:
        return first

    def in_company(at: int) -> Reading:
        around = [len(path.stress) for path in (*first[max(at - NEAR, 0) : at], *first[at + 1 : at + NEAR + 1])]
        return min(options[at], key=lambda path: path.cost - 1.5 * log(around.count(len(path.stress)) + 0.3))

    return [in_company(at) if own[1:] else own[0] for at, own in enumerate(options)]


def read_in(line: Line, traits: Mapping[str, TraitValue]) -> Reading:
    """The line in its slot's length, if it can be read so; and otherwise as it is usually said."""
    reading = fit(line, length_of(traits)) if "meter" in traits else None
    return reading if reading and reading.strain <= LINE_LIMIT else plain(line)
