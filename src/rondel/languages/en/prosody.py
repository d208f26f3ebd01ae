"""How English words fall against the beat, and the meters that its poets use."""

from rondel.languages import Lexicon
from rondel.languages.beats.evidence import ways
from rondel.languages.beats.meter_types import MeterType
from rondel.languages.beats.prosody import Prosody
from rondel.languages.en.lexicon.elision import CHANGE_COSTS
from rondel.languages.en.lexicon.sound import is_vowel
from rondel.languages.en.tables import TABLES
from rondel.languages.en.words import FUNCTION_WORDS

RUN_TOGETHER = 2.2  # the cost of "th' expense" where it is printed "the expense"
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
METER_TYPES = (
    MeterType("iambic", False, 0.55, (0.006, 0.9, 0.004), (0.001, 0.98, 0.015, 0), (0.93, 0.068, 0.002), (0.1, 0.025)),
    MeterType("iambic", True, 0.12, (0.08, 0.73, 0.13), (0.02, 0.79, 0.19, 0.001), (0.88, 0.115, 0.005), (0.06, 0.01)),
    MeterType("iambic", True, 0.04, (0.4, 0.55, 0.01), (0.004, 0.98, 0.015, 0), (0.85, 0.148, 0.002), (0.04, 0.005)),
    MeterType("trochaic", False, 0.1, (0.96, 0.03, 0.01), (0.004, 0.985, 0.05, 0), (0.5, 0.49, 0.01)),
    MeterType("trochaic", True, 0.02, (0.8, 0.14, 0.06), (0.03, 0.8, 0.18, 0.001), (0.5, 0.47, 0.03)),
    MeterType("anapestic", False, 0.07, (0.02, 0.48, 0.5), (0.004, 0.015, 0.965, 0.003), (0.8, 0.19, 0.01)),
    MeterType("anapestic", True, 0.04, (0.08, 0.5, 0.42), (0.02, 0.35, 0.63, 0.006), (0.8, 0.19, 0.01)),
    MeterType("dactylic", False, 0.02, (0.93, 0.05, 0.02), (0.02, 0.03, 0.955, 0.004), (0.4, 0.45, 0.15)),
    MeterType("dactylic", True, 0.01, (0.93, 0.05, 0.02), (0.06, 0.25, 0.7, 0.006), (0.3, 0.65, 0.05)),
    MeterType("", True, 0.03, (0.33, 0.44, 0.23), (0.15, 0.55, 0.27, 0.03), (0.62, 0.3, 0.08)),
)


def _slur_cost(word: str, following: str, lexicon: Lexicon) -> float:
    if not (word[-1] == "y" or word in ("the", "to")) or not is_vowel(lexicon.plain(following)[0][0]):
        return 0
    if word in ("the", "to"):
        return RUN_TOGETHER + (word == "to")
    return RUN_TOGETHER * (0.3 if word == "many" else 1.5) * ways(word, lexicon)[0].stress.endswith("0")  # many a


PROSODY = Prosody(
    tables=TABLES,
    function_words=FUNCTION_WORDS,
    change_costs=CHANGE_COSTS,
    slur_cost=_slur_cost,
    odds=ODDS,
    first=((0.0, 0.0), (1.4, -0.7)),  # it inverts an iamb, and is swept over by an anapest
    before_pause=((0.9, 0.9), (0.9, 0.9)),
    last=((0.9, 0.9), (0.9, 3.0)),
    meter_types=METER_TYPES,
    usual_lengths=(0, 0.01, 0.06, 0.2, 0.36, 0.28, 0.05, 0.025, 0.012, 0.003),
    free_verse=(-0.03, 0.11),  # some loose meter can be found in almost any English
)
kinds = PROSODY.kinds
