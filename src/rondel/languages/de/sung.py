"""A German line's syllables, as they are sung and as they are printed under the notes."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from rondel.errors import require_extra
from rondel.form import TraitValue
from rondel.languages import Line, Sung
from rondel.languages.beats.poem import read_in
from rondel.languages.de.numbers import spelled_out
from rondel.languages.de.spelling import VOWELS
from rondel.languages.de.words import fold
from rondel.languages.lyrics import cut_text

_ONSET = re.compile(r"(?:sch|ch|ck|[pt]h|qu|.)?$")


def sung_syllables(line: Line, traits: Mapping[str, TraitValue]) -> list[Sung]:
    """A word with no vowel, such as 's, is sung with the one before it."""
    line = Line(spelled_out(line.text), line.lexicon)
    starts, marks = list[int](), list[Sung]()
    by_word = read_in(line, traits).by_word if line.keys else []
    for key, beats, before in zip(line.keys, by_word, accumulate(map(len, line.keys), initial=0)):
        own = _divided(key, len(beats))
        stresses = [sound.stress for sound in line.lexicon.pronunciations(key) if len(sound.stress) == len(own)]
        stress = max(stresses, key=lambda one: ("1", "1") in zip(one, beats), default="1".ljust(len(own), "0"))
        main = stress.find("1")
        for at, start in enumerate(own):
            accent = len(own) > 1 and at == main
            on_beat = len(beats) == len(own) and beats[at] == "1" and (len(own) == 1 or abs(at - main) > 1)
            starts.append(before + start)
            marks.append(Sung("", accent or on_beat, accent, start != own[-1]))
    return [sung._replace(text=text) for sung, text in zip(marks, cut_text(line.text, starts, fold))]


@cache
def _hyphens() -> Any:
    require_extra("german", "German", "pyphen")
    from pyphen import Pyphen

    return Pyphen(lang="de_DE", left=1, right=1)


def _divided(key: str, count: int) -> list[int]:
    """Where each syllable begins: at a joint that hyphenation knows of, or else with one consonant."""
    vowels = [found.span() for found in VOWELS.finditer(key)]
    if len(vowels) > count:  # Na-tion
        vowels = [(start, end) for start, end in vowels if not re.match("i[aouö]", key[start:])]
    known, starts = _hyphens().positions(key), [0] * bool(vowels)
    for (_, end), (start, _) in pairwise(vowels):
        starts.append(next((at for at in known if end <= at <= start), next(_ONSET.finditer(key, end, start)).start()))
    return starts
