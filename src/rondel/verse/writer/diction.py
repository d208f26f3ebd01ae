"""What the writer prefers in a word, beyond what the model expects: fresh, on the topic, and not said already."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rondel.decoding.interface import Floats
from rondel.languages.en.words import FUNCTION_WORDS, word_set
from rondel.verse.writer.vocabulary import Vocabulary

# All in nats.
VIVID = 0.3  # for each nat by which a word is rarer than "the": left alone, a search favours the blandest
TYPICAL = 0.45  # the same, for a style that is to be like its corpus
RAREST = 7.0  # beyond which rarity earns nothing more
OBSCURE = 3.0  # against a word that the corpus and the spelling lists hardly know
NAME = 3.0  # against a name that the user did not give
REPEAT = 4.5  # against a word of substance that the poem has used
REPEAT_SMALL = 1.2  # against a little word that the line has used
REPEAT_PAIR = 2.5  # against two words in a row that the poem has used
SAME_OPENING = 2.0  # against a line that opens as a recent one did
BORROWED = 3.0  # against a word of substance from the prompt's example
COPIED = 3  # words in a row, unless all are little ones, that may not be taken from it

LIGHT = FUNCTION_WORDS | word_set("not no all like now then how one")
EVERYDAY = word_set("never know long left down up gone still most way night day light said very just far old")


def stem(word: str) -> str:
    """Enough of a word to tell that "waves" repeats "wave"."""
    for suffix in ("'s", "ing", "ed", "es", "s", "e"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            return word.removesuffix(suffix)
    return word


class Said(NamedTuple):
    """What a poem has used so far."""

    stems: frozenset[str] = frozenset()
    pairs: frozenset[tuple[str, str]] = frozenset()
    openings: tuple[str, ...] = ()

    def cost(self, line: Sequence[str], word: str) -> float:
        """The price of `word` after the words of `line`."""
        if line and line[-1] == word:
            return np.inf
        cost = REPEAT_SMALL * (word in line) if word in LIGHT else REPEAT * (stem(word) in self.stems)
        if not line:
            return cost + SAME_OPENING * self.openings[-4:].count(word)
        return cost + REPEAT_PAIR * ((line[-1], word) in self.pairs)

    def after(self, line: Sequence[str], word: str) -> "Said":
        stems = self.stems if word in LIGHT else self.stems | {stem(word)}
        if line:
            return Said(stems, self.pairs | {(line[-1], word)}, self.openings)
        return Said(stems, self.pairs, (*self.openings, word))


def word_weights(
    vocabulary: Vocabulary, bonuses: Mapping[str, float], avoid: Collection[str], vivid: float = VIVID
) -> Floats:
    """Each entry's weight wherever it stands. `bonuses` are by key."""
    count = vocabulary.count
    by_key = np.isin(vocabulary.key, list(bonuses))
    given = [key for key, nats in bonuses.items() if nats > 0]
    named = ~np.strings.islower(vocabulary.word) & ~np.isin(vocabulary.key, [*LIGHT, "o", *given])
    nats = vivid * np.minimum(np.log(count.max() / count), RAREST) - OBSCURE * (count < 4) - NAME * named
    nats[by_key] += [bonuses[key] for key in vocabulary.key[by_key].tolist()]
    return np.asarray(np.exp(nats[vocabulary.of] - vocabulary.cost) * ~vocabulary.entries(avoid), np.float32)


def with_inflections(words: Collection[str]) -> set[str]:
    """To avoid "star" is also to avoid "stars" and "star's"."""
    plurals = (word[:-1] + "ies" for word in words if word.endswith("y") and len(word) > 3)
    endings = {
        word: ("", "'s") if word in LIGHT else ("", "'s", "es" if word.endswith(("s", "x", "ch", "sh")) else "s")
        for word in words
    }
    return {*plurals, *(word + ending for word in words for ending in endings[word])}
