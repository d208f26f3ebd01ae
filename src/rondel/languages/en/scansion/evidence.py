"""What the words of a line say about its beats, before any meter is assumed."""

from functools import lru_cache
from math import exp, log
from operator import itemgetter
from typing import NamedTuple

from rondel.languages import Lexicon, Line, Pronunciation
from rondel.languages.en.lexicon.elision import CHANGE_COSTS
from rondel.languages.en.lexicon.sound import is_vowel
from rondel.languages.en.tables import look_up
from rondel.languages.en.words import FUNCTION_WORDS

Shifts = tuple[tuple[float, float], tuple[float, float]]

# The log-odds that a syllable takes the beat, in duple and in triple meter, by its kind. The corpus
# refines them for each common word.
ODDS = {
    "function": (-1.2, -2.6),
    "content": (1.5, 0.7),
    "main": (4.8, 3.4),
    "function-main": (3.0, 0.6),
    "lesser": (2.2, -0.2),
    "lesser-beside": (-2.2, -2.6),
    "weak": (-5.2, -5.6),
    "weak-apart": (0.8, -2.6),
}
# What its place adds to the odds of a monosyllable, in duple and in triple meter: a function word's, and another's.
INSIDE: Shifts = ((0.0, 0.0), (0.0, 0.0))
FIRST: Shifts = ((0.0, 0.0), (1.4, -0.7))  # it inverts an iamb, and is swept over by an anapest
BEFORE_PAUSE: Shifts = ((0.9, 0.9), (0.9, 0.9))
LAST: Shifts = ((0.9, 0.9), (0.9, 3.0))
RUN_TOGETHER = 2.2  # the cost of "th' expense" where it is printed "the expense"
GUESSED = 0.35  # how far the stresses of an unknown word are trusted
MAX_READINGS = 12
MAX_COST = 8.5


class WordStress(NamedTuple):
    """One way to say a word: its cost in nats, and each syllable's odds in duple and in triple meter."""

    stress: str
    change: str
    cost: float
    odds: tuple[tuple[float, float], ...]


class Reading(NamedTuple):
    """One way for each word of a line."""

    cost: float
    ways: tuple[WordStress, ...]


def kinds(word: str, stress: str) -> list[str]:
    function = word in FUNCTION_WORDS
    if len(stress) == 1:
        return ["function" if function else "content"]
    result = []
    for place, digit in enumerate(stress):
        beside = stress[max(place - 1, 0) : place] + stress[place + 1 : place + 2]
        if digit == "1":
            result.append("function-main" if function else "main")
        elif digit == "2":
            result.append("lesser-beside" if "1" in beside else "lesser")
        else:
            result.append("weak" if beside.strip("0") else "weak-apart")
    return result


def prior_ways(word: str, pronunciations: tuple[Pronunciation, ...]) -> list[WordStress]:
    """A way for each pattern of stress, judged by the kinds of its syllables alone."""
    found: dict[str, WordStress] = {}
    for number, sound in enumerate(pronunciations):
        stress = "1" if len(sound.stress) == 1 else sound.stress
        cost = CHANGE_COSTS[sound.change] + 0.2 * (number > 0)
        if stress not in found or cost < found[stress].cost:
            found[stress] = WordStress(stress, sound.change, cost, tuple(ODDS[kind] for kind in kinds(word, stress)))
    return list(found.values())


@lru_cache(maxsize=2**14)
def ways(word: str, lexicon: Lexicon) -> tuple[WordStress, ...]:
    if (learned := look_up("beats", word)) and not lexicon.is_restressed(word):
        rows = ((stress, [*map(float, figures)]) for stress, *figures in (row.split(" ") for row in learned.split("|")))
        found = [WordStress(stress, "", row[0], tuple(zip(row[1::2], row[2::2]))) for stress, row in rows]
    else:
        found = prior_ways(word, lexicon.pronunciations(word))
        if not lexicon.knows(word):  # a name, whose stress is little more than a guess
            found = [way._replace(odds=tuple((GUESSED * a, GUESSED * b) for a, b in way.odds)) for way in found]
    least = min(way.cost for way in found)
    return tuple(way._replace(cost=way.cost - least) for way in found) if least else tuple(found)


def readings(line: Line) -> list[Reading]:
    """The likeliest ways to say the line, the cheapest first."""
    found: list[tuple[float, tuple[WordStress, ...]]] = [(0.0, ())]
    for at, (word, following) in enumerate(zip(line.words, [*line.keys[1:], ""])):
        runs_on = following and (word.key in ("the", "to") or word.key[-1] == "y")
        before_vowel = bool(runs_on) and is_vowel(line.lexicon.plain(following)[0][0])
        place = LAST if not following else BEFORE_PAUSE if word.pause else INSIDE if at else FIRST
        options = _in_place(word.key, line.lexicon, place, before_vowel)
        found = [
            (cost + way.cost, (*said, way)) for cost, said in found for way in options if cost + way.cost < MAX_COST
        ]
        if len(options) > 1:
            found = sorted(found, key=itemgetter(0))[:MAX_READINGS]
    return [Reading(*reading) for reading in found]


@lru_cache(maxsize=2**14)
def _in_place(word: str, lexicon: Lexicon, place: Shifts, before_vowel: bool) -> list[WordStress]:
    options = [_shifted(way, place[word not in FUNCTION_WORDS]) for way in ways(word, lexicon)]
    if before_vowel and word in ("the", "to"):
        options.append(WordStress("", "elided", RUN_TOGETHER + (word == "to"), ()))
    elif before_vowel and options[0].stress.endswith("0"):  # many a
        cost = RUN_TOGETHER * (0.3 if word == "many" else 1.5)
        options.append(WordStress(options[0].stress[:-1], "elided", cost, options[0].odds[:-1]))
    return options


def _shifted(way: WordStress, by: tuple[float, float]) -> WordStress:
    if len(way.odds) != 1:
        return way
    duple, triple = way.odds[0]
    return way._replace(odds=((duple + by[0], triple + by[1]),))


def probability(odds: float) -> float:
    return 1 / (1 + exp(-odds))


def log_odds(chance: float) -> float:
    return log(chance / (1 - chance))
