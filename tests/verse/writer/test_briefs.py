"""Poems that say facts, and lines that are mended."""

import json
import re

import numpy as np
import pytest

import rondel
from rondel import RondelError
from rondel.cli import main
from rondel.languages import Lexicons
from rondel.models.profile import Profile
from rondel.verse.domain import verse_form
from rondel.verse.request import PoemRequest
from rondel.verse.writer.notes import Noted
from tools import briefs

FACTS = ["She taught chemistry for 30 years.", "Now she will sail to Norway."]
DRAFT = [
    "The kettle sings upon the stove,",
    "The old cat is sleeping soundly by the door,",
    "The wind is walking through the grove,",
    "And soon the rain begins to pour.",
]
NO_MODEL = "/no/such/model"


def test_the_command_says_the_facts_and_where(capsys):
    says = [part for fact in FACTS for part in ("--say", fact)]
    assert (
        main(["poem", "Helen retires", *says, "--form", "quatrain", "--effort", "fast", "--seed", "0", "--json"]) == 0
    )
    poem = json.loads(capsys.readouterr().out)
    assert rondel.check(poem["stanzas"], "quatrain", strict=True)
    assert [said["fact"] for said in poem["said"]] == FACTS
    for said, word in zip(poem["said"], ("thirty", "Norway")):
        assert any(word.lower() in poem["stanzas"][0][number - 1].lower() for number in said["lines"])


def test_a_song_says_the_facts_of_its_topic():
    song = rondel.song("Zofia moves away. She is going to Lisbon.", form="couplet", effort="fast", seed=0)
    assert "Lisbon" in str(song)
    assert song.to_dict()["said"] == [{"fact": "She is going to Lisbon", "lines": song.said[0].lines}]


def test_a_lost_fact_is_named(small, capsys):
    options = ["--form", "couplet", "--avoid", "Norway", "--model", small, "--particles", "2", "--seed", "0"]
    assert main(["poem", "Helen", "--say", FACTS[1], *options]) == 0
    assert f"Lost: {FACTS[1]}" in capsys.readouterr().err


def test_a_brief_too_large_is_refused_with_a_form_that_holds_it():
    facts = [*FACTS, "She keeps bees.", "Her laboratory overlooked the harbor."]
    with pytest.raises(RondelError, match="at least") as refusal:
        rondel.poem("Helen", say=facts, form="haiku", model=NO_MODEL)
    form, meter = re.search(r"--form '(.*)' --meter (\S+)", str(refusal.value)).groups()
    with pytest.raises(RondelError, match=NO_MODEL):  # it gets as far as the model
        rondel.poem("Helen", say=facts, form=form, meter=meter, model=NO_MODEL)


@pytest.mark.parametrize(
    ("say", "cause"), [("", "no words"), (["..."], "no words"), ("a" * 301, "300"), (["x"] * 17, "16")]
)
def test_what_is_no_fact_is_refused(say, cause):
    with pytest.raises(RondelError, match=cause):
        rondel.poem("Helen", say=say, model=NO_MODEL)


def test_with_no_form_there_is_room_for_the_facts_in_any_meter():
    with pytest.raises(RondelError, match=NO_MODEL):
        rondel.poem(say=["She taught organic chemistry in Manchester.", *FACTS], meter="iambic-dimeter", model=NO_MODEL)


def test_poems_to_one_brief_open_on_different_rhymes():
    poems = rondel.poem("Helen", say=FACTS[0], form="couplet", n=3, particles=3, effort="fast", seed=0)
    assert len({re.findall(r"\w+", poem.lines[0])[-1] for poem in poems}) == 3


def test_a_line_is_mended_with_its_own_words_and_the_change_is_shown():
    poem = rondel.poem(revise=[DRAFT], form="ABAB", meter="iambic-tetrameter", effort="fast", seed=0)
    ((number, was, now),) = poem.changes
    assert (number, was, now) == (2, DRAFT[1], poem.lines[1])
    assert {"cat", "door"} <= set(re.findall(r"\w+", now))
    assert rondel.poem(revise=poem, form=poem.form, model=NO_MODEL).to_dict()["changes"] == []


def test_a_note_is_read_as_if_it_stood_in_the_text(model):
    noted, start = Noted(model.network, {1: [50, 60]}), model.encode("Rain")
    context, _ = noted.start(start)
    _, logits = noted.extend([context, context], [noted.before(1, 40, 70), 40])
    for row, tokens in zip(logits.copy(), ([40, 50, 60, 70], [40])):
        assert np.corrcoef(row, model.network.start([*start, *tokens])[1])[0, 1] > 0.99


def test_the_training_poems_keep_their_forms():
    examples = briefs.examples()
    assert len(examples) > 1900
    assert [problem for example in examples[::10] for problem in briefs.problems(example)] == []


def test_either_line_of_a_missed_rhyme_may_be_changed():
    draft = ["The cat is sleeping by the door,", "And dreams about a marmalade."]
    request = PoemRequest(Lexicons().of(), Profile(""), form=verse_form("AA", "iambic-tetrameter")).with_draft(
        draft, ()
    )
    assert (request.rewrite[0], request.instead) == ({1}, {0})
    assert not request.with_draft(draft, locked={0}).instead
    draft = ["The cat is sleeping in the hall,", "And Mother comes to shut the door."]
    (change,) = rondel.poem(revise=[draft], form="AA", meter="iambic-tetrameter", effort="fast", seed=0).changes
    assert len(set(change.was.split()) & set(change.now.split())) >= 4
