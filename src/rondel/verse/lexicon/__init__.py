"""How words sound: the dictionary, the forms derived from it, guesses, and what poets do to words."""

from rondel.verse.lexicon.lookup import Lexicon, load_lexicon
from rondel.verse.lexicon.sound import Pronunciation

__all__ = ["Lexicon", "Pronunciation", "load_lexicon"]
