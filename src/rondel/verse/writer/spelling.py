"""The vocabulary as a model's tokens. Each word is spelled only in the way that the tokenizer would spell it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from rondel.decoding.interface import Floats
from rondel.languages import Lexicon
from rondel.models.load import LanguageModel
from rondel.verse.taste import Taste
from rondel.verse.writer.vocabulary import Vocabulary, standard_vocabulary
from rondel.verse.writer.word_cache import Arrays, cached_arrays

# How a word is set: after a space, the same with a capital, and with a capital at the start of a line.
INSIDE, SENTENCE, LINE = range(3)
END = -1

Entries = NDArray[np.intp]


def spell(word: str, casing: int) -> str:
    if casing != INSIDE:
        first = len(word) - len(word.lstrip("'"))
        word = word[:first] + word[first : first + 1].upper() + word[first + 1 :]
    return word if casing == LINE else " " + word


class Speller:
    """Tokenises pieces of a poem as they would be tokenised in the middle of one."""

    def __init__(self, model: LanguageModel) -> None:
        self._tokenizer = model.tokenizer
        self.tokens = lru_cache(maxsize=2**12)(self._tokens)
        self.breaks = cache(lambda token: "\n" in model.tokenizer.decode([token]))  # whether a token ends a line

    def _tokens(self, text: str, opens_line: bool = False) -> tuple[int, ...]:
        return self.many([text], opens_line)[0]

    def many(self, texts: Sequence[str], opens_line: bool) -> list[tuple[int, ...]]:
        before = "word\n" if opens_line else "word"
        skipped = len(self._tokenizer.encode(before, add_special_tokens=False).ids)
        result = []
        for at in range(0, len(texts), 4096):
            chunk = texts[at : at + 4096]
            # How line breaks are joined into tokens depends on what follows them.
            framed = [before + text + "A" * text.endswith("\n") for text in chunk]
            for text, ids in zip(
                chunk, (e.ids for e in self._tokenizer.encode_batch(framed, add_special_tokens=False))
            ):
                own = ids[skipped : len(ids) - text.endswith("\n")]
                result.append(tuple(own or self._tokenizer.encode(text, add_special_tokens=False).ids))
        return result

    def matrices(self, words: Sequence[str]) -> Arrays:
        """For each casing, [word, place] tokens, with END after the last."""
        arrays = {}
        for casing in (INSIDE, SENTENCE, LINE):
            rows = self.many([spell(word, casing) for word in words], casing == LINE)
            width = max(map(len, rows), default=0) + 1
            arrays[str(casing)] = np.array([row + (END,) * (width - len(row)) for row in rows], np.int32).reshape(
                -1, width
            )
        return arrays


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    """The entries that begin with some tokens: those that they spell `whole`, and the `longer` ones.

    Each of those has one of `tokens` next, by its place in `group`, and that `share` of the token's use.
    """

    depth: int
    whole: list[int]
    longer: Entries
    tokens: Entries
    group: Entries
    share: Floats

    def next_weights(self, weights: Floats) -> Floats:
        """As `Trie.first_weights`, for `tokens`, given the weights of `longer`."""
        return np.bincount(self.group, self.share * weights).astype(np.float32)


class Trie:
    """The entries in one casing."""

    def __init__(self, tokens: NDArray[np.int32], vocabulary: Vocabulary, size: int, taste: Taste) -> None:
        self.tokens = np.ascontiguousarray(tokens[vocabulary.of].T)
        self._size = size
        self.child = lru_cache(maxsize=2**13)(self._child)
        self._by_first = np.argsort(self.tokens[0], kind="stable")
        self._starts = np.searchsorted(self.tokens[0, self._by_first], np.arange(size + 1))
        self._count = vocabulary.count[vocabulary.of]
        self._usual = self._count / np.bincount(vocabulary.of)[vocabulary.of]
        self._share = self._count / np.bincount(self.tokens[0], self._usual, size)[self.tokens[0]]
        lengths = np.array([shape.count(" ") + 1 for shape in vocabulary.shapes.tolist()])[vocabulary.shape]
        self.lengths = lengths.astype(np.int16)
        likeliest = np.lexsort((-vocabulary.cost(taste), self._count))
        self.syllables = np.ones(size, np.int16)  # of the likeliest word that each token begins
        self.syllables[self.tokens[0, likeliest]] = lengths[likeliest]

    def first_weights(self, entries: Entries | slice, weights: Floats) -> Floats:
        """For each token, the mean weight of the words that it begins, the commoner counting for more.

        This looks ahead: " the" is no use as a rhyme merely because "thee" begins with it.
        """
        return np.bincount(self.tokens[0, entries], self._share[entries] * weights, self._size).astype(np.float32)

    def _child(self, node: Node | None, token: int) -> Node:
        if node is None:
            depth, entries = 1, self._by_first[self._starts[token] : self._starts[token + 1]]
        else:
            depth, entries = node.depth + 1, node.longer[self.tokens[node.depth, node.longer] == token]
        following = self.tokens[depth, entries]
        longer, following, whole = entries[following != END], following[following != END], entries[following == END]
        tokens = np.array(sorted(set(following.tolist())), np.intp)
        group = tokens.searchsorted(following)
        share = self._count[longer] / np.bincount(group, self._usual[longer])[group]
        return Node(depth, whole.tolist(), longer, tokens, group, share)


def tries(model: LanguageModel, speller: Speller, vocabulary: Vocabulary, lexicon: Lexicon, taste: Taste) -> list[Trie]:
    """A trie for each casing. `vocabulary` is the standard one for the lexicon, or an extension of it."""
    standard, name = (
        standard_vocabulary(lexicon.code, lexicon.accent).word,
        f"spellings-{lexicon.code}-{lexicon.accent}",
    )
    known = cached_arrays(name, model.tokenizer.to_str(), lambda: speller.matrices(standard.tolist()))
    added = speller.matrices(vocabulary.word[len(standard) :].tolist())
    result = []
    for casing in map(str, (INSIDE, SENTENCE, LINE)):
        parts = known[casing], added[casing]
        width = max(part.shape[1] for part in parts)
        padded = [np.pad(part, [(0, 0), (0, width - part.shape[1])], constant_values=END) for part in parts]
        result.append(Trie(np.concatenate(padded), vocabulary, model.size, taste))
    return result
