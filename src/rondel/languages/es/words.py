"""Split a line of Spanish into the words that are spoken, and know those that carry no stress."""

import re
import unicodedata
from collections.abc import Sequence

from anyascii import anyascii

from rondel.languages import Word
from rondel.languages.es.numbers import TENS, spelled_out
from rondel.languages.sounds import word_set

# Articles, prepositions, conjunctions, relatives, clitics, possessives before a noun, and titles.
UNSTRESSED = word_set(
    """el la lo los las al del a ante bajo con contra de desde en entre hacia hasta para por sin so sobre tras
    y e ni o u mas pero sino aunque porque pues si que conque mientras como cual cuales cuando cuanto cuanta cuantos
    cuantas cuan donde adonde do quien quienes cuyo cuya cuyos cuyas tan aun me te se le les nos os
    mi mis tu tus su sus nuestro nuestra nuestros nuestras vuestro vuestra vuestros vuestras don doña san fray sor
    oh qual quales quando quanto quanta quantos quantas quan i"""
)
ARTICLES = word_set("el la lo los las al del un una")
# These are stressed where they are no prepositions or titles, and do not stand before their noun.
POSSESSIVES = word_set("nuestro nuestra nuestros nuestras vuestro vuestra vuestros vuestras")
NOUNS_TOO = POSSESSIVES | word_set("bajo don")
ACCENT_LOST = word_set("el mi tu")  # before a pause
# And these lose their stress to the word that follows.
LEANING = dict.fromkeys(("ya", "puesto", "luego", "dado"), "que") | dict.fromkeys(TENS.split(), "y")
DOUBTFUL = frozenset((*NOUNS_TOO, *ACCENT_LOST, *LEANING))

_LETTERS = "a-záéíóúüïñç"
_TOKEN = re.compile(f"([{_LETTERS}]+)")
_OTHER = re.compile(rf"[^\x00-\x7f{_LETTERS}¿¡]")
_PAUSES = frozenset(",;:.!?()-¿¡")
_SIGNS = {"à": "á", "è": "é", "ì": "í", "ò": "ó", "ù": "ú", "’": "", "´": "", "\xad": ""}


def fold(text: str) -> str:
    """Lower case, with Spanish letters alone. A word that drops a vowel is joined to the next, as it is said."""
    text = unicodedata.normalize("NFC", text).lower().replace("'", "")
    return _OTHER.sub(lambda found: _SIGNS.get(c := found[0], anyascii(c) if c.isalpha() or c in "—–…" else " "), text)


def split_words(text: str) -> tuple[Word, ...]:
    pieces = _TOKEN.split(fold(spelled_out(text)))
    return tuple(Word(key, not _PAUSES.isdisjoint(after)) for key, after in zip(pieces[1::2], pieces[2::2]))


def is_stressed(words: Sequence[Word], at: int) -> bool:
    """The last word of a line always is."""
    key, pause, _ = words[at]
    if at == len(words) - 1 or key not in DOUBTFUL:
        return at == len(words) - 1 or key not in UNSTRESSED
    following = words[at + 1].key
    if key in LEANING:
        return pause or following != LEANING[key]
    after_article = at > 0 and words[at - 1].key in ARTICLES
    return pause or (key in NOUNS_TOO and (after_article or (key in POSSESSIVES and following in UNSTRESSED)))
