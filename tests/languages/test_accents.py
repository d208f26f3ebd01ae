"""British beside the default, American."""

import pytest

import rondel
from rondel.languages import Lexicons, Line


def perfect(pair, accent):
    a, b = (Line(word, Lexicons(accent=accent).of()) for word in pair.split())
    return a.language.rhyme_kind(a, b) == "perfect"


@pytest.mark.parametrize(
    "pair",
    ["dawn morn", "half scarf", "farmer drama", "law four", "caught short", "father rather", "pass farce", "calm farm",
     "plant aren't", "sauce horse", "shone gone", "clerk dark", "idea near",
     "tuner tuna", "walk fork", "poor paw", "wrath cloth"],
)  # fmt: skip
def test_only_the_british_rhyme_these(pair):
    assert (perfect(pair, "british"), perfect(pair, None)) == (True, False)


@pytest.mark.parametrize(
    "pair", ["father bother", "calm bomb", "pass gas", "plant ant", "hurry furry", "Murray blurry", "path math"]
)
def test_only_americans_rhyme_these(pair):
    assert (perfect(pair, "british"), perfect(pair, "american")) == (False, True)


@pytest.mark.parametrize(
    ("pair", "rhymes"),
    [("last past", True), ("fire higher", True), ("song long", True), ("watch notch", True), ("off cough", True),
     ("all fall", True), ("story glory", True), ("vase cars", True),
     ("sorry lorry", True), ("pot part", False), ("cod card", False),
     ("caught cot", False), ("bed bared", False), ("bid beard", False), ("sorry starry", False), ("hat heart", False)],
)  # fmt: skip
def test_what_the_british_keep_together_or_apart(pair, rhymes):
    assert perfect(pair, "british") == rhymes


def test_checking_in_each_accent(run, tmp_path):
    text = "We left the garage door at dawn,\nAnd saw the ballet in the morn."
    (path := tmp_path / "poem.txt").write_text(text)
    asked = ["check", path, "--form", "AA", "--meter", "iambic-tetrameter", "--strict"]
    assert run(*asked, "--accent", "British")[0] == 0
    assert [one.rule for one in rondel.check(text, "AA", meter="iambic-tetrameter", strict=True).faults].count(
        "meter"
    ) == 2
    assert "'morn'" in run(*asked)[1]
    assert rondel.analyze(text, accent="british").rhymes[0].kind == "perfect"
    with pytest.raises(rondel.RondelError, match="accent"):
        rondel.analyze(text, accent="martian")


def test_rhymes_and_spellings():
    assert {"morn", "lawn"} <= {one.word for one in rondel.rhymes("dawn", accent="british")}
    assert "scarf" in {one.word for one in rondel.rhymes("half", accent="british")}
    assert {"neighbour", "neighbor"} & {one.word for one in rondel.rhymes("sabre", accent="british")} == {"neighbour"}
    spells = Lexicons(accent="british").of().spells
    assert not any(map(spells, ["color", "center", "traveled", "gray", "realize", "favorite", "theater"]))
    assert all(map(spells, ["for", "morning", "doctor", "mirror", "size", "prize", "filed", "enter", "healed", "tire"]))


def test_writing_in_british(small):
    draft = "She wore a long and yellow scarf,\n___"
    options = {"form": "AA", "meter": "iambic-tetrameter", "model": small, "particles": 4, "seed": 0}
    poem = rondel.poem(fill=draft, accent="british", **options)
    assert rondel.check(poem, "AA", strict=True, accent="british")
    assert not rondel.check(poem, "AA", strict=True)


def test_strict_holds_the_poets_own_lines_too(small):
    draft = "I bring you all my heart and love,\nAnd there is nothing more to prove."
    options = {"form": "AA", "meter": "iambic-tetrameter", "model": small, "particles": 4, "seed": 0}
    assert rondel.poem(revise=draft, **options).changes == ()
    poem = rondel.poem(revise=draft, strict=True, **options)
    assert len(poem.changes) == 1
    assert rondel.check(poem, poem.form, strict=True)
    filled = rondel.poem(fill=f"{draft}\n___", strict=True, **options | {"form": "AAB"})
    assert "historical" in filled.notes[0]


@pytest.mark.parametrize(
    ("word", "said"),
    [("frustrated", "F R AH0 S T R EY1 T IH0 D"), ("donating", "D OW0 N EY1 T IH0 NG"), ("courage", "K AH1 R AH0 JH"),
     ("tomatoes", "T AH0 M AA1 T OW0 Z"), ("laughable", "L AA1 F AH0 B AH0 L"), ("hurried", "HH AH1 R IY0 D")],
)  # fmt: skip
def test_a_word_is_said_as_its_british_stem_is(word, said):
    assert " ".join(Lexicons(accent="british").of().plain(word)[0]) == said


def test_hurry_has_its_british_rhymes():
    found = {one.word for one in rondel.rhymes("hurry", accent="british")}
    assert {"worry", "flurry"} <= found
    assert "furry" not in found
