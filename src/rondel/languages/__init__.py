"""What verse asks of a language, and a package for each language that Rondel has."""

from rondel.languages.interface import Diction, Language, Lexicon, Line, language_of, load_lexicon
from rondel.languages.sounds import Ending, Entry, Phones, Pronunciation, Rhyming, Sung, Word

__all__ = [
    "Diction", "Ending", "Entry", "Language", "Lexicon", "Line", "Phones", "Pronunciation", "Rhyming", "Sung", "Word",
    "language_of", "load_lexicon",
]  # fmt: skip
