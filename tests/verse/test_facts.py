"""What a fact comes down to, where a poem says it, and how facts are laid over a form."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rondel.languages import Lexicons, Line
from rondel.languages.en import facts as english
from rondel.verse.facts import Fact, lines_needed, place_facts

POEM = [
    "For thirty years our Helen taught us all",
    "The chemistry we never could recall.",
    "She swam at dawn, whatever was the tide,",
    "And sails to Norway with the wind for guide.",
]


@pytest.mark.parametrize(
    ("fact", "lines"),
    [
        ("She taught chemistry for thirty years.", [1, 2]),
        ("she has been TEACHING chemistry for 30 years", [1, 2]),
        ("Helen swims at dawn.", [3]),
        ("Now she will sail to Norway.", [4]),
        ("She taught chemistry for forty years.", []),
        ("Now she will sail to Sweden.", []),
        ("She keeps bees.", []),
    ],
)
def test_a_fact_is_found_by_its_words_in_any_form_but_needs_its_names_and_numbers(fact, lines):
    lexicon = Lexicons().of()
    assert Fact(fact, lexicon).lines_in([Line(text, lexicon) for text in POEM]) == lines


@pytest.mark.parametrize(
    ("fact", "line", "said"),
    [
        ("He does not smoke.", "He takes a note to smoke", False),
        ("She has four cats.", "She has for ever loved her cats", False),
        ("She has one son.", "She has three sons", False),
        ("She won first prize.", "She won the second prize", False),
        ("Peter bakes rye bread.", "And Simon bakes rye bread", False),
        ("He is here.", "At last he is here", True),
    ],
)
def test_words_that_look_alike_do_not_say_a_fact(fact, line, said):
    lexicon = Lexicons().of()
    assert bool(Fact(fact, lexicon).lines_in([Line(line, lexicon)])) == said


def test_a_denial_must_be_said():
    lexicon = Lexicons().of()
    fact = Fact("He didn't catch a squirrel.", lexicon)
    assert fact.lines_in([Line("He never caught a squirrel in his life", lexicon)]) == [1]
    assert not fact.lines_in([Line("He caught a squirrel every single day", lexicon)])


@pytest.mark.parametrize(
    ("topic", "title", "facts"),
    [
        (
            "Helen retires. She taught chemistry. Now she sails!",
            "Helen retires",
            ["She taught chemistry", "Now she sails!"],
        ),
        ("thank you, Dr. Shah: you mended my knee", "thank you, Dr. Shah", ["you mended my knee"]),
        ("a toast for my sister Anna, who keeps bees", "a toast for my sister Anna", ["Anna keeps bees"]),
        ("Mrs. J. Smith at St. Ives", "Mrs. J. Smith at St. Ives", []),
        ("for Anna and Tom, who met in Rome", "for Anna and Tom", ["Anna and Tom met in Rome"]),
        ("Lt. Col. Smith retires from the army", "Lt. Col. Smith retires from the army", []),
        ("Paris: the city at night", "Paris: the city at night", []),
        ("love; do not mention roses", "love; do not mention roses", []),
        ("the way in which rain falls on roofs", "the way in which rain falls on roofs", []),
        ("Dover Beach: a reply", "Dover Beach: a reply", []),
        ("the man who laughs", "the man who laughs", []),
        ("", "", []),
    ],
)
def test_the_facts_in_a_topic(topic, title, facts):
    assert english.in_topic(topic) == (title, facts)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Rose turns six", {"rose"}),
        ("Rain falls on Leeds in May.", {"leeds", "may"}),
        ("Tom and Priya's wedding", {"tom", "priya"}),
        ("our old dog Biscuit", {"biscuit"}),
        ("The Office Printer", set()),
        ("Wish him luck. Then I left.", set()),
    ],
)
def test_names(text, names):
    assert english.names(text) == names


def test_only_what_the_brief_has_may_be_grim_or_a_relative():
    assert {"died", "wife", "forty"} <= english.unasked("Tom's wedding. He is 30.")
    assert {"died", "father", "thirty"}.isdisjoint(english.unasked("In memory of my father, who was 30"))


@given(st.lists(st.integers(1, 12), min_size=1, max_size=5), st.integers(0, 20), st.integers(0, 99))
def test_facts_get_lines_of_their_own_in_order(sizes, spare, seed):
    facts = [Fact("He " + "plays cricket " * size, Lexicons().of()) for size in sizes]
    least = lines_needed(facts, 8)
    room = list(range(0, 2 * (sum(least) + spare), 2))
    placed = place_facts(facts, room, 8, random.Random(seed))
    lines = [at for one in placed for at in one.lines]
    assert lines == sorted(set(lines)) and set(lines) <= set(room)
    assert all(len(one.lines) >= need for one, need in zip(placed, least, strict=True))
