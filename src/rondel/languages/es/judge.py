"""Whether a Spanish line has its length: as it is usually said, by a poet's licence, or not at all."""

from collections.abc import Mapping, Sequence

from rondel.form import Slot, TraitValue, Verdict
from rondel.languages import Line
from rondel.languages.es.fitting import Reading, fit, plain
from rondel.languages.meter import Meter, parse_meter, too_far

# Strain, in nats: what passes unnoticed, and the most for a tight line, for any line, and for the average one.
UNNOTICED, TIGHT_LIMIT, LINE_LIMIT, POEM_LIMIT = 2.0, 6.0, 10.0, 2.2
DUPLE = (3, 5, 6, 8, 11, 14, 15, 16)  # the usual line that is nearest to each number of feet
LICENCES = {
    ("between", True): "a hiatus", ("between", False): "a sinalefa", ("diphthong", True): "a diéresis",
    ("hiatus", True): "a diéresis", ("diphthong", False): "a sinéresis", ("hiatus", False): "a sinéresis",
}  # fmt: skip


def own_meter(meter: Meter) -> Meter:
    """Spanish counts syllables, so a meter of feet or of stresses becomes a length."""
    if meter.pattern:
        return Meter("", len(meter.patterns()[0].replace("x", "0").rstrip("0")) + 1)
    if meter.triple:
        return Meter("", 3 * meter.length + (1 if meter.foot == "anapestic" else -1))
    return Meter("", DUPLE[meter.length - 1]) if meter.foot else meter


def length_of(traits: Mapping[str, TraitValue]) -> int:
    """A `steady` line has a syllable for each of its meter's, as its tune has a note for each."""
    meter = parse_meter(str(traits["meter"]))
    return own_meter(Meter.of_pattern(meter.patterns()[0]) if traits.get("steady") and meter.foot else meter).length


def spoken_syllables(line: Line) -> int:
    return len(plain(line).stress)


def regular(readings: Sequence[Reading]) -> bool:
    """Prose can be forced line by line, but not throughout."""
    return sum(reading.strain - POEM_LIMIT for reading in readings) <= LINE_LIMIT


def judge_meter(line: Line, traits: Mapping[str, TraitValue]) -> Verdict:
    length, count = length_of(traits), spoken_syllables(line)
    reading = fit(line, length)
    if reading and reading.strain > UNNOTICED and count == length:
        reading = plain(line)
    if not reading or reading.strain > (TIGHT_LIMIT if traits.get("tight") else LINE_LIMIT):
        return Verdict(0, f"has {count} syllable{'s' * (count != 1)}, not {length}: {too_far(count, [length])}")
    if (ending := traits.get("ending")) and reading.by_word[-1].endswith("0") != (ending == "feminine"):
        return Verdict(0, f"does not have a {ending} ending")
    liberties = [LICENCES[one.names[-1], one.odds > 0] for one in reading.taken if reading.strain > UNNOTICED]
    if length == 11 and "1" not in reading.stress[3] + reading.stress[5]:
        liberties.append("no stress on the fourth or the sixth")
    if liberties:
        return Verdict(0.8, f"has {length} syllables by licence, with {' and '.join(liberties)}")
    return Verdict(1, f"has {length} syllables")


def review_meter(lines: Sequence[Line], slots: Sequence[Slot]) -> list[Verdict]:
    read = (fit(line, length_of(slot.traits)) for line, slot in zip(lines, slots) if "meter" in slot.traits)
    if regular([reading for reading in read if reading and reading.strain <= LINE_LIMIT]):
        return []
    return [Verdict(0, "taken together, the lines need too many licences to be of these lengths")]


def shared_meter(a: Line, b: Line) -> float:
    """How well the two lines keep one and the same length."""
    meters = [{"meter": str(Meter("", count))} for line in (a, b) if (count := spoken_syllables(line))]
    return max((min(judge_meter(line, meter).degree for line in (a, b)) for meter in meters), default=0.0)
