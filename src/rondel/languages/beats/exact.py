"""What it is to keep a meter exactly, with no licence but elision. The writer's masks are built on this."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from rondel.languages import Line, Pronunciation
from rondel.languages.beats.prosody import prosody_of
from rondel.languages.syllables import STRESSED, fits

ELISIONS = ("", "elided", "clipped", "drawn")


def exact_reading(line: Line, pattern: str, changes: Collection[str] = ELISIONS) -> tuple[Pronunciation, ...] | None:
    """One way to say the line that fills `pattern`, if it has any."""
    reached: dict[int, tuple[Pronunciation, ...]] = {0: ()}
    kinds = prosody_of(line.lexicon).kinds
    for word in line.keys:
        sounds = [sound for sound in line.lexicon.pronunciations(word) if sound.change in changes]
        further: dict[int, tuple[Pronunciation, ...]] = {}
        for place, said in reached.items():
            for sound in sounds:
                if fits(kinds(word, sound.stress), pattern[place:]):
                    further.setdefault(place + len(sound.stress), (*said, sound))
        reached = further
    return reached.get(len(pattern))


def misplaced(line: Line, said: Sequence[Pronunciation], pattern: str) -> int:
    """The stressed syllables off the beat that stand beside an unstressed one on it, the first syllable aside."""
    kinds = prosody_of(line.lexicon).kinds
    stressed = [kind in STRESSED for word, sound in zip(line.keys, said) for kind in kinds(word, sound.stress)]
    found = set()
    for a, b in pairwise(range(1, len(pattern))):
        for off, on in ((a, b), (b, a)):
            if (pattern[off], pattern[on]) == ("0", "1") and stressed[off] and not stressed[on]:
                found.add(off)
    return len(found)
