from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rondel
from rondel import Form, Group, Link, RondelError, Slot
from rondel.form.model import cut
from rondel.prior import decode, encode
from rondel.prior.codebook import Codebook

NAMES = ("a", "b", "c")


@st.composite
def forms(draw, anchored):
    shape = draw(st.lists(st.integers(1, 5), min_size=1, max_size=4))
    slots, prototypes = [], {}
    for at in range(sum(shape)):
        sides = draw(st.lists(st.sampled_from([None, True, False]), min_size=3, max_size=3))
        must, must_not = (tuple(name for name, own in zip(NAMES, sides) if own is side) for side in (True, False))
        if anchored:
            name = f"P{draw(st.integers(1, len(prototypes) + 1))}"
            prototypes[name] = ""
            links = (Link(name, must, must_not),)
        else:
            links = (Link(draw(st.integers(0, at - 1)), must, must_not),) if at and must + must_not else ()
        slots.append(Slot(draw(st.dictionaries(st.sampled_from("xy"), st.sampled_from(["p", 0, 2, True]))), links))
    return Form("any", tuple(map(Group, cut(slots, shape))), prototypes=prototypes)


@given(st.booleans().flatmap(forms))
def test_a_form_comes_back_through_its_steps_and_their_codes(form):
    encoded = encode(form)
    assert decode(encoded) == form
    book = Codebook.from_dict(Codebook.of([encoded]).to_dict())
    steps = tuple(book.step(book.code(step), book.outline(encoded)) for step in encoded.steps)
    assert decode(encoded._replace(steps=steps)) == form


def test_the_steps_are_the_paper_s_distances(sonnet):
    form = rondel.analyze(sonnet).form
    assert [step.back for step in encode(form).steps] == [0, 0, 2, 2] * 3 + [0, 1]
    assert decode(encode(form)) == replace(form, name="")


def test_a_slot_with_two_links_is_refused():
    form = Form("any", (Group((Slot(), Slot(), Slot(links=(Link(0, ("a",)), Link(1, ("a",)))))),))
    with pytest.raises(RondelError, match="slot 3"):
        encode(form)
