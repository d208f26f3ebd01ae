"""English, as a `Language`."""

from rondel.languages.en import diction, facts, prompts
from rondel.languages.en.detection import require_language
from rondel.languages.en.lexicon import load_lexicon, standard_lexicon
from rondel.languages.en.rhyme_book import find_rhymes
from rondel.languages.en.rhymes import near_rhyme, rhyme, rhyme_kind, rhyming_pairs, same_end_word
from rondel.languages.en.rhymes.ending import ending
from rondel.languages.en.scansion import judge_meter, read_in, review_meter, scan, shared_meter
from rondel.languages.en.scansion.judge import spoken_syllables
from rondel.languages.en.sung import sung_syllables
from rondel.languages.en.words import split_words

__all__ = [
    "diction", "ending", "facts", "find_rhymes", "judge_meter", "load_lexicon", "near_rhyme", "prompts", "read_in",
    "require_language", "review_meter", "rhyme", "rhyme_kind", "rhyming_pairs", "same_end_word", "scan", "shared_meter",
    "split_words", "spoken_syllables", "standard_lexicon", "sung_syllables",
]  # fmt: skip
