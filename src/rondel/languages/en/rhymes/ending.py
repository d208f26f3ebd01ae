"""The sounds and letters with which a line ends. A rime is a word from a stressed vowel on."""

import re
from functools import lru_cache

from rondel.languages import Ending, Lexicon, Line, Phones
from rondel.languages.en.lexicon import standard_lexicon
from rondel.languages.en.lexicon.british import without_r
from rondel.languages.en.lexicon.sound import vowel_places
from rondel.languages.sounds import word_set

# Words that lean on the one before, so that a rhyme may run over both: "poet" and "know it".
ENCLITICS = word_set(
    "it me thee you ye him her us them 'em 't is in on of to too so not all one man be for at there now then"
)
# Differences that the dictionary records and the ear does not.
_MERGERS = [
    (re.compile(old), new)
    for old, new in [
        (r"(AH|IH|EH|UH)0", "@"), (r"(?<=A[YW][12] )ER0", "R"), (r"\d", ""), (r"IY R", "IH R"), (r"OW R", "AO R"),
        (r"EY R", "EH R"), (r"UW R", "UH R"), (r"\b(\w+) \1\b", r"\1"),
    ]
]  # fmt: skip


def rime(phones: Phones, start: int, accent: str = "") -> str:
    sounds = " ".join(phones[start:])
    return _merged(without_r(sounds) if accent == "british" else sounds)


@lru_cache(maxsize=2**12)
def _merged(text: str) -> str:
    for old, new in _MERGERS:
        text = old.sub(new, text)
    return text


def stresses(phones: Phones) -> list[int]:
    """Where a rhyme may start: the last main stress, and the last lesser one if it comes later."""
    main = [place for place, phone in enumerate(phones) if phone[-1] == "1"][-1:]
    any_stress = [place for place, phone in enumerate(phones) if phone[-1] in "12"][-1:]
    return sorted({*main, *any_stress}, reverse=True)


def ending(line: Line) -> Ending:
    word = line.end_word
    before = line.keys[-2] if word in ENCLITICS and len(line.keys) > 1 else ""
    return word_ending(word, before, line.lexicon)


@lru_cache(maxsize=2**14)
def word_ending(word: str, before: str, lexicon: Lexicon) -> Ending:
    ways = lexicon.plain(word) if word else ()
    # The corpus's rhymes were counted in the dictionary's accent.
    listed = (
        standard_lexicon().plain(word)
        if word and lexicon.accent == "british" and word not in lexicon.corrections
        else ways
    )
    voiced = [(phones, vowel_places(phones)) for phones in listed if vowel_places(phones)]
    joined = [
        rime(host + tail, start, lexicon.accent)
        for host in (lexicon.plain(before) if before else ())
        for tail in _unstressed(ways[0])
        for start in stresses(host)
    ]
    plain = re.sub("(?<=[^aeiou])ie$", "y", word.replace("'d", "ed").replace("'", "").replace("è", "e"))
    spelling = re.search(r"[aeiouy]+[^aeiouy]+e[sd]?$|[aeiouy]+[^aeiouy]*$|$", plain)
    first = next((phones for phones in ways if vowel_places(phones)), ())
    return Ending(
        word,
        tuple(dict.fromkeys(rime(phones, start, lexicon.accent) for phones in ways for start in stresses(phones))),
        tuple(dict.fromkeys(rime((*p[: v[-1]], p[v[-1]][:-1] + "1", *p[v[-1] + 1 :]), v[-1]) for p, v in voiced)),
        tuple(dict.fromkeys(joined)),
        spelling[0] if spelling else "",
        len(vowel_places(first[stresses(first)[0] + 1 :])) if stresses(first) else 0,
        next((rime(phones, start) for phones in listed for start in stresses(phones)), ""),
    )


def _unstressed(phones: Phones) -> list[Phones]:
    weak = tuple(re.sub("[12]", "0", phone) for phone in phones)
    reduced = tuple("AH0" if phone in ("AA0", "AE0", "AO0", "OH0") else phone for phone in weak)
    return [weak, reduced[reduced[0] == "HH" :]]
