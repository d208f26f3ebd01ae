"""The Spanish words that matter to a fact."""

from rondel.languages.es.diction import diction
from rondel.languages.es.numbers import HUNDREDS, SMALL, TENS
from rondel.languages.listed.facts import ListedFacts
from rondel.languages.sounds import word_set

facts = ListedFacts(
    diction,
    denials=word_set("no nunca jamás nadie nada ni ningún ninguna ninguno tampoco sin"),
    numbers=word_set(f"{SMALL} {TENS} {HUNDREDS} cien mil millón") - {"cero", "uno"},
    slight=word_set("ser estar haber tener hacer ir llevar siempre solo mucho todo durante ahora otro"),
    invented=word_set(
        """enfermo enfermedad cáncer dolor herida sangre matar guerra infierno odio divorcio esposo esposa marido hijo
        hija madre padre mamá papá hermano hermana tío tía primo sobrino nieto nieta abuelo abuela viuda bebé novia
        novio"""
    ),
    death=word_set("morir muerto muerte fallecer tumba funeral entierro enterrar ataúd luto difunto memoria"),
)  # fmt: skip
