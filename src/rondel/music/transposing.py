"""Move a score to another key, and write a part as its instrument reads it."""

from dataclasses import replace

from rondel.music.score import Event, Measure, Part, Score, Tone
from rondel.music.symbols import moved_symbol


def transposed(score: Score, semitones: int, fifths: int | None = None) -> Score:
    """`fifths` is the change in the first key's signature, where there is a choice, as between F sharp and G flat."""
    if not semitones and not fifths:
        return score
    measures = [_measure(one, semitones, fifths) for one in score.measures]
    changes = [new.key.fifths - old.key.fifths for old, new in zip(score.measures, measures)]
    parts = [
        replace(
            part, bars=[[moved_event(e, semitones, change) for e in bar] for bar, change in zip(part.bars, changes)]
        )
        for part in score.parts
    ]
    return replace(score, measures=measures, parts=parts)


def as_read(score: Score, part: Part, more: int = 0) -> Score:
    """That part alone, at its written pitch, and `more` semitones above that."""
    return transposed(replace(score, parts=[part], melody=0), part.shift + more)


def _measure(measure: Measure, semitones: int, fifths: int | None) -> Measure:
    key = measure.key.moved(semitones)
    if fifths is not None and abs(measure.key.fifths + fifths) <= 7:
        key = replace(key, fifths=measure.key.fifths + fifths)
    change = key.fifths - measure.key.fifths
    chords = {at: moved_symbol(symbol, change) if change else symbol for at, symbol in measure.chords.items()}
    return replace(measure, key=key, chords=chords)


def moved_event(event: Event, semitones: int, fifths: int) -> Event:
    def moved(tone: Tone) -> Tone:
        name = None if tone.name is None or not -15 <= tone.name + fifths <= 19 else tone.name + fifths
        return Tone(tone.pitch + semitones, tone.tied, name)

    return replace(event, tones=tuple(map(moved, event.tones)), graces=tuple(map(moved, event.graces)))
