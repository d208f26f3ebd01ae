"""Where the lines of a score end: after four bars, or sooner if they are crowded, and with each strain."""

from collections.abc import Sequence
from itertools import pairwise

from rondel.music.score import Measure, Score, leads

BARS = 4
ROOM = 38  # notes, at most, in a line
LETTERS = 2.6  # of a syllable and the space after it, that take as much room as a note


def line_ends(score: Score) -> set[int]:
    """The index of each measure that ends a line. A score's own breaks stand, if it has any."""
    measures, upbeats = score.measures, leads(score.measures)
    if own := {at for at, measure in enumerate(measures) if measure.breaks}:
        return own | {len(measures) - 1}
    widths = [_width(score, at) for at in range(len(measures))]
    ends, bars, width = {len(measures) - 1}, 0, 0.0
    for at, (measure, following) in enumerate(pairwise(measures)):
        bars, width = bars + (not upbeats[at]), width + widths[at]
        ending = _ending_after(measures, at)
        strain = bars > 2 and (measure.plays or measure.closes or following.opens) and not ending
        full = (
            bars >= BARS and not (0 < ending <= 2 and bars + ending <= BARS + 2) and not _ends_soon(measures, at, bars)
        )
        crowded = bars and width + widths[at + 1] > ROOM + 4 * (ending > 0)
        if strain or ((full or crowded) and not (upbeats[at + 1] and not (measure.closes or measure.plays))):
            ends.add(at)
            bars, width = 0, 0.0
    if (
        len(measures) - 2 in ends
        and sum(widths[max(ends - {len(measures) - 2, len(measures) - 1}, default=-1) + 1 :]) <= ROOM
    ):
        ends.remove(len(measures) - 2)  # the last measure is not left alone
    return ends


def _ending_after(measures: Sequence[Measure], at: int) -> int:
    """The measures that follow in a second or later ending, which is kept on the line of the first if it is short."""
    if not measures[at].endings:
        return 0
    return next((n for n, one in enumerate(measures[at + 1 : at + 5]) if min(one.endings, default=1) == 1), None) or (
        len(measures[at + 1 : at + 5]) * (min(measures[at + 1].endings, default=1) > 1)
    )


def _ends_soon(measures: Sequence[Measure], at: int, bars: int) -> bool:
    """Whether one more bar would end the strain, and would otherwise have a line to itself."""
    following = measures[at + 1]
    return (
        bars == BARS and not following.endings and bool(following.plays or following.closes or not measures[at + 2 :])
    )


def _width(score: Score, at: int) -> float:
    def room(lyrics: Sequence[str]) -> float:
        return max((max(map(len, lyrics), default=0) + 1) / LETTERS, 1)

    symbols = sum((len(name) + 1) / LETTERS * 1.5 for name in score.measures[at].chords.values())
    return max(symbols, *(sum(room(one.lyrics) + len(one.graces) / 2 for one in part.bars[at]) for part in score.parts))
