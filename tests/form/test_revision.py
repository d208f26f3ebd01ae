"""What must be rewritten, and which links contradict each other, in a small domain of numbers."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rondel import Form, Group, Link, RondelError, Slot
from rondel.form import Domain, Relation, Trait, Verdict, check, plan_revision, refuse_contradictions

NUMBERS = Domain(
    "numbers",
    {
        "identical": Relation(lambda a, b: float(a == b), implies=("parity",), excludes=("next",), transitive=True),
        "parity": Relation(lambda a, b: float(a % 2 == b % 2), transitive=True),
        "next": Relation(lambda a, b: float(abs(a - b) == 1)),
    },
    int,
    {"small": Trait(bool, lambda part, traits: Verdict(float(part < 10), "is large"))},
    part="number",
)


def form(size, *links, small=(), **extra):
    """Each link is (slot, relation, target), and a relation that starts with "not " is forbidden."""

    def link(name, to):
        return Link(to, (), (name[4:],)) if name.startswith("not ") else Link(to, (name,))

    slots = (
        Slot({"small": True} if at in small else {}, tuple(link(name, to) for on, name, to in links if on == at))
        for at in range(size)
    )
    return Form("numbers", (Group(tuple(slots)),), **extra)


def chosen(parts, shape, **options):
    return [set(choice) for choice in plan_revision(parts, shape, NUMBERS, **options).choices]


def test_unwritten_parts_and_their_links_are_not_judged():
    report = check([[1, None, 2, 4]], form(4, (1, "parity", 0), (2, "parity", 1), (3, "next", 2)), NUMBERS)
    assert [(one.number, one.rule, one.link.to) for one in report.findings] == [(4, "next", 2)]


def test_a_link_to_a_copy_rewrites_the_other_end_with_its_copies():
    shape = form(4, (2, "identical", 0), (3, "identical", 1), (2, "parity", 1))
    assert chosen([1, 2, 1, 2], shape)[0] == {1, 3}
    assert chosen([1, 2, 1, 2], shape, locked={3})[0] == {0, 2}
    assert chosen([1, 2, 1, 2], shape, locked={2, 3}) == [set()]


def test_a_copy_that_has_strayed_follows_the_first_or_the_locked_one():
    shape = form(3, (1, "identical", 0), (2, "identical", 1))
    assert chosen([1, 5, 1], shape) == [{1}]
    assert chosen([1, 5, 1], shape, locked={1}) == [{0, 2}]


def test_what_is_asked_of_a_missing_copy_is_asked_of_its_original():
    assert chosen([50, None], form(2, (1, "identical", 0), small={1})) == [{0, 1}]


def test_a_part_at_fault_in_itself_spares_its_partner():
    assert chosen([50, 3], form(2, (1, "parity", 0), small={0}))[0] == {0}


def test_a_chain_is_followed_through_what_is_rewritten():
    chain = form(3, (1, "parity", 0), (2, "parity", 1))
    assert chosen([1, 2, 3], chain) == [{1}, {1, 2}, {0, 1, 2}]
    assert chosen([1, 2, 4], chain)[0] == chosen([1, None, 4], chain)[0] == {1, 2}
    assert chosen([1, None, 4], chain, locked={2})[0] == {0, 1}


def test_a_prototype_never_moves():
    shape = form(2, (0, "parity", "P"), (1, "parity", 0), prototypes={"P": "7"})
    assert chosen([2, 4], shape) == [{0, 1}]


def test_the_variant_that_the_piece_keeps_is_the_one_to_write_in():
    shape = form(4, (2, "parity", 0), (3, "parity", 1), variants=("ABBA",))
    revision = plan_revision([1, 2, 4, None], shape, NUMBERS)
    assert (revision.choices, revision.form.slots[3].links) == (({3},), (Link(0, ("parity",)),))


@pytest.mark.parametrize(
    ("links", "named"),
    [
        ([(1, "identical", 0), (2, "not identical", 0), (2, "identical", 1), (3, "parity", 0)],
         "2 identical -> 1; 3 not identical -> 1; 3 identical -> 2."),
        ([(1, "parity", 0), (2, "identical", 1), (3, "parity", 2), (3, "not parity", 0)],
         "2 parity -> 1; 3 identical -> 2; 4 not parity -> 1; 4 parity -> 3."),
        ([(1, "identical", 0), (2, "identical", 1), (2, "next", 0)],
         "2 identical -> 1; 3 next -> 1; 3 identical -> 2."),
        ([(1, "next", 0), (2, "identical", 1), (2, "not next", 0)], "2 next -> 1; 3 not next -> 1; 3 identical -> 2."),
    ],
)  # fmt: skip
def test_a_contradiction_names_its_links_and_no_others(links, named):
    with pytest.raises(RondelError, match="contradicts itself") as caught:
        refuse_contradictions(form(4, *links), NUMBERS)
    assert str(caught.value).endswith(f"one of these links: {named}")


PAIRS = [(at, to) for at in range(4) for to in range(at)]


def links(*names):
    link = st.builds(lambda pair, name: (pair[0], name, pair[1]), st.sampled_from(PAIRS), st.sampled_from(names))
    return st.lists(link, max_size=5, unique_by=lambda one: one[::2])


def pieces(shape, kept):
    return (
        one
        for one in product(*([kept[at]] if at in kept else range(5) for at in range(4)))
        if check([one], shape, NUMBERS)
    )


@settings(max_examples=150)
@given(links("identical", "parity", "next", "not identical", "not parity", "not next"))
def test_no_form_that_can_be_kept_is_called_a_contradiction(some):
    shape = form(4, *some)
    if any(pieces(shape, {})):
        refuse_contradictions(shape, NUMBERS)


@settings(max_examples=150)
@given(links("identical", "parity"), st.lists(st.none() | st.integers(0, 4), min_size=4, max_size=4))
def test_under_transitive_relations_the_first_choice_is_always_enough(some, parts):
    shape = form(4, *some)
    first = chosen(parts, shape)[0]
    assert any(pieces(shape, {at: part for at, part in enumerate(parts) if at not in first}))
    assert bool(first) == (None in parts or not check([parts], shape, NUMBERS))
