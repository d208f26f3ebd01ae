"""Meters by name, and the patterns of beats that keep each exactly."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from rondel.errors import RondelError, require, unknown

FEET = ("iambic", "trochaic", "anapestic", "dactylic")
LENGTHS = (
    "monometer",
    "dimeter",
    "trimeter",
    "tetrameter",
    "pentameter",
    "hexameter",
    "heptameter",
    "octameter",
)
ENDINGS = ("masculine", "feminine")
MAX_SYLLABLES = 500
MAX_OPTIONAL = 6
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


@dataclass(frozen=True)
class Meter:
    """So many feet of one kind or, with no `foot`, so many syllables.

    One with a `pattern` has exactly those beats. There, o is a syllable off the beat that may be left out.
    """

    foot: str
    length: int
    pattern: str = ""

    @classmethod
    def of_pattern(cls, pattern: str) -> "Meter":
        return cls("stress", pattern.count("1"), pattern)

    def __str__(self) -> str:
        if self.pattern:
            return f"stress-{self.pattern}"
        return f"{self.foot}-{LENGTHS[self.length - 1]}" if self.foot else f"{self.length}-syllables"

    @property
    def triple(self) -> bool:
        return (
            self.foot in ("anapestic", "dactylic") or 2 * self.pattern.replace("o", "0").count("00") > self.length > 0
        )

    def patterns(self, ending: str = "") -> tuple[str, ...]:
        """A character a syllable: 1 on the beat, 0 off it, x either. The plainest pattern comes first."""
        if self.pattern or not self.foot:
            choices = (("0", "") if beat == "o" else (beat,) for beat in self.pattern or "x" * self.length)
            return tuple(dict.fromkeys(map("".join, product(*choices))))
        body = ("00" if self.triple else "0").join("1" * self.length)
        openings = {
            "iambic": ["0" + body] + ["100" + body[2:]] * (self.length > 2),
            "anapestic": ["00" + body, "0" + body],
        }.get(self.foot, [body])
        usual = {"trochaic": ["0", ""], "dactylic": ["0", "", "00"]}.get(self.foot, [""])
        tails = {"masculine": [""], "feminine": ["0"]}.get(ending, usual)
        return tuple(opening + tail for opening in openings for tail in tails)


@dataclass(frozen=True)
class Written(Meter):
    """A meter as one language's writer fills it, with the patterns for each ending."""

    by_ending: tuple[tuple[str, tuple[str, ...]], ...] = ()

    def patterns(self, ending: str = "") -> tuple[str, ...]:
        return dict(self.by_ending)[ending]


DEFAULT_METER = Meter("iambic", 5)  # for a line that is to be written, where nothing gives it another


@cache
def parse_meter(name: str) -> Meter:
    """Read "iambic-pentameter", "8-syllables" or "stress-10010", with spaces for hyphens if need be, in any case."""
    plain = re.sub(r"[\s_-]+", "-", name.strip().lower()).replace("anapaest", "anapest")
    if given := re.fullmatch(rf"stress-([01xo]{{1,{MAX_SYLLABLES}}})|([01x]{{4,{MAX_SYLLABLES}}})", plain):
        pattern = given[1] or given[2]
        require(pattern.count("o") <= MAX_OPTIONAL, f"a pattern may have at most {MAX_OPTIONAL} optional syllables")
        return Meter.of_pattern(pattern) if "1" in pattern else Meter("", len(pattern))
    if counted := re.fullmatch(r"(?:syllables-)?([0-9]{1,9})(?:-?syllables?)?", plain):
        if not 1 <= int(counted[1]) <= MAX_SYLLABLES:
            raise RondelError(f"a line may have from 1 to {MAX_SYLLABLES} syllables, not {counted[1]}")
        return Meter("", int(counted[1]))
    foot, _, length = plain.partition("-")
    if foot in FEET and length in LENGTHS:
        return Meter(foot, LENGTHS.index(length) + 1)
    hint = f"A meter is a foot ({', '.join(FEET)}) and a length (monometer to octameter), or like '8-syllables'"
    hint += " or 'stress-10010'."
    usual_first = [f"{foot}-{length}" for foot in FEET for length in LENGTHS]
    raise unknown("meter", name, usual_first, hint)


def syllables_in_words(count: int) -> str:
    return f"{NUMBERS[count] if count < len(NUMBERS) else count} syllable{'s' * (count != 1)}"


def too_far(count: int, lengths: Sequence[int]) -> str:
    """How far a line is from the `lengths` that would do, which are in order."""
    off = count - lengths[-1] if count > lengths[-1] else count - lengths[0]
    return f"{syllables_in_words(abs(off))} too {'long' if off > 0 else 'short'}"
