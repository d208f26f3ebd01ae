"""The order in which the measures of a score are played: its repeats, endings, jumps and sections."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, pairwise

from rondel.errors import require
from rondel.music.score import CODA, DA_CAPO, DAL_SEGNO, FINE, MAX_MEASURES, SEGNO, TO_CODA, TOO_LONG, Measure, Score

_HOW = r"(.*\b(al|to|senza|con)\b.*)?"
_WORDS = {
    DA_CAPO: rf"(d\.? ?c\b\.?|da ?capo){_HOW}",
    DAL_SEGNO: rf"(d\.? ?s\b\.?(s\.)?|dal ?segno){_HOW}",
    FINE: r"fine?\.?",
    TO_CODA: r"(to|al|da) ?coda\W*",
    CODA: r"\W*coda\W*",
    SEGNO: "segno",
}
# What may stand before those, as in "rit. Fine" and "Menuetto D.C."
_REMARK = re.compile(r"(?i)(?:rit|rall|ritard|dim)\. |(?:men|min|scherz|march|gavot|bourr|walt|polk)\w+\.? ")
JUMPS = frozenset({DA_CAPO, DAL_SEGNO})


def playing_order(score: Score) -> list[int]:
    measures = score.measures
    order = _bounded(at for section in sections(score) for at in _repeated(measures, section))
    return order if score.order else _bounded(_jumped(measures, order))


def _bounded(order: Iterator[int]) -> list[int]:
    found = list(islice(order, MAX_MEASURES + 1))
    require(len(found) <= MAX_MEASURES, f"with its repeats played out {TOO_LONG}")
    return found


def sections(score: Score) -> list[Sequence[int]]:
    """The measures of each section, in the score's order. Any that come before the first label are played first."""
    if not score.order:
        return [range(len(score.measures))]
    found, name = defaultdict(list), ""
    for at, measure in enumerate(score.measures):
        found[name := measure.label or name].append(at)
    return [found[name] for name in ("", *score.order)]


def written_out(score: Score) -> Score:
    """With its sections one after another, for a format that has no order of sections."""
    if not score.order:
        return score
    return replace(score.selected(at for section in sections(score) for at in section), order=())


def mark_openings(score: Score, at_double_bars: bool) -> None:
    """Put a sign where each repeat goes back to. With none, that is the last repeat's end, or perhaps a double bar."""
    for section in sections(score):
        for before, at in pairwise(_bounded(_repeated(score.measures, section, at_double_bars))):
            score.measures[at].opens |= at <= before


def _repeated(all_measures: Sequence[Measure], section: Sequence[int], at_double_bars: bool = False) -> Iterator[int]:
    measures = [all_measures[at] for at in section]
    last_turns = _last_turns(measures)
    start, at, turn = 0, 0, 1
    while at < len(measures):
        measure = measures[at]
        if measure.opens and at != start:
            start, turn = at, 1
        at += 1
        following = at < len(measures) and bool(measures[at].endings)
        if measure.endings and turn not in measure.endings:
            start, turn = (start, turn) if following else (at, 1)
            continue
        yield section[at - 1]
        divides = at_double_bars and measure.closes and not measures[start].opens and turn == 1
        if measure.plays and turn < max(measure.plays, last_turns[at - 1]):
            at, turn = start, turn + 1
        elif (measure.plays or measure.endings or divides) and not following:
            start, turn = at, 1


def _last_turns(measures: Sequence[Measure]) -> list[int]:
    """For each measure, the highest number among the endings that it stands with; 0 if it is in none."""
    found: list[int] = []
    for _, group in groupby(measures, lambda measure: bool(measure.endings)):
        run = [max(measure.endings, default=0) for measure in group]
        found += [max(run)] * len(run)
    return found


def _jumped(measures: Sequence[Measure], order: list[int]) -> Iterator[int]:
    """After a D.C. or a D.S., repeats are not taken until the coda, which may end with a further jump."""
    last_turns = _last_turns(measures)
    while (jump := next((at for at in order if measures[at].signs & JUMPS), None)) is not None:
        yield from order[: len(order) - order[::-1].index(jump)]
        (start, end), order = _goal(measures, jump), []
        for at in range(start, end + 1):
            if not measures[at].endings or last_turns[at] in measures[at].endings or at == end:
                yield at
        if TO_CODA in measures[end].signs:
            coda = next((at for at in range(jump + 1, len(measures)) if CODA in measures[at].signs), jump + 1)
            order = _bounded(_repeated(measures, range(coda, len(measures))))
    yield from order


def _goal(measures: Sequence[Measure], jump: int) -> tuple[int, int]:
    """The first and last measures that are played after the jump in that one, before any coda."""
    segnos = (at for at in range(jump, -1, -1) if SEGNO in measures[at].signs)
    start = next(segnos, 0) * (DAL_SEGNO in measures[jump].signs)
    later = any(measure.signs & JUMPS for measure in measures[jump + 1 :])
    ends = {TO_CODA} if later else {FINE, TO_CODA} if measures[jump + 1 :] else {FINE}
    stops = (
        at for wanted in (ends, {FINE, TO_CODA}) for at in range(start, len(measures)) if wanted & measures[at].signs
    )
    return start, next(stops, len(measures) - 1)


def close_endings(measures: Sequence[Measure]) -> None:
    """A last ending that runs on to the next strain's repeat is only as long as the ending before it."""
    runs = [list(run) for _, run in groupby(measures, lambda measure: measure.endings)]
    for before, run, after in zip(runs, runs[1:], [*runs[2:], measures[:0]]):
        turn, following = min(run[0].endings, default=0), min(after[0].endings, default=0) if after else 0
        ran_on = following == 1 or (run[-1].plays and not following)
        if before[0].endings and turn > 1 and ran_on and len(run) >= len(before) + 4:
            for measure in run[len(before) :]:
                measure.endings = frozenset()


def sign_in(text: str) -> str:
    """The sign that words such as "D.C. al Fine" stand for; empty for any others."""
    bare = text.removeprefix(_remark(text)).strip(" *()")
    return next((sign for sign, words in _WORDS.items() if re.fullmatch(words, bare, re.I)), "")


def _remark(text: str) -> str:
    return found[0] if (found := _REMARK.match(text)) else ""


def closes_measure(text: str) -> bool:
    """Whether the words are a sign that belongs to the measure before, if they stand after its bar line."""
    return sign_in(text) in (FINE, TO_CODA, *JUMPS)


def settle_signs(measures: Sequence[Measure]) -> None:
    """Take words for signs, if they make a jump that has an end; and tell the coda from the way to it."""
    worded = [(m, at, sign) for m in measures for at, text in m.texts.items() if (sign := sign_in(text))]
    signs = {sign for _, _, sign in worded}.union(*(measure.signs for measure in measures))
    if not signs & JUMPS:
        return
    for measure, at, sign in worded if signs & {FINE, CODA, TO_CODA} else ():
        measure.signs |= {TO_CODA if sign == CODA and at else sign}
        if remark := _remark(measure.texts.pop(at)):
            measure.texts[at] = remark.strip()
    starts, ends = ([at for at, m in enumerate(measures) if sign in m.signs] for sign in (CODA, TO_CODA))
    if len(starts) == 2 and not ends and starts[0]:
        measures[starts[0]].signs -= {CODA}
        measures[starts[0] - 1].signs |= {TO_CODA}
    elif len(ends) == 2 and not starts and ends[1] + 1 < len(measures):
        measures[ends[1]].signs -= {TO_CODA}
        measures[ends[1] + 1].signs |= {CODA}


def in_words(sign: str, measures: Sequence[Measure], at: int) -> str:
    """A sign at the end of that measure, as it is printed."""
    signs = measures[_goal(measures, at)[1]].signs if sign in JUMPS else frozenset()
    return sign + (" al Coda" if TO_CODA in signs else " al Fine" * (FINE in signs))
