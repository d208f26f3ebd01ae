"""What verse asks of a language. A language is a package, such as `en`, that has the names of `Language`."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from typing import Protocol

from rondel.files import StrPath
from rondel.form import Slot, TraitValue, Verdict
from rondel.languages.meter import Meter
from rondel.languages.sounds import Ending, Entry, Phones, Pronunciation, Sung, Word

Traits = Mapping[str, TraitValue]


class Lexicon(Protocol):
    """How the words of the language `code` are said, with the user's `corrections`."""

    code: str
    corrections: Mapping[str, tuple[Phones, ...]]

    def __hash__(self) -> int: ...
    def knows(self, word: str) -> bool: ...
    def plain(self, word: str, /) -> tuple[Phones, ...]: ...
    def pronunciations(self, word: str, /) -> tuple[Pronunciation, ...]: ...


@dataclass(frozen=True)
class Line:
    """The part that verse's traits and relations speak of."""

    text: str
    lexicon: Lexicon = field(repr=False)

    @property
    def language(self) -> "Language":
        return language_of(self.lexicon.code)

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return self.language.split_words(self.text)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(word.key for word in self.words)

    @property
    def end_word(self) -> str:
        return self.keys[-1] if self.keys else ""


class ScannedLine(Protocol):
    """A digit a syllable, 1 on the beat: for the whole line, and cut by word."""

    @property
    def stress(self) -> str: ...
    @property
    def by_word(self) -> list[str]: ...


class ScannedPoem(Protocol):
    """`prevailing` is None for free verse. `traits` are the strictest that each line keeps."""

    @property
    def paths(self) -> Sequence[ScannedLine]: ...
    @property
    def meters(self) -> list[Meter]: ...
    @property
    def prevailing(self) -> Meter | None: ...
    @property
    def loose(self) -> bool: ...
    def traits(self) -> list[dict[str, TraitValue]]: ...


class Prompts(Protocol):
    """What a model is shown. `VOICES` has the heading that each voice's poems stand under."""

    VOICES: dict[str, str]
    STYLE_HEADING: str
    SUBJECTS: list[str]
    RELATED_WORDS: str
    ANY_TOPIC: str

    def voice_for(self, topic: str, form_name: str) -> str: ...
    def example(self, voice: str, meter: Meter) -> str: ...
    def heading(self, topic: str) -> str: ...


class Diction(Protocol):
    """What only the writer needs to know of words. `en/diction.py` says what each list is."""

    FUNCTION_WORDS: frozenset[str]
    SMALL_WORDS: frozenset[str]
    EVERYDAY_WORDS: frozenset[str]
    NEVER_LAST: frozenset[str]
    HOMOGRAPHS: frozenset[str]
    ADJECTIVES: frozenset[str]
    NOT_NAMES: frozenset[str]
    COMMONEST_OPENING: str
    CHANGE_COSTS: dict[str, float]

    def word_counts(self) -> Mapping[str, int]: ...
    def entries(self, key: str, lexicon: Lexicon) -> Iterator[Entry]: ...
    def kinds(self, word: str, stress: str) -> list[str]: ...
    def strain(self, line: Line, meter: Meter) -> tuple[float, int] | None: ...
    def own_words(self, texts: Iterable[str], required: bool = False) -> list[str]: ...
    def stem(self, word: str) -> str: ...
    def with_inflections(self, words: Collection[str]) -> set[str]: ...
    def may_be_noun(self, key: str) -> bool: ...
    def may_precede(self, key: str, vowel: bool) -> bool: ...
    def is_known(self, keys: Sequence[str]) -> bool: ...
    def barred(self, word: str) -> bool: ...


class Language(Protocol):
    """A relation gives 1 where it holds exactly, less where it holds by licence, and 0 where it does not."""

    @property
    def diction(self) -> Diction: ...
    @property
    def prompts(self) -> Prompts: ...
    def standard_lexicon(self) -> Lexicon: ...
    def load_lexicon(self, pronunciations: StrPath | None = None) -> Lexicon: ...
    def require_language(self, lines: Sequence[Line]) -> None: ...
    def split_words(self, text: str) -> tuple[Word, ...]: ...
    def spoken_syllables(self, line: Line) -> int: ...
    def sung_syllables(self, line: Line, traits: Traits) -> list[Sung]: ...
    def ending(self, line: Line) -> Ending: ...
    def rhyme_kind(self, a: Line, b: Line) -> str: ...
    def rhyme(self, a: Line, b: Line) -> float: ...
    def near_rhyme(self, a: Line, b: Line) -> float: ...
    def same_end_word(self, a: Line, b: Line) -> float: ...
    def shared_meter(self, a: Line, b: Line) -> float: ...
    def rhyming_pairs(self, stanzas: Sequence[Sequence[Line]], draft: bool = False) -> list[tuple[int, int]]: ...
    def scan(self, stanzas: Sequence[Sequence[Line]], rhymed: bool = True) -> ScannedPoem: ...
    def read_in(self, line: Line, traits: Traits) -> ScannedLine: ...
    def judge_meter(self, line: Line, traits: Traits) -> Verdict: ...
    def review_meter(self, lines: Sequence[Line], slots: Sequence[Slot]) -> list[Verdict]: ...


@cache
def language_of(code: str) -> Language:
    language: Language = import_module(f"rondel.languages.{code}")
    return language


def load_lexicon(pronunciations: StrPath | None = None, code: str = "en") -> Lexicon:
    """With the corrections in the user's standing file, and then those in `pronunciations`."""
    return language_of(code).load_lexicon(pronunciations)
