"""Forms inside the line: each is written, checked and recognised."""

import pytest

import rondel
from rondel import Form, Group, Link, Slot
from rondel.form.file import from_dict, to_dict

GHAZAL = """The harbor lamps are burning low tonight.
The boats have nowhere left to go tonight.

My neighbor's hung his washing on the line;
He hasn't heard that it will snow tonight.

I've read your letter seven times by now,
And there is nothing more to know tonight."""
SAPPHICS = """Snow is lying deep on the empty garden,
Crows are calling over the frozen meadow,
All the children, weary of winter weather,
Stay in the kitchen."""
DOUBLE_DACTYL = """Higgledy piggledy,
Emily Dickinson
Liked to use dashes in
Place of a stop.

Editors, finding it
Unsatisfactory,
Added the commas and
Gave them the chop."""
RONDEAU = """We missed the train, and had to wait
An hour beside the station gate.
The rain came down, the wind was strong,
We both agreed the map was wrong,
And that the dinner would be late.

We shared a sandwich and a plate
Of something neither of us ate,
And told the folk who came along
We missed the train.

And yet I call it luck, or fate,
And mark in red that very date:
The afternoon was cold and long,
But then you taught me one old song.
So now, each year, we celebrate
We missed the train."""


@pytest.fixture
def write(small):
    return lambda topic="the sea", **options: rondel.poem(topic, model=small, particles=4, seed=0, **options)


def pair(first=None, second=None, relation=None):
    meter = {"meter": "iambic-tetrameter"}
    links = (Link(0, (relation,)),) if relation else ()
    return Form("verse", (Group((Slot(meter | (first or {})), Slot(meter | (second or {}), links))),))


CASES = {
    "internal rhyme": (
        pair(second={"internal_rhyme": True}, relation="rhyme"),
        "We walked along the sand all day\nAnd saw the spray across the bay",
        "And saw the boats across the bay",
    ),
    "alliteration": (
        pair(second={"alliteration": 3}),
        "We walked along the sand all day\nWhere phantom ferries faced the tide",
        "Where phantom pirates pulled the tide",
    ),
    "initial": (
        pair({"initial": "w"}, {"initial": "Q"}),
        "We walked along the sand all day\n'Quite cold,' we said, and hurried home",
        "'Too cold,' we said, and hurried home",
    ),
    "long rhyme": (
        pair(relation="long-rhyme"),
        "We walked all day in windy weather\nAnd ate our sandwiches together",
        "And ate our sandwiches of fur",
    ),
    "opening": (
        pair(relation="same-opening"),
        "I know the names of all the trees\nI know the way the river runs",
        "You know the way the river runs",
    ),
    "closing": (
        pair(relation="same-closing"),
        "The boats are coming home at last\nThe long day's work is done at last",
        "The long day's work was made to last",
    ),
    "stresses": (
        pair(second={"meter": "stress-1001101"}),
        "We walked along the sand all day\nUnder a cold northern sky",
        "Beneath a cold, remote sky",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_each_is_checked_and_written(write, name):
    form, good, bad = CASES[name]
    assert from_dict(to_dict(form)) == form
    assert [one.message for one in rondel.check(good, form).faults if one.number == 2] == []
    assert 2 in [one.number for one in rondel.check(f"{good.splitlines()[0]}\n{bad}", form).faults]
    assert rondel.check(write(form=form), form, strict=True)


@pytest.mark.parametrize(
    ("name", "text"),
    [("ghazal", GHAZAL), ("sapphics", SAPPHICS), ("double-dactyl", DOUBLE_DACTYL), ("rondeau", RONDEAU)],
)
def test_a_named_form_is_recognised(name, text):
    assert rondel.check(text, name)
    assert (rondel.analyze(text).name, rondel.check(text).form.name, rondel.check(text).ok) == (name, name, True)


def test_a_ghazal_that_drops_its_refrain_or_its_rhyme():
    assert [one.number for one in rondel.check(GHAZAL.replace("know tonight", "know today"), "ghazal").faults] == [6]
    loose = GHAZAL.replace("know tonight", "say tonight")
    assert rondel.check(loose, "ghazal")
    assert "'say' does not rhyme with 'snow'" in str(rondel.check(loose, "ghazal", strict=True))


@pytest.mark.parametrize("name", ["ghazal", "sapphics", "spenserian-stanza", "double-dactyl", "rondeau", "ballade"])
def test_a_named_form_is_written(write, name):
    poem = write(form=name)
    assert rondel.check(poem, name, strict=True)
    assert rondel.analyze(poem).name == name


def test_a_ghazal_is_continued_on_the_poets_refrain(write):
    poem = write(fill=GHAZAL.rpartition("\n")[0] + "\n___", form="ghazal")
    assert poem.lines[5].rstrip(".!?").endswith(" tonight")
    assert rondel.check(poem, "ghazal", strict=True)


def test_an_acrostic(run, small):
    status, out, _ = run("poem", "--acrostic", "Zoë Li", "--model", small, "--particles", 3, "--seed", 0)
    assert (status, [row[:1] for row in out.splitlines()]) == (0, ["Z", "O", "E", "", "L", "I"])
    with pytest.raises(rondel.RondelError, match="3 letters, and the form 14 lines"):
        rondel.poem(acrostic="Ann", form="sonnet")


def test_a_parody_keeps_each_lines_syllables_and_stresses(write, line):
    song = """Hush, little baby, don't say a word,
    Papa's gonna buy you a mockingbird.
    And if that mockingbird won't sing,
    Papa's gonna buy you a diamond ring."""
    poem, (beats,) = write(like=song), rondel.analyze(song).stress
    assert len(set(beats)) > 2
    assert [slot.traits["meter"] for slot in poem.form.slots] == [f"stress-{one}" for one in beats]
    assert [line(text).language.spoken_syllables(line(text)) for text in poem.lines] == list(map(len, beats))
    assert rondel.check(poem, like=song, strict=True)
    assert rondel.check(song, like=song)
