import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rondel
from rondel.music.domain import parse_bar
from rondel.music.key import Key
from rondel.music.relations import IMPLIES, RELATIONS
from rondel.music.rhythms import rhythm_book
from rondel.music.time import Time
from rondel.music.tune import Bar, Note
from rondel.music.writer.clauses import forbidding, requiring

# Beside CDEF G2 A2: a bar that has the relation, and one that just misses it.
EXAMPLES = {
    "pitch-classes": ("c2 d2 efga", "CDEF G2 B2"),
    "pitch-class-prefix": ("c2 d2 e4", "CDFF G2 A2"),
    "pitch-class-suffix": ("f4 g2 a2", "CDEE G2 A2"),
    "one-pitch-apart": ("CDEF G4", "CDEF G2 A2"),
    "similar-intervals": ("DEFG A2 c2", "CDEF G2 c2"),
    "interval-prefix": ("G2 A2 B4", "DEFG A2 B2"),
    "interval-suffix": ("C4 D2 E2", "CDEF A2 B2"),
    "note-prefix": ("CDEc c4", "CD E2 G2 A2"),
    "note-suffix": ("c3 F G2 A2", "c2 F2 G2 A2"),
    "rhythm": ("cBAG F2 E2", "CDEF G3 A"),
    "similar-rhythm": ("CDEF G4", "C2 D2 E4"),
    "nested-onsets": ("C4 D4", "CDEF G3 A"),
    "contour": ("CEGB c2 e2", "CDEF G2 G2"),
    "contour-prefix": ("C2 G2 c2 C2", "CD E2 G4"),
    "contour-suffix": ("c3 C E2 G2", "CDEF G3 A"),
    "half": ("c4 G2 A2", "CDEG G2 B2"),
    "leaps": ("C4 E4", "C4 F4"),
    "scale": ("_B8", "^F8"),
    "syncopation": ("C3 D E4", "C D2 E F4"),
    "quick-notes": ("C3/2D/ E6", "C/D/E F6"),
    "identical": ("CDEF G2 A2", "cdef g2 a2"),
    "transposed": ("DEFG A2 B2", "CDEF G2 A2"),
}


@pytest.mark.parametrize("name", RELATIONS)
def test_each_relation_holds_and_fails(name):
    bar, (yes, no) = parse_bar("CDEF G2 A2"), map(parse_bar, EXAMPLES[name])
    degree = RELATIONS[name].degree
    assert (degree(bar, yes), degree(yes, bar), degree(bar, no), degree(no, bar)) == (1, 1, 0, 0)


def make(rhythm, pitches):
    notes, now = [], 0
    for length, pitch in zip(rhythm, pitches):
        notes.append(Note(pitch, now, length))
        now += length
    return Bar(tuple(notes), Time(3, 4), Key())


@st.composite
def pairs(draw):
    """Two bars, the second often a small change of the first, so that the rarer relations come up."""
    rhythms = st.sampled_from(list(rhythm_book(Time(3, 4)))[:40])
    pitch = st.sampled_from([60, 62, 64, 65, 66, 67, 69, 72])
    rhythm, pitches = draw(rhythms), draw(st.lists(pitch, min_size=12, max_size=12))
    shift = draw(st.sampled_from([0, 0, 0, 2, 12]))
    changed = [draw(pitch) if draw(st.integers(0, 5)) == 0 else one + shift for one in pitches]
    return make(rhythm, pitches), make(draw(st.just(rhythm) | rhythms), [*changed[draw(st.integers(0, 1)) :], 60])


def met(clauses, bar):
    before = (0, *bar.pitches)
    return any(all(c.holds(before[c.at], bar.pitches[c.at], bar.key) for c in clause) for clause in clauses)


@settings(max_examples=400)
@given(pairs())
def test_the_clauses_and_implications_agree_with_the_definitions(pair):
    other, bar = pair
    shape = make(bar.lengths, [0] * 12)
    for name, relation in RELATIONS.items():
        holds = bool(relation.degree(bar, other))
        assert met(requiring(name, shape, other), bar) == holds, name
        forbidden = met(forbidding(name, shape, other), bar)
        if name == "scale":
            assert not (forbidden and holds)
        elif name == "one-pitch-apart":
            assert forbidden or holds
        else:
            assert forbidden != holds, name
        assert not holds or all(RELATIONS[weaker].degree(bar, other) for weaker in IMPLIES.get(name, ()))


def test_analysis_shows_phrases_and_prototypes(jig):
    analysis = rondel.analyze(jig)
    assert analysis.summary == "A A B B: 32 bars of 6/8 in D"
    assert len({analysis.prototype_of[at] for at in (0, 2, 4, 8, 10, 12)}) == 1
    assert analysis.prototype_of[0] != analysis.prototype_of[16]
    assert rondel.check(jig, analysis.form, strict=True)
    assert rondel.analyze(jig.replace("|2 d3 d2e", "|2 fed A3")).phrases == ["A", "A'", "B", "B"]


def test_check_names_the_bar(jig):
    plain = jig.replace("|1 d3 d2A:|2 d3 d2e|", "|d3 d3:|")
    assert rondel.check(plain, "jig")
    assert "bar 1: is in 6/8, not in 2/2" in str(rondel.check(plain, "reel"))
    assert "bar 9: 'identical' holds (bar 1), which the form forbids" in str(rondel.check(plain, "ABAB"))
    assert "bar 32: ends on E, not on the tonic of D" in str(rondel.check(plain.rstrip(":|\n")[:-2] + "e3:|\n", "AABB"))
