"""What verse asks of a language, and a package for each language that Rondel has."""

from rondel.languages.interface import Diction, Language, Lexicon, Line, language_of, load_lexicon
from rondel.languages.sounds import Ending, Entry, Phones, Pronunciation, Sung, Word

__all__ = [
    "Diction", "Ending", "Entry", "Language", "Lexicon", "Line", "Phones", "Pronunciation", "Sung", "Word",
    "language_of", "load_lexicon",
]  # fmt: skip
