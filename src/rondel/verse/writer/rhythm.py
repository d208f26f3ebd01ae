"""Follow a line's meter word by word, pricing each stress that falls against the beat."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rondel.decoding.interface import Floats
from rondel.languages.en.scansion.exact import STRESSED, fits

# In nats, for a kind of syllable on (1) or off (0) the beat. Triple meters need their beats more plainly.
ARTICLE = "article"  # the weakest of the function words
DUPLE = {
    (ARTICLE, "1"): 5.0,
    ("function", "1"): 1.3,
    ("content", "0"): 1.6,
    ("function-main", "0"): 6.0,
    ("lesser", "0"): 4.0,
}
TRIPLE = {
    (ARTICLE, "1"): 9.0, ("function", "1"): 4.5, ("content", "0"): 2.2, ("function-main", "0"): 2.5,
    ("lesser", "0"): 2.0, ("weak-apart", "1"): 4.5,
}  # fmt: skip
MISPLACED = 4.0  # more, for a stress off the beat beside a weak syllable on it
KEPT = "|"  # in a pattern, where the poet's own words begin; a dot stands for each further syllable of them

WEAK_ON, STRONG_OFF = "weak on", "strong off"
INVERTING = "inverting"  # before a line that opens with a trochee for an iamb, which takes a real stress


class Way(NamedTuple):
    """The beats that a line has left, the cost of this reading over the best, and how its last syllable fell."""

    rest: str
    cost: float = 0.0
    last: str = ""


# The readings of a line so far that can still be finished.
Cursor = tuple[Way, ...]


def step(syllables: Sequence[str], way: Way, triple: bool) -> Way | None:
    """The way after a word with these kinds of syllable; None if the word cannot come next."""
    beats = way.rest[: len(syllables)]
    if KEPT in beats or not fits(syllables, beats):
        return None
    if way.last == INVERTING and syllables[0] not in STRESSED:
        return None
    prices = TRIPLE if triple else DUPLE
    cost, last = way.cost, way.last
    for kind, beat in zip(syllables, beats):
        fell = {(False, "1"): WEAK_ON, (True, "0"): STRONG_OFF}.get((kind in STRESSED, beat), "")
        cost += prices.get((kind, beat), 0.0) + MISPLACED * ({fell, last} == {WEAK_ON, STRONG_OFF})
        last = fell
    return Way(way.rest[len(syllables) :], cost, last)


def choose(syllables: Sequence[str], way: Way, triple: bool) -> Way | None:
    """As `step`, for a word of the writer's own. Its last word holds the last beat, so that a rhyme is heard."""
    after = step(syllables, way, triple)
    if after is None or after.rest.strip("0"):
        return after
    trailing = len(way.rest) - len(way.rest.rstrip("0"))
    late_stress = any(kind in STRESSED for kind in syllables[len(syllables) - trailing :])
    return None if after.rest or trailing >= len(syllables) or late_stress else after


def settle(ways: Sequence[Way]) -> tuple[float, Cursor]:
    """The cost of the best of `ways`, and the ways with that taken off."""
    least = min(way.cost for way in ways)
    best = {(way.rest, way.last): way.cost for way in sorted(ways, key=lambda way: -way.cost)}
    return least, tuple(sorted(Way(rest, round(cost - least, 1), last) for (rest, last), cost in best.items()))


class Rhythm:
    """`choose` for every shape of word at once."""

    def __init__(self, shapes: Sequence[str]) -> None:
        self.shapes = [tuple(shape.split()) for shape in shapes]
        self.weights = lru_cache(maxsize=2**12)(self._weights)
        self.follow = lru_cache(maxsize=2**12)(self._follow)
        self._from = lru_cache(maxsize=None)(self._weights_from)

    def _follow(self, cursor: Cursor, shape: int, triple: bool) -> tuple[tuple[float, Cursor] | None, list[float]]:
        """After a word of this shape: the cost and the cursor if the line can go on, and any costs of its ending."""
        ways = list(filter(None, (choose(self.shapes[shape], way, triple) for way in cursor)))
        going = [way for way in ways if way.rest]
        return settle(going) if going else None, [way.cost for way in ways if not way.rest]

    def _weights(self, cursor: Cursor, triple: bool) -> Floats:
        """[2, shape]: each shape's weight as a word that leaves more of the line to come, and as its last."""
        longest = max(map(len, self.shapes)) + 1
        each = [self._from(way.rest[:longest], way.last, triple) * np.exp(-way.cost) for way in cursor]
        return np.asarray(np.max(each, axis=0), np.float32)

    def _weights_from(self, rest: str, last: str, triple: bool) -> Floats:
        weights = np.zeros((2, len(self.shapes)), np.float32)
        for number, shape in enumerate(self.shapes):
            if after := choose(shape, Way(rest, 0.0, last), triple):
                weights[int(not after.rest), number] = np.exp(-after.cost)
        return weights
