"""A line of verse: the part that verse's traits and relations speak of."""

from dataclasses import dataclass, field
from functools import cached_property

from rondel.languages.en.lexicon import Lexicon
from rondel.languages.en.words import Word, split_words


@dataclass(frozen=True)
class Line:
    text: str
    lexicon: Lexicon = field(repr=False)

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return split_words(self.text)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(word.key for word in self.words)

    @property
    def end_word(self) -> str:
        return self.keys[-1] if self.keys else ""
