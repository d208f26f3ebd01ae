"""The words open to the writer, as arrays with a row (an entry) for each way to say each word."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cache

import numpy as np
from numpy.typing import NDArray

from rondel.languages import Entry, Lexicon, language_of
from rondel.verse.taste import Taste
from rondel.verse.writer.word_cache import Arrays, cached_arrays

GIVEN_COUNT = 300  # a word of the user's is taken to be a common one


@dataclass(frozen=True)
class Vocabulary:
    """`word`, `key`, `count` and `named` are per word; the others are per entry, and `of` gives each entry's word.

    Those have the fields of `Entry`, but `shape` is an index into `shapes`, and so are `rime`, `onset` and `first`.
    """

    word: NDArray[np.str_]
    key: NDArray[np.str_]
    count: NDArray[np.float32]
    named: NDArray[np.bool_]
    of: NDArray[np.int32]
    rarity: NDArray[np.float64]
    elided: NDArray[np.bool_]
    variant: NDArray[np.bool_]
    padded: NDArray[np.bool_]
    opens_with_vowel: NDArray[np.bool_]
    tail: NDArray[np.int8]
    shape: NDArray[np.int32]
    rime: NDArray[np.int32]
    onset: NDArray[np.int32]
    first: NDArray[np.int32]
    shapes: NDArray[np.str_]
    rimes: NDArray[np.str_]
    onsets: NDArray[np.str_]
    firsts: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.of)

    def cost(self, taste: Taste) -> NDArray[np.float32]:
        """Of saying the word in each entry's way, in nats."""
        costs = self.rarity + taste.elision * self.elided + taste.variant_pronunciation * self.variant
        return np.asarray(costs + taste.padded_word * self.padded, np.float32)

    def entries(self, keys: Iterable[str]) -> NDArray[np.bool_]:
        return np.asarray(np.isin(self.key, list(keys))[self.of])

    def extended(self, words: Iterable[str], lexicon: Lexicon) -> "Vocabulary":
        """With the user's own words, said as `lexicon` says them. They replace entries of the same spelling."""
        spellings = [*words, *self.word[np.isin(self.key, list(lexicon.corrections))].tolist()]
        if not spellings:
            return self
        added = _build(dict.fromkeys(spellings, GIVEN_COUNT), lexicon)
        stale = np.isin(self.word, added["word"]) | np.isin(self.key, list(lexicon.corrections))
        own = {field.name: getattr(self, field.name) for field in fields(self)}
        added["of"] += len(self.word)
        for name in ("shape", "rime", "onset", "first"):
            known = {text: at for at, text in enumerate(own[f"{name}s"].tolist())}
            renumbered = [known.setdefault(text, len(known)) for text in added.pop(f"{name}s").tolist()]
            added[name] = np.array(renumbered, np.int32)[added[name]]
            own[f"{name}s"] = np.array(list(known))
        for name, array in added.items():
            old = own[name] if name in ("word", "key", "count", "named") else own[name][~stale[self.of]]
            own[name] = np.concatenate([old, array])
        return Vocabulary(**own)


@cache
def standard_vocabulary(code: str, accent: str) -> Vocabulary:
    """Of the language `code` in an accent, with none of the user's corrections."""
    language = language_of(code)

    def build() -> Arrays:
        logging.getLogger(__name__).info("Indexing the lexicon. This happens once.")
        counts, lexicon = language.diction.word_counts(), language.standard_lexicon(accent)
        return _build({w: counts[w] for w in counts if lexicon.spells(w) and not language.diction.barred(w)}, lexicon)

    return Vocabulary(**cached_arrays(f"vocabulary-{code}", accent, build))


def _build(counts: Mapping[str, int], lexicon: Lexicon) -> Arrays:
    language = language_of(lexicon.code)
    keys = [language.split_words(word)[0].key for word in counts]
    rows = [(at, *entry) for at, key in enumerate(keys) for entry in language.diction.entries(key, lexicon)]
    columns = dict(zip(("of", *Entry._fields), zip(*rows)))
    arrays = {"word": np.array(list(counts)), "key": np.array(keys), "count": np.array([*counts.values()], np.float32)}
    arrays["named"] = np.array(list(map(language.diction.is_name, counts)))
    for name in ("shape", "rime", "onset", "first"):
        numbers = {"": 0} if name == "rime" else {}
        arrays[name] = np.array([numbers.setdefault(text, len(numbers)) for text in columns.pop(name)], np.int32)
        arrays[f"{name}s"] = np.array(list(numbers))
    types = {"of": np.int32, "tail": np.int8, "rarity": np.float64}
    return arrays | {name: np.array(column, types.get(name, bool)) for name, column in columns.items()}
