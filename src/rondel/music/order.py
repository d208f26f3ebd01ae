"""The order in which the measures of a score are played: its repeats, endings, jumps and sections."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, pairwise

from rondel.errors import require
from rondel.music.score import CODA, DA_CAPO, DAL_SEGNO, FINE, MAX_MEASURES, SEGNO, TO_CODA, TOO_LONG, Measure, Score

_WORDS = {
    DA_CAPO: r"(d\.? ?c\b\.?|da ?capo)(.*\b(al|to)\b.*)?",
    DAL_SEGNO: r"(d\.? ?s\b\.?|dal ?segno)(.*\b(al|to)\b.*)?",
    FINE: r"fine?\.?",
    TO_CODA: r"(to|al|da) ?coda\W*",
    CODA: r"coda\W*",
    SEGNO: "segno",
}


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
    """After a D.C. or a D.S., repeats are not taken until the coda."""

    def first(sign: str) -> int | None:
        return next((at for at, measure in enumerate(measures) if sign in measure.signs), None)

    jumps = [place for place, at in enumerate(order) if measures[at].signs & {DA_CAPO, DAL_SEGNO}]
    if not jumps:
        yield from order
        return
    jump, last_turns = order[jumps[0]], _last_turns(measures)
    yield from order[: max(place for place in jumps if order[place] == jump) + 1]
    for at in range((first(SEGNO) or 0) * (DAL_SEGNO in measures[jump].signs), len(measures)):
        measure = measures[at]
        if not measure.endings or last_turns[at] in measure.endings or FINE in measure.signs:
            yield at
            if FINE in measure.signs:
                return
            if TO_CODA in measure.signs:
                yield from _repeated(measures, range(max(first(CODA) or 0, jump + 1), len(measures)))
                return


def sign_in(text: str) -> str:
    """The sign that words such as "D.C. al Fine" stand for; empty for any others."""
    return next((sign for sign, words in _WORDS.items() if re.fullmatch(words, text.strip(" *()"), re.I)), "")


def settle_signs(measures: Sequence[Measure]) -> None:
    """Take words for signs, if they make a jump that has an end; and tell the coda from the way to it."""
    worded = [(m, at, sign) for m in measures for at, text in m.texts.items() if (sign := sign_in(text))]
    signs = {sign for _, _, sign in worded}.union(*(measure.signs for measure in measures))
    if not signs & {DA_CAPO, DAL_SEGNO}:
        return
    for measure, at, sign in worded if signs & {FINE, CODA, TO_CODA} else ():
        measure.signs |= {TO_CODA if sign == CODA and at else sign}
        del measure.texts[at]
    starts, ends = ([at for at, m in enumerate(measures) if sign in m.signs] for sign in (CODA, TO_CODA))
    if len(starts) == 2 and not ends and starts[0]:
        measures[starts[0]].signs -= {CODA}
        measures[starts[0] - 1].signs |= {TO_CODA}
    elif len(ends) == 2 and not starts and ends[1] + 1 < len(measures):
        measures[ends[1]].signs -= {TO_CODA}
        measures[ends[1] + 1].signs |= {CODA}


def in_words(sign: str, measures: Sequence[Measure]) -> str:
    """A sign at the end of a measure, as it is printed."""
    signs = frozenset[str]().union(*(measure.signs for measure in measures))
    goal = " al Coda" if TO_CODA in signs else " al Fine" * (FINE in signs)
    return sign + goal * (sign in (DA_CAPO, DAL_SEGNO))
