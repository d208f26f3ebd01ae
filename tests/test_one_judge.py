"""The command, `--revise`, `--fill` and the studio agree on what breaks a form, and on what must be rewritten."""

import os
import random
from dataclasses import replace

import pytest

import rondel
from rondel import Form, Group, Link, RondelError, Slot
from rondel.languages import Lexicons
from rondel.music.relations import RELATIONS
from rondel.verse.writer.plan import plan_lines
from rondel.web.draft import Draft
from rondel.web.edits import Paste, Relate, SetText
from rondel.web.intake import Start
from rondel.web.music import tune_of, with_tune
from rondel.web.verdicts import report_on, to_mend
from rondel.web.view import view_of
from rondel.web.writing import DraftWriter

QUATRAIN = """The kettle sings upon the stove,
The cat is sleeping by the door,
The wind is walking through the grove,
And soon the rain begins to pour."""
PETRARCHAN = """The tide has left its ledger on the sand,
In columns that the gulls cannot make out,
And all the little crabs that run about
Are clerks who do not care to understand.
I came tonight, a lantern in my hand,
To see the sum and put an end to doubt,
But no one here will answer when I shout,
And darkness is the law of sea and land.

The water keeps whatever it is lent,
And pays its debts in broken bits of shell.
I cannot tell you where the summer went,
Or what the buoy is saying with its bell.
I only know the most of it is spent,
And hope that what I bought with it was well."""
LIMERICK = """There was an old man of the coast,
Who did nothing but butter his toast;
When they said, It is cold, he replied, I am old,
And I like it that way, said the ghost."""
NO_MODEL = "/no/such/model"


def lines_of(text):
    return [line for line in text.splitlines() if line]


def in_studio(text, form):
    return (
        Paste(do="paste", at=0, lines=lines_of(text))
        .apply(Start(kind="poem", form=form).draft())
        .but(locked=frozenset())
    )


def crossed(draft):
    parts = enumerate(view_of(draft, 800)["parts"], 1)
    return {number for number, part in parts for one in part["remarks"] if one["state"] == "fault" and one["own"]}


@pytest.mark.parametrize(("text", "form"), [(QUATRAIN, "quatrain"), (PETRARCHAN, "petrarchan"), (LIMERICK, "limerick")])
def test_revise_leaves_alone_what_check_passes_and_needs_no_model(text, form):
    assert rondel.check(text, form)
    assert not rondel.check(text, form, strict=True)
    poem = rondel.poem(revise=text, form=form, model=NO_MODEL)
    assert (poem.page, poem.lines, poem.notes) == (text, lines_of(text), ())


@pytest.mark.parametrize(("text", "form"), [(QUATRAIN, "quatrain"), (QUATRAIN, "ABAB"), (PETRARCHAN, "petrarchan")])
def test_the_studio_crosses_just_what_check_does(text, form):
    assert (crossed(in_studio(text, form)), to_mend(in_studio(text, form)).choices) == (set(), (set(),))
    slipped = text.replace("to pour.", "to fall.").replace("was well.", "was good.")
    assert crossed(in_studio(slipped, form)) == {fault.number for fault in rondel.check(slipped, form).faults}
    assert to_mend(in_studio(slipped, form)).choices[0] == {len(lines_of(text)) - 1}


def test_an_edit_to_the_form_keeps_the_variant_that_the_poem_is_in():
    draft = Relate(do="link", at=8, to=0, relation="rhyme", wanted=False).apply(in_studio(PETRARCHAN, "petrarchan"))
    assert (crossed(draft), draft.form.variants) == (set(), ())


@pytest.mark.parametrize(
    ("option", "form", "last"),
    [
        ("revise", "quatrain", "And very soon the heavy rain begins to pour."),
        ("fill", "quatrain", "___"),
        ("fill", "ABAB", "___"),
    ],
)
def test_a_new_line_is_in_the_poem_s_own_meter(small, option, form, last):
    text = "\n".join([*lines_of(QUATRAIN)[:3], last])
    poem = rondel.poem(form=form, model=small, seed=1, particles=4, **{option: text})
    assert (poem.lines[:3], poem.notes) == (lines_of(QUATRAIN)[:3], ())
    assert rondel.check(poem, "ABAB", meter="iambic-tetrameter")


def test_a_limerick_in_four_lines_is_revised_in_four(small):
    poem = rondel.poem(revise=LIMERICK.replace("ghost", "man"), form="limerick", model=small, seed=1, particles=4)
    assert (poem.page.splitlines()[:3], len(poem.lines)) == (lines_of(LIMERICK)[:3], 4)
    assert rondel.check(poem, "limerick")


def test_a_partner_with_no_rhyme_is_rewritten_too_and_that_is_said(small, caplog):
    text = "We waited there for half a month\nAnd then we took the morning train"
    poem = rondel.poem(revise=text, form="AA", model=small, seed=1, particles=4)
    assert rondel.check(poem, "AA")
    assert "beside line 1" in caplog.text


@pytest.fixture(scope="module")
def aabb():
    return rondel.tune(form="AABB", time="6/8", key="D", seed=2)


def linked(form, at, to, relation):
    slots = list(form.slots)
    slots[at] = replace(slots[at], links=(*slots[at].links, Link(to, (relation,))))
    return form.with_slots(slots)


def changed(old, new):
    return {at + 1 for at, (a, b) in enumerate(zip(old.bars, new.bars)) if a.notes != b.notes}


@pytest.mark.parametrize("relation", ["identical", "transposed", "one-pitch-apart"])
def test_a_link_to_a_repeated_bar_comes_to_hold(aabb, relation):
    form = linked(aabb.form, 8, 2, relation)
    assert not rondel.check(aabb, form)
    revised = rondel.tune(revise=aabb, form=form, seed=1)
    assert (changed(aabb, revised), bool(rondel.check(revised, form)), revised.remarks) == ({3, 11}, True, ())
    draft = Relate(do="link", at=2, to=8, relation=relation).apply(with_tune(Draft(kind="tune"), aabb))
    mended = DraftWriter().write(draft, "faults", lambda news: None)
    assert (changed(aabb, tune_of(mended)), bool(report_on(mended))) == ({3, 11}, True)


def test_a_real_contradiction_names_the_new_link_and_those_in_its_way(aabb):
    with pytest.raises(RondelError, match=r"9 identical -> 1; 17 not identical -> 1; 17 identical -> 9\.$"):
        rondel.tune(revise=aabb, form=linked(aabb.form, 16, 8, "identical"), seed=1)


def test_any_new_link_is_met_or_refused_with_links_to_remove(aabb):
    rng, met = random.Random(0), 0
    for _ in range(25):
        to, at = sorted(rng.sample(range(32), 2))
        form = linked(aabb.form, at, to, rng.choice(list(RELATIONS)))
        try:
            revised = rondel.tune(revise=aabb, form=form, seed=1)
        except RondelError as error:
            assert f"{at + 1} {form.slots[at].links[-1].must[0]} -> {to + 1}" in str(error)
        else:
            met += 1
            assert rondel.check(revised, form)
            assert len(changed(aabb, revised)) <= 4 * (not rondel.check(aabb, form))
    assert met >= 20


def test_revise_leaves_a_tune_that_check_passes_with_short_phrases_and_a_rest():
    text = "X:1\nM:2/4\nL:1/4\nK:C\n|:CD|z2|EF|G2:|\n|:GA|GF|ED|C2:|\n"
    assert rondel.check(text, "AABB")
    assert rondel.tune(revise=text, form="AABB", seed=1).notes == rondel.analyze(text).tune.notes


@pytest.mark.parametrize("typed", ["The rain", "Hello there", "I love you"])
def test_a_few_words_do_not_set_the_meter(typed):
    draft = SetText(do="text", at=0, text=typed).apply(Start(kind="poem", form="quatrain").draft())
    assert {slot.traits["meter"] for slot in report_on(draft).form.slots} == {"iambic-pentameter"}


def test_a_new_link_does_not_store_the_meter_that_the_lines_happen_to_have():
    draft = Relate(do="link", at=1, to=0, relation="rhyme", wanted=False).apply(in_studio(QUATRAIN, "quatrain"))
    assert {slot.traits["meter"] for slot in draft.slots} == {"iambic-pentameter"}


def test_lines_that_are_thrown_away_do_not_set_the_meter(small):
    written = DraftWriter(small, "fast").write(in_studio(QUATRAIN, "quatrain"), "unlocked", lambda news: None)
    assert rondel.check("\n".join(written.parts), "quatrain", meter="iambic-pentameter")


def test_revise_says_why_it_left_a_poem_in_another_meter(caplog):
    rondel.poem(revise=QUATRAIN, form="quatrain", model=NO_MODEL)
    assert "any_meter" in caplog.text
    caplog.clear()
    rondel.poem(revise=QUATRAIN, form="quatrain", meter="iambic-tetrameter", model=NO_MODEL)
    assert not caplog.text


def test_a_fault_of_the_whole_poem_is_mended(small):
    octave = PETRARCHAN.partition("\n\n")[0]
    assert [fault.number for fault in rondel.check(octave, "blank-verse").faults] == [None]
    revised = rondel.poem(revise=octave, form="blank-verse", seed=0, model=small, particles=4)
    assert rondel.check(revised, "blank-verse")
    assert revised.lines[:2] == lines_of(octave)[:2]


def test_a_gap_in_a_refrain_is_filled_from_its_whole_copy():
    refrains = "I walked along the empty street", "And saw the moon above the town"
    others = "The stones were cold beneath my feet", "The air was still, the night was sweet"
    lines = [*refrains, others[0], refrains[0], others[1], "The silver light came drifting down", *refrains]
    form = rondel.check([lines], "triolet").form
    plans = plan_lines(form, ["I walked along the ___ street", *lines[1:]], Lexicons().of())
    assert [plan.draft for plan in plans] == lines


def test_a_link_to_a_bar_of_rest_comes_to_hold():
    tune = "X:1\nM:4/4\nL:1/8\nK:C\nz8|CDEF G4|GFED C2E2|E2D2 C4|]"
    form = Form("melody", (Group((Slot({}), Slot({}, (Link(0, ("rhythm",)),)), Slot({}), Slot({}))),))
    assert not rondel.check(tune, form)
    assert rondel.check(rondel.tune(revise=tune, form=form, seed=1), form)


def test_a_long_tune_with_many_faults_is_revised_at_its_own_length():
    tune = rondel.tune(form="ABCD", bars=48, seed=0)
    revised = rondel.tune(revise=replace(tune, form=None), form="AABB", seed=0)
    assert len(revised.bars) == 48
    assert rondel.check(revised, "AABB")


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="no names for pipes")
@pytest.mark.parametrize("verb", [rondel.check, lambda tune, form: rondel.tune(revise=tune, form=form)])
def test_a_form_may_come_from_a_pipe(aabb, tmp_path, verb):
    rondel.analyze(aabb, output=tmp_path / "form.toml")
    reading, writing = os.pipe()
    os.write(writing, (tmp_path / "form.toml").read_bytes())
    os.close(writing)
    assert verb(aabb, f"/dev/fd/{reading}")
    os.close(reading)
