"""A line's syllables, as they are sung and as they are printed under the notes."""

import re
from collections.abc import Iterator, Mapping

from rondel.form import TraitValue
from rondel.form.model import cut
from rondel.languages import Line, Pronunciation, Sung
from rondel.languages.beats.exact import exact_reading
from rondel.languages.beats.poem import read_in
from rondel.languages.en.hyphens import divide
from rondel.languages.en.words import LETTER, fold, spelled_out
from rondel.languages.lyrics import cut_text
from rondel.languages.meter import parse_meter

LONGEST_WORD = 60
TITLES = {"Mr": "Mister", "Mrs": "Missus", "Dr": "Doctor"}


def sung_syllables(line: Line, traits: Mapping[str, TraitValue]) -> list[Sung]:
    """A singer has time for each syllable that a reader would slur. Only a `steady` line is held to its count."""
    text = re.sub(r"\b(Mrs?|Dr)\b\.?", lambda found: TITLES[found[1]], line.text)
    line = Line(spelled_out(text), line.lexicon)
    marks: list[tuple[int, Sung]] = []  # each with the count of the line's letters before it
    before, waiting = 0, None
    for key, (sound, beats) in zip(line.keys, _said(line, traits)):
        letters = key.replace("'", "").replace(LETTER, "")
        starts = [0, *divide(letters, sound.phones)] if len(letters) <= LONGEST_WORD else [0]
        main = min(sound.stress.find("1"), len(starts) - 1)
        for at, start in enumerate(starts if sound.stress else ()):
            accent = len(starts) > 1 and at == main
            beat = accent or (beats[at] == "1" and (len(starts) == 1 or abs(at - main) > 1))
            marks.append((before + start if waiting is None else waiting, Sung("", beat, accent, start != starts[-1])))
            waiting = None
        if not sound.stress and waiting is None:  # th' is sung with the next word
            waiting = before
        before += len(letters)
    texts = cut_text(line.text, [start for start, _ in marks], fold)
    return [sung._replace(text=text) for (_, sung), text in zip(marks, texts)]


def _said(line: Line, traits: Mapping[str, TraitValue]) -> Iterator[tuple[Pronunciation, str]]:
    if not line.keys:
        return
    if traits.get("steady") and "meter" in traits:
        for pattern in parse_meter(str(traits["meter"])).patterns(str(traits.get("ending", ""))):
            if said := exact_reading(line, pattern):
                yield from zip(said, map("".join, cut(pattern, (len(sound.stress) for sound in said))))
                return
    for key, beats in zip(line.keys, read_in(line, traits).by_word):
        sounds = [sound for sound in line.lexicon.pronunciations(key) if not sound.change]
        fitting = [sound for sound in sounds if len(sound.stress) == len(beats)]
        sound = max(fitting, key=lambda sound: ("1", "1") in zip(sound.stress, beats), default=sounds[0])
        if re.search(r"(ire|our|oir|yre)[sd]?$", key):  # "de-sire" has no place for another hyphen
            sound = Pronunciation(tuple(re.sub(r"(A[YW]\d) ER0", r"\1 R", " ".join(sound.phones)).split()))
        if fitting:
            yield sound, beats
        else:
            yield sound, sound.stress.replace("2", "1") if len(sound.stress) > 1 or "1" in beats else "0"
