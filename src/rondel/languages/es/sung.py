"""A Spanish line's syllables, as they are sung. Vowels that are joined across words share one note."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise

from rondel.form import TraitValue
from rondel.languages import Line, Sung
from rondel.languages.es.numbers import spelled_out
from rondel.languages.es.scansion import read_in
from rondel.languages.es.words import fold
from rondel.languages.lyrics import cut_text

_VOWEL = re.compile(r"(?<![qg])u(?!(?<=hu)[eé])|(?<=[qg])u(?![eiéí])|i(?!(?<=hi)[eé])|[aeoáéíóúïü]|y(?![aeiouáéíóú])")
_ONSET = re.compile(r"(?:[pbfcgk][lr]|[td]r|ch|ll|rr|[qg]u|h[iu]|.)?$")


def sung_syllables(line: Line, traits: Mapping[str, TraitValue]) -> list[Sung]:
    line = Line(spelled_out(line.text), line.lexicon)
    if not line.keys:
        return []
    starts, stressed, words = list[int](), list[bool](), list[range]()
    edges = list(accumulate(map(len, line.keys), initial=0))
    for key, marks, before in zip(line.keys, read_in(line, traits).marks, edges):
        first = len(starts) - marks.startswith("+")
        for start, (sign, digit) in zip(_starts(key, marks), re.findall(r"([+.]?)(\d)", marks)):
            if sign == "+" or before + start in starts[-1:]:
                stressed[-1] |= digit == "1"
            else:
                starts.append(before + start)
                stressed.append(digit == "1")
        words.append(range(first, len(starts)))
    long = {at for word in words if len(word) > 1 for at in word}
    pieces = zip(cut_text(line.text, starts, fold), _beats(stressed), [*starts[1:], 0])
    return [
        Sung(text, beat, beat and stressed[at] and at in long, end not in edges)
        for at, (text, beat, end) in enumerate(pieces)
        if text  # a letter of another alphabet may stand for several
    ]


def _starts(key: str, marks: str) -> Iterator[int]:
    """Where the syllable of each vowel would begin. Initials, and names that the user has respelled, are cut evenly."""
    vowels, count = [found.start() for found in _VOWEL.finditer(key)], sum(map(str.isdigit, marks))
    yield 0
    if len(vowels) != count:
        yield from (at * len(key) // count for at in range(1, count))
        return
    for before, at in pairwise(vowels):
        yield next(_ONSET.finditer(key, before + 1, at)).start()


def _beats(stressed: list[bool]) -> list[bool]:
    """Of two stresses side by side the later takes the beat, and a long run with none gets beats by turns."""
    beats = list(stressed)
    for at in reversed(range(len(beats) - 1)):
        beats[at] = not beats[at + 1] and (
            stressed[at] or (any(beats[at + 2 : at + 3]) and not any(stressed[at - 1 : at]))
        )
    return beats
