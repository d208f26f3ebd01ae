"""Look a word up. Every word gets a pronunciation."""

import re
from collections.abc import Mapping, Sequence

from rondel.languages import Phones, Pronunciation
from rondel.languages.choice import ACCENTS
from rondel.languages.corrections import Respellings
from rondel.languages.en.lexicon import british
from rondel.languages.en.lexicon.corrections import english_corrections
from rondel.languages.en.lexicon.derive import derive, inflected, listed, ordinary, plural, well_formed
from rondel.languages.en.lexicon.elision import licences, sounded_ending
from rondel.languages.en.lexicon.guess import sound_out
from rondel.languages.en.lexicon.sound import is_vowel, vowel_places
from rondel.languages.en.tables import table
from rondel.languages.en.words import LETTER
from rondel.languages.lexicon import CachedLexicon

# Written so, these are said with the next word and have no syllable of their own.
CLITICS = {"th'": ("DH",), "t'": ("T",), "'t": ("T",), "'s": ("Z",)}


class EnglishLexicon(CachedLexicon):
    """Words are looked up in lower case, with `è` for a vowel marked as sounded."""

    code = "en"

    def __init__(self, corrections: Mapping[str, tuple[Phones, ...]] | None = None, accent: str = ACCENTS[0]) -> None:
        super().__init__(corrections, accent)

    def knows(self, word: str) -> bool:
        """Whether this is an English word, or is made of some, so that its sound is no guess."""
        bare = word.replace("è", "e")
        return word in self.corrections or LETTER in word or bare in table("words") or bool(derive(bare))

    def is_restressed(self, word: str) -> bool:
        if word in self.corrections or self.accent == ACCENTS[0]:
            return word in self.corrections
        return Pronunciation(self.plain(word)[0]).stress != Pronunciation(standard_lexicon().plain(word)[0]).stress

    def spells(self, word: str) -> bool:
        return self.accent == ACCENTS[0] or not british.is_american(word, table("words"))

    def _plain(self, word: str) -> tuple[Phones, ...]:
        bare = word.replace("è", "e").replace(LETTER, "")
        if self.accent == ACCENTS[0] or {word, bare, bare.removesuffix("'s")} & self.corrections.keys():
            return self._american(word)
        return british.own_ways(bare) or british.in_british(bare, standard_lexicon().plain(word))

    def _american(self, word: str) -> tuple[Phones, ...]:
        bare = word.replace("è", "e").replace(LETTER, "")
        if own := self.corrections.get(word) or self.corrections.get(bare):
            return own
        if bare.endswith("'s") and bare[:-2] in self.corrections:
            return tuple(map(plural, self.corrections[bare[:-2]]))
        if LETTER in word:
            letters, _, ending = word.rpartition(LETTER)
            return (plural(_initials(letters.split(LETTER))) if ending else _initials(letters.split(LETTER)),)
        if word in CLITICS:
            return (CLITICS[word],)
        if word.endswith("èd"):
            return tuple(dict.fromkeys(map(sounded_ending, self.plain(bare))))
        if word.endswith("è") and not any(vowel_places(way)[-1:] == [len(way) - 1] for way in listed(bare)):
            return self.plain(bare[:-1] + "ay")
        name = listed(bare) if bare.capitalize() in table("words") or len(bare) < 3 else []
        found = ordinary(bare) or name or [*listed(bare)[:1], *derive(bare)]
        if "'" in bare and not ordinary(bare):
            found.reverse()
        if not found and not re.search("[aeiouy]", bare):  # initials
            found = [_initials(bare.replace("'", ""))]
        # An account that runs through affixes or old spellings may be a false one, so the guess stays in play.
        if not found or not (listed(bare) or "'" in bare or inflected(bare) or not re.search("[aeiouy]", bare)):
            found.append(well_formed(sound_out(bare)))
        return tuple(dict.fromkeys(way if vowel_places(way) else well_formed(way) for way in found))

    def _pronunciations(self, word: str) -> tuple[Pronunciation, ...]:
        """The plain pronunciations, then those that verse allows."""
        ways = {phones: Pronunciation(phones) for phones in self.plain(word)}
        if word in CLITICS:
            ways[(*CLITICS[word], "AH0")] = Pronunciation((*CLITICS[word], "AH0"), "drawn")
        elif word not in self.corrections:
            for phones in self.plain(word):
                for way in licences(word, phones):
                    ways.setdefault(way.phones, way)
            usual = self.plain(word)[0]
            if word.endswith("e") and not is_vowel(usual[-1]) and not ordinary(word) and len(word) > 4:  # Niobe
                named = (*(phone.replace("2", "0") for phone in usual), "IY0")
                ways.setdefault(named, Pronunciation(named, "drawn"))
            if "'" in word[1:-1]:  # poets write "heav'n" and still give it two syllables
                for phones in ordinary(word.replace("'", "e")):
                    ways.setdefault(phones, Pronunciation(phones, "sounded"))
        return tuple(ways.values())


def _initials(letters: Sequence[str]) -> Phones:
    """The last has the main stress."""
    names = [("EY1",) if letter == "a" else listed(letter)[0] for letter in letters]
    return (*(phone.replace("1", "2") for name in names[:-1] for phone in name), *names[-1])


def standard_lexicon(accent: str | None = None) -> EnglishLexicon:
    """With no corrections."""
    return EnglishLexicon.shared({}, accent or ACCENTS[0])


def load_lexicon(pronunciations: Respellings | None = None, accent: str | None = None) -> EnglishLexicon:
    return EnglishLexicon.shared(english_corrections(pronunciations), accent or ACCENTS[0])
