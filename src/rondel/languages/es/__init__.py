"""Spanish, as a `Language`."""

from rondel.languages.es.judge import judge_meter, own_meter, review_meter, shared_meter, spoken_syllables
from rondel.languages.es.lexicon import load_lexicon, standard_lexicon
from rondel.languages.es.rhymes import EAR, ending, rhyme, rhyme_kind
from rondel.languages.es.scansion import read_in, scan
from rondel.languages.es.words import split_words

NAME = "Spanish"
rhyming_pairs = EAR.rhyming_pairs

__all__ = [
    "NAME", "ending", "judge_meter", "load_lexicon", "own_meter", "read_in", "review_meter", "rhyme",
    "rhyme_kind", "rhyming_pairs", "scan", "shared_meter", "split_words", "spoken_syllables", "standard_lexicon",
]  # fmt: skip
