"""Find each stanza's rhyme scheme, weighing the sounds against the schemes that poets use.

A scheme is a string with a character a line: how many lines back the line's last rhyme is, or 0.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import isnan, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rondel.languages import Line
from rondel.languages.tables import Tables

STEPS = "0123456789abc"
REACH = len(STEPS) - 1
BEAM = 12
SHAPED = 20  # the longest stanza whose whole scheme is worth counting
SMOOTHING = 6.0
HABIT = 1.3  # the weight of the schemes against the sounds
OWN = 1.0  # how many of the poem's own stanzas the corpus is worth
RAREST = 0.02  # no scheme is so rare that a clear answer to a lone line goes unheard
AUDIBLE = -2.0  # the score from which a reader who expects a rhyme will hear one
MISSED = -2.5  # the score of a rhyme that was meant and missed
OWN_IF_MISSED = 0.1  # OWN, where such rhymes are sought

Places = NDArray[np.intp]


class Ear(NamedTuple):
    """`tables` has a language's "schemes". `score` is given a poem's lines, and the places of later and earlier ones.

    For each such pair it gives the nats by which their sounds are likelier if they rhyme.
    """

    tables: Tables
    score: Callable[[Sequence[Line], Places, Places], NDArray[np.float64]]

    def rhyming_pairs(self, stanzas: Sequence[Sequence[Line]], meant: bool = False) -> list[tuple[int, int]]:
        """Each line that answers another in its stanza, after that one. They are numbered through the poem, from 0."""
        schemes = zip(accumulate(map(len, stanzas), initial=0), hear_schemes(stanzas, self, meant))
        return [(start + i, start + j) for start, scheme in schemes for i, j in ties(scheme)]


def contexts(length: int, history: str) -> Iterator[str]:
    """What the next step is predicted from, the vaguest first."""
    marked = "^" + history
    yield ""
    yield from (marked[-size:] for size in (1, 2, 4) if size <= len(marked))
    yield f"{marked[-8:]}/{min(length - len(history), 3)}"
    if length <= SHAPED:
        yield f"{length}{marked}"


@lru_cache(maxsize=2**14)
def _chances(tables: Tables, known: tuple[str, ...]) -> tuple[float, ...]:
    if not known:
        return (1 / len(STEPS),) * len(STEPS)
    vaguer = _chances(tables, known[:-1])
    if not (row := tables.look_up("schemes", known[-1])):
        return vaguer
    counts = list(map(int, row.split()))
    total = sum(counts) + SMOOTHING
    return tuple((count + SMOOTHING * chance) / total for count, chance in zip(counts, vaguer))


@lru_cache(maxsize=2**14)
def _next_step(tables: Tables, length: int, history: str) -> tuple[float, ...]:
    return _chances(tables, tuple(contexts(length, history)))


def hear_schemes(stanzas: Sequence[Sequence[Line]], ear: Ear, meant: bool = False) -> list[str]:
    """The scheme of each stanza. Each is read twice, the second time in the light of the others.

    The scheme that was `meant` may have a rhyme that is missed, where habit calls for one strongly enough. There a line
    with no words is one whose end is still to be written, and may rhyme with any.
    """
    evidence = _evidence(stanzas, ear, np.nan if meant else -np.inf)
    first = [_decode(scores, ear.tables, {}, meant) for scores in evidence]
    seen: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)

    def count(scheme: str, times: int) -> None:
        for place, step in enumerate(scheme if len(scheme) <= SHAPED else ""):
            seen[len(scheme), scheme[:place]][step] += times

    for scheme in first:
        count(scheme, 1)
    kinds, lengths = Counter(first), Counter(map(len, first))
    second = []
    for scores, scheme in zip(evidence, first):
        count(scheme, -1)
        agreed = kinds[scheme] == lengths[len(scheme)]
        second.append(scheme if agreed else _decode(scores, ear.tables, seen, meant))
        count(scheme, 1)
    return second


def _evidence(stanzas: Sequence[Sequence[Line]], ear: Ear, wordless: float) -> list[list[list[float]]]:
    """[stanza][line][step]: the score of each line with the one so many before it."""
    lines = [line for stanza in stanzas for line in stanza]
    silent = np.array([not line.keys for line in lines])
    places = np.concatenate([np.arange(len(stanza)) for stanza in stanzas])
    later, steps = np.nonzero(places[:, None] > np.arange(REACH))
    scores = np.full((len(places), REACH + 1), -np.inf)
    earlier = later - steps - 1
    scores[later, steps + 1] = np.where(silent[later] | silent[earlier], wordless, ear.score(lines, later, earlier))
    rows = iter(scores.tolist())
    return [[next(rows) for _ in stanza] for stanza in stanzas]


def _decode(scores: list[list[float]], tables: Tables, seen: dict[tuple[int, str], Counter[str]], meant: bool) -> str:
    length, corpus = len(scores), OWN_IF_MISSED if meant else OWN
    beam = [(0.0, "")]
    for place, row in enumerate(scores):
        audible = [step for step, value in enumerate(row) if not value < AUDIBLE or (meant and value > -np.inf)]
        extended = []
        for total, history in beam:
            chances = _next_step(tables, length, history)
            own = seen.get((length, history))
            for step in (0, *audible):
                # A line joins a rhyme at its last member, so a line that was answered is taken.
                if any(history[place - step + after] == STEPS[after] for after in range(1, step)):
                    continue
                chance = chances[step]
                if own:
                    chance = (own[STEPS[step]] + corpus * chance) / (own.total() + corpus)
                sound = _joining(row, history, step, meant)
                floor = RAREST if sound > 4 and history[-step] == "0" else 1e-9
                extended.append((total + sound + HABIT * log(max(chance, floor)), history + STEPS[step]))
        beam = heapq.nlargest(BEAM, extended)
        beam = [entry for entry in beam if entry[0] > beam[0][0] - 9]
    return beam[0][1]


def _joining(row: list[float], history: str, step: int, meant: bool) -> float:
    """A line's score with the last known line of the rhyme that it joins, helped by the one before that."""
    known: list[float] = []
    back = step
    while step and back <= REACH and len(known) < 2:
        known += [] if isnan(row[back]) else [row[back]]
        step = STEPS.index(history[-back])
        back += step
    if known and known[0] < AUDIBLE:
        return max([MISSED, *known[1:]]) if meant else -np.inf
    return max(known[0], sum(known) / len(known)) if known else 0.0


def ties(scheme: str) -> Iterator[tuple[int, int]]:
    """Each rhyming line's place, after that of the line it answers."""
    return ((place - STEPS.index(step), place) for place, step in enumerate(scheme) if step != "0")
