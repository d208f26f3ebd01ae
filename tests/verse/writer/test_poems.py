"""Whole poems from a small real model."""

import re
from dataclasses import replace
from functools import partial

import pytest

import rondel
from rondel import Link, RondelError, Slot
from rondel.formats.text.page import parse_poem
from rondel.verse.intent import intended_form

DRAFT = """The boats come home before the ___,
___
And all the gulls have gone to sleep
___ beside the deep.
"""


@pytest.fixture
def write(small):
    return partial(rondel.poem, model=small, seed=1, particles=6)


def words(poem):
    return set(re.findall(r"[\w']+", str(poem).lower()))


def test_a_seed_gives_one_poem_and_it_is_on_its_topic(write):
    poem = write("a lighthouse in winter", form="quatrain")
    assert rondel.check(poem, "quatrain", strict=True)
    assert words(poem) & {"lighthouse", "winter", "snow", "sea"}
    assert write("a lighthouse in winter", form="quatrain") == poem
    assert write("a lighthouse in winter", form="quatrain", seed=2).stanzas != poem.stanzas


def test_like_keeps_the_form_and_none_of_the_lines(write, sonnet):
    poem = write("my old bicycle", like=sonnet)
    assert rondel.check(poem, "sonnet", strict=True)
    assert not set(poem.lines) & set(sonnet.splitlines())


def test_candidates_differ_and_come_best_first(write):
    poems = write("frogs", form="haiku", n=4)
    assert len(set(map(str, poems))) == 4
    assert [poem.score for poem in poems] == sorted((poem.score for poem in poems), reverse=True)
    assert write("frogs", form="haiku", seed=poems[2].seed) == poems[2]


def test_gaps_are_filled_around_the_poet_s_words(write):
    poem = write(fill=DRAFT)
    assert re.fullmatch(re.escape(DRAFT.strip()).replace("___", r"[^_\n]+"), str(poem))
    assert rondel.check(poem, "AABB", meter="iambic-tetrameter")
    assert poem.notes == ()


def test_a_gap_rhymes_with_a_line_that_comes_after_it(write):
    poem = write(
        fill="___\n___\nAnd all the little boats are homeward going,\nAnd I am left alone upon the hill.", form="ABAB"
    )
    assert rondel.check(poem, "ABAB", meter="iambic-pentameter")


def test_the_draft_s_page_is_kept_and_its_chorus_filled_once(write):
    draft = (
        "# My *Rain*\nby Anonymous\n\n[Chorus]\n  Oh carry me *home* to the ___\n___\n\n[Verse 1]\nI sing\n\n[Chorus]"
    )
    poem = write(fill=draft)
    assert re.fullmatch(re.escape(draft).replace("___", r"[^_\n]+"), poem.page)
    assert words(poem.stanzas[2]) == words(poem.stanzas[0])


def test_one_word_has_several_candidates(write):
    poems = write(fill="The ___ is on the hill\nAnd all the birds are still", n=3)
    assert len({poem.lines[0] for poem in poems}) == 3


def test_a_poet_s_line_that_breaks_the_form_is_kept_and_pointed_out(write):
    poem = write(fill="Too short a line to stay\n___", form="couplet", meter="iambic-pentameter")
    assert poem.lines[0] == "Too short a line to stay"
    assert poem.notes == ("line 1: has 6 syllables, where iambic pentameter has 10: four syllables too short",)


def test_a_refrain_written_once_returns(write):
    poem = write(fill="The boats come home before the ___\n___\n", form="triolet")
    assert rondel.check(poem, "triolet")
    assert poem.lines[6].startswith("The boats come home before the ")


def test_included_words_appear_and_avoided_ones_do_not(write):
    poem = write("the sea", form="quatrain", include=["trombone", "Ozymandias", "pickle"], avoid="sea, wave the")
    assert {"trombone", "ozymandias", "pickle"} <= words(poem)
    assert not {"sea", "seas", "wave", "waves", "the"} & words(poem)
    assert rondel.check(poem, "quatrain", strict=True)


def test_a_changed_form_rewrites_only_what_it_touches(write, sonnet):
    form = rondel.analyze(sonnet).form
    changed = [replace(slot, links=(Link(to, ("rhyme",)),)) for slot, to in zip(form.slots[12:], (11, 12))]
    edited = form.with_slots([*form.slots[:12], *changed])
    old, new = parse_poem(sonnet).lines, write(revise=sonnet, form=edited)
    assert [a == b for a, b in zip(old, new.lines)] == [True] * 12 + [False] * 2
    assert rondel.check(new, edited)
    shorter = form.with_slots([*form.slots[:12], Slot({"meter": "iambic-trimeter"}), form.slots[13]])
    new = write(revise=sonnet, form=shorter)
    assert [a == b for a, b in zip(old, new.lines)] == [True] * 12 + [False, True]
    assert rondel.check(new, shorter)


def test_a_draft_shows_its_form(sonnet, lexicon):
    rows = ["___" if row and at % 3 == 1 else row for at, row in enumerate(sonnet.splitlines())]
    assert intended_form(parse_poem("\n".join(rows), gaps=True), lexicon).name == "sonnet"


def test_gpt2_writes_through_transformers(write):
    assert rondel.check(write("rain", form="couplet", model="distilbert/distilgpt2"), "couplet", strict=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"form": "haiku", "include": "rain", "avoid": "rain"}, "both"),
        ({"form": "AA", "meter": "iambic-monometer", "include": "hippopotamus"}, "no room"),
        ({"fill": "All here\nAnd done"}, "nothing to fill"),
        ({"fill": "One\n___\nThree\nFour", "form": "haiku"}, "room for 3"),
        ({"form": "haiku", "like": "a\nb"}, "not both"),
        ({"fill": "The light is ___ing on the sea\n___"}, "whole words"),
        ({"form": "haiku", "n": 0}, "from 1"),
    ],
)
def test_requests_that_cannot_be_met(write, options, message):
    with pytest.raises(RondelError, match=message):
        write(**options)


def test_poems_written_side_by_side_are_those_of_their_seeds(small, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    options = {"form": "AA", "meter": "iambic-trimeter", "model": small, "particles": 4}
    for poem in rondel.poem("rain", seed=1, n=2, **options):
        assert rondel.poem("rain", seed=poem.seed, **options) == poem
