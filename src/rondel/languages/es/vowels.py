"""A line as its vowels, with each place where a poet may join two of them or part them.

It is written as a digit a vowel, 1 where it is stressed. Between two digits, + is a joint that is usually made, and
a dot one that is usually not. So "la suave aurora" is "00+10+0+010".
"""

import re
from functools import lru_cache
from typing import NamedTuple

from rondel.languages import Lexicon, Word
from rondel.languages.es.tables import TABLES
from rondel.languages.es.words import is_stressed

# The odds that two vowels are joined, in nats, where the corpus has too few like them.
USUAL = {"between": 3.0, "diphthong": 5.0, "hiatus": -3.0}
NEVER_PARTED = 12.0  # soy, rey
GLIDES = {"j": "i", "w": "u"}


class Joint(NamedTuple):
    """`odds` are those of its being made. `names` are those under which the corpus counts it, the most exact first."""

    odds: float
    names: tuple[str, ...]

    @property
    def sign(self) -> str:
        return "+" if self.odds > 0 else "."


class Shape(NamedTuple):
    """A word's vowels and joints. `opens` and `closes` are the kind of vowel at each end, if it has one there."""

    marks: str
    joints: tuple[Joint, ...]
    opens: str
    closes: str


class Vowels(NamedTuple):
    """`marks` has those of each word, after the sign of any joint with the word before."""

    marks: list[str]
    joints: list[Joint]


def _joint(*names: str) -> Joint:
    learned = TABLES.table("joints")
    return Joint(next((float(learned[name]) for name in names if name in learned), USUAL[names[-1]]), names)


@lru_cache(maxsize=2**16)
def shape(word: str, stressed: bool, lexicon: Lexicon) -> Shape:
    phones = lexicon.plain(word)[0]
    sounds = [(GLIDES.get(p, p[0]), "01"[stressed and p[-1] in "12"], p in GLIDES) for p in phones]
    marks, joints, last = "", list[Joint](), ("", "", False)
    for at, (letter, digit, glide) in enumerate(sounds):
        if letter not in "aeiou" or (glide and not at):
            last = ("", "", False)
            continue
        if last[0]:
            kind = "diphthong" if glide or last[2] else "hiatus"
            pair = f"{kind} {last[0]}{last[1]}{letter}{digit}"
            place = "end" if len(phones) - at <= 1 + (phones[-1] in "ns") else "within"
            names = f"{word} {len(joints)}", f"{pair} {place}", f"{kind} {last[1]}{digit}", kind
            joints.append(Joint(NEVER_PARTED, (kind,)) if word[-1] == "y" and at == len(phones) - 1 else _joint(*names))
            marks += joints[-1].sign
        marks, last = marks + digit, (letter, digit, glide)
    opens = "h" * (word[0] == "h") + marks[0] if phones[0][-1] in "012" else "hi" * word.startswith("hi")
    closes = "glide" if phones[-1] in GLIDES else marks[-1] * (phones[-1][-1] in "012")
    if word in ("y", "e", "o", "u", "oh", "a", "ha", "he"):
        opens = closes = "y" if word == "y" else "o" if word[0] in "eou" else "a"
    return Shape(marks, tuple(joints), opens, closes)


@lru_cache(maxsize=2**12)
def _between(closes: str, opens: str, word: str, pause: bool, place: str) -> Joint:
    pair = f"between {closes} {opens}"
    return _joint(f"{pair} {word}", f"{pair} {place}{' pause' * pause}", pair, "between")


def vowels_of(words: tuple[Word, ...], lexicon: Lexicon) -> Vowels:
    """Up to the last stress, which a line always has on its last word."""
    last = len(words) - 1
    shapes = [shape(word.key, is_stressed(words, at), lexicon) for at, word in enumerate(words)]
    marks, joints, closes = [], [], ""
    for at, (own, inner, opens, closing) in enumerate(shapes):
        if closes and opens:
            # A word that is one vowel may have a joint on each side.
            place = "last" if at == last else "three" if opens in "yoa" and shapes[at + 1].opens else "within"
            key = words[at].key if opens[0] == "h" else ""
            joints.append(joint := _between(closes, opens, key, words[at - 1].pause, place))
            own = joint.sign + own
        marks.append(own)
        joints += inner
        closes = closing
    if marks:
        tail = marks[-1][marks[-1].rindex("1") + 1 :]
        del joints[len(joints) - len(re.findall("[+.]", tail)) :]
    return Vowels(marks, joints)


def syllables(marks: str) -> str:
    """A digit a syllable."""
    return marks.replace("0+", "").replace("+0", "").replace("+1", "").replace(".", "")


def metrical(marks: str) -> str:
    """As a line is counted: with exactly one syllable after its last stress, however many are spoken."""
    return syllables(marks[: marks.rfind("1") + 1]) + "0" * bool(marks)
