"""How German words fall against the beat, and the meters that its poets use."""

from rondel.languages.beats.meter_types import MeterType
from rondel.languages.beats.prosody import Prosody
from rondel.languages.de.lexicon import CHANGE_COSTS
from rondel.languages.de.tables import TABLES
from rondel.languages.de.words import FUNCTION_WORDS

ODDS = {
    "function": (-0.6, -1.6),
    "content": (1.8, 1.2),
    "main": (4.8, 3.8),
    "function-main": (3.6, 0.8),
    "lesser": (3.0, 1.0),
    "lesser-beside": (-2.0, -1.6),
    "weak": (-5.5, -5.6),
    "weak-apart": (0.6, -2.6),
}
METER_TYPES = (
    MeterType(
        "iambic", False, 0.45, (0.003, 0.97, 0.002), (0.0005, 0.99, 0.006, 0), (0.5, 0.497, 0.003), (0.02, 0.002)
    ),
    MeterType("iambic", True, 0.1, (0.06, 0.87, 0.06), (0.004, 0.7, 0.29, 0.001), (0.5, 0.495, 0.005), (0.01, 0.002)),
    MeterType("iambic", True, 0.04, (0.4, 0.58, 0.005), (0.002, 0.98, 0.015, 0), (0.5, 0.495, 0.005)),
    MeterType("trochaic", False, 0.24, (0.992, 0.006, 0.002), (0.001, 0.99, 0.008, 0), (0.37, 0.625, 0.005)),
    MeterType("trochaic", True, 0.04, (0.92, 0.06, 0.02), (0.01, 0.7, 0.29, 0.001), (0.3, 0.66, 0.04)),
    MeterType("anapestic", False, 0.03, (0.02, 0.86, 0.12), (0.002, 0.025, 0.97, 0.002), (0.48, 0.5, 0.02)),
    MeterType("anapestic", True, 0.03, (0.1, 0.72, 0.18), (0.01, 0.42, 0.565, 0.004), (0.5, 0.49, 0.01)),
    MeterType("dactylic", False, 0.02, (0.95, 0.045, 0.005), (0.01, 0.03, 0.958, 0.002), (0.38, 0.5, 0.12)),
    MeterType("dactylic", True, 0.03, (0.99, 0.008, 0.002), (0.08, 0.3, 0.62, 0.001), (0.35, 0.63, 0.02)),
    MeterType("", True, 0.02, (0.42, 0.48, 0.1), (0.04, 0.6, 0.34, 0.02), (0.38, 0.55, 0.07)),
)
PROSODY = Prosody(
    tables=TABLES,
    function_words=FUNCTION_WORDS,
    change_costs=CHANGE_COSTS,
    slur_cost=lambda word, following, lexicon: 0,  # German poets print the vowels that they leave out
    odds=ODDS,
    first=((0.0, 0.0), (-0.5, -0.5)),
    before_pause=((0.7, 0.7), (0.5, 0.5)),
    last=((1.5, 2.0), (1.5, 2.5)),
    meter_types=METER_TYPES,
    usual_lengths=(0, 0.005, 0.05, 0.2, 0.45, 0.17, 0.1, 0.012, 0.012, 0.001),
    free_verse=(-0.03, 0.05),
    either_ending=True,
)
