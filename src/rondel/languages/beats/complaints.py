"""Say in plain words why a line does not keep its meter, or keeps it only by licence."""

from collections.abc import Sequence

from rondel.languages import Line
from rondel.languages.beats.lattice import Scanned
from rondel.languages.beats.prosody import prosody_of
from rondel.languages.meter import syllables_in_words
from rondel.languages.syllables import CLASHES

PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def liberty(path: Scanned, patterns: Sequence[str]) -> str:
    """How a reading differs from the nearest of the meter's own patterns."""
    body = path.stress.rstrip("0")
    nearest = min(patterns, key=lambda one: (abs(len(one.rstrip("0")) - len(body)), abs(len(one) - len(path.stress))))
    plain, found = nearest.rstrip("0"), []
    if off := len(body) - len(plain):
        where = " at its start" * (plain.endswith(body) or body.endswith(plain))
        found.append(f"{syllables_in_words(abs(off))} {'more' if off > 0 else 'fewer'}{where}")
    elif any(asked not in (beat, "x") for asked, beat in zip(plain, body)):
        found.append("an inverted foot")
    if tail := len(path.stress) - len(body) - len(nearest) + len(plain):
        found.append("a weak syllable at its end" if tail > 0 else "a strong ending")
    return " and ".join(found) or "a word stressed or said otherwise than in speech"


def wrenched(line: Line, pattern: str) -> str:
    """The first words that stand against the beats of the pattern. A line may open on an inverted foot."""
    beats = iter(pattern)
    long, short = [], []
    for at, word in enumerate(line.keys):
        stress = line.lexicon.pronunciations(word)[0].stress
        placed = set(zip(prosody_of(line.lexicon).kinds(word, stress), beats))
        if len(stress) > 1 and placed & CLASHES and "1" in stress[: len(PLACES)]:
            long.append((not at, f"'{word}' is stressed on its {PLACES[stress.index('1')]} syllable"))
        elif placed & {("function", "1"), ("content", "0")}:
            short.append(f"the beat {'falls on' if ('function', '1') in placed else 'misses'} '{word}'")
    if named := [text for opens, text in long if not opens or len(long) == 1]:
        return " and ".join(named[:2]) + ", against the beat"
    return ", and ".join(short[:2]) or "its stresses fall off the beat"
