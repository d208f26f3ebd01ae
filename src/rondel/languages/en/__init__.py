"""English, as a `Language`."""

from rondel.languages.beats.judge import judge_meter, own_meter, review_meter, shared_meter, spoken_syllables
from rondel.languages.beats.poem import read_in, scan
from rondel.languages.en import diction, facts, prompts
from rondel.languages.en.lexicon import load_lexicon, standard_lexicon
from rondel.languages.en.rhyme_book import find_rhymes
from rondel.languages.en.rhymes import rhyme, rhyme_kind, rhyming_pairs
from rondel.languages.en.rhymes.ending import ending
from rondel.languages.en.sung import sung_syllables
from rondel.languages.en.words import spelled_out, split_words

NAME = "English"

__all__ = [
    "NAME", "diction", "ending", "facts", "find_rhymes", "judge_meter", "load_lexicon", "own_meter", "prompts",
    "read_in", "review_meter", "rhyme", "rhyme_kind", "rhyming_pairs", "scan", "shared_meter", "spelled_out",
    "split_words", "spoken_syllables", "standard_lexicon", "sung_syllables",
]  # fmt: skip
