"""The form of a poem, for new words that can be sung to its tune."""

from dataclasses import replace

from rondel.form import Form, Link
from rondel.languages import Lexicon
from rondel.languages.meter import MAX_SYLLABLES, Meter
from rondel.verse.analysis import analyze_poem
from rondel.verse.poem import Poem
from rondel.verse.relations import SAME_LINE


def form_like(poem: Poem, lexicon: Lexicon) -> Form:
    """Each line has its own syllables and beats. A haiku keeps only its count."""
    analysis = analyze_poem(poem, lexicon)
    if analysis.meter == "syllabic":
        return analysis.form
    beats = [stress for stanza in analysis.stress for stress in stanza]
    lines = [line for stanza in poem.parts(lexicon) for line in stanza]
    slots = []
    for line, slot, own, first in zip(lines, analysis.form.slots, beats, analysis.form.classes(SAME_LINE)):
        meter = line.language.own_meter(Meter.of_pattern(beats[first]))
        if not ("1" in own and line.language.judge_meter(line, {"meter": str(meter)}).degree):
            meter = Meter("", len(beats[first]))
        traits = {"meter": str(meter)} if 0 < len(own) <= MAX_SYLLABLES else {}
        slots.append(replace(slot, traits=traits, links=tuple(k for k in slot.links if _can_hold(k, own, beats))))
    return analysis.form.with_slots(slots)


def _can_hold(link: Link, own: str, beats: list[str]) -> bool:
    """Two lines cannot end alike unless they have as many syllables after their last beats."""
    tails = {len(stress) - len(stress.rstrip("0")) for stress in (own, beats[int(link.to)])}
    return len(tails) == 1 or "identical" in link.must
