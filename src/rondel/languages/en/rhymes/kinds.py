"""The kinds of rhyme, and the relations between the ends of two lines."""

import re
from functools import lru_cache
from typing import NamedTuple

from rondel.languages import Ending, Line
from rondel.languages.en.rhymes.ending import ending
from rondel.languages.en.rhymes.score import encode, scorer
from rondel.languages.schemes import AUDIBLE

ACCEPTED = 0.0  # the score from which endings whose consonants differ may pass for one
ATTESTED = 3  # times that the corpus must rhyme two words for the pair to be a tradition
# Vowels that are close, or once were. Two others rhyme only in a pair of words that poets have made a custom.
KINDRED = [
    set(vowels.split())
    for vowels in (
        "IY IH EY EH AY @",
        "AH UW UH OW AO AA OH AW @",
        "AE AA AO OH @",
        "AE EY EH",
        "AY OY",
        "ER EH IH AA AO UH",
    )
]
VOICED = str.maketrans("ZVD", "SFT")


class Sound(NamedTuple):
    kind: str
    accepted: bool


@lru_cache(maxsize=2**14)
def _compare(a: Ending, b: Ending) -> Sound:
    if not a.word or not b.word:
        return Sound("", False)
    if a.perfect_with(b):
        return Sound("perfect", True)
    if a.word == b.word:
        return Sound("identical", True)
    left, right = encode([a]), encode([b])
    score = scorer()(left, right)[0]
    attested = scorer().counts.together_and_by_chance(left, right)[0][0, 0] >= ATTESTED
    sounds = [(x.partition(" "), y.partition(" ")) for x in a.rimes for y in b.rimes]
    assonant = any(x[0] == y[0] for x, y in sounds) and a.weak == b.weak
    consonant = any(x[2] == y[2] != "" for x, y in sounds)
    spelled_alike = a.spelling == b.spelling and len(a.spelling) > 1 and not (a.weak or b.weak)
    if a.weak != b.weak or a.weak > 1:  # the last syllable may take the beat: "eternity" and "die"
        sounds += [(x.partition(" "), y.partition(" ")) for x in _promoted(a) for y in _promoted(b)]
    kindred = any(
        any({x[0], y[0]} <= vowels for vowels in KINDRED) and _close(x[0], x[2]) == _close(y[0], y[2])
        for x, y in sounds
    )
    accepted = (score >= AUDIBLE and kindred) or (score >= ACCEPTED and (attested or assonant))
    if accepted and attested and not assonant and not set(a.finals) & set(b.finals):
        return Sound("historical", True)
    if spelled_alike:
        return Sound("eye", accepted)
    return Sound("near" if score >= AUDIBLE or assonant or consonant else "", accepted)


def _promoted(ending: Ending) -> list[str]:
    """The last syllable under a beat, where a weak vowel may be said in almost any way."""
    return [re.sub("^(AH|IH)", "@", final) if ending.weak else final for final in ending.finals]


def _close(vowel: str, rest: str) -> str:
    """What follows a rime's vowel, with voicing aside and the r of ER made plain."""
    return f"{'R' * (vowel == 'ER')} {rest}".strip().translate(VOICED)


def rhyme_kind(a: Line, b: Line) -> str:
    """ "perfect", "historical", "eye", "near", "identical" (the same word), or "" for no rhyme."""
    return _compare(ending(a), ending(b)).kind


def rhyme(a: Line, b: Line) -> float:
    """1 for a perfect rhyme, less for one that poets have allowed themselves, and 0 for any other."""
    kind, accepted = _compare(ending(a), ending(b))
    return 1.0 if kind == "perfect" else 0.0 if not accepted else 0.8 if kind == "historical" else 0.6
