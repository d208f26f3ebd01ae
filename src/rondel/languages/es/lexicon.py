"""Spanish sounds, syllables and stress, all from the spelling.

A vowel is its letter and a digit: 1 for the stress, 2 for the first stress of an adverb in -mente, and 0. The weak half
of a diphthong is j or w. T is the z of Castile, L its ll, Y a consonantal y, and R the trill.
"""

import re
from typing import Any

from rondel.languages import Phones
from rondel.languages.corrections import Respellings, read_corrections, respelled
from rondel.languages.es.tables import TABLES
from rondel.languages.es.words import fold
from rondel.languages.lexicon import CachedLexicon

PLAIN = str.maketrans("áéíóúïü", "aeiouiu")
_NAMES = "be ce de efe ge ache jota ka ele eme ene eñe pe cu erre ese te uve uve equis ceta ce"
NAMES = dict(zip("bcdfghjklmnñpqrstvwxzç", _NAMES.split()))
_V = "aeiouáéíóúïü"
# In order. Those with ç, v for u, u for v, y for i, ph, th and ss are for old spelling.
_SOUNDS: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(old), new)
    for old, new in [
        (r"^v(?=[^aeiouáéíóúlry])", "u"), (r"ch(?=r)", "k"), ("ch", "C"), ("ph", "f"), ("wh", "w"), ("th", "t"),
        ("ll", "L"), (r"qu(?=[eiéí])", "k"), ("q", "k"), (r"g(?=[eiéí])", "j"), (r"gu(?=[eiéí])", "g"),
        (r"gü(?=[eiéí])", "gu"), (r"c(?=[eiéí])|[zç]", "T"), ("c", "k"), ("x", "ks"), ("j", "x"), ("v", "b"),
        ("w", "u"), ("ss", "s"), (r"^r|rr|(?<=[nls])r", "R"), (r"hi(?=[eé])", "Y"), (r"hu(?=[eé])", "w"),
        (rf"y(?=[{_V}])", "Y"), (rf"(?<=[{_V}])y", "j"), ("y", "i"), (r"(?<=[aeiouáéíóú])u(?=[aeioáéíó])", "b"),
        (r"[iu](?=[aeoáéó])|i(?=[uú])|u(?=[ií])|(?<=[aeoáéó])[iu]", lambda found: "j" if found[0] == "i" else "w"),
        ("h", ""),
    ]
]  # fmt: skip
_WEAK_END = re.compile(f"([{_V}ns]|[^{_V}]y)$")
_NOT_ADVERB = re.compile(
    r"(cle|vehe|ator|experi|ali|ci|aug|orna|frag|escar|parla|jura|docu|argu|incre|pli|ple|^.{,3})mente$"
)


class SpanishLexicon(CachedLexicon):
    code = "es"

    def _plain(self, word: str) -> tuple[Phones, ...]:
        return self.corrections.get(word) or (sound_out(TABLES.table("accents").get(word, word)),)


def sound_out(word: str) -> Phones:
    if not re.search(f"[{_V}y]", word):  # initials
        *first, last = (sound_out(NAMES[letter]) for letter in word)
        return (*(phone.replace("1", "0") for name in first for phone in name), *last)
    if word.endswith("mente") and not _NOT_ADVERB.search(word):
        return (*(phone.replace("1", "2") for phone in sound_out(word[:-5])), *sound_out("mente"))
    sounds = word
    for old, new in _SOUNDS:
        sounds = old.sub(new, sounds)
    vowels = [at for at, sound in enumerate(sounds) if sound in _V]
    marked = [at for at in vowels if sounds[at] in "áéíóú"]
    stressed = (marked or vowels[-2:][:1] * bool(_WEAK_END.search(word)) or vowels or [-1])[-1]
    return tuple(s.translate(PLAIN) + "01"[at == stressed] if s in _V else s for at, s in enumerate(sounds))


def _respelled(way: str) -> Phones:
    return respelled(way, lambda part: sound_out(re.sub(r"\W", "", fold(part)) or "a"))


def standard_lexicon(accent: str | None = None) -> SpanishLexicon:
    return SpanishLexicon.shared({})


def load_lexicon(pronunciations: Respellings | None = None, accent: str | None = None) -> SpanishLexicon:
    example = "(Shakespeare: CHEKS-pir)"
    return SpanishLexicon.shared(read_corrections("pronunciations-es.txt", pronunciations, fold, _respelled, example))
