"""Which lines rhyme, and how."""

from collections.abc import Sequence

from rondel.languages import Line
from rondel.languages.en.rhymes.ending import ending
from rondel.languages.en.rhymes.kinds import rhyme, rhyme_kind
from rondel.languages.en.rhymes.score import Array, encode, scorer
from rondel.languages.en.tables import TABLES
from rondel.languages.schemes import Ear, Places

__all__ = ["rhyme", "rhyme_kind", "rhyming_pairs"]


def _scores(lines: Sequence[Line], later: Places, earlier: Places) -> Array:
    codes = encode(list(map(ending, lines)))
    return scorer()(codes[later], codes[earlier])


EAR = Ear(TABLES, _scores)
rhyming_pairs = EAR.rhyming_pairs
