"""Lay the poet's words over a line's meter, to find what beats that leaves for each gap."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rondel.languages import Lexicon, Line
from rondel.languages.meter import Meter
from rondel.languages.syllables import JOINS, joined
from rondel.verse.poem import GAP
from rondel.verse.taste import Taste
from rondel.verse.writer.rhythm import FURTHER, INVERTING, KEPT, VOWEL, BeatsLeft, Cursor, settle, step

WRENCHED = 12.0  # nats, for a word of the poet's that can only stand against the beat: more than any other layout
MAX_LAYOUTS = 24


class Frame(NamedTuple):
    """`segments` is the poet's text between the gaps, `tail` their punctuation after a gap that ends the line.

    `lead` is their punctuation before a gap that opens it. `cursor` has a KEPT mark for each segment.
    `overfull` says that their words leave the gaps no room, so that the line must run over.
    """

    lead: str
    segments: tuple[str, ...]
    tail: str
    cursor: Cursor
    overfull: bool = False


@lru_cache(maxsize=1024)
def frame(draft: str, meter: Meter, ending: str, lexicon: Lexicon, taste: Taste) -> Frame:
    first, *middle, last = GAP.split(draft)
    lead, tail = (text if not Line(text, lexicon).keys else "" for text in (first, last))
    pieces = [first.removeprefix(lead), *middle, last.removeprefix(tail)]
    pieces[1:-1] = [piece for piece in middle if piece.strip()]  # gaps side by side are one
    segments = tuple(piece.rstrip(" ") for piece in pieces if piece)
    lines = [Line(piece, lexicon) if piece else None for piece in pieces]
    # After the poet's last word, a weak ending is their choice.
    patterns = {*meter.patterns(ending), *(meter.patterns("feminine") if pieces[-1] and not ending else ())}
    if (closing := lines[-1]) and not meter.foot:  # where syllables are counted, up to the last word's stress
        weak = closing.language.ending(closing).weak
        patterns = {pattern for pattern in patterns if "1" not in pattern or pattern.endswith("1" + "0" * weak)}
    ways = [
        BeatsLeft(layout, cost + taste.inverted_foot, INVERTING)
        if meter.foot == "iambic" and pattern[0] == "1"
        else BeatsLeft(layout, cost)
        for pattern in sorted(patterns)
        for layout, cost in _layouts(lines, pattern, meter.triple, taste)
        if not layout.rstrip("0").endswith((KEPT, *FURTHER)) or not layout.endswith("0")  # a last gap needs a beat
    ]
    if not ways:
        return Frame(
            lead, segments, tail, (BeatsLeft("x".join(KEPT if line else "" for line in lines)),), overfull=True
        )
    least, cursor = settle(ways)
    best = sorted((way for way in cursor if way.cost < WRENCHED / 2), key=lambda way: way.cost)
    return Frame(lead, segments, tail, tuple(best[:MAX_LAYOUTS]), overfull=least >= WRENCHED)


def _layouts(pieces: Sequence[Line | None], pattern: str, triple: bool, taste: Taste) -> list[tuple[str, float]]:
    """Each way to fill the pattern with the pieces and a gap of a syllable or more between each two."""
    reached = {0: [("", 0.0)]}
    for number, piece in enumerate(pieces):
        further: dict[int, list[tuple[str, float]]] = {}
        for place, layouts in reached.items():
            for start in range(place + 1, len(pattern) + 1) if number else [place]:
                for length, price, joins in _placed(piece, pattern[start:], number > 0, triple, taste):
                    added = pattern[place:start] + (KEPT.ljust(length, FURTHER[joins]) if piece else "")
                    further.setdefault(start + length, []).extend(
                        (text + added, cost + price) for text, cost in layouts
                    )
        reached = {place: sorted(found, key=lambda item: item[1])[:MAX_LAYOUTS] for place, found in further.items()}
    return reached.get(len(pattern), [])


def _placed(
    piece: Line | None, beats: str, after_gap: bool, triple: bool, taste: Taste
) -> list[tuple[int, float, bool]]:
    """Each number of beats that the piece can take up, with its least cost, and whether it then joins the gap's end."""
    if piece is None:
        return [(0, 0.0, False)]
    ways = [(length, cost, False) for length, cost in _lengths(piece, beats, "", triple, taste)]
    if after_gap and vowels_at_ends(piece)[0]:
        ways += [(length, cost, True) for length, cost in _lengths(piece, beats, VOWEL, triple, taste) if length > 1]
    return ways


def _lengths(piece: Line, beats: str, before: str, triple: bool, taste: Taste) -> Iterator[tuple[int, float]]:
    reached, diction = {(0, before): 0.0}, piece.language.diction
    for word in piece.keys:
        further: dict[tuple[int, str], float] = {}
        for (place, last), cost in reached.items():
            for sound in piece.lexicon.pronunciations(word):
                own, joinable = joined(kinds := diction.kinds(word, sound.stress), last == VOWEL)
                if place + len(own) <= len(beats) and sound.change != "shifted":
                    after = step(kinds, BeatsLeft(beats[place:], 0.0, last), triple, taste)
                    total = cost + taste.poets_changed_word * diction.CHANGE_COSTS[sound.change]
                    total += taste.poets_word_off_beat * after.cost if after else WRENCHED
                    end = place + len(own), VOWEL * joinable
                    further[end] = min(total, further.get(end, total))
        reached = further
    return ((length, cost) for (length, _), cost in reached.items())


def vowels_at_ends(piece: Line) -> tuple[bool, bool]:
    """Whether it may join the word before it, and whether the next may join it."""
    kinds = piece.language.diction.kinds
    words = [kinds(key, piece.lexicon.pronunciations(key)[0].stress) for key in piece.keys]
    joinable = False
    for word in words:
        _, joinable = joined(word, joinable)
    return any(kind.startswith(JOINS) for word in words[:1] for kind in word[:1]), joinable
