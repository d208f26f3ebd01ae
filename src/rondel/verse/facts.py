"""The facts of a brief: which lines are to say each, and which lines of a poem do."""

import random
from collections.abc import Sequence
from itertools import accumulate, cycle
from math import ceil
from string import ascii_uppercase
from typing import NamedTuple

from rondel.languages import Lexicon, Line
from rondel.verse.poem import Poem, Said

SAID = 0.55  # the share of a fact's telling words, by weight, that its lines must have
USUAL_SPAN, LONGEST_SPAN = 2, 4  # lines, in which a fact is said
TIGHT, EASY = 1.15, 1.35  # syllables of verse: for each of a fact's telling words', and for each of all its words'


class Fact:
    """`words` has the weight of each telling word, by key, and `roots` the same by root."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text, self._lexicon, self._facts = text, lexicon, Line(text, lexicon).language.facts
        self.words = self._facts.telling_words(text)
        self.roots = {self._facts.root(key): weight for key, weight in self.words.items()}
        self._essential = self._facts.essential(text)
        self._names = set(map(self._facts.root, self._facts.names(text)))

    @property
    def denies(self) -> bool:
        return self._facts.NEGATION in self.roots

    @property
    def syllables(self) -> tuple[float, float]:
        """Of verse, to say it at a pinch and to say it at ease."""
        tight, easy = (Line(text, self._lexicon) for text in (" ".join(self.words), self.text))
        return TIGHT * tight.language.spoken_syllables(tight), EASY * easy.language.spoken_syllables(easy)

    def share(self, lines: Sequence[Line], elsewhere: Sequence[Line] = ()) -> float:
        """How much of it the lines say, from 0 to 1. A name that stands `elsewhere` in the poem need not come again."""
        here, there = ({self._facts.root(k) for line in some for k in line.keys} for some in (lines, elsewhere))
        if not self.roots or not self._essential <= here or not self._names <= here | there:
            return 0.0
        counted = {root: weight for root, weight in self.roots.items() if root in here or root not in self._names}
        counted = counted or self.roots
        return sum(weight for root, weight in counted.items() if root in here) / sum(counted.values())

    def lines_in(self, poem: Sequence[Line]) -> list[int]:
        """The numbers, from 1, of the fewest lines in a row that say most of it; none if it is lost."""
        spans = (range(at, at + size) for size in range(1, LONGEST_SPAN + 1) for at in range(len(poem) - size + 1))
        best = max(spans, key=lambda span: self.share(poem[span.start : span.stop], poem))
        return [at + 1 for at in best] if self.share(poem[best.start : best.stop], poem) >= SAID else []


def facts_said(facts: Sequence[str], poem: Poem, lexicon: Lexicon) -> tuple[Said, ...]:
    lines = [Line(text, lexicon) for text in poem.lines]
    return tuple(Said(text, Fact(text, lexicon).lines_in(lines)) for text in facts)


class Placed(NamedTuple):
    """`lines` are by index."""

    fact: Fact
    lines: Sequence[int]


def lines_needed(facts: Sequence[Fact], length: float, at_ease: bool = False) -> list[int]:
    """For each fact, in lines of `length` syllables."""
    tight = [max(ceil(fact.syllables[0] / length), 1) for fact in facts]
    return [max(ceil(fact.syllables[1] / length), least) for fact, least in zip(facts, tight)] if at_ease else tight


def place_facts(facts: Sequence[Fact], room: Sequence[int], length: float, rng: random.Random) -> list[Placed]:
    """In their order, over the lines in `room`, which must be enough. Other draws give other plans.

    Lines to spare go first to facts that are cramped, then to a close, and then to dwell on the facts.
    """
    sizes, wanted = lines_needed(facts, length), lines_needed(facts, length, at_ease=True)
    spare, gaps = len(room) - sum(sizes), [0] * len(facts)  # after each fact
    cramped = sorted(range(len(facts)), key=lambda at: -facts[at].syllables[1] / sizes[at] * rng.uniform(0.8, 1.2))
    for at in cramped:
        more = min(max(min(wanted[at], USUAL_SPAN) - sizes[at], 0), spare)
        sizes[at], spare = sizes[at] + more, spare - more
    for at in (at for at in cramped if sizes[at] < USUAL_SPAN):
        more = spare > 1 or (spare == 1 and rng.random() < 0.5)
        sizes[at], spare = sizes[at] + more, spare - more
    gaps[-1] = min(spare, USUAL_SPAN)
    turns = cycle(cramped)
    for left in range(spare - gaps[-1], 0, -USUAL_SPAN):
        at, more = next(turns), min(left, USUAL_SPAN)
        (sizes if sizes[at] + more <= LONGEST_SPAN else gaps)[at] += more
    starts = accumulate((size + gap for size, gap in zip(sizes, gaps)), initial=0)
    return [Placed(fact, room[start : start + size]) for fact, size, start in zip(facts, sizes, starts)]


def roomy_scheme(facts: Sequence[Fact], length: float = 10) -> str:
    """Quatrains that hold the facts at ease in lines of `length` syllables, as far as the letters go."""
    stanzas = min(ceil(sum(lines_needed(facts, length, at_ease=True)) / 4), len(ascii_uppercase) // 2)
    return " ".join(2 * ascii_uppercase[at : at + 2] for at in range(0, 2 * stanzas, 2)).rstrip()
