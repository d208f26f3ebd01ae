"""All that differs between the languages that count beats. Each has its own as `PROSODY`, in its `prosody.py`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module

from rondel.languages import Lexicon
from rondel.languages.beats.meter_types import MeterType
from rondel.languages.meter import Meter
from rondel.languages.tables import Tables

Shifts = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Prosody:
    """Costs and odds are in nats. A pair of them is for duple and for triple meter."""

    tables: Tables  # "beats" has what a corpus says of each common word
    function_words: frozenset[str]
    change_costs: Mapping[str, float]  # of each licence that a `Pronunciation` may name
    slur_cost: Callable[[str, str, Lexicon], float]  # of running a word's last syllable into the next; 0 if it cannot
    odds: Mapping[str, tuple[float, float]]  # that a kind of syllable takes the beat
    # What its place adds to the odds of a function word of one syllable, and of any other.
    first: Shifts
    before_pause: Shifts
    last: Shifts
    meter_types: tuple[MeterType, ...]  # the last is free verse
    usual_lengths: tuple[float, ...]  # how common lines are of each number of beats, from none to more than eight
    free_verse: tuple[float, float]  # in its favour, for each word of a poem that rhymes, and of one that does not
    either_ending: bool = False  # whether a line may end on a beat or after it, with no licence, in any meter

    def kinds(self, word: str, stress: str) -> list[str]:
        """Of the word's syllables, as `syllables.py` names them."""
        function = word in self.function_words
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

    def patterns(self, meter: Meter, ending: str) -> tuple[str, ...]:
        weak = meter.patterns("feminine") if self.either_ending and not ending else ()
        return tuple(dict.fromkeys(meter.patterns(ending) + weak))


@lru_cache(maxsize=8)
def prosody_of(lexicon: Lexicon) -> Prosody:
    prosody: Prosody = import_module(f"rondel.languages.{lexicon.code}.prosody").PROSODY
    return prosody
