"""Chord symbols: what one means, and how it is moved to another key."""

import re
from functools import lru_cache
from typing import NamedTuple

from rondel.music.key import fifths_of, letter_name

NO_CHORD = "N.C."
# Each suffix, with its name in MusicXML and its notes as degrees of the major scale.
KINDS = {
    "": ("major", "1 3 5"), "m": ("minor", "1 b3 5"), "dim": ("diminished", "1 b3 b5"), "aug": ("augmented", "1 3 #5"),
    "7": ("dominant", "1 3 5 b7"), "m7": ("minor-seventh", "1 b3 5 b7"), "maj7": ("major-seventh", "1 3 5 7"),
    "dim7": ("diminished-seventh", "1 b3 b5 bb7"), "m7b5": ("half-diminished", "1 b3 b5 b7"),
    "aug7": ("augmented-seventh", "1 3 #5 b7"), "mmaj7": ("major-minor", "1 b3 5 7"),
    "6": ("major-sixth", "1 3 5 6"), "m6": ("minor-sixth", "1 b3 5 6"),
    "9": ("dominant-ninth", "1 3 5 b7 9"), "m9": ("minor-ninth", "1 b3 5 b7 9"), "maj9": ("major-ninth", "1 3 5 7 9"),
    "11": ("dominant-11th", "1 5 b7 9 11"), "m11": ("minor-11th", "1 b3 5 b7 9 11"),
    "maj11": ("major-11th", "1 3 5 7 9 11"), "13": ("dominant-13th", "1 3 5 b7 9 13"),
    "m13": ("minor-13th", "1 b3 5 b7 9 13"), "maj13": ("major-13th", "1 3 5 7 9 13"),
    "sus2": ("suspended-second", "1 2 5"), "sus4": ("suspended-fourth", "1 4 5"), "5": ("power", "1 5"),
}  # fmt: skip
# Other ways to write a suffix, each with the usual one.
_SPELLINGS = [
    (r"[(), ]", ""), (r"^(min|mi|-)", "m"), (r"^(m?)(Maj|MA|Ma|ma(?![jd])|M|[Δ△^](?=\d))", r"\1maj"), ("[Δ△]", "maj7"),
    (r"^maj(?=6|add|$)", ""), (r"^(\+|a(?![ud]))", "aug"), (r"^(7\+|7aug|7a)$", "aug7"), (r"^([o°º]|d(?!i))", "dim"),
    ("^ø7?", "m7b5"), (r"sus(?![24])", "sus4"), (r"^(m?6)/?9", r"\1add9"), ("^([24])$", r"sus\1"), (r"-(?=\d)", "b"),
    (r"\+(?=\d)", "#"), ("omit", "no"), (r"^7(sus[24])", r"\1add7"), (r"^9(sus4)", r"\1add7add9"), ("7alt", "7b9b13"),
]  # fmt: skip
_SYMBOL = re.compile(r"([A-G][#b]?)((?:[^/]|/9)*)(?:/([A-Ga-g][#b+]?))?")
_SUFFIX = re.compile(
    rf"({'|'.join(sorted(KINDS, key=len, reverse=True))})((?:(?:add|no|(?=[#b]))[#b]?(?:1[13]|[2-9]))*)"
)
_STEPS = (0, 2, 4, 5, 7, 9, 11)
_SIGNS = str.maketrans("♯♭−–", "#b--")


class Change(NamedTuple):
    """`how` is add, alter or subtract. As in MusicXML, an added seventh is the minor one."""

    how: str
    degree: int
    alter: int


class Chord(NamedTuple):
    """`root` and `bass` are in fifths above C. `suffix` is as it was written, and `kind` one of KINDS."""

    root: int
    suffix: str
    kind: str
    changes: tuple[Change, ...]
    bass: int | None

    @property
    def names(self) -> list[int]:
        """Its notes in fifths above C, the root first."""
        alters = {int(one.lstrip("#b")): one.count("#") - one.count("b") for one in KINDS[self.kind][1].split()}
        for how, degree, alter in self.changes:
            alters[degree] = alter - (how == "add" and degree == 7)
            if how == "subtract":
                del alters[degree]
        return [self.root + (7 * _STEPS[(degree - 1) % 7] + 1) % 12 - 1 + 7 * alter for degree, alter in alters.items()]


@lru_cache(maxsize=2**12)
def parse_chord(symbol: str) -> Chord | None:
    """Of a symbol with alternatives, such as "G (Em)", the first. None for words that are not all chords."""
    text = symbol.translate(_SIGNS).strip()
    if len(text) > 40:
        return None
    if chord := _single(text.removeprefix("(").removesuffix(")") if text.startswith("(") else text):
        return chord
    chords = [_single(one) for one in re.split(r"[\s;,()]+", text) if one]
    return chords[0] if chords and all(chords) else None


def _single(text: str) -> Chord | None:
    if not (parts := _SYMBOL.fullmatch(text)):
        return None
    root, suffix, bass = parts.groups()
    usual = suffix
    for pattern, plain in _SPELLINGS:
        usual = re.sub(pattern, plain, usual)
    if not (found := _SUFFIX.fullmatch(usual)):
        return None
    own = {int(one.lstrip("#b")) for one in KINDS[found[1]][1].split()}
    changes = (
        Change("subtract" if how == "no" else "add" if how or int(n) not in own else "alter", int(n), _alter(sign))
        for how, sign, n in re.findall(r"(add|no|)([#b]?)(1[13]|\d)", found[2])
    )
    return Chord(_name(root), suffix, found[1], tuple(changes), _name(bass) if bass else None)


def _alter(sign: str) -> int:
    return {"#": 1, "+": 1, "b": -1, "": 0}[sign]


def _name(text: str) -> int:
    return fifths_of(text[0], _alter(text[1:]))


def chord_pitches(symbol: str) -> list[int]:
    """The pitch classes of a symbol, the root first; none if it is not a chord."""
    return [7 * name % 12 for name in chord.names] if (chord := parse_chord(symbol)) else []


def moved_symbol(symbol: str, fifths: int) -> str:
    def moved(found: re.Match[str]) -> str:
        name = _name(found[0].translate(_SIGNS)) + fifths
        return letter_name(name - 12 * (name > 12) + 12 * (name < -8))

    return re.sub(r"[A-G][#b♯♭]?(?![A-Z])|(?<=/)[a-g][#b+]?", moved, symbol) if parse_chord(symbol) else symbol
