"""How much likelier two endings are as a poet's rhyme than by chance, as learned from the corpus.

Each ending is seen in several views (its word, rime, last syllable, spelling, vowel, closing consonants).
A small network weighs how often the corpus rhymes the two in each view against how often chance would.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from rondel.languages import Ending
from rondel.languages.en.tables import DATA
from rondel.languages.threads import one_thread

WEIGHTS = DATA / "rhymes.npz"
VIEWS = 6
WAYS = 3  # pronunciations compared

Codes = NDArray[np.uint64]
Array = NDArray[np.float64]


@lru_cache(maxsize=2**14)
def _codes(ending: Ending) -> list[int]:
    final = (*ending.finals, "")[0]
    vowel, _, coda = final.partition(" ")
    views = [ending.word, ending.usual, f"{final} {ending.weak}", ending.spelling, vowel, coda]
    named = [f"{view} {text}" for view, text in enumerate(views)]
    for sounds in (ending.rimes, ending.finals, ending.joined or ending.rimes):
        named += ((sounds or (ending.word,)) * WAYS)[:WAYS]
    return [*(zlib.crc32(text.encode()) for text in named), min(ending.weak, 2)]


def encode(endings: Sequence[Ending]) -> Codes:
    """A row for each ending: a hash of each view, of its rimes, finals and joined rimes; then its weak syllables."""
    return np.array([_codes(ending) for ending in endings], np.uint64)


def pair_keys(a: Codes, b: Codes) -> Codes:
    return np.asarray(np.minimum(a, b)[:, :VIEWS] << np.uint64(32) | np.maximum(a, b)[:, :VIEWS])


@dataclass(frozen=True)
class Counts:
    """How often each view of an ending, and each pair of them, is in a rhyme. `keys` is sorted."""

    keys: Codes
    counts: NDArray[np.integer]
    total: int

    def __getitem__(self, keys: Codes) -> Array:
        places = np.searchsorted(self.keys[:-1], keys)
        return np.where(self.keys[places] == keys, self.counts[places], 0.0)

    def together_and_by_chance(self, a: Codes, b: Codes) -> tuple[Array, Array]:
        return self[pair_keys(a, b)], self[a[:, :VIEWS]] * self[b[:, :VIEWS]] / (2 * self.total)


def matches(a: Codes, b: Codes) -> NDArray[np.bool_]:
    """[pair, 3]: whether the two share a rime, a last syllable, and a rime that runs over two words."""
    left, right = (codes[:, VIEWS:-1].reshape(-1, 3, WAYS) for codes in (a, b))
    return np.asarray((left[..., None] == right[..., None, :]).any((2, 3)))


def features(a: Codes, b: Codes, counts: Counts) -> Array:
    together, by_chance = counts.together_and_by_chance(a, b)
    weak = np.sort(np.stack([a[:, -1], b[:, -1]], 1))
    same = a[:, :VIEWS] == b[:, :VIEWS]
    surprise = np.log((together + 0.5) / (by_chance + 0.5))
    return np.hstack([matches(a, b), same, weak == 1, weak == 2, surprise / 3, np.log1p(together) / 5])


@dataclass(frozen=True)
class Scorer:
    counts: Counts
    hidden: Array  # its last row is the bias
    output: Array

    def __call__(self, a: Codes, b: Codes) -> Array:
        """The log of the likelihood ratio, for each pair of rows."""
        with one_thread():
            active = np.maximum(features(a, b, self.counts) @ self.hidden[:-1] + self.hidden[-1], 0)
        scores: Array = active @ self.output[:-1] + self.output[-1]
        return scores


@cache
def scorer() -> Scorer:
    with np.load(WEIGHTS) as stored:
        return Scorer(
            Counts(stored["keys"], stored["counts"], int(stored["total"])), stored["hidden"], stored["output"]
        )
