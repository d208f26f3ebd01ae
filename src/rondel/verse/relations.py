"""The relations between two lines. Their language says what counts as a rhyme or as the same meter."""

from rondel.form import Relation
from rondel.languages import Line
from rondel.verse.inside import INNER_RELATIONS

# The relations that give two lines the same words, the same last word, the same rhyme, and the same letter in a scheme.
SAME_LINE = ("identical",)
SAME_WORD = (*SAME_LINE, "same-end-word", "same-closing", "rhyme-before")
SAME_RHYME = (*SAME_WORD, "rhyme", "long-rhyme")
ECHOES = (*SAME_RHYME, "near-rhyme")


def identical(a: Line, b: Line) -> float:
    """1 for the same words, whatever the punctuation. A refrain may, by licence, vary a word in three."""
    if a.keys == b.keys:
        return 1.0
    kept = sum(min(a.keys.count(word), b.keys.count(word)) for word in set(a.keys))
    return 0.7 if a.end_word == b.end_word and kept >= 0.66 * max(len(a.keys), len(b.keys)) else 0.0


def rhyme(a: Line, b: Line) -> float:
    return a.language.rhyme(a, b)


def near_rhyme(a: Line, b: Line) -> float:
    """1 for any kind of rhyme between different words."""
    return {"": 0.0, "identical": 0.6}.get(rhyme_kind(a, b), 1.0)


def same_end_word(a: Line, b: Line) -> float:
    if a.end_word == b.end_word:
        return 1.0
    shorter, longer = sorted((a.end_word, b.end_word), key=len)
    return 0.7 if longer in (shorter + "s", shorter + "es", shorter + "'s") else 0.0


def rhyme_kind(a: Line, b: Line) -> str:
    return a.language.rhyme_kind(a, b)


def _explain_rhyme(a: Line, b: Line) -> str:
    word, other, kind = a.end_word, b.end_word, rhyme_kind(a, b)
    if kind == "identical":
        return f"'{word}' is rhymed with itself"
    if kind == "perfect":
        return f"'{word}' rhymes with '{other}'"
    if rhyme(a, b):
        return f"'{word}' makes {'an' if kind[0] in 'aeiou' else 'a'} {kind} rhyme with '{other}'"
    if kind == "assonant":
        return f"'{word}' shares only its vowels with '{other}'"
    return f"'{word}' does not rhyme with '{other}'"


def _explain_near(a: Line, b: Line) -> str:
    if near_rhyme(a, b) and not rhyme(a, b):
        kind = "an assonance" if rhyme_kind(a, b) == "assonant" else "a near rhyme"
        return f"'{a.end_word}' makes {kind} with '{b.end_word}'"
    return _explain_rhyme(a, b)


def _explain_identical(a: Line, b: Line) -> str:
    return f"{ {1.0: 'repeats', 0.0: 'does not repeat'}.get(identical(a, b), 'varies') } '{b.text}'"


def _explain_end_word(a: Line, b: Line) -> str:
    return f"ends on '{a.end_word}', " + ("again" if a.end_word == b.end_word else f"not on '{b.end_word}'")


def _explain_meter(a: Line, b: Line) -> str:
    return f"{'shares' if a.language.shared_meter(a, b) else 'does not share'} the meter of '{b.text}'"


RHYMES = ("rhyme", "near-rhyme")  # a line that ends as another does echoes it, but no word rhymes with itself
RELATIONS: dict[str, Relation[Line]] = {
    "identical": Relation(identical, 2.0, _explain_identical, ("same-end-word", *RHYMES, "meter"), transitive=True),
    "same-end-word": Relation(same_end_word, 1.0, _explain_end_word, RHYMES, excludes=RHYMES, transitive=True),
    "rhyme": Relation(rhyme, 1.0, _explain_rhyme, ("near-rhyme",), transitive=True),
    "near-rhyme": Relation(near_rhyme, 1.0, _explain_near, transitive=True),
    "meter": Relation(lambda a, b: a.language.shared_meter(a, b), 0.25, _explain_meter, transitive=True),
    **INNER_RELATIONS,
}
