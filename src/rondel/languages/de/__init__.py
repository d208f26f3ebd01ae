"""German, as a `Language`."""

from rondel.languages.beats.judge import judge_meter, own_meter, review_meter, shared_meter, spoken_syllables
from rondel.languages.beats.poem import read_in, scan
from rondel.languages.de.lexicon import load_lexicon, standard_lexicon
from rondel.languages.de.rhymes import EAR, ending, rhyme, rhyme_kind
from rondel.languages.de.words import split_words

NAME = "German"
rhyming_pairs = EAR.rhyming_pairs

__all__ = [
    "NAME", "ending", "judge_meter", "load_lexicon", "own_meter", "read_in", "review_meter", "rhyme", "rhyme_kind",
    "rhyming_pairs", "scan", "shared_meter", "split_words", "spoken_syllables", "standard_lexicon",
]  # fmt: skip
