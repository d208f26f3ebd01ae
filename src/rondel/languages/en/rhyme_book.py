"""Find the words that rhyme with an ending, the most useful first."""

import re
from collections.abc import Iterator
from itertools import filterfalse
from math import log

from rondel.languages import Ending, Lexicon, Line, Phones, Pronunciation, Rhyming
from rondel.languages.en.barred import barred
from rondel.languages.en.diction import HOMOGRAPHS, NEVER_LAST
from rondel.languages.en.lexicon.sound import vowel_places
from rondel.languages.en.prosody import kinds
from rondel.languages.en.rhymes.ending import ending, rime, stresses, word_ending
from rondel.languages.en.rhymes.score import encode, scorer
from rondel.languages.en.tables import rows_matching, table
from rondel.languages.en.words import FUNCTION_WORDS
from rondel.languages.sounds import word_set

COMMON = 300  # occurrences in the corpus, beyond which a word is no more useful
KNOWN, KNOWN_IF_NEAR = 1, 10  # the fewest that a word must have
MOST_NEAR = 100
DATED = word_set("thee thou thy thine ye nigh ere o'er e'er ne'er yon hath doth dost art wilt nay yea lo aye ay oft")
# Consonants that are made in the same manner can stand for each other.
_MANNERS = [(re.compile(rf"\b({sounds})\b"), manner) for sounds, manner in [
    ("M|N|NG", "n"), ("P|B|T|D|K|G", "t"), ("F|V|TH|DH|S|Z|SH|ZH|CH|JH", "s"),
]]  # fmt: skip
# What the vowel of a rime may be in the dictionary, where the ear merges some.
_SPELLED = {"IH": ["IH", "IY"], "AO": ["AO", "OW"], "EH": ["EH", "EY"], "UH": ["UH", "UW"]}
_IN_BRITAIN = {
    "AH": ["AH", "ER"],
    "AA": ["AA", "AE", "EY", "ER"],
    "AO": ["AO", "OW", "AA"],
    "OH": ["AA", "AO", "AH", "OW"],
}


def find_rhymes(line: Line, near: bool = False) -> list[Rhyming]:
    """For the line's end: perfect rhymes, and then, if `near`, the closest of the others."""
    own = ending(line)
    sounds = {sound: -2.0 * at for at, sound in enumerate(own.rimes[:2])} | dict.fromkeys(own.joined, 6.0)
    onsets = {_onset(line.lexicon.plain(line.end_word)[0])}  # "light" and "delight" are one sound said twice
    perfect, close = {}, {}
    spellings = _SPELLED | (_IN_BRITAIN if line.lexicon.accent == "british" else {})
    for vowel in {spelled for sound in sounds for spelled in spellings.get(sound[:2], [sound[:2]])}:
        for word, count, phones in _words(rf"{vowel}[12](?: [A-Z]+0?)*", line.lexicon):
            if (sound := rime(phones, stresses(phones)[0], line.lexicon.accent)) in sounds:
                perfect[word] = _usefulness(word, count, phones) + sounds[sound] - 4 * (_onset(phones) in onsets)
            elif near and count >= KNOWN_IF_NEAR and (likeness := max(_likeness(sound, one) for one in sounds)):
                close[word] = _usefulness(word, count, phones) / 2 + likeness
    if near and (coda := own.usual.partition(" ")[2]):  # another vowel before the same sounds
        spelled = re.sub(r"\b(ER|IY|OW)\b", r"\g<1>0", coda).replace("@", "(?:AH|IH)0")
        alike = (
            one for one in _words(f"[12] {spelled}", line.lexicon) if one[1] >= KNOWN_IF_NEAR and one[0] not in perfect
        )
        close |= {word: _usefulness(word, count, phones) / 2 for word, count, phones in alike}
    found = _ranked(perfect, "perfect", line) + _ranked(_as_poets_hear(close, own, line), "near", line)[:MOST_NEAR]
    return [one for one in found if one.word.lower() != line.end_word]


def _words(last_sounds: str, lexicon: Lexicon) -> Iterator[tuple[str, int, Phones]]:
    """Each word that ends so in the dictionary, with its count and its usual sound. Names have their capital."""
    counts, plain = table("words"), lexicon.accent == "american"
    for key, said in rows_matching("pronunciations", rf"{last_sounds}(?=[|\n])"):
        word = key if key in counts else key.capitalize()
        if int(counts.get(word, 0)) >= KNOWN and "'" not in word and lexicon.spells(word):
            listed = plain and key not in lexicon.corrections  # the lexicon would say the same, more slowly
            ways = [tuple(way.split()) for way in said.split("|")] if listed else lexicon.plain(key)
            yield from ((word, int(counts[word]), way) for way in ways[: 1 + (key in HOMOGRAPHS)] if stresses(way))


def _onset(phones: Phones) -> Phones:
    start = (stresses(phones) or [0])[0]
    return phones[max((at + 1 for at in vowel_places(phones[:start])), default=0) : start][-1:]


def _usefulness(word: str, count: int, phones: Phones) -> float:
    """Common, short, present-day words that a line can end on, with their main stress on the rhyme."""
    awkward = (word in DATED or word in NEVER_LAST or not word.islower()) + 0.3 * (word in FUNCTION_WORDS)
    lesser = phones[stresses(phones)[0]].endswith("2")
    return log(min(count, COMMON)) + log(count) / 5 - 4 * awkward - 2 * lesser - 0.4 * len(vowel_places(phones))


def _likeness(a: str, b: str) -> float:
    """Of two rimes on one vowel: most where their consonants are of a kind, and less where one has a sound more."""
    for pattern, manner in _MANNERS:
        a, b = pattern.sub(manner, a), pattern.sub(manner, b)
    shorter, longer = sorted((a.split(), b.split()), key=len)
    if a == b or len(shorter) + 1 != len(longer):
        return 4.0 * (a == b) or 1.0 * (len(shorter) == len(longer) > 2 and shorter[2:] == longer[2:])
    added = (longer[at] for at in range(1, len(longer)) if longer[:at] + longer[at + 1 :] == shorter)
    return max((2.5 if sound in "ts" else 1.5 for sound in added if sound.islower() or sound in "LR"), default=0.0)


def _as_poets_hear(worths: dict[str, float], own: Ending, line: Line) -> dict[str, float]:
    if not worths:
        return {}
    codes = encode([word_ending(word.lower(), "", line.lexicon) for word in worths])
    scores = scorer()(encode([own] * len(worths)), codes)
    return {word: worth + 0.3 * score for (word, worth), score in zip(worths.items(), scores.tolist())}


def _ranked(worths: dict[str, float], kind: str, line: Line) -> list[Rhyming]:
    ranked = sorted(filterfalse(barred, worths), key=lambda word: (-worths[word], word))
    return [Rhyming(word, _beats(word.lower(), line), kind) for word in ranked]


def _beats(key: str, line: Line) -> str:
    stress = Pronunciation(line.lexicon.plain(key)[0]).stress
    return "".join("01"[not kind.startswith(("weak", "lesser-"))] for kind in kinds(key, stress))
