"""What the words of a line say about its beats, before any meter is assumed."""

from functools import lru_cache
from math import exp, log
from operator import itemgetter
from typing import NamedTuple

from rondel.languages import Lexicon, Line, Pronunciation
from rondel.languages.beats.prosody import Prosody, Shifts, prosody_of

INSIDE: Shifts = ((0.0, 0.0), (0.0, 0.0))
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


def prior_ways(word: str, pronunciations: tuple[Pronunciation, ...], prosody: Prosody) -> list[WordStress]:
    """A way for each pattern of stress, judged by the kinds of its syllables alone."""
    found: dict[str, WordStress] = {}
    for number, sound in enumerate(pronunciations):
        stress = "1" if len(sound.stress) == 1 else sound.stress
        cost = prosody.change_costs[sound.change] + 0.2 * (number > 0)
        if stress not in found or cost < found[stress].cost:
            odds = tuple(prosody.odds[kind] for kind in prosody.kinds(word, stress))
            found[stress] = WordStress(stress, sound.change, cost, odds)
    return list(found.values())


@lru_cache(maxsize=2**14)
def ways(word: str, lexicon: Lexicon) -> tuple[WordStress, ...]:
    prosody = prosody_of(lexicon)
    if (learned := prosody.tables.look_up("beats", word)) and not lexicon.is_restressed(word):
        rows = ((stress, [*map(float, figures)]) for stress, *figures in (row.split(" ") for row in learned.split("|")))
        found = [WordStress(stress, "", row[0], tuple(zip(row[1::2], row[2::2]))) for stress, row in rows]
    else:
        found = prior_ways(word, lexicon.pronunciations(word), prosody)
        if not lexicon.knows(word):  # a name, whose stress is little more than a guess
            found = [way._replace(odds=tuple((GUESSED * a, GUESSED * b) for a, b in way.odds)) for way in found]
    least = min(way.cost for way in found)
    return tuple(way._replace(cost=way.cost - least) for way in found) if least else tuple(found)


def readings(line: Line) -> list[Reading]:
    """The likeliest ways to say the line, the cheapest first."""
    found: list[tuple[float, tuple[WordStress, ...]]] = [(0.0, ())]
    prosody = prosody_of(line.lexicon)
    for at, (word, following) in enumerate(zip(line.words, [*line.keys[1:], ""])):
        slur = prosody.slur_cost(word.key, following, line.lexicon) if following else 0
        place = (
            prosody.last if not following else prosody.before_pause if word.pause else INSIDE if at else prosody.first
        )
        options = _in_place(word.key, line.lexicon, place, slur)
        found = [
            (cost + way.cost, (*said, way)) for cost, said in found for way in options if cost + way.cost < MAX_COST
        ]
        if len(options) > 1:
            found = sorted(found, key=itemgetter(0))[:MAX_READINGS]
    return [Reading(*reading) for reading in found]


@lru_cache(maxsize=2**14)
def _in_place(word: str, lexicon: Lexicon, place: Shifts, slur: float) -> list[WordStress]:
    options = [_shifted(way, place[word not in prosody_of(lexicon).function_words]) for way in ways(word, lexicon)]
    if slur:
        options.append(WordStress(options[0].stress[:-1], "elided", slur, options[0].odds[:-1]))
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
