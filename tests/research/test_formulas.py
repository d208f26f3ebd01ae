from itertools import accumulate, pairwise

import z3
from hypothesis import given
from hypothesis import strategies as st

from rondel.music.domain import parse_bar
from rondel.music.key import Key
from rondel.music.relations import RELATIONS
from rondel.music.time import QUARTER, Time
from rondel.music.tune import Bar, Note
from rondel.music.writer.masks import Demand
from rondel.research.music.formulas import formula
from rondel.research.music.solver import solve_bar

UNIT = QUARTER // 4


@st.composite
def pairs(draw):
    """Two bars, the second often a small change to the first, as unrelated ones have few relations."""
    time = draw(st.sampled_from([Time(2, 4), Time(3, 4), Time(6, 8)]))
    steps, pitch = time.length // UNIT, st.sampled_from([60, 62, 64, 66, 67, 69, 72, 74])
    onsets = st.dictionaries(st.integers(1, steps - 1), pitch, max_size=5)
    first = {0: draw(pitch)} | draw(onsets)
    shift = draw(st.sampled_from([0, 0, 2, 7]))
    second = {at: value + shift for at, value in first.items() if not at or draw(st.integers(0, 5))}
    second |= draw(st.dictionaries(st.integers(0, steps - 1), pitch, max_size=draw(st.sampled_from([0, 1, 1, 4]))))
    return [
        Bar(tuple(Note(own[a], a * UNIT, (b - a) * UNIT) for a, b in pairwise([*sorted(own), steps])), time, Key(1))
        for own in (first, second)
    ]


@given(pairs())
def test_each_formula_agrees_with_its_relation(bars):
    bar, other = bars
    pitches = [z3.BitVecVal(pitch, 8) for pitch in bar.pitches]
    lengths = [z3.BitVecVal(length // UNIT, 8) for length in bar.lengths]
    for name, relation in RELATIONS.items():
        holds = z3.simplify(formula(name, pitches, lengths, other, UNIT))
        assert (name, z3.is_true(holds)) == (name, relation.degree(bar, other) == 1)


def test_the_solver_keeps_what_it_can_and_moves_by_step():
    other, sketch = parse_bar("[M:6/8] C2D EFG"), parse_bar("[M:6/8] c3 C3")
    wishes = {"rhythm": True, "note-prefix": True, "pitch-class-suffix": False}
    bar = solve_bar([Demand(name, other, wanted) for name, wanted in wishes.items()], sketch, 60)
    assert {name: RELATIONS[name].degree(bar, other) == 1 for name in wishes} == wishes
    assert max(map(abs, bar.intervals)) < 4
    torn = solve_bar([Demand("rhythm", other, True), Demand("similar-rhythm", other, False)], sketch, None)
    assert list(accumulate(torn.lengths))[-1] == other.time.length
