"""Turn a form, and the bars that the user has given, into each bar's task. Refuse what cannot be met."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from rondel.form import Form, refuse_contradictions
from rondel.form.contradictions import contradiction
from rondel.music.domain import MELODY, parse_bar
from rondel.music.kinds import Figure
from rondel.music.progressions import Chords
from rondel.music.tune import Bar, Note, Tune

# How tunes bring their own bars back inside a phrase of eight, where the form leaves that open:
# the chance of each habit, and the bars (from 0) that then echo earlier ones.
HABITS = [(0.6, {4: 0, 5: 1}), (0.12, {4: 0}), (0.3, {2: 0}), (0.12, {6: 2})]
# The same for a jig, a reel or a hornpipe, which has one of these, about as often as the corpus's first strains do.
# Its fifth and sixth bars are otherwise near echoes.
DANCE_HABITS = [
    (25, {4: 0, 5: 1}), (17, {4: 0, 5: 1, 6: 2}), (13, {4: 0}), (10, {2: 0, 4: 0, 5: 1}), (8, {2: 0, 4: 0}),
    (8, {2: 0, 4: 0, 5: 1, 6: 0}), (5, {5: 1}), (3, {4: 0, 6: 2}), (6, {}),
]  # fmt: skip
SAME_CLOSE = 0.35  # the chance that a new phrase closes as the one before it did
COMES_HOME = 0.75  # that a whole phrase, which may end anywhere, ends on the tonic. A second ending always does.
VARIED = 0.3  # and that an echo changes a note
# What a bar may keep of the one that it varies.
VARIATIONS = [("half",), ("rhythm", "similar-rhythm"), ("contour-prefix", "similar-rhythm"), ("pitch-class-suffix",)]


@dataclass(frozen=True)
class BarLink:
    """A relation with another bar: the index of an earlier one that will be written, or one that is given."""

    relation: str
    other: int | Bar
    wanted: bool


@dataclass(frozen=True)
class BarPlan:
    """`hint` is a bar that the network is shown as linked, with relations that nothing enforces."""

    given: Bar | None
    copy_of: int | None
    ties: tuple[BarLink, ...]
    cadence: str
    place: int
    hint: tuple[int | Bar, tuple[str, ...]] | None
    opening: tuple[Note, ...] = ()  # the user's notes, with which the bar must begin
    chords: Chords = ()
    figure: Figure | None = None  # its rhythm, if that is settled
    theme: Bar | None = None  # the one that it varies
    lift: float = 0  # the nats by which each semitone of height is favoured
    pauses: bool = False  # whether it is a first ending, which should keep off the tonic
    held: bool = False  # whether the last note of the bar before is tied over, and is all that it has


def plan_bars(
    form: Form, draft: Sequence[Bar | None], rng: np.random.Generator, varied: Tune | None = None
) -> list[BarPlan]:
    """Each new bar is a variation of its own in the tune that is `varied`, in the same rhythm if that has words."""
    refuse_contradictions(form, MELODY)
    prototypes = {name: parse_bar(text) for name, text in form.prototypes.items()}
    same = form.classes(["identical"])
    settled: dict[int, Bar] = {}
    for at, slot in enumerate(form.slots):
        copies = [prototypes[k.to] for k in slot.links if isinstance(k.to, str) and "identical" in k.must]
        for bar in filter(None, [draft[at], *copies]):
            if settled.setdefault(same[at], bar).notes != bar.notes and draft[at] is None:
                links = [edge for edge in form.requiring(["identical"]) if same[edge[0]] == same[at]]
                raise contradiction(f"bar {at + 1} must be identical to two different bars", links)

    # What is asked of any copy is asked of the first, and what is asked of a given bar falls on the other.
    ties: dict[int, list[BarLink]] = {first: [] for first in same}
    cadences: dict[int, str] = {} if "chords" in form.slots[-1].traits else {same[-1]: "closed"}
    for at, slot in enumerate(form.slots):
        if cadences.get(same[at]) != "closed" and "cadence" in slot.traits:
            cadences[same[at]] = str(slot.traits["cadence"])
        for link in slot.links:
            for name, wanted in [(name, True) for name in link.must] + [(name, False) for name in link.must_not]:
                if isinstance(link.to, str):
                    ties[same[at]].append(BarLink(name, prototypes[link.to], wanted))
                    continue
                early, late = sorted((same[link.to], same[at]))
                if early != late and late in settled:
                    ties[early].append(BarLink(name, settled[late], wanted))
                elif early != late:
                    ties[late].append(BarLink(name, settled.get(early, early), wanted))

    hints = _motifs(form, rng)
    themes = {at: bar for at, bar in enumerate(varied.bars if varied else ()) if not draft[at] and same[at] == at}
    for at, bar in themes.items():
        ties[at] += [BarLink("identical", bar, False), *[BarLink("rhythm", bar, True)] * bool(varied and varied.lyrics)]
        hints[at] = bar, VARIATIONS[rng.integers(len(VARIATIONS))]
    answered = {link.to for slot in form.slots for link in slot.links if link.must_not}
    for size, end in zip(form.shape, accumulate(form.shape)):
        left_open = form.slots[end - 1].traits.get("motifs") and size >= 8 and end - 1 not in answered
        left_open = left_open and "chords" not in form.slots[end - 1].traits
        free = not any(tie.wanted for tie in ties.get(end - 1, ()))
        if left_open and cadences.get(end - 1) == "open" and free and (ties[end - 1] or rng.random() < COMES_HOME):
            cadences[end - 1] = "closed"
    places = [
        at % 8 if size % 8 == 4 else (at - end) % 8
        for size, end in zip(form.shape, accumulate(form.shape))
        for at in range(end - size, end)
    ]
    first_endings = {t.other for at, own in ties.items() for t in own if not t.wanted and cadences.get(at) == "closed"}
    plans = []
    for at in range(len(form)):
        own = list(dict.fromkeys(ties[at])) if same[at] == at else []
        own = [tie for tie in own if isinstance(tie.other, int) or tie.other.notes]  # no new bar is like a silent one
        linked = next((tie.other for tie in own if tie.wanted), None)
        hint = (
            (linked, tuple(t.relation for t in own if t.wanted and t.other == linked))
            if linked is not None
            else hints.get(at)
        )
        copy_of = same[at] if same[at] < at and draft[at] is None else None
        given = draft[at] or settled.get(same[at])
        hint = (copy_of, ("identical",)) if copy_of is not None else None if given else hint
        cadence = cadences.get(same[at], "")
        plan = BarPlan(given, copy_of, () if given else tuple(own), cadence, places[at], hint)
        plans.append(replace(plan, theme=themes.get(at), pauses=cadence == "open" and at in first_endings))
    return plans


def _motifs(form: Form, rng: np.random.Generator) -> dict[int, tuple[int | Bar, tuple[str, ...]]]:
    hints: dict[int, tuple[int | Bar, tuple[str, ...]]] = {}
    start = 0
    for number, group in enumerate(form.groups):
        size = len(group.slots)
        echoes = {
            at: to for chance, habit in HABITS if rng.random() < chance for at, to in habit.items() if at < size - 1
        }
        exact: Mapping[int, int] = {}
        if danced := size == 8 and group.slots[0].traits.get("kind") in ("jig", "reel", "hornpipe"):
            weights = np.array([weight for weight, _ in DANCE_HABITS])
            exact = DANCE_HABITS[rng.choice(len(weights), p=weights / weights.sum())][1]
            echoes = {4: 0, 5: 1, **exact}
        if number and len(form.groups[number - 1].slots) == size >= 4 and rng.random() < SAME_CLOSE:
            echoes |= {at: at - size for at in (size - 2, size - 1)}
        varies = next(
            (k.to - start - size + 1 for k in group.slots[-1].links if isinstance(k.to, int) and k.must_not), None
        )
        if varies is not None:  # a variation keeps close to its phrase until near the end
            echoes = {at: varies + at for at in range(size - 2)}
        for at, to in echoes.items():
            own = group.slots[at]
            fits = start + to >= 0 and own.traits.get("chords") == form.slots[start + to].traits.get("chords")
            if own.traits.get("motifs") and not own.links and fits:
                near = at not in exact if danced and to >= 0 else rng.random() < VARIED
                hints[start + at] = start + to, ("note-prefix", "half") if near else ("identical",)
        start += size
    return hints
