"""What may be asked of the inside of a line: how it opens and closes, and the sounds that come again in it."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import takewhile

from rondel.errors import require
from rondel.form import Relation, Trait, TraitValue, Verdict
from rondel.form.domain import switch
from rondel.languages import Line

PHRASE = 2  # words that make a repeated opening or closing
MOST_ALLITERATED = 6


def shared_close(a: Line, b: Line) -> int:
    """The words at their ends that two lines have in common."""
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(a.keys[::-1], b.keys[::-1]))))


def same_opening(a: Line, b: Line) -> float:
    return 1.0 if a.keys[:PHRASE] == b.keys[:PHRASE] else 0.7 * (a.keys[:1] == b.keys[:1])


def same_closing(a: Line, b: Line) -> float:
    return float(a.keys[-PHRASE:] == b.keys[-PHRASE:])


def opening_words(a: Line, b: Line) -> float:
    return float(bool(a.keys) and a.keys == b.keys[: len(a.keys)])


def _before_close(a: Line, b: Line) -> tuple[Line, Line]:
    shared = shared_close(a, b)
    first, second = (Line(" ".join(line.keys[: len(line.keys) - shared]), line.lexicon) for line in (a, b))
    return first, second


def rhyme_before(a: Line, b: Line) -> float:
    """A ghazal's: the lines close on the same words, and rhyme just before them. By licence, they only close alike."""
    return max(a.language.rhyme(*_before_close(a, b)), 0.6) if shared_close(a, b) else 0.0


def long_rhyme(a: Line, b: Line) -> float:
    ends = [line.language.ending(line) for line in (a, b)]
    several = all(end.weak or set(end.joined) & {*other.rimes, *other.joined} for end, other in (ends, ends[::-1]))
    return a.language.rhyme(a, b) * several


def _explain_opening(a: Line, b: Line) -> str:
    return f"{'opens' if same_opening(a, b) == 1 else 'does not open'} with '{' '.join(b.keys[:PHRASE])}'"


def _explain_closing(a: Line, b: Line) -> str:
    return f"{'closes' if same_closing(a, b) else 'does not close'} with '{' '.join(b.keys[-PHRASE:])}'"


def _explain_opening_words(a: Line, b: Line) -> str:
    return f"{'is' if opening_words(a, b) else 'is not'} the opening words of '{b.text}'"


def _explain_before(a: Line, b: Line) -> str:
    if not shared_close(a, b):
        return f"does not close with '{b.end_word}'"
    word, other = (line.end_word for line in _before_close(a, b))
    return f"before its refrain, '{word}' {'rhymes' if rhyme_before(a, b) > 0.6 else 'does not rhyme'} with '{other}'"


def _explain_long(a: Line, b: Line) -> str:
    return f"'{a.end_word}' {'rhymes' if long_rhyme(a, b) else 'does not rhyme'} with '{b.end_word}' over two syllables"


def alliterating(line: Line) -> list[str]:
    """The largest set of its words, small ones aside, that begin with one sound."""
    by_sound = defaultdict(list)
    for key in dict.fromkeys(line.keys):
        if key not in line.language.diction.SMALL_WORDS:
            by_sound[line.language.diction.first_sound(line.lexicon.plain(key)[0])].append(key)
    return max(by_sound.values(), key=len, default=[])


def _judge_alliteration(line: Line, traits: Mapping[str, TraitValue]) -> Verdict:
    found, wanted = alliterating(line), int(traits["alliteration"])
    if len(found) >= wanted:
        return Verdict(1, f"alliterates on {', '.join(map(repr, found))}")
    return Verdict(0, f"needs {wanted} words that begin with one sound, and has {len(found) if found[1:] else 'none'}")


def _judge_internal_rhyme(line: Line, traits: Mapping[str, TraitValue]) -> Verdict:
    inner = [key for key in line.keys[:-1] if key != line.end_word and key not in line.language.diction.NEVER_LAST]
    degree, word = max(((line.language.rhyme(Line(key, line.lexicon), line), key) for key in inner), default=(0, ""))
    if degree or not traits["internal_rhyme"]:
        return Verdict(degree, f"'{word}' rhymes with '{line.end_word}'") if traits["internal_rhyme"] else Verdict(1)
    return Verdict(0, f"has no word inside it that rhymes with '{line.end_word}'")


def _judge_initial(line: Line, traits: Mapping[str, TraitValue]) -> Verdict:
    wanted, first = str(traits["initial"]).upper(), "".join(line.keys[:1]).lstrip("'")[:1].upper()
    return Verdict(1, f"begins with {wanted}") if first == wanted else Verdict(0, f"begins with {first}, not {wanted}")


def _letter(value: TraitValue) -> None:
    known = isinstance(value, str) and len(value) == 1 and value.isascii() and value.isalpha()
    require(known, f"an initial is one letter from A to Z, not {value!r}")


def _words(value: TraitValue) -> None:
    known = type(value) is int and 2 <= value <= MOST_ALLITERATED
    require(known, f"alliteration is a number of words from 2 to {MOST_ALLITERATED}, not {value!r}")


# They weigh nothing when lines are grouped.
INNER_RELATIONS: dict[str, Relation[Line]] = {
    "long-rhyme": Relation(long_rhyme, 0, _explain_long, ("rhyme", "near-rhyme"), transitive=True),
    "same-opening": Relation(same_opening, 0, _explain_opening, transitive=True),
    "same-closing": Relation(same_closing, 0, _explain_closing, ("same-end-word",), transitive=True),
    "opening-words": Relation(opening_words, 0, _explain_opening_words),
    "rhyme-before": Relation(rhyme_before, 0, _explain_before, ("same-end-word",), transitive=True),
}
INNER_TRAITS: dict[str, Trait[Line]] = {
    "initial": Trait(_letter, _judge_initial),
    "alliteration": Trait(_words, _judge_alliteration),
    "internal_rhyme": Trait(switch, _judge_internal_rhyme),
}
