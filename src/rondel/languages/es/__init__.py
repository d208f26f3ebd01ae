"""Spanish, as a `Language`."""

from functools import partial

from rondel.languages.es.diction import diction
from rondel.languages.es.facts import facts
from rondel.languages.es.judge import judge_meter, own_meter, review_meter, shared_meter, spoken_syllables
from rondel.languages.es.lexicon import load_lexicon, standard_lexicon
from rondel.languages.es.numbers import spelled_out
from rondel.languages.es.prompts import prompts
from rondel.languages.es.rhymes import EAR, ending, rhyme, rhyme_kind
from rondel.languages.es.scansion import read_in, scan
from rondel.languages.es.sung import sung_syllables
from rondel.languages.es.words import split_words
from rondel.languages.listed import rhyme_book

NAME = "Spanish"
find_rhymes = partial(rhyme_book.find_rhymes, diction)
rhyming_pairs = EAR.rhyming_pairs

__all__ = [
    "NAME", "diction", "ending", "facts", "find_rhymes", "judge_meter", "load_lexicon", "own_meter", "prompts",
    "read_in", "review_meter", "rhyme", "rhyme_kind", "rhyming_pairs", "scan", "shared_meter", "spelled_out",
    "split_words", "spoken_syllables", "standard_lexicon", "sung_syllables",
]  # fmt: skip
