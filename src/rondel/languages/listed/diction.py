"""A `Diction` on a word list, which is made on first use and kept in the cache."""

import codecs
import json
import logging
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from importlib.metadata import version
from typing import ClassVar, NamedTuple

from rondel.errors import RondelError, require, require_extra
from rondel.files import cache_folder, write_bytes
from rondel.languages import Entry, Language, Lexicon, Line, Phones, language_of
from rondel.languages.syllables import STRESSED
from rondel.languages.tables import Tables

LIST = 2  # goes up when the lists would be made otherwise
WORDS = 10**7  # counts are of so many words of text
FEWEST = 3
LONGEST = 40  # letters


class Listed(NamedTuple):
    """`stress` has a 1 for each stressed syllable. `rime` is empty if the word is not fit to rhyme on."""

    word: str
    uses: int
    stress: str
    rime: str


class ListedDiction:
    """A language gives the names that have no value here, and the methods that raise. `BARRED` is in ROT13."""

    code: str
    TABLES: Tables
    EXTRA: str
    BARRED: str
    FUNCTION_WORDS: frozenset[str]
    SMALL_WORDS: frozenset[str]
    NEVER_LAST: frozenset[str]
    COMMONEST_OPENING: str
    EVERYDAY_WORDS = HOMOGRAPHS = ADJECTIVES = NOT_NAMES = PADDING = frozenset[str]()
    CHANGE_COSTS: ClassVar[dict[str, float]] = {"": 0.0}
    TASTE: ClassVar[dict[str, float]] = {
        "word_from_example": 1.0,
        "fact_word_bonus": 3.0,
        "name_bonus": 5.0,
        "doubted_line": 8.0,
        "rare_word_last": 4.0,
        "hard_rhyme": 2.5,
    }

    def __init__(self) -> None:
        self.stem = lru_cache(maxsize=2**14)(self._stem)

    def spellings(self, key: str, own: Mapping[str, float], english: Mapping[str, float]) -> Iterable[str]:
        """How a word of the public list is written, if it is a word of the language and no name."""
        raise NotImplementedError

    def entries(self, key: str, lexicon: Lexicon) -> Iterator[Entry]:
        raise NotImplementedError

    def near_sound(self, rime: str) -> str:
        raise NotImplementedError

    @property
    def language(self) -> Language:
        return language_of(self.code)

    @cached_property
    def listed(self) -> list[Listed]:
        """The commonest first."""
        require_extra(self.EXTRA, f"the list of {self.language.NAME} words", "wordfreq", "simplemma")
        path = cache_folder() / "words" / f"{self.code}-{version('wordfreq')}-{version('simplemma')}-{LIST}.json"
        with suppress(OSError, ValueError, TypeError):
            return [Listed(*row) for row in json.loads(path.read_bytes())]
        logging.getLogger(__name__).info("Listing the %s words. This happens once.", self.language.NAME)
        rows = list(self._list())
        with suppress(OSError, RondelError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_bytes(path, json.dumps(rows).encode())
        return rows

    def _list(self) -> Iterator[Listed]:
        from wordfreq import get_frequency_dict

        own, english, lexicon = (
            get_frequency_dict(self.code),
            get_frequency_dict("en"),
            self.language.standard_lexicon(),
        )
        for key, share in own.items():
            if (uses := round(share * WORDS)) >= FEWEST and key.isalpha() and Line(key, lexicon).keys == (key,):
                for word in () if self.barred(key) else self.spellings(key, own, english):
                    if usual := next(self.entries(key, lexicon), None):
                        stress = "".join("01"[kind in STRESSED] for kind in usual.shape.split())
                        yield Listed(word, uses, stress, usual.rime)

    @cached_property
    def _counts(self) -> dict[str, int]:
        return {one.word: one.uses for one in self.listed}

    @cached_property
    def by_key(self) -> dict[str, Listed]:
        return {one.word.casefold(): one for one in reversed(self.listed)}

    def word_counts(self) -> Mapping[str, int]:
        return self._counts

    @cached_property
    def _rhyme_counts(self) -> dict[str, int]:
        return {key: int(count) for key, count in self.TABLES.table("plain_rhymes").items()}

    def rhyme_counts(self) -> Mapping[str, int]:
        return self._rhyme_counts

    def is_name(self, word: str) -> bool:
        return not word.islower() and word not in self._counts

    def _stem(self, word: str) -> str:
        """Its lemma."""
        spelled = self.by_key[word].word if word in self.by_key else word
        from simplemma import lemmatize

        return lemmatize(spelled, self.code).casefold() if word else ""

    def with_inflections(self, words: Collection[str]) -> set[str]:
        stems, openings = {self.stem(word) for word in words if word not in self.SMALL_WORDS}, {w[:3] for w in words}
        return {
            *words,
            *(key for key in (self.by_key if stems else ()) if key[:3] in openings and self.stem(key) in stems),
        }

    def own_words(self, texts: Iterable[str], required: bool = False) -> list[str]:
        """As they are listed; or as they are typed, if they are not, or have a capital in mid-sentence."""
        words = []
        for text in texts:
            for found in re.finditer(r"(^\W*|[.!?]\W+)?([^\W_]+)", self.language.spelled_out(text)):
                word, keys = found[2], self.language.split_words(found[2])
                whole = (
                    len(keys) == 1 and len(word) <= LONGEST and bool(self.language.spoken_syllables(self._line(word)))
                )
                require(whole or not required, f"'{word[:LONGEST]}' cannot be included as one word")
                if whole and (required or not self.barred(word)):
                    typed = word.istitle() and (required or found[1] is None) and keys[0].key not in self.SMALL_WORDS
                    known = (one for one in (word.lower(), word.capitalize()) if one in self._counts)
                    words.append(word if typed else next(known, word))
        return list(dict.fromkeys(words))

    def _line(self, text: str) -> Line:
        return Line(text, self.language.standard_lexicon())

    @cached_property
    def _barred(self) -> re.Pattern[str]:
        return re.compile("|".join(codecs.decode(self.BARRED, "rot13").split()))

    def barred(self, word: str) -> bool:
        return bool(self._barred.fullmatch(word.casefold()))

    def first_sound(self, phones: Phones) -> str:
        return phones[0].rstrip("012")

    def may_be_noun(self, key: str) -> bool:
        """Only English puts an adjective last for the sake of a rhyme alone."""
        return False

    def may_precede(self, key: str, vowel: bool) -> bool:
        return True

    def is_known(self, keys: Sequence[str]) -> bool:
        """There is no list of famous lines. The writer notices a recital by its lack of surprise."""
        return False
