"""The form that a poem is aiming at."""

import json
from xml.etree import ElementTree

import pytest

import rondel

SOUND = """The kettle sings upon the stove,
The cat is sleeping by the door,
The wind is walking through the grove,
And soon the rain begins to pour.

I set the table, light the lamp,
And cut a slice of morning bread;
My coat is hanging, dark and damp,
Beside the little narrow bed.
"""
LIMERICK = """There once was a baker from Kent
Who baked all his bread in a tent.
When the wind gave a blow
He was covered in dough,
And that is how all of it went.
"""
FREE = """I left the window open
and the whole of October came in, smelling of diesel and wet leaves.
Nobody asked it to.
My grandmother would have known what to do with so much weather,
but I only stood there
holding a spoon.
"""


def faults(text):
    return [(fault.number, fault.rule) for fault in rondel.check(text).faults]


def test_a_long_line_and_a_missed_rhyme_are_two_faults_and_no_new_form(run, tmp_path):
    slipped = SOUND.replace("is walking", "is slowly walking").replace("narrow bed", "narrow chair")
    (path := tmp_path / "poem.txt").write_text(slipped)
    status, out, _ = run("check", path)
    assert (status, out.splitlines()) == (1, [
        "Form: quatrain: ABAB CDCD in iambic tetrameter",
        "line 3: has 10 syllables, where iambic tetrameter has 8: two syllables too long",
        "line 8: 'chair' does not rhyme with 'bread' (line 6)",
    ])  # fmt: skip
    row = json.loads(run("check", path, "--json")[1])
    assert (row["name"], row["form"]["name"]) == ("quatrain", "quatrain")
    assert rondel.analyze(slipped).schemes == ["ABAB", "CDCE"]
    assert rondel.check(SOUND, rondel.check(slipped).form)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("dark and damp", "dark and wet", (7, "rhyme")),  # alone, that stanza would be a sound ABCB
        ("the stove", "the fire", (3, "rhyme")),
        ("is sleeping by", "is by", (2, "meter")),
        ("a slice of", "a big slice of", (6, "meter")),
        ("the table, light", "the guitar, light", (5, "meter")),
    ],
)
@pytest.mark.parametrize("blocks", [1, 2])
def test_only_the_line_that_slips_is_faulted(old, new, fault, blocks):
    text = SOUND if blocks == 2 else SOUND.replace("\n\n", "\n")
    assert faults(text) == []
    assert faults(text.replace(old, new)) == [fault]


def test_a_word_against_its_stress_is_named():
    (fault,) = rondel.check(SOUND.replace("table,", "guitar,")).faults
    assert "'guitar' is stressed on its second syllable" in fault.message


def test_a_named_form_is_known_through_its_slips(sonnet):
    lines = rondel.analyze(sonnet).poem.lines
    lines[2], lines[8] = lines[2].rpartition(" ")[0] + " pipe,", "And truly, " + lines[8]
    report = rondel.check([lines])
    assert (report.form.name, [fault.number for fault in report.faults]) == ("sonnet", [3, 9])
    report = rondel.check(LIMERICK.replace("gave a blow", "gave a terrible blow"))
    assert (report.form.name, [fault.number for fault in report.faults]) == ("limerick", [3])
    report = rondel.check("After the long rain\nOne red apple drops through the leaves\nAnd wakes the old dog.")
    assert (report.form.name, [fault.number for fault in report.faults]) == ("haiku", [2])


def test_lines_of_two_lengths_by_turns_are_a_pattern():
    ballad = """We took the boat across the bay
    Before the break of light,
    And fished until the sun went down
    And never had a bite."""
    assert (faults(ballad), rondel.check(ballad).form.name) == ([], "ballad")


def test_free_verse_is_called_so_and_left_alone():
    report = rondel.check(FREE)
    assert (report.ok, report.form.name, report.form.about) == (True, "free-verse", "free verse")
    assert rondel.poem(revise=FREE, model="/no/such/model").changes == ()


def test_revising_with_no_form_mends_what_check_faults(small):
    slipped = SOUND.replace("is walking", "is slowly walking")
    poem = rondel.poem(revise=slipped, model=small, particles=3, seed=0)
    assert [change.line for change in poem.changes] == [3]
    assert rondel.check(poem)


def test_a_poem_is_checked_against_another():
    assert rondel.check(SOUND, like=SOUND)
    assert not rondel.check(SOUND.replace("narrow bed", "narrow chair"), like=SOUND)
    with pytest.raises(rondel.RondelError, match="not both"):
        rondel.check(SOUND, "quatrain", like=SOUND)


def test_a_tune_with_no_form_is_described(jigs):
    report = rondel.check(jigs[0])
    assert report
    assert "32 bars of 6/8" in report.form.about


def test_a_sheet_shows_beats_feet_letters_and_faults(run, tmp_path):
    text = "# $5 <script>x</script> & $\\frac$\n" + SOUND.replace("narrow bed", "narrow chair")
    (path := tmp_path / "poem.txt").write_text(text)
    assert run("check", path, "-o", tmp_path / "sheet.svg")[0] == 1
    shown = [one.text for one in ElementTree.parse(tmp_path / "sheet.svg").iter("{http://www.w3.org/2000/svg}text")]
    assert (shown.count("/"), shown.count("˘"), shown.count("|"), shown.count("D")) == (32, 32, 24, 2)
    assert {"$5 <script>x</script> & $\\frac$", "'chair' does not rhyme with 'bread' (line 6)"} <= set(shown)
    rondel.check("\n".join([SOUND] * 3), output=tmp_path / "sheet.pdf")
    assert b"/Count 2" in (tmp_path / "sheet.pdf").read_bytes()
    assert run("check", path, "-o", tmp_path / "sheet.txt")[0] == 2


WELL_KNOWN = {
    "lamb": """Mary had a little lamb,
Its fleece was white as snow;
And everywhere that Mary went
The lamb was sure to go.

It followed her to school one day,
Which was against the rule;
It made the children laugh and play
To see a lamb at school.""",
    "mouse": """Wee, sleekit, cowrin, tim'rous beastie,
O, what a panic's in thy breastie!
Thou need na start awa sae hasty,
Wi' bickering brattle!
I wad be laith to rin an' chase thee,
Wi' murd'ring pattle!""",
    "tyger": """Tyger Tyger, burning bright,
In the forests of the night;
What immortal hand or eye,
Could frame thy fearful symmetry?

In what distant deeps or skies
Burnt the fire of thine eyes?
On what wings dare he aspire?
What the hand, dare seize the fire?""",
    "knight": """O what can ail thee, knight-at-arms,
Alone and palely loitering?
The sedge has withered from the lake,
And no birds sing.

O what can ail thee, knight-at-arms,
So haggard and so woe-begone?
The squirrel's granary is full,
And the harvest's done.""",
}


@pytest.mark.parametrize("name", WELL_KNOWN)
def test_well_known_poems_have_no_slips(name):
    assert faults(WELL_KNOWN[name]) == []


def test_a_lone_quatrain_in_a_ballads_meter_is_meant_to_rhyme():
    ballad = """We took the boat across the bay
    Before the break of light,
    And fished until the sun went down
    And never had a catch."""
    assert faults(ballad) == [(4, "rhyme")]
