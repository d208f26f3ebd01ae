"""The form of verse that a tune asks for: a meter for each phrase, and rhymes where its cadences are alike."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import inf

from rondel.form import Form, Group, Link, Slot
from rondel.form.model import cut
from rondel.languages import Sung
from rondel.languages.meter import Meter
from rondel.music.relations import contour
from rondel.songs.phrase import Phrase
from rondel.songs.strains import sections
from rondel.songs.underlay import underlay

# The cost of each choice, for how well Rondel writes in it.
FEET = {"iambic": 0.0, "trochaic": 0.2, "anapestic": 1.0, "dactylic": 2.0}
LENGTHS = {4: 0.0, 3: 0.2, 5: 0.7, 2: 1.2, 6: 2.5}
ENDINGS = {"masculine": 0.0, "feminine": 1.2}
SCHEMES = {
    2: [[(0, 1)]],
    3: [[(0, 2)], [(1, 2)], [(0, 1)]],
    4: [[(0, 2), (1, 3)], [(0, 1), (2, 3)], [(1, 3)], [(0, 3), (1, 2)], [(2, 3)]],
    5: [[(0, 1), (2, 3), (1, 4)], [(0, 2), (1, 4)], [(1, 4)], [(1, 3)]],
    6: [[(0, 2), (1, 3), (4, 5)], [(0, 1), (2, 3), (4, 5)], [(0, 1), (3, 4), (2, 5)], [(1, 3), (4, 5)], [(1, 3)]],
}


def form_for(phrases: Sequence[Phrase]) -> Form:
    slots = [_slot(phrase) for phrase in phrases]
    count = len(phrases)
    shape = [count] if count <= 6 else [4, count - 4] if count <= 9 else sections([count])
    for lines in cut(range(count), shape):
        schemes = ([(lines[a], lines[b]) for a, b in scheme] for scheme in SCHEMES.get(len(lines), []))
        possible = [
            one for one in schemes if all(slots[a].traits["ending"] == slots[b].traits["ending"] for a, b in one)
        ]
        for a, b in max(possible, key=lambda one: sum(_kinship(phrases, slots, *pair) for pair in one), default=[]):
            slots[b] = replace(slots[b], links=(Link(a, ("rhyme",)),))
    return Form("verse", tuple(map(Group, cut(slots, shape))))


def _slot(phrase: Phrase) -> Slot:
    """Any two syllables of the line may turn out to be one word, so the meter is tried as if they all were."""
    options = []
    for foot, length, ending in product(FEET, LENGTHS, ENDINGS):
        pattern = Meter(foot, length).patterns(ending)[0]
        if len(pattern) <= len(phrase.notes):
            cost = underlay([Sung("", mark == "1", mark == "1", True) for mark in pattern], phrase, inf)[0]
            options.append((cost + FEET[foot] + LENGTHS[length] + ENDINGS[ending], str(Meter(foot, length)), ending))
    _, meter, ending = min(options)
    return Slot({"meter": meter, "ending": ending, "steady": True})


def _kinship(phrases: Sequence[Phrase], slots: Sequence[Slot], a: int, b: int) -> float:
    first, second = ([note.pitch for note in phrases[at].notes[-3:]] for at in (a, b))
    alike = (contour(first) == contour(second)) + (phrases[a].notes[-1].length == phrases[b].notes[-1].length)
    feminine = slots[a].traits["ending"] == "feminine"
    return 1 + alike + 2 * (slots[a].traits["meter"] == slots[b].traits["meter"]) - 5 * feminine
