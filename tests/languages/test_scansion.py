import pytest

import rondel
from rondel.languages.beats.exact import exact_reading, misplaced

PENTAMETER = [
    "The tide has left its ledger on the sand,",
    "A rope is knocking somewhere on a mast.",
    "Between the sleeping village and the deep,",
]


@pytest.mark.parametrize(
    ("text", "stress"),
    [
        ("Under the wall the water turns and sighs", "1001010101"),
        ("The fishermen are sleeping in the harbour", "01010101010"),
        ("The flowers of heaven are falling on the sea", "0101010101"),
        ("Th' expense of all the oil is ours to pay", "0101010101"),
        ("And my belovèd waits beside the door", "0101010101"),
        ("In 1914 all the boats went out", "0101010101"),
        ("The sunne doth loue to shine vpon the sea", "0101010101"),
        ("A sea-worn stone is lying in my hand", "0101010101"),
    ],
)
def test_a_line_is_read_in_the_light_of_its_poem(text, stress):
    assert rondel.analyze([[*PENTAMETER, text]]).stress[0][-1] == stress


@pytest.mark.parametrize(
    ("lines", "meter", "stress"),
    [
        (["Rain has left the orchard sweet,", "Apples soften at my feet."], "trochaic-tetrameter", "1010101"),
        (
            ["It has rained on the orchard for most of the night,", "And the apples are wet in the earliest light."],
            "anapestic-tetrameter",
            "001001001001",
        ),
        (
            ["Bending the branches and soaking the ground,", "Softening slowly with never a sound."],
            "dactylic-tetrameter",
            "1001001001",
        ),
    ],
)
def test_each_foot_is_named(lines, meter, stress):
    analysis = rondel.analyze([lines])
    assert (analysis.meter, analysis.stress) == (meter, [[stress, stress]])


def test_free_verse_is_called_so_and_keeps_its_own_form():
    text = """Yesterday I went to the hardware store
    for nothing in particular,
    and the man behind the counter, who has known me for eleven years, looked up
    briefly
    and asked whether my mother was still living.
    Outside, trucks.
    I bought a box of nails I have no use for
    and carried it home like a small animal."""
    analysis = rondel.analyze(text)
    assert analysis.meter == "free-verse"
    assert rondel.check(text, analysis.form)


@pytest.mark.parametrize(
    ("text", "count"),
    [("The tide has left its ledger on the sand", 0), ("I have set my hand to it with hopes high", 3)],
)
def test_misplaced_stresses_are_counted(line, text, count):
    assert misplaced(line(text), exact_reading(line(text), "01" * 5), "01" * 5) == count
