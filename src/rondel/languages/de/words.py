"""Split a line of German into the words that are spoken, and know the small ones."""

import re
import unicodedata

from anyascii import anyascii

from rondel.languages import Word
from rondel.languages.de.numbers import spelled_out
from rondel.languages.sounds import word_set

DETERMINERS = word_set(
    """der die das den dem des ein eine einer einen einem eines mein meine meiner meinen meinem meines dein deine deiner
    deinen deinem deines seine seiner seinen seinem seines ihre ihrer ihren ihrem ihres unser unsre unsere unsrer unsren
    unsern unsrem unserm unsres euer eure eurer euren eurem eures diese dieser diesen diesem dieses jene jener jenen
    jenem jenes jede jeder jeden jedem jedes kein keine keinen keinem welche welcher welchen welchem welches"""
)
PREPOSITIONS = word_set(
    """an am ans auf aufs aus bei beim bis durch durchs für fürs gegen hinter in im ins mit nach neben ohne seit um ums
    unter über von vom vor vors zu zum zur zwischen"""
)
CONJUNCTIONS = word_set("und oder aber denn sondern als wie wenn weil dass ob da doch wo was wer indem sowie")
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | word_set(
    """ich du er sie es wir ihr mich dich sich ihn uns euch mir dir ihm ihnen man sein bin bist ist sind seid sei war
    hab hast hat wird ward kann muss soll will mag so nun nur noch auch schon nicht ja o oh ach dann je"""
)  # fmt: skip

_TOKEN = re.compile("([a-zäöüé]+)")
_OTHER = re.compile(r"[^\x00-\x7fäöüé]")
_PAUSES = frozenset(",;:.!?()-/")
_SIGNS = {"’": "", "´": "", "ʼ": "", "\xad": ""}


def fold(text: str) -> str:
    """Lower case, with ss for ß and no apostrophes. Old prints have a long s, and a small e over a vowel."""
    text = unicodedata.normalize("NFC", text.replace("\u0364", "\u0308")).casefold().replace("'", "")
    return _OTHER.sub(lambda found: _SIGNS.get(c := found[0], anyascii(c) if c.isalpha() or c in "—–…" else " "), text)


def split_words(text: str) -> tuple[Word, ...]:
    pieces = _TOKEN.split(fold(spelled_out(text)))
    pairs = zip(pieces[1::2], pieces[2::2])
    return tuple(Word(key, after != "-" and not _PAUSES.isdisjoint(after), after == "-") for key, after in pairs)
