"""Tunes' forms as a prior learns them, and forms drawn from one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, repeat

import numpy as np

from rondel.errors import require
from rondel.form import Form, Link, TraitValue
from rondel.music.analysis import analyze_tune
from rondel.music.domain import affinity
from rondel.music.key import hear_key, parse_key
from rondel.music.phrases import from_phrases, letter_phrases, through_composed
from rondel.music.relations import RELATIONS
from rondel.music.rhythms import DATA, TIMES
from rondel.music.time import parse_time
from rondel.music.tune import Bar, Note, Span, Tune
from rondel.prior import Prior
from rondel.prior.codebook import Outline

SHIPPED_PRIOR = DATA / "prior.safetensors"
LONGEST = 64  # bars of a tune that are learned from
PATIENCE = 8  # forms that may fail before each link keeps only one relation
ECHO = 0.2  # the affinity from which a bar may be heard to follow another
SHAPES = ("similar-intervals", "rhythm", "contour", "transposed")


def plain(tune: Tune, longest: int = LONGEST) -> Tune:
    """The tune as the writer could have written it: whole bars with no rests, in the mode that it ends in."""
    require(bool(tune.bars) and any(bar.notes for bar in tune.bars[:longest]), "it has no whole bar of notes")
    key = hear_key([(note.pitch, note.length) for note in tune.notes], tune.key.fifths)
    bars = []
    for bar in tune.bars[:longest]:
        spans = pairwise([*(onset for onset in bar.onsets if onset < bar.time.length), bar.time.length])
        notes = tuple(Note(pitch, start, end - start) for pitch, (start, end) in zip(bar.pitches, spans))
        bars.append(Bar(notes, bar.time, key))
    require(all(bar.time == tune.time for bar in bars), "it changes its time signature")
    return replace(from_bars(bars), title=tune.title)


def from_bars(bars: list[Bar]) -> Tune:
    length = bars[0].time.length
    notes = (note._replace(start=note.start + at * length) for at, bar in enumerate(bars) for note in bar.notes)
    return Tune(tuple(notes), tuple(Span(at * length, length, bar.time, bar.key) for at, bar in enumerate(bars)))


def learnable(tune: Tune) -> tuple[Tune, Form]:
    """The form that `analyze` finds, with its pattern made plainer to a prior.

    A repeated bar is linked to the same place in an earlier phrase where it can be. And a bar that only follows the
    rhythm and shape of such a bar, too loosely to share its prototype, is linked to it as well.
    """
    require(tune.time in TIMES, f"Rondel cannot write in {tune.time}")
    tune = plain(tune)
    form, bars = analyze_tune(tune).form, tune.bars
    same, phrase = form.classes(["identical"]), form.shape[0]
    slots = list(form.slots)
    for at, first in enumerate(same):
        if first < at:
            copies = (other for other in range(at) if same[other] == first)
            source = max(copies, key=lambda other: ((at - other) % phrase == 0, other))
            slots[at] = replace(slots[at], links=(Link(source, ("identical",)),))
        elif not slots[at].links:
            parallel = (other for other in range(at) if (at - other) % 4 == 0 or at - other == 2)
            likeness, source = max(((affinity(bars[at], bars[other]), other) for other in parallel), default=(0, 0))
            if likeness > ECHO and (must := tuple(n for n in SHAPES if RELATIONS[n].degree(bars[at], bars[source]))):
                slots[at] = replace(slots[at], links=(Link(source, must, ("identical",)),))
    return tune, form.with_slots(slots)


def sampled_forms(
    prior: Prior, seed: int, bars: int | None = None, key: str | None = None, time: str | None = None
) -> Iterator[Form]:
    """Forms to try in turn, drawn from among those of that length, time and key as far as the corpus has any."""
    given = {"time": time is not None and str(parse_time(time)), "key": key is not None and str(parse_key(key))}
    asked: dict[str, TraitValue] = {name: value for name, value in given.items() if value}
    wishes = list(asked.items())

    def suits(outline: Outline) -> bool:
        return bars in (None, sum(outline.shape)) and all(wish in outline.traits for wish in wishes)

    while wishes and not any(map(suits, prior.codebook.outlines)):
        wishes.pop()
    for tried, form in enumerate(prior.forms(np.random.default_rng(seed), suits)):
        if tried >= PATIENCE:
            form = form.with_slots(replace(slot, links=tuple(map(_weightiest, slot.links))) for slot in form.slots)
        if time and not wishes:  # its pace was that of another time
            form = form.with_slots(
                replace(s, traits={k: v for k, v in s.traits.items() if k != "pace"}) for s in form.slots
            )
        yield form.with_traits(asked)
    if bars is not None:  # no tune of the corpus has that length
        yield from repeat(
            (from_phrases("AABB", bars) if bars > 0 and bars % 16 == 0 else through_composed(bars)).with_traits(asked)
        )


def _weightiest(link: Link) -> Link:
    must = sorted(link.must, key=lambda name: RELATIONS[name].weight)[-1:]
    return Link(link.to, tuple(must), () if must else ("identical",))


def described(tune: Tune) -> Tune:
    """With its sampled form's phrases lettered, and a line about it."""
    assert tune.form is not None
    labels = letter_phrases(tune.bars, tune.form.shape[0])
    about = f"{len(tune.bars)} bars of {tune.time} in {tune.key}"
    if len(labels) != len(tune.form.groups) or len(labels) == 1:
        return replace(tune, form=replace(tune.form, about=about))
    groups = tuple(replace(group, label=label) for group, label in zip(tune.form.groups, labels))
    return replace(tune, form=replace(tune.form, groups=groups, about=f"{' '.join(labels)}, {about}"))
