"""Which lines rhyme, and how."""

from rondel.languages.en.rhymes.kinds import near_rhyme, rhyme, rhyme_kind, same_end_word
from rondel.languages.en.rhymes.scheme import rhyming_pairs

__all__ = ["near_rhyme", "rhyme", "rhyme_kind", "rhyming_pairs", "same_end_word"]
