"""How words sound: the dictionary, the forms derived from it, guesses, and what poets do to words."""

from rondel.languages.en.lexicon.lookup import EnglishLexicon, load_lexicon, standard_lexicon

__all__ = ["EnglishLexicon", "load_lexicon", "standard_lexicon"]
