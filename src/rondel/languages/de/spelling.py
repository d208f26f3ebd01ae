"""German sounds from the letters alone, and what old and new spellings of a word have in common.

A vowel is a, e, i, o, u, ö or ü, in capitals if it is long; a long Ä; ai, au or oi; or the weak @. Its digit is 1 for
the main stress, 2 for a lesser one, and 0. x is ch, S is sch, N is ng, z is the soft s and v is the letter w.
"""

import re

from rondel.languages import Phones

VOWELS = re.compile(
    r"(?<=[sdlz])[eä](?=ums?$)"  # Muse-um
    r"|(?!^y[aeiouäöü])"  # Yusuf
    r"(?<!q)(?:ie(?!ll)|[ae][iy]|[aeä]u|aa|ee|oo|[aeiouäöüyé])|(?<=qu)(?:[ae][iy]|ie|[aeiouäöüy])"
)
_V = "aeiouäöüyé"


def _rules(*pairs: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(old, re.MULTILINE), new) for old, new in pairs]


_MODERN = _rules(
    (r"^v(?=[nm])", "u"), (r"^j(?=[hmnc])", "i"), (r"(?<=[ae])u?w(?=e[nr]?t?$|$)", "u"), (r"(?<=[ae])y", "i"),
    (r"^ue", "ü"), (r"^ae", "ä"), (r"^oe", "ö"), (r"(?<=[^aeiouäöü])ck", "k"), (r"(?<=[lnr])(?<!^en)tz", "z"),
    (r"mb(?=t?$)", "m"), (r"(?<=[ae][iu])ff", "f"), (r"(?<=[lmnpr])ff", "f"), (r"dt", "t"),
    (r"^th|th$|(?<=[aeiouäöür])th(?=e)", "t"),
)  # fmt: skip
_OUTLINE = _rules(
    ("ä", "e"), ("ö", "oe"), ("ü", "ue"), ("ai", "ei"), ("y|ie", "i"), ("c(?=[ei])", "z"), ("c(?!h)", "k"), ("ph", "f"),
    (r"(?<=[aeiout])h(?![aeiou])|(?<=t)h", ""), ("tz", "z"), ("dt|d$", "t"), (r"(.)\1", r"\1"),
)  # fmt: skip
_CONSONANTS = {
    "sch": "S", "chs": "k s", "ch": "x", "ck": "k", "ng": "N", "nk": "N k", "ph": "f", "qu": "k v", "ss": "s",
    "tz": "t s", "th": "t", "c": "k", "v": "f", "w": "v", "x": "k s", "z": "t s", "q": "k", "y": "j",
}  # fmt: skip
_CONSONANT = re.compile("|".join(_CONSONANTS) + r"|(.)\1?")
_NUCLEI = {
    "ie": "I",
    "ai": "ai",
    "ei": "ai",
    "au": "au",
    "eu": "oi",
    "äu": "oi",
    "aa": "A",
    "ee": "E",
    "oo": "O",
    "é": "E",
}
_WEAK_PREFIX = re.compile(
    r"(?:be(?![iy]|ss|tt|r[gns]t?e?n?$)|ge(?![iy]|rn|ld|lb|ster)|ver|zer|ent|emp|er(?!de|nst|st|z|be))"
)
_STRESSED_ENDING = re.compile(r"(?:ier(?:e[nt]?|te?[nrms]?)|ion(?:en)?|tät(?:en)?|ei(?:en)?|[ae]nz|ist(?:en)?|ur|ell)$")


def modern(word: str) -> str:
    for old, new in _MODERN:
        word = old.sub(new, word)
    return word


def outline(words: str) -> str:
    """The same for Tal and Thal, or for Schiffahrt and Schifffahrt. It may be given many words, one to a line."""
    for old, new in _OUTLINE:
        words = old.sub(new, words)
    return words


def syllable_count(word: str) -> int:
    return len(VOWELS.findall(word))


def sound_out(word: str) -> Phones:
    """A native word has its stress on the first syllable that is not a weak prefix."""
    vowels, clusters = VOWELS.findall(word), VOWELS.split(word)
    prefix = (
        _WEAK_PREFIX.match(word) and len(vowels) > 1 and not re.search(r"^[^aeiouäöü]*e[^aeiouäöü]+e[lmnrst]*$", word)
    )
    ending = _STRESSED_ENDING.search(word) if len(vowels) > 2 else None
    main = syllable_count(word[: ending.start()]) if ending else int(bool(prefix))
    phones = _consonants(re.sub("^s(?=[pt])", "sch", clusters[0]), True)
    for at, (letters, after) in enumerate(zip(vowels, clusters[1:])):
        short = letters[0].replace("ä", "e").replace("y", "ü")
        long = len(after) < 2 or after[0] == "h" or after in ("bt", "gt", "bst", "gst")
        if letters == "e" and at != main and (at < main or len(after) < 3 or at == len(vowels) - 1):
            vowel = "@"
        else:
            vowel = _NUCLEI.get(letters.replace("y", "i"), (letters[0].replace("y", "i").upper() if long else short))
            vowel = short if at != main and len(letters) == 1 else vowel
        phones += [vowel + "01"[at == main], *_consonants(after.removeprefix("h"), at + 1 < len(vowels))]
    return tuple(phones)


def _consonants(letters: str, before_vowel: bool) -> list[str]:
    """b, d, g and s are soft only before a vowel."""
    sounds = " ".join(_CONSONANTS.get(found[0], found[0][0]) for found in _CONSONANT.finditer(letters)).split()
    if before_vowel:
        return [*sounds[:-1], "z"] if re.fullmatch("[lmnr]?s", letters) else sounds
    return [{"b": "p", "d": "t", "g": "k"}.get(sound, sound) for sound in sounds]
