"""The German words that matter to a fact."""

from rondel.languages.de.diction import diction
from rondel.languages.de.numbers import spell_number
from rondel.languages.listed.facts import ListedFacts
from rondel.languages.sounds import word_set

facts = ListedFacts(
    diction,
    denials=word_set("nicht nie niemals niemand nichts kein keine keinen keinem keiner ohne"),
    numbers=frozenset(word.casefold() for number in (*range(2, 101), 1000) for word in spell_number(str(number))),
    slight=word_set("sein haben werden machen gehen heissen immer lang lange jetzt gern gerne viel ganz wieder"),
    invented=word_set(
        """krank krankheit krebs schmerz wunde blut töten krieg hölle hass scheidung ehefrau ehemann sohn tochter mutter
        vater mama papa bruder schwester onkel tante neffe nichte enkel oma opa witwe baby braut bräutigam"""
    ),
    death=word_set("sterben starb gestorben tot tod grab beerdigung begraben sarg trauer trauern gedenken"),
)  # fmt: skip
