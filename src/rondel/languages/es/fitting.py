"""Read one line in so many syllables, with the joints that are likeliest and a rhythm that poets use."""

import re
from functools import lru_cache
from itertools import accumulate, combinations, pairwise
from math import inf
from typing import NamedTuple

from rondel.form.model import cut
from rondel.languages import Lexicon, Line, Word
from rondel.languages.es.tables import TABLES
from rondel.languages.es.vowels import Joint, Vowels, metrical, syllables, vowels_of
from rondel.languages.es.words import UNSTRESSED

MOST = 4  # licences in a line
CHEAPEST = 6  # joints among which they are sought
UNHEARD = 5.0  # nats, for a rhythm that the corpus lacks
AWKWARD = 1.0  # the cost of a rhythm from which one joint is traded for another
# A long line is made of two, each counted by itself. Each way has its cost.
HALVES: dict[int, dict[tuple[int, ...], float]] = {
    10: {(10,): 0, (5, 5): 0.5},
    12: {(6, 6): 0, (7, 5): 0.5, (5, 7): 2, (12,): 2},
    14: {(7, 7): -1, (14,): 5},
    16: {(8, 8): -1, (16,): 4},
    18: {(9, 9): 0, (18,): 2},
}
WEAK_BREAK = 4.0  # for a first half that ends on a word with no stress


class Reading(NamedTuple):
    """`stress` has a digit for each metrical syllable. `licences` are the places, in `vowels.joints`, of those that
    are not as usual. `cost` is theirs and the rhythm's, in nats."""

    cost: float
    stress: str
    vowels: Vowels
    licences: tuple[int, ...] = ()

    @property
    def taken(self) -> list[Joint]:
        return [self.vowels.joints[at] for at in self.licences]

    @property
    def usual_length(self) -> int:
        return len(self.stress) - sum(1 if joint.odds > 0 else -1 for joint in self.taken)

    @property
    def strain(self) -> float:
        return sum(abs(joint.odds) for joint in self.taken)

    @property
    def marks(self) -> list[str]:
        """Those of each word, after the licences."""
        return list(map("".join, cut(_changed("".join(self.vowels.marks), self.licences), map(len, self.vowels.marks))))

    @property
    def by_word(self) -> list[str]:
        """The syllables that are spoken. One that two words share is given to the first."""
        ends = [len(syllables(marks)) for marks in accumulate(self.marks, initial="")]
        spoken = syllables("".join(self.marks))
        return [spoken[start:end] for start, end in pairwise(ends)]


def _changed(marks: str, licences: tuple[int, ...]) -> str:
    pieces = re.split("([+.])", marks)
    for at in licences:
        pieces[2 * at + 1] = "." if pieces[2 * at + 1] == "+" else "+"
    return "".join(pieces)


@lru_cache(maxsize=2**12)
def rhythm_cost(stress: str) -> float:
    """How much rarer it is in verse of its length than in Spanish at large. Only the usual lengths have a table."""
    rhythms = TABLES.table("rhythms")
    return (
        float(rhythms.get(stress, UNHEARD)) if str(len(stress)) + " syllables" in rhythms else 1.5 * stress.count("11")
    )


def _plain(words: tuple[Word, ...], lexicon: Lexicon) -> Reading:
    vowels = vowels_of(words, lexicon)
    stress = metrical("".join(vowels.marks))
    return Reading(rhythm_cost(stress), stress, vowels)


@lru_cache(maxsize=2**11)
def plain(line: Line) -> Reading:
    """With no licence."""
    return _plain(line.words, line.lexicon)


def _fitted(usual: Reading, length: int) -> Reading | None:
    more = length - len(usual.stress)
    if not more and usual.cost < AWKWARD:
        return usual
    if abs(more) > MOST:
        return None
    joints, marks = usual.vowels.joints, "".join(usual.vowels.marks)
    order = sorted(range(len(joints)), key=lambda at: abs(joints[at].odds))
    parted, joined = ([at for at in order if (joints[at].odds > 0) == made][:CHEAPEST] for made in (True, False))
    best, least = None, inf
    for traded in (0, 1):
        for some in combinations(parted, max(more, 0) + traded):
            for others in combinations(joined, max(-more, 0) + traded):
                # No rhythm is so good that it gains two nats.
                if (cost := sum(abs(joints[at].odds) for at in some + others)) - 2 < least:
                    stress = metrical(_changed(marks, some + others))
                    if (cost := cost + rhythm_cost(stress)) < least:
                        best, least = Reading(cost, stress, usual.vowels, some + others), cost
    return best


def fit(line: Line, length: int) -> Reading | None:
    """None if no licences give it that length."""
    usual = plain(line)
    if length not in HALVES:
        return _fitted(usual, length)
    found = []
    for halves, cost in HALVES[length].items() if abs(len(usual.stress) - length) <= MOST else ():
        reading = _in_halves(line, *halves) if halves[1:] else _fitted(usual, length)
        found += [reading._replace(cost=reading.cost + cost)] if reading else []
    return min(found, key=lambda reading: reading.cost, default=None)


def _in_halves(line: Line, first: int, second: int) -> Reading | None:
    """No vowels join across the break, and the first half gains or loses a syllable as a line does."""
    found, marks = [], plain(line).vowels.marks
    for at in range(1, len(marks)):
        if -2 <= len(syllables("".join(marks[:at]))) - first <= 2:
            a = _fitted(_plain(line.words[:at], line.lexicon), first)
            if a and (b := _fitted(_plain(line.words[at:], line.lexicon), second)):
                # The first half's last word keeps its usual joints, which count for nothing.
                tail = re.findall("[+.]", "".join(a.vowels.marks))[len(a.vowels.joints) :]
                joints = [*a.vowels.joints, *(Joint(inf if sign == "+" else -inf, ()) for sign in tail)]
                licences = a.licences + tuple(len(joints) + place for place in b.licences)
                cost = a.cost + b.cost + WEAK_BREAK * (line.keys[at - 1] in UNSTRESSED)
                vowels = Vowels(a.vowels.marks + b.vowels.marks, joints + b.vowels.joints)
                found.append(Reading(cost, a.stress + b.stress, vowels, licences))
    return min(found, key=lambda reading: reading.cost, default=None)
