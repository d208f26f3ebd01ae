"""Pure rhyme, and the impure rhymes that German poets allow."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rondel.languages import Ending, Lexicon, Line, Phones
from rondel.languages.de.spelling import modern, outline
from rondel.languages.de.tables import TABLES
from rondel.languages.de.words import FUNCTION_WORDS
from rondel.languages.schemes import Ear, Places

# Each kind merges some sounds, and those of the kinds above it. The last two are no rhymes, but are heard as near ones.
MERGERS = {
    "perfect": [
        ("Ä", "E"), (r" h\b", ""), (r"(\S) \1(?!\S)", r"\1"), ("b(?= [st]|$)", "p"), ("d(?= [st]|$)", "t"),
        ("g(?= [st]|$)", "k"),
    ],
    "impure": [
        ("[Aa]i|oi", "y"), ("A", "a"), ("[EÖö@]", "e"), ("[IÜü]", "i"), ("O", "o"), ("U", "u"), ("d", "t"), ("b", "p"),
        ("z", "s"), ("v", "f"), ("[gx]", "k"), ("N k", "N"), ("(?<=[nl]) t s", " s"), (r"(\S) \1(?!\S)", r"\1"),
    ],
    "historical": [("(?<!a)u", "o"), ("i", "e"), ("m", "n")],
    "near": [("au|[aeoy]", "a")],
}  # fmt: skip
# In nats
SCORES = {
    "perfect": 7.0,
    "impure": 5.5,
    "eye": 4.0,
    "identical": 4.5,
    "historical": 2.0,
    "near": -1.5,
    "assonant": -1.0,
    "": -9.0,
}


def ending(line: Line) -> Ending:
    before = line.keys[-2] if len(line.keys) > 1 and line.end_word in FUNCTION_WORDS else ""
    return word_ending(line.end_word, before, line.lexicon)


def rimes_of(phones: Phones, by_licence: bool = False) -> list[str]:
    """From the last stress; from the one before, if that is beside it; and from later syllables that could take one.

    One that follows the stress at once, as in Wahrheit, takes it only `by_licence`.
    """
    vowels = [at for at, phone in enumerate(phones) if phone[-1].isdigit()]
    stressed = [at for at in vowels if phones[at][-1] != "0"]
    starts = stressed[-1:] + [at for at in stressed[-2:-1] if vowels.index(at) + 1 == vowels.index(stressed[-1])]
    weak = [at for at in vowels if stressed and at > stressed[-1]]
    starts += [at for at in weak[:by_licence] if phones[at][:-1] not in "@iu"]
    starts += [at for at in weak[1:] if phones[at] != "@0" or at == weak[-1]]
    return [_merged(" ".join(phone.rstrip("012") for phone in phones[at:]), "perfect") for at in starts]


@lru_cache(maxsize=2**14)
def word_ending(word: str, before: str, lexicon: Lexicon) -> Ending:
    """`finals` has each rime with the impure sounds merged, and `spelling` the letters of the first."""
    ways = lexicon.plain(word) if word else ()
    if not (rimes := tuple(dict.fromkeys(rime for phones in ways for rime in rimes_of(phones)))):
        return Ending(word, (), (), (), word, 0, "")
    weak = len(re.findall("[aeiouöüAEIOUÖÜ@]+", rimes[0])) - 1
    joined = []
    if before and len(re.findall(r"\d", "".join(ways[0]))) == 1:  # hat er, Vater
        leaning = re.sub(r"[Ee]1", "@0", " ".join(ways[0])).replace("1", "0").split()
        joined = rimes_of((*lexicon.plain(before)[0], *leaning))[:1]
    letters = re.findall("[aeiou]+[^aeiou]*", outline(modern(word)))[-weak - 1 :]
    licensed = (rime for phones in ways for rime in rimes_of(phones, by_licence=True))
    finals = tuple(dict.fromkeys(_merged(rime, "impure") for rime in (*licensed, *joined)))
    return Ending(word, rimes, finals, tuple(joined), "".join(letters), weak, rimes[0])


@lru_cache(maxsize=2**14)
def _merged(rime: str, kind: str) -> str:
    for old, new in MERGERS[kind]:
        rime = re.sub(old, new, rime)
    return rime


@lru_cache(maxsize=2**14)
def _sounds(end: Ending) -> dict[str, frozenset[str]]:
    """What another ending must share with it, for each kind of likeness, the closest first."""
    historical = frozenset(_merged(rime, "historical") for rime in end.finals)
    return {
        "perfect": frozenset((*end.rimes, *end.joined)),
        "impure": frozenset(end.finals),
        "eye": frozenset([end.spelling] * (len(end.spelling) > 1)),
        "historical": historical,
        "near": frozenset(_merged(rime, "near") for rime in historical if " " in rime),
        "assonant": frozenset(" ".join(re.findall("[aeiouy]+", rime)) for rime in end.finals[:1]),
    }


@lru_cache(maxsize=2**14)
def _kind(a: Ending, b: Ending) -> str:
    if a.word == b.word and not set(a.joined) & set(b.joined):
        return "identical" if a.word else ""
    ours, theirs = _sounds(a), _sounds(b)
    return next((kind for kind, sounds in ours.items() if not sounds.isdisjoint(theirs[kind])), "")


def rhyme_kind(a: Line, b: Line) -> str:
    """One of the names in `SCORES`. "near" has the consonants alike, and "assonant" the vowels."""
    return "identical" if a.keys and a.keys[-2:] == b.keys[-2:] else _kind(ending(a), ending(b))


def rhyme(a: Line, b: Line) -> float:
    return {"perfect": 1.0, "impure": 0.8, "eye": 0.7, "historical": 0.7, "identical": 0.6}.get(rhyme_kind(a, b), 0.0)


def _scores(lines: Sequence[Line], later: Places, earlier: Places) -> NDArray[np.float64]:
    ends = list(map(ending, lines))
    return np.array([SCORES[_kind(ends[j], ends[i])] for j, i in zip(later.tolist(), earlier.tolist())])


EAR = Ear(TABLES, _scores)
