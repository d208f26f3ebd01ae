"""How a phrase ends: `open`, with a note long enough to breathe on, or `closed`, on the tonic."""

from rondel.form import Verdict
from rondel.music.time import QUARTER
from rondel.music.tune import Bar

CADENCES = ("open", "closed")


def breathes(bar: Bar, least: int = QUARTER) -> bool:
    """Whether the bar rests on a note of `least` or longer, on a beat, with no more than an upbeat after it."""
    pulse = bar.time.beat if bar.time.compound else min(bar.time.beat, QUARTER)
    last = bar.notes[-1].end if bar.notes else 0
    return (not bar.notes and bar.held is not None) or any(
        note.length >= least and note.start % pulse == 0 and last - note.end <= min(note.length / 2, QUARTER)
        for note in bar.notes
    )


def judge_cadence(bar: Bar, cadence: str) -> Verdict:
    made = Verdict(1, f"makes its {cadence} cadence")
    if bar.held is not None and (cadence == "open" or bar.held % 12 == bar.key.tonic):
        if not bar.notes or bar.notes[0].start >= max(bar.time.length - max(bar.time.beat, 2 * QUARTER), QUARTER):
            return made if not bar.notes else Verdict(0.7, "is held over, and leads on")
    if not bar.notes:
        return Verdict(0.6 * (cadence == "open"), "has no note of its own to end the phrase on")
    on_tonic = [note for note in bar.notes if note.pitch % 12 == bar.key.tonic]
    if cadence == "open":
        return made if breathes(bar) else Verdict(0.6, "runs on where the phrase ends")
    if bar.notes[-1] in on_tonic:
        return made if bar.notes[-1].length >= QUARTER else Verdict(0.8, "closes on a short note")
    if any(
        note.length >= QUARTER
        and bar.notes[-1].end - note.end <= QUARTER > max(bar.lengths[bar.notes.index(note) + 1 :])
        for note in on_tonic
    ):
        return Verdict(0.7, "closes on the tonic, and leads on from it")
    return Verdict(0, f"ends on {bar.key.note_name(bar.pitches[-1])}, not on the tonic of {bar.key}")
