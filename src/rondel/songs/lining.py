"""Find where the lines of a song fall in a tune: after long notes, at even numbers of bars."""

from collections.abc import Sequence
from itertools import accumulate, cycle, islice, pairwise
from math import inf, log2
from statistics import median

from rondel.errors import require
from rondel.melody.tune import Tune
from rondel.songs.phrase import bar_lines

FEWEST, USUAL, MOST = 4, 9, 26  # notes in a line
BARS = {1: 1.5, 2: 0.0, 3: 0.8, 4: 0.0, 6: 1.2, 8: 1.0}  # the cost of a line of so many
ODD = 2.0  # and of any other
BREATH, CUT = 1.2, 1.2
NOTES_A_SYLLABLE = (0.7, 1.15, 2.7)  # the least, the best and the most, over a whole tune
DRIFT = 20  # notes by which a line may end before or after its even share


class Lining:
    def __init__(self, tune: Tune) -> None:
        require(len(tune.notes) >= FEWEST and bool(tune.bars), "the tune is too short to carry a line of words")
        notes, lines = tune.notes, bar_lines(tune)
        numbers = {span.start: at for at, span in enumerate(span for span in tune.spans if span.bar)}
        self._count = len(notes)
        self._bars = [*(numbers.get(line, len(numbers)) for line in lines), len(numbers)]
        gaps = [after.start - note.start for note, after in pairwise(notes)]
        usual, leads = median(gaps), [max(line - note.start, 0) for line, note in zip(lines, notes)]
        self._cuts = [
            CUT
            - BREATH * min(max(log2(gap / usual), -1), 2)
            - 1.0 * (before.end < before.start + gap)
            + 0.8 * (lead != leads[0])
            + 1.2 * (lead > tune.time.length / 2)
            - 0.3 * ((bar % 2 == 0) + (bar % 4 == 0))
            for before, gap, lead, bar in zip(notes, gaps, leads[1:], self._bars[1:])
        ] + [0.0]

    def _cost(self, first: int, stop: int) -> float:
        return self._cuts[stop - 1] + BARS.get(self._bars[stop] - self._bars[first], ODD)

    def free(self) -> list[int]:
        """The first note of each line, where there are no words yet."""
        best: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
        for stop in range(FEWEST, self._count + 1):
            best[stop] = min(
                (best[at][0] + self._cost(at, stop) + 2.5 * log2((stop - at) / USUAL) ** 2, [*best[at][1], at])
                for at in range(max(stop - MOST, 0), stop - FEWEST + 1)
                if at in best
            )
        return best[self._count][1]

    def for_words(self, syllables: Sequence[int], shape: Sequence[int]) -> list[int]:
        """The same, for as many lines as once through the tune best holds. `syllables` has a count for each line."""
        least, ideal, most = NOTES_A_SYLLABLE
        options = []
        for sizes in ({*accumulate(islice(cycle(shape), self._count))}, range(1, 9)):  # whole stanzas, if any will do
            for size in sorted(size for size in sizes if size <= self._count):
                counts = list(islice(cycle(syllables), size))
                if least <= (ratio := self._count / sum(counts)) <= most:
                    cost, cuts = self._divided(counts)
                    options.append((cost / size + 2 * log2(ratio / ideal) ** 2, cuts))
            if options and min(options)[0] < inf:
                break
        require(bool(options) and min(options)[0] < inf, "the tune has too few notes for these lines")
        return min(options)[1]

    def _divided(self, counts: Sequence[int]) -> tuple[float, list[int]]:
        ratio = self._count / sum(counts)
        best: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
        for count, total in zip(counts, accumulate(counts)):
            middle = round(total * ratio)
            best = {
                stop: min(options)
                for stop in range(max(middle - DRIFT, 1), min(middle + DRIFT, self._count) + 1)
                if (
                    options := [
                        (
                            cost + self._cost(at, stop) + 5 * log2(size / count / ratio) ** 2 + max(count - size, 0),
                            [*cuts, at],
                        )
                        for at, (cost, cuts) in best.items()
                        if 2 * (size := stop - at) >= count
                    ]
                )
            }
        return best.get(self._count, (inf, []))
