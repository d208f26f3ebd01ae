"""What verse asks of a language, and a package for each language that Rondel has."""

from rondel.languages.choice import CODES, Lexicons
from rondel.languages.interface import Diction, Language, Lexicon, Line, language_of
from rondel.languages.sounds import Ending, Entry, Phones, Pronunciation, Rhyming, Sung, Word

__all__ = [
    "CODES", "Diction", "Ending", "Entry", "Language", "Lexicon", "Lexicons", "Line", "Phones", "Pronunciation",
    "Rhyming", "Sung", "Word", "language_of",
]  # fmt: skip
