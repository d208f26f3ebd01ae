"""A word's weight apart from its place in the line: rare, on the topic, and not used already."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rondel.decoding.interface import Floats
from rondel.languages import Diction
from rondel.verse.taste import Taste
from rondel.verse.writer.vocabulary import Vocabulary

MAX_RARITY = 7.0  # nats, beyond which rarity earns nothing more
OBSCURE = 4  # a word that the corpus has fewer times than this
RECENT_LINES = 4  # whose opening words should not come again


class UsedWords(NamedTuple):
    """What a poem has used so far."""

    diction: Diction
    taste: Taste
    stems: frozenset[str] = frozenset()
    pairs: frozenset[tuple[str, str]] = frozenset()
    openings: tuple[str, ...] = ()

    def cost(self, line: Sequence[str], word: str) -> float:
        """Of `word` after the words of `line`. No word may follow itself."""
        if line and line[-1] == word:
            return np.inf
        if word in self.diction.SMALL_WORDS:
            cost = self.taste.repeated_small_word * (word in line)
        else:
            cost = self.taste.repeated_word * (self.diction.stem(word) in self.stems)
        if not line:
            return cost + self.taste.repeated_opening * self.openings[-RECENT_LINES:].count(word)
        return cost + self.taste.repeated_pair * ((line[-1], word) in self.pairs)

    def after(self, line: Sequence[str], word: str) -> "UsedWords":
        stems = self.stems if word in self.diction.SMALL_WORDS else self.stems | {self.diction.stem(word)}
        if line:
            return UsedWords(self.diction, self.taste, stems, self.pairs | {(line[-1], word)}, self.openings)
        return UsedWords(self.diction, self.taste, stems, self.pairs, (*self.openings, word))


def word_weights(
    vocabulary: Vocabulary, bonuses: Mapping[str, float], avoid: Collection[str], diction: Diction, taste: Taste,
    rarity_bonus: float,
) -> Floats:  # fmt: skip
    """Each entry's weight wherever it stands. `bonuses` are by key."""
    count = vocabulary.count
    by_key = np.isin(vocabulary.key, list(bonuses))
    given = [key for key, nats in bonuses.items() if nats > 0]
    named = vocabulary.named & ~np.isin(vocabulary.key, [*diction.NOT_NAMES, *given])
    nats = rarity_bonus * np.minimum(np.log(count.max() / count), MAX_RARITY)
    nats = nats - taste.obscure_word * (count < OBSCURE) - taste.unasked_name * named
    nats[by_key] += [bonuses[key] for key in vocabulary.key[by_key].tolist()]
    return np.asarray(np.exp(nats[vocabulary.of] - vocabulary.cost(taste)) * ~vocabulary.entries(avoid), np.float32)
