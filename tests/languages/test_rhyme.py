import json

import pytest

import rondel
from rondel.languages.en.rhymes import rhyme, rhyme_kind


def test_the_hard_cases_of_rhyme(cases):
    words = json.loads((cases / "words.json").read_text(encoding="utf-8"))
    for key, scheme in (("rhyme", "AA"), ("no_rhyme", "AB")):
        for a, b in words[key]:
            couplet = [[f"I thought of {a}", f"And then of {b}"]]
            assert (a, b, rondel.analyze(couplet).schemes) == (a, b, [scheme])
            assert (a, b, rondel.check(couplet, "AA").ok) == (a, b, key == "rhyme")


@pytest.mark.parametrize(
    ("a", "b", "kind", "holds"),
    [
        ("night", "bright", "perfect", True),
        ("flower", "hour", "perfect", True),
        ("poet", "know it", "perfect", True),
        ("bereft us", "left us", "perfect", True),
        ("love", "prove", "historical", True),
        ("eternity", "die", "historical", True),
        ("day", "Day!", "identical", True),
        ("cough", "bough", "eye", False),
        ("stone", "rain", "near", False),
        ("time", "mine", "near", False),
        ("day", "night", "", False),
    ],
)
def test_kinds_of_rhyme_are_told_apart(line, a, b, kind, holds):
    for x, y in ((a, b), (b, a)):
        assert (rhyme_kind(line(x), line(y)), rhyme(line(x), line(y)) > 0) == (kind, holds)


@pytest.mark.parametrize("scheme", ["ABCABC", "AABA", "ABCA", "AAAA", "ABCDABCD", "ABBBA", "ABCD", "ABACBC"])
def test_an_unusual_scheme_is_heard_as_it_is(scheme):
    words = {"A": "day way say play", "B": "night light bright", "C": "stone alone", "D": "green seen"}
    left = {letter: iter(text.split()) for letter, text in words.items()}
    assert rondel.analyze([[f"I think about the {next(left[letter])}" for letter in scheme]]).schemes == [scheme]
