"""The user's own pronunciations in English: `shiv-AWN`, or `SH IH0 V AO1 N`."""

import re

from rondel.languages import Phones
from rondel.languages.corrections import Corrections, Respellings, read_corrections
from rondel.languages.en.lexicon.guess import CONSONANTS, PHONES
from rondel.languages.en.lexicon.sound import is_vowel, vowel_places
from rondel.languages.en.words import fold

# A respelling is read as in a dictionary's key, the longest letters first.
SOUNDS = {
    "eye": "AY", "igh": "AY", "air": "EH R", "eer": "IH R", "ear": "IH R", "oor": "UH R", "tch": "CH",
    "ah": "AA", "ar": "AA R", "aw": "AO", "au": "AO", "ay": "EY", "ai": "EY", "ee": "IY", "ea": "IY", "eh": "EH",
    "er": "ER", "ur": "ER", "ir": "ER", "ew": "Y UW", "ih": "IH", "ie": "AY", "oh": "OW", "oa": "OW", "oe": "OW",
    "oo": "UW", "or": "AO R", "ow": "AW", "ou": "AW", "oy": "OY", "oi": "OY", "uh": "AH", "uu": "UH",
    "ck": "K", "ph": "F", "wh": "W", "kh": "K", "gh": "G", "qu": "K W", "a": "AE", "e": "EH", "i": "IH",
    "o": "AA", "u": "AH", "c": "K", "h": "HH", "j": "JH", "q": "K", "x": "K S",
} | {consonant.lower(): consonant for consonant in CONSONANTS}  # fmt: skip
LONG = {"a": "ay", "e": "ee", "i": "eye", "o": "oh", "u": "oo", "y": "eye"}


def english_corrections(given: Respellings | None) -> Corrections:
    example = "(Siobhan: shiv-AWN), or its phones (Siobhan: SH IH0 V AO1 N)"
    return read_corrections("pronunciations.txt", given, lambda word: fold(word).lower(), _phones, example)


def _phones(way: str) -> Phones:
    """Empty if `way` is neither phones nor a respelling."""
    phones = tuple(way.upper().split())
    if all(phone in PHONES for phone in phones) and vowel_places(phones):
        return phones
    syllables = re.split(r"[-\s]+", way)
    if not re.fullmatch(r"[A-Za-z\s-]+", way) or not (len(syllables) == 1 or any(map(str.isupper, syllables))):
        return ()
    sounds = [_syllable(part.lower(), "01"[part.isupper() or len(syllables) == 1]) for part in syllables]
    whole = all(sum(map(is_vowel, sound)) == 1 for sound in sounds)
    return tuple(phone for sound in sounds for phone in sound) if whole else ()


def _syllable(letters: str, stress: str) -> Phones:
    letters = re.sub(r"([^aeiou])\1", r"\1", letters)
    letters = re.sub(r"(?<![aeiou])([aeiouy])([^aeiouy]|th)e$", lambda hit: LONG[hit[1]] + hit[2], letters)
    letters = re.sub(r"(?<=[^aeiou])ye?(?![aeiou])", "eye", letters)
    letters = re.sub(r"(?<![aeiou])[eio]$", lambda hit: LONG[hit[0]], letters) if "eye" not in letters else letters
    spelled = re.findall("|".join(sorted(SOUNDS, key=len, reverse=True)), letters)
    phones = " ".join(SOUNDS[piece] for piece in spelled).split()
    return tuple(phone if phone in CONSONANTS else phone + stress for phone in phones)
