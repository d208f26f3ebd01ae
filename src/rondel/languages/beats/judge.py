"""Whether a line keeps a given meter: exactly, by the licences that good poets take, or not at all."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import product

import numpy as np

from rondel.form import Slot, TraitValue, Verdict
from rondel.form.model import cut
from rondel.languages import Line, Word
from rondel.languages.beats.complaints import liberty, wrenched
from rondel.languages.beats.evidence import readings
from rondel.languages.beats.exact import exact_reading, misplaced
from rondel.languages.beats.lattice import BEATS, CHUNK, Scanned, lattice
from rondel.languages.beats.prosody import prosody_of
from rondel.languages.meter import FEET, LENGTHS, Meter, parse_meter, too_far
from rondel.languages.syllables import fits

# Strain, in nats, past which one line, and the average line of a poem, is not in its meter:
# so much to start with, and so much more a syllable.
LINE_LIMIT = (7.5, 0.4)
POEM_LIMIT = (1.6, 0.25)
LOOSE = 1.5  # more for the average line, where it may be loose
OTHER_LENGTH = 0.04  # the benefit of the doubt: a line is of another length if it is likelier so even at these odds
STRAIN_MARGIN = 3  # nats by which a written line stays inside its limit
SONG_LINE = 4  # feet, at most
WRENCHING = 2.0  # the strain from which a word against its stress is heard in a tight meter


def line_limit(syllables: int) -> float:
    return LINE_LIMIT[0] + LINE_LIMIT[1] * syllables


def bearable(path: Scanned) -> bool:
    return path.strain <= line_limit(len(path.stress))


def regular(read: Iterable[tuple[Scanned, bool]]) -> bool:
    """A few hard lines are a poet's right, but prose, which can be forced line by line, is hard throughout.

    Each reading comes with whether its line may be loose.
    """
    limits = ((path, POEM_LIMIT[0] + POEM_LIMIT[1] * len(path.stress) + LOOSE * loose) for path, loose in read)
    return sum(path.strain - limit for path, limit in limits) <= 4


def own_meter(meter: Meter) -> Meter:
    return meter


def spoken_syllables(line: Line) -> int:
    return sum(len(line.lexicon.pronunciations(word)[0].stress) for word in line.keys)


def read_all(lines: Sequence[Line], foot: str, lengths: Sequence[int], loose: bool) -> list[Scanned | None]:
    """The least strained reading of each line with so many feet; None where it plainly has more or fewer."""
    found: list[Scanned | None] = []
    every = prosody_of(lines[0].lexicon).meter_types
    meter_types = [number for number, one in enumerate(every) if one.foot == foot and one.loose <= loose]
    for at in range(0, len(lines), CHUNK):
        part, wanted = lattice(tuple(lines[at : at + CHUNK])), list(lengths[at : at + CHUNK])
        chances = np.maximum(np.eye(BEATS)[wanted], OTHER_LENGTH)
        for length, *paths in zip(wanted, *(part.best(meter_type, chances) for meter_type in meter_types)):
            right = (path for path in paths if isinstance(path, Scanned) and path.stress.count("1") == length)
            # A headless line that takes any further liberty has lost the iambic beat altogether.
            headless = "10" * (length - 1) + "1"
            right = (p for p in right if loose or foot != "iambic" or p.stress[:3] != "101" or p.stress == headless)
            found.append(min(right, key=lambda path: path.strain, default=None))
    return found


@lru_cache(maxsize=2**12)
def read_as(line: Line, meter: Meter, loose: bool) -> Scanned | None:
    return _in_pattern(line, meter) if meter.pattern else read_all([line], meter.foot, [meter.length], loose)[0]


def written_strain(line: Line, meter: Meter) -> tuple[float, int] | None:
    """The nats that it takes to read the line in the meter, and its syllables; None if a reader would stumble."""
    if not meter.foot:
        return 0.0, meter.length
    path = read_as(line, meter, False)
    easy = path and path.strain <= line_limit(len(path.stress)) - STRAIN_MARGIN
    return (path.strain, len(path.stress)) if path and easy else None


def _in_pattern(line: Line, meter: Meter) -> Scanned | None:
    found = []
    for reading, pattern in product(readings(line), meter.patterns()):
        odds = [both[meter.triple] for way in reading.ways for both in way.odds]
        if len(odds) == len(pattern):
            beats = "".join("01"[one > 0] if beat == "x" else beat for beat, one in zip(pattern, odds))
            against = sum(abs(one) for beat, one in zip(beats, odds) if (one > 0) != (beat == "1"))
            found.append(Scanned(beats, reading, reading.cost + against))
    return min(found, key=lambda path: path.strain, default=None)


def judge_meter(line: Line, traits: Mapping[str, TraitValue]) -> Verdict:
    meter = parse_meter(str(traits["meter"]))
    name = f"the pattern {meter.pattern}" if meter.pattern else str(meter).replace("-", " ")
    count = spoken_syllables(line)
    has = f"has {count} syllable{'s' * (count != 1)}"
    if not meter.foot:
        if exact_reading(line, "x" * meter.length, [""]):
            return Verdict(1, f"has {name}")
        if exact_reading(line, "x" * meter.length, ["", "elided", "drawn"]):
            return Verdict(0.8, f"{has}, which can be said as {meter.length}")
        return Verdict(0, f"{has}, not {meter.length}: {too_far(count, [meter.length])}")
    ending = str(traits.get("ending", ""))
    patterns = prosody_of(line.lexicon).patterns(meter, ending)
    if traits.get("steady"):
        patterns = tuple(pattern for pattern in patterns if pattern[0] == patterns[0][0])
    path = read_as(line, meter, bool(traits.get("loose")))
    if path and bearable(path):
        if any(exact_reading(line, pattern) for pattern in patterns):
            return Verdict(1, f"scans as {name}")
        if ending and path.stress.endswith("0") != (ending == "feminine"):
            return Verdict(0, f"does not have a {ending} ending")
        if not (traits.get("tight") and _takes_liberties(line, path, meter)):
            return Verdict(0.8, f"keeps {name} by licence, with {liberty(path, patterns)}")
        patterns += (path.stress,) * (path.stress in meter.patterns("feminine"))
    lengths = sorted({len(pattern) for pattern in patterns})
    if not lengths[0] <= count <= lengths[-1]:
        return Verdict(0, f"{has}, where {name} has {' or '.join(map(str, lengths))}: {too_far(count, lengths)}")
    nearest = next((pattern for pattern in patterns if len(pattern) == count), patterns[0])
    return Verdict(0, f"does not scan as {name}: {wrenched(line, nearest)}")


def _takes_liberties(line: Line, path: Scanned, meter: Meter) -> bool:
    """Whether it has a syllable more or fewer before its last beat, or a word said against its stress in mid-phrase."""
    patterns = (*meter.patterns(), *meter.patterns("feminine"))
    small = prosody_of(line.lexicon).function_words
    sure = all(word in small or line.lexicon.knows(word) for word in line.keys)
    if not sure or any(exact_reading(line, pattern) for pattern in patterns):
        return False
    body = path.stress.rstrip("0")
    plain = next((pattern for pattern in patterns if len(pattern.rstrip("0")) == len(body)), None)
    if plain is None:
        return not _opens_freely(line, meter)
    beats = cut(plain + "00", map(len, path.by_word))
    inside = (not word.pause for word in (Word("", True), *line.words))
    return path.strain > WRENCHING and any(
        within and word not in small and len(own) > 1 and not _can_stand(line, word, "".join(own))
        for word, own, within in zip(line.keys, beats, inside)
    )


def _opens_freely(line: Line, meter: Meter) -> bool:
    """Whether it is exact but for its opening offbeat, which songs and short lines add and drop at will."""
    if meter.length > SONG_LINE or meter.triple:
        return False
    first, second = (word in prosody_of(line.lexicon).function_words for word in (*line.keys, "")[:2])
    plain = ["01" * meter.length + end for end in ("", "0")]
    if meter.foot == "trochaic":
        return first and any(exact_reading(line, pattern) for pattern in plain)
    opened = ["0" + one for one in plain] if first and second else [one[1:] for one in plain] if not first else []
    return any((said := exact_reading(line, one)) and not misplaced(line, said, one) for one in opened)


def _can_stand(line: Line, word: str, beats: str) -> bool:
    stresses = (sound.stress for sound in line.lexicon.pronunciations(word) if sound.change != "shifted")
    kinds = prosody_of(line.lexicon).kinds
    return any(len(stress) == len(beats) and fits(kinds(word, stress), beats) for stress in stresses)


def review_meter(lines: Sequence[Line], slots: Sequence[Slot]) -> list[Verdict]:
    asked = [(line, slot.traits) for line, slot in zip(lines, slots) if "meter" in slot.traits]
    read = (
        (read_as(line, meter, bool(traits.get("loose"))), bool(traits.get("loose")))
        for line, traits in asked
        if (meter := parse_meter(str(traits["meter"]))).foot
    )
    if regular((path, loose) for path, loose in read if path and bearable(path)):
        return []
    return [Verdict(0, "taken together, the lines go against the beat too often to be in this meter")]


@lru_cache(maxsize=2**12)
def _keeps(line: Line, meter: Meter) -> float:
    return judge_meter(line, {"meter": str(meter)}).degree


@cache
def _meters_near(syllables: int) -> list[Meter]:
    meters = (Meter(foot, length) for foot in FEET for length in range(1, len(LENGTHS) + 1))
    return [meter for meter in meters if abs(len(meter.patterns()[0]) - syllables) <= 3]


def shared_meter(a: Line, b: Line) -> float:
    """How well the two lines keep one and the same meter."""
    degrees = [(_keeps(a, meter), _keeps(b, meter)) for meter in _meters_near(spoken_syllables(a))]
    # Two lines could each be stretched to a third meter that is neither's own.
    best = [max(side) for side in zip(*degrees)]
    return max((min(pair) for pair in degrees if pair[0] == best[0] or pair[1] == best[1]), default=0.0)
