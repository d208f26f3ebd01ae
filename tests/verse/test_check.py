import pytest

import rondel
from rondel import Form, Group, Link, Slot

PROSE = """We had been told that the committee would
meet on Thursday, but when I arrived there
nobody had a key, and the janitor
said he knew nothing about a meeting.
"""


def test_a_sonnet_holds_however_it_is_spaced(sonnet):
    assert rondel.check(sonnet, "sonnet", strict=True)
    assert rondel.check(sonnet.replace("\n\n", "\n"), "sonnet")
    assert not rondel.check(sonnet, "petrarchan")


def test_one_broken_rhyme_is_named(sonnet):
    report = rondel.check(
        sonnet.replace("broken weed", "broken rain").replace("cannot read", "count in stone"), "sonnet"
    )
    assert str(report) == "line 4: 'stone' does not rhyme with 'rain' (line 2)"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("A rope is knocking on a mast.", "has 8 syllables, where iambic pentameter has 10"),
        ("A rope is knocking somewhere on a broken mast.", "has 12 syllables"),
        ("Rigging rattles, hammers, batters the mast.", "does not scan as iambic pentameter"),
    ],
)
def test_a_line_out_of_meter_is_named(sonnet, line, reason):
    (fault,) = rondel.check(sonnet.replace("A rope is knocking somewhere on a mast.", line), "sonnet").faults
    assert (fault.number, fault.rule) == (6, "meter")
    assert reason in fault.message


def test_licences_pass_unless_strict():
    couplet = [["Nothing I said was ever about love,", "And there is nothing left for me to prove."]]
    assert rondel.check(couplet, "couplet").licences
    assert rondel.check(couplet, "couplet")
    assert not rondel.check(couplet, "couplet", strict=True)


def test_a_word_is_no_rhyme_for_itself_alone(sonnet):
    report = rondel.check(sonnet.replace("in my hand", "on the sand"), "sonnet")
    assert str(report) == "line 3: 'sand' has no rhyme but itself (line 1)"


def test_prose_cut_into_lines_fails():
    assert not rondel.check(PROSE, "blank-verse")
    assert not rondel.check(PROSE, "ABCD", meter="iambic-pentameter")


def test_blank_verse_does_not_rhyme(sonnet):
    assert "unrhymed" in str(rondel.check(sonnet, "blank-verse"))
    assert rondel.check([sonnet.split("\n\n")[n].splitlines()[:2] for n in range(3)], "blank-verse")


def test_a_wrong_length_is_a_fault(sonnet):
    assert "14 lines; this has 12" in str(rondel.check(sonnet.rpartition("\n\n")[0], "sonnet"))


def test_a_couplet_may_be_in_another_meter_unless_one_is_asked_for():
    couplet = [["Rain has left the orchard sweet,", "Apples soften at my feet."]]
    assert rondel.check(couplet, "couplet")
    assert not rondel.check(couplet, "couplet", meter="iambic-pentameter")


def test_a_limerick_may_be_printed_in_four_lines():
    text = """There was an old man of the coast,
    Who did nothing but butter his toast;
    When they said, It is cold, he replied, I am old,
    And I like it that way, said the ghost."""
    assert rondel.check(text, "limerick")
    assert rondel.analyze(text).name == "limerick"


def test_forbidden_relations_and_prototypes():
    slots = (Slot(links=(Link("motto", ("rhyme",)),)), Slot(links=(Link(0, ("meter",), ("rhyme",)),)))
    form = Form("verse", (Group(slots),), prototypes={"motto": "The night is long"})
    assert rondel.check([["I heard a distant song", "Across the empty bay"]], form)
    assert "forbids" in str(rondel.check([["I heard a distant song", "It did not last for long"]], form))
    assert "prototype motto" in str(rondel.check([["I heard a distant bell", "Across the empty bay"]], form))
    assert "meter" in str(rondel.check([["I heard a distant song", "Across the bay"]], form))


def test_one_line_that_drops_out_of_a_rhyme_is_one_fault():
    lines = ["I saw a very large and sleepy cat,", "Who wore upon his head a purple hat,"]
    lines += ["And sat all day beside a yellow dog,", "And never once got up to catch a rat."]
    assert [one.number for one in rondel.check([lines], "AAAA").faults] == [3]
    lines[3] = "And never once got up to catch a frog."
    assert [one.number for one in rondel.check([lines], "AAAA").faults] == [3]
    lines[3] = "And never once got up to catch a mouse."
    assert [one.number for one in rondel.check([lines], "AAAA").faults] == [3, 4]
