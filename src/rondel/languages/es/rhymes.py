"""Consonant rhyme and assonance."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from rondel.languages import Ending, Lexicon, Line
from rondel.languages.es.tables import TABLES
from rondel.languages.schemes import Ear, Places

# Each licence merges some sounds, and those of the licences above it. Older poets wrote perfecto and said perfeto.
MERGERS = {
    "seseo": [("T", "s"), ("s s", "s")],
    "yeísmo": [("L", "Y")],
    "historical": [(r"k s(?= [aeiouj])", "x"), (r"[kpgb] (?=[tsn])|m (?=n)|n (?=s t)", ""), (r"n (?=[bp])", "m ")],
}
# In nats, for two lines that have a full rhyme; one by licence; assonance in a run of alternate lines; assonance
# between alternate lines that rhyme with no others; and any other assonance of such lines.
FULL, LICENSED, IN_A_RUN, ALTERNATE, STRAY, NONE = 7.0, 5.0, 5.0, 1.0, -1.9, -9.0
RUN = 3  # pairs


def ending(line: Line) -> Ending:
    """`finals` has the rime after every licence, and `spelling` the vowels that make an assonance."""
    return word_ending(line.end_word, line.lexicon)


@lru_cache(maxsize=2**14)
def word_ending(word: str, lexicon: Lexicon) -> Ending:
    if not word:
        return Ending("", (), (), (), "", 0, "")
    phones = lexicon.plain(word)[0]
    tail = phones[max(at for at, phone in enumerate(phones) if phone[-1] == "1") :]
    rime = " ".join(phone.rstrip("01") for phone in tail)
    weak = sum(phone.endswith("0") for phone in tail)
    return Ending(word, (rime,), (_merged(rime)[-1],), (), assonance(rime), weak, rime)


def assonance(rime: str) -> str:
    """The stressed vowel and the last. A weak i counts as e, and a weak u as o."""
    first, *weak = [sound for sound in rime if sound in "aeiou"] or [""]
    return first + "".join(weak[-1:]).replace("i", "e").replace("u", "o")


@lru_cache(maxsize=2**12)
def _merged(rime: str) -> list[str]:
    """After each of the licences."""
    found = []
    for changes in MERGERS.values():
        for old, new in changes:
            rime = re.sub(old, new, rime)
        found.append(rime)
    return found


def _kind(a: Ending, b: Ending) -> str:
    if a.spelling != b.spelling or not a.word:
        return ""
    if a.rimes == b.rimes:
        return "identical" if a.word == b.word else "perfect"
    return next((name for name, x, y in zip(MERGERS, _merged(a.usual), _merged(b.usual)) if x == y), "assonant")


def rhyme_kind(a: Line, b: Line) -> str:
    """ "perfect", "seseo", "yeísmo", "historical", "assonant", "identical" (the same word), or "" for no rhyme."""
    return _kind(ending(a), ending(b))


def rhyme(a: Line, b: Line) -> float:
    kind = rhyme_kind(a, b)
    return 0.8 if kind in MERGERS else {"perfect": 1.0, "identical": 0.6}.get(kind, 0.0)


def _scores(lines: Sequence[Line], later: Places, earlier: Places) -> NDArray[np.float64]:
    ends = list(map(ending, lines))
    rimes, finals, vowels = (
        np.unique(own, return_inverse=True)[1]
        for own in zip(*((end.usual, "".join(end.finals), end.spelling) for end in ends))
    )
    full, assonant = finals[later] == finals[earlier], vowels[later] == vowels[earlier]
    alternate, rhymed = later - earlier == 2, np.zeros(len(lines), bool)
    close = full & (later - earlier <= 4)
    rhymed[later[close]] = rhymed[earlier[close]] = True
    free = assonant & ~rhymed[later] & ~rhymed[earlier]
    runs = _in_runs(vowels.tolist(), finals.tolist())
    return np.select(
        [rimes[later] == rimes[earlier], full, assonant & alternate & runs[later], free & alternate, free],
        [FULL, LICENSED, IN_A_RUN, ALTERNATE, STRAY],
        NONE,
    )


def _in_runs(vowels: Sequence[int], rimes: Sequence[int]) -> NDArray[np.bool_]:
    """The lines that go on a romance's assonance, which returns in every second line and is seldom a full rhyme."""
    found = np.zeros(len(vowels), bool)
    for start in (0, 1):
        for _, run in groupby(range(start, len(vowels), 2), vowels.__getitem__):
            places = list(run)
            changes = sum(rimes[a] != rimes[b] for a, b in pairwise(places))
            found[places] = len(places) > RUN - start and changes >= max(len(places) / 3, 1)
    return found


EAR = Ear(TABLES, _scores)
