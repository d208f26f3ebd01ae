"""The words open to the writer, as arrays with a row (an entry) for each way to say each word."""

import hashlib
import io
import logging
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from rondel.errors import RondelError
from rondel.files import write_bytes
from rondel.languages.en.barred import barred
from rondel.languages.en.lexicon import Lexicon
from rondel.languages.en.lexicon.sound import is_vowel, vowel_places
from rondel.languages.en.rhyme.ending import rime, stresses
from rondel.languages.en.scansion.evidence import kinds, ways
from rondel.languages.en.tables import table
from rondel.languages.en.words import ARTICLES, split_words
from rondel.models import cache_folder
from rondel.verse.writer.rhythm import ARTICLE

Arrays = dict[str, NDArray[Any]]

GIVEN_COUNT = 300  # a word of the user's is taken to be a common one
ELISION = 2.5  # nats that the writer pays for any elision, on top of its rarity
PADDED = 3.0  # and for "ev-er-y" or "learn-ed", where the dictionary has a shorter way too
RAREST = 1.6  # elisions rarer than this, in nats, are for reading only


@dataclass(frozen=True)
class Vocabulary:
    """`word` and `key` are per word; the other arrays are per entry, and `of` gives each entry's word.

    `shape` is the kinds of an entry's syllables. `rime` runs from its last stress on, after the consonants
    of `onset`, and has `tail` weak syllables. `rime` is empty where the entry is not fit to rhyme on.
    """

    word: NDArray[np.str_]
    key: NDArray[np.str_]
    count: NDArray[np.float32]
    of: NDArray[np.int32]
    cost: NDArray[np.float32]
    elided: NDArray[np.bool_]
    opens_with_vowel: NDArray[np.bool_]
    tail: NDArray[np.int8]
    shape: NDArray[np.int32]
    rime: NDArray[np.int32]
    onset: NDArray[np.int32]
    shapes: NDArray[np.str_]
    rimes: NDArray[np.str_]
    onsets: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.of)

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
        for name in ("shape", "rime", "onset"):
            known = {text: at for at, text in enumerate(own[f"{name}s"].tolist())}
            renumbered = [known.setdefault(text, len(known)) for text in added.pop(f"{name}s").tolist()]
            added[name] = np.array(renumbered, np.int32)[added[name]]
            own[f"{name}s"] = np.array(list(known))
        for name, array in added.items():
            old = own[name] if name in ("word", "key", "count") else own[name][~stale[self.of]]
            own[name] = np.concatenate([old, array])
        return Vocabulary(**own)


@cache
def standard_vocabulary() -> Vocabulary:
    def build() -> Arrays:
        logging.getLogger(__name__).info("Indexing the lexicon. This happens once.")
        return _build({word: int(count) for word, count in table("words").items() if not barred(word)}, Lexicon())

    return Vocabulary(**cached_arrays("vocabulary", "", build))


def _build(counts: Mapping[str, int], lexicon: Lexicon) -> Arrays:
    words: list[str] = []
    keys, rows = [], []
    names: dict[str, dict[str, int]] = {"shapes": {}, "rimes": {"": 0}, "onsets": {}}

    def number(kind: str, text: str) -> int:
        return names[kind].setdefault(text, len(names[kind]))

    for word in counts:
        key = split_words(word)[0].key
        costs = {way.stress: way.cost for way in ways(key, lexicon)}
        sounds = [sound for sound in lexicon.pronunciations(key) if sound.change in ("", "elided", "clipped")]
        shortest = min((len(sound.stress) for sound in sounds if not sound.change), default=0)
        seen = set()
        for place, sound in enumerate(sounds):
            phones, stress = sound.phones, sound.stress
            rarity = costs.get("1" if len(stress) == 1 else stress, RAREST)
            if not stress or (sound.change and (rarity > RAREST or "'" in key)):
                continue
            start = (stresses(phones) or vowel_places(phones))[0]
            before = max((p for p in vowel_places(phones) if p < start), default=-1)
            ending = rime(phones, start) if stresses(phones) and not sound.change else ""
            shape = ARTICLE if key in ARTICLES else " ".join(kinds(key, stress))
            if (shape, ending) not in seen:
                seen |= {(shape, ending), (shape, "")}
                cost = rarity + ELISION * bool(sound.change) + 0.5 * (place > 0)
                cost += PADDED * (len(stress) > shortest and (len(stress) > 2 or key.endswith("ed")))
                onset = number("onsets", " ".join(phones[before + 1 : start][-1:]))
                tail = len(vowel_places(phones[start + 1 :]))
                sounded = (cost, bool(sound.change), is_vowel(phones[0]), tail)
                rows.append((len(words), *sounded, number("shapes", shape), number("rimes", ending), onset))
        words.append(word)
        keys.append(key)
    types = {"of": np.int32, "cost": np.float32, "elided": bool, "opens_with_vowel": bool, "tail": np.int8}
    types |= dict.fromkeys(("shape", "rime", "onset"), np.int32)
    arrays: Arrays = {name: np.array(column, kind) for (name, kind), column in zip(types.items(), zip(*rows))}
    arrays |= {
        "word": np.array(words),
        "key": np.array(keys),
        "count": np.array(list(counts.values()), np.float32),
    }
    return arrays | {kind: np.array(list(texts)) for kind, texts in names.items()}


@cache
def _fingerprint() -> bytes:
    """Changes with any code or table that cached arrays might be made from."""
    digest = hashlib.sha256()
    for path in sorted([*Path(__file__).parents[2].joinpath("languages").rglob("*"), *Path(__file__).parent.glob("*")]):
        if path.suffix in (".py", ".gz", ".npz"):
            digest.update(path.read_bytes())
    return digest.digest()


def cached_arrays(name: str, source: str, build: Callable[[], Arrays]) -> Arrays:
    """The arrays that `build` makes from `source`, kept in the user's cache if it can be written."""
    path = cache_folder() / "words" / f"{name}-{hashlib.sha256(source.encode()).hexdigest()[:12]}.npz"
    with suppress(OSError, ValueError, EOFError, KeyError, BadZipFile), np.load(path) as stored:
        if stored["fingerprint"].tobytes() == _fingerprint():
            return {key: stored[key] for key in stored.files if key != "fingerprint"}
    arrays = build()
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, fingerprint=np.frombuffer(_fingerprint(), np.uint8), **arrays)
    with suppress(OSError, RondelError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, content.getvalue())
    return arrays
