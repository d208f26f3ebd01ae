"""GPT2-Opt: GPT-2's text, broken into lines anew by a beam search for the most rhyme and meter."""

from collections.abc import Sequence
from functools import cache

from rondel.languages import Line
from rondel.languages.en.lexicon import standard_lexicon
from rondel.languages.en.rhymes.ending import ending
from rondel.research.verse.gpt2 import Gpt2
from rondel.research.verse.words import stress_of
from rondel.verse.poem import Poem

BEAMS = 40
WORDS = range(3, 14)  # in a line


def best_breaks(words: Sequence[str], count: int) -> list[str] | None:
    """A line earns 2 for a rhyme with one of the last four, and 1 for a meter like one of theirs: as many syllables."""

    @cache
    def line(start: int, end: int) -> tuple[Line, int]:
        found = Line(" ".join(words[start:end]), standard_lexicon())
        return found, sum(len(stress_of(key)) for key in found.keys)

    def gain(ends: tuple[int, ...], end: int) -> int:
        new, syllables = line(ends[-1], end)
        recent = list(map(line, ends[-5:], ends[-5:][1:]))
        rhymes = any(ending(new).perfect_with(ending(other)) for other, _ in recent)
        return 2 * rhymes + any(syllables == theirs for _, theirs in recent)

    beams: list[tuple[int, tuple[int, ...]]] = [(0, (0,))]
    for left in reversed(range(count)):
        grown = (
            (score + gain(ends, end), (*ends, end))
            for score, ends in beams
            for end in (ends[-1] + size for size in WORDS)
            if left * WORDS[0] <= len(words) - end <= left * WORDS[-1]
        )
        even = len(words) * (count - left) / count
        beams = sorted(grown, key=lambda beam: (-beam[0], abs(beam[1][-1] - even)))[:BEAMS]
    return [found.text for found, _ in map(line, beams[0][1], beams[0][1][1:])] if beams else None


class Gpt2Opt(Gpt2):
    def search(self, lengths: Sequence[int]) -> list[list[str]]:
        return [best_breaks(" ".join(lines).split(), len(lines)) or lines for lines in super().search(lengths)]

    def nats(self, pieces: Sequence[Poem]) -> None:
        """Moving the breaks leaves no likelihood."""
