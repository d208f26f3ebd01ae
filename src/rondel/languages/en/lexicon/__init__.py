"""How words sound: the dictionary, the forms derived from it, guesses, and what poets do to words."""

from rondel.languages.en.lexicon.lookup import Lexicon, load_lexicon
from rondel.languages.en.lexicon.sound import Pronunciation

__all__ = ["Lexicon", "Pronunciation", "load_lexicon"]
