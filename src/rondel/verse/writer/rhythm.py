"""Follow a line's meter word by word, with a cost for each syllable that goes against the beat."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rondel.decoding.interface import Floats
from rondel.languages.syllables import STRESSED, fits, joined
from rondel.verse.taste import Taste

KEPT = "|"  # in a pattern, where the poet's own words begin
FURTHER = ".:"  # each further syllable of them: a colon where their first vowel must join the word before

WEAK_ON, STRONG_OFF = "weak on", "strong off"
VOWEL, CROWDED = "vowel", "crowded"  # after a word that the next may join; and one that took no place itself
INVERTING = "inverting"  # before a line that opens with a trochee for an iamb, which takes a real stress


class BeatsLeft(NamedTuple):
    """The beats that a line has left, the cost of this reading over the best, and how its last syllable fell."""

    rest: str
    cost: float = 0.0
    last: str = ""


# The readings of a line so far that can still be finished.
Cursor = tuple[BeatsLeft, ...]


@lru_cache(maxsize=8)
def _beat_costs(taste: Taste, triple: bool) -> dict[tuple[str, str], float]:
    """For a kind of syllable on (1) or off (0) the beat."""
    if triple:
        return {
            ("article", "1"): taste.triple_article_on_beat,
            ("function", "1"): taste.triple_function_word_on_beat,
            ("weak-apart", "1"): taste.triple_weak_syllable_on_beat,
            ("content", "0"): taste.triple_content_word_off_beat,
            ("function-main", "0"): taste.triple_function_stress_off_beat,
            ("lesser", "0"): taste.triple_lesser_stress_off_beat,
        }
    return {
        ("article", "1"): taste.article_on_beat,
        ("function", "1"): taste.function_word_on_beat,
        ("content", "0"): taste.content_word_off_beat,
        ("function-main", "0"): taste.function_stress_off_beat,
        ("lesser", "0"): taste.lesser_stress_off_beat,
    }


def step(syllables: Sequence[str], way: BeatsLeft, triple: bool, taste: Taste) -> BeatsLeft | None:
    """The way after a word with these kinds of syllable; None if the word cannot come next."""
    syllables, joinable = joined(syllables, way.last in (VOWEL, CROWDED))
    beats = way.rest[: len(syllables)]
    if KEPT in beats or not fits(syllables, beats) or (way.last == CROWDED and not syllables):
        return None
    if way.last == INVERTING and syllables[0] not in STRESSED:
        return None
    costs = _beat_costs(taste, triple)
    cost, last = way.cost, way.last
    for kind, beat in zip(syllables, beats):
        fell = {(False, "1"): WEAK_ON, (True, "0"): STRONG_OFF}.get((kind in STRESSED, beat), "")
        cost += costs.get((kind, beat), 0.0) + taste.misplaced_stress * ({fell, last} == {WEAK_ON, STRONG_OFF})
        last = fell
    return BeatsLeft(
        way.rest[len(syllables) :], cost, (VOWEL if syllables else CROWDED) if joinable else last * bool(syllables)
    )


def choose(syllables: Sequence[str], way: BeatsLeft, triple: bool, taste: Taste) -> BeatsLeft | None:
    """As `step`, for a word of the writer's own. Its last word holds the last beat, so that a rhyme is heard."""
    after = step(syllables, way, triple, taste)
    if after is None or after.rest.strip("0"):
        return after
    trailing = len(way.rest) - len(way.rest.rstrip("0"))
    late_stress = any(kind in STRESSED for kind in syllables[len(syllables) - trailing :])
    return None if after.rest or trailing >= len(syllables) or late_stress else after


def settle(ways: Sequence[BeatsLeft]) -> tuple[float, Cursor]:
    """The cost of the best of `ways`, and the ways with that taken off."""
    least = min(way.cost for way in ways)
    best = {(way.rest, way.last): way.cost for way in sorted(ways, key=lambda way: -way.cost)}
    return least, tuple(sorted(BeatsLeft(rest, round(cost - least, 1), last) for (rest, last), cost in best.items()))


class Rhythm:
    """`choose` for every shape of word at once."""

    def __init__(self, shapes: Sequence[str], taste: Taste) -> None:
        self._taste = taste
        self.shapes = [tuple(shape.split()) for shape in shapes]
        self.weights = lru_cache(maxsize=2**12)(self._weights)
        self.follow = lru_cache(maxsize=2**12)(self._follow)
        self._from = lru_cache(maxsize=None)(self._weights_from)

    def _follow(self, cursor: Cursor, shape: int, triple: bool) -> tuple[tuple[float, Cursor] | None, list[float]]:
        """After a word of this shape: the cost and the cursor if the line can go on, and any costs of its ending."""
        ways = list(filter(None, (choose(self.shapes[shape], way, triple, self._taste) for way in cursor)))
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
            if after := choose(shape, BeatsLeft(rest, 0.0, last), triple, self._taste):
                weights[int(not after.rest), number] = np.exp(-after.cost)
        return weights
