"""Which lines rhyme, and how."""

from rondel.languages.en.rhyme.kinds import near_rhyme, rhyme, rhyme_kind
from rondel.languages.en.rhyme.scheme import hear_schemes

__all__ = ["hear_schemes", "near_rhyme", "rhyme", "rhyme_kind"]
