"""What every language's lexicon does alike."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Self

from rondel.languages.sounds import Phones, Pronunciation


class CachedLexicon:
    """A language gives `code` and `_plain`, and `_pronunciations` if verse may say a word otherwise than speech."""

    code: str

    def __init__(self, corrections: Mapping[str, tuple[Phones, ...]] | None = None, accent: str = "") -> None:
        self.corrections, self.accent = corrections or {}, accent
        self.plain = lru_cache(maxsize=2**14)(self._plain)
        self.pronunciations = lru_cache(maxsize=2**14)(self._pronunciations)

    @classmethod
    def shared(cls, corrections: Mapping[str, tuple[Phones, ...]], accent: str = "") -> Self:
        """One for all who ask for the same, so that no word is worked out twice."""
        kind: Any = cls
        lexicon: Self = _shared(kind, tuple(corrections.items()), accent)
        return lexicon

    def __reduce__(self) -> tuple[object, ...]:
        """For another process, which then keeps one for all the work that it is sent."""
        return self.shared, (self.corrections, self.accent)

    def knows(self, word: str) -> bool:
        """Whether its sound is no guess."""
        return True

    def is_restressed(self, word: str) -> bool:
        """Whether the user or the accent gives it other stresses than the dictionary does."""
        return word in self.corrections

    def spells(self, word: str) -> bool:
        """Whether the writer may spell a word so."""
        return True

    def _plain(self, word: str) -> tuple[Phones, ...]:
        """The pronunciations of ordinary speech, the usual one first."""
        raise NotImplementedError

    def _pronunciations(self, word: str) -> tuple[Pronunciation, ...]:
        return tuple(map(Pronunciation, self.plain(word)))


@lru_cache(maxsize=8)
def _shared(kind: Any, corrections: tuple[tuple[str, tuple[Phones, ...]], ...], accent: str) -> Any:
    return kind(dict(corrections), accent)
