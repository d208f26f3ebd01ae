"""Rhymes for a word, and other words and lines for a place in a poem."""

import json

import pytest

import rondel
from rondel.languages.en.barred import barred

POEM = """The kettle sings upon the stove,
The cat is sleeping by the door,
The wind is walking through the grove,
And soon the rain begins to fall."""


def words(word, **options):
    return [one.word for one in rondel.rhymes(word, **options)]


@pytest.mark.parametrize(
    ("word", "among"),
    [
        ("LIGHT!", "night"), ("money", "honey"), ("fire", "higher"), ("know it", "poet"), ("Helen", "melon"),
        ("flurbing", "disturbing"), ("at 42", "blue"), ("some DIY", "sky"), ("dear", "here"),
    ],
)  # fmt: skip
def test_useful_rhymes_come_first(word, among):
    assert among in words(word)[:12]


@pytest.mark.parametrize("word", ["day", "stove", "money", "fire", "history", "bigger", "dock", "witch", "core"])
def test_each_is_perfect_by_the_judge_and_none_is_a_slur(line, word):
    found = words(word)
    assert found
    assert word not in found
    assert [one for one in found if line(word).language.rhyme_kind(line(word), line(one)) != "perfect"] == []
    assert not any(map(barred, words(word, near=True)))


def test_the_same_syllable_again_and_old_words_come_late():
    light, sea = words("light"), words("sea")
    assert light.index("delight") > light.index("kite")
    assert sea.index("thee") > sea.index("tea")


def test_by_stress_and_near(run):
    assert {one.stress for one in rondel.rhymes("nation", stress="010")} == {"010"}
    assert "away" in words("day", stress="x1")
    assert (words("orange"), "mine" in words("time", near=True), "mine" in words("time")) == ([], True, False)
    status, out, _ = run("rhymes", "time", "--near", "--json", "-n", "2")
    rows = list(map(json.loads, out.splitlines()))
    assert (status, [row["kind"] for row in rows]) == (0, ["perfect", "perfect", "near", "near"])
    assert set(rows[0]) == {"word", "stress", "kind"}
    assert "--near" in run("rhymes", "orange")[2]


def test_a_name_is_said_as_the_user_says(tmp_path):
    (path := tmp_path / "names.txt").write_text("Niamh: NEEV")
    assert "leave" in words("Niamh", pronunciations=path)


def test_by_meaning(small):
    assert "rain" in words("pain", meaning="stormy weather", model=small)[:5]
    assert "train" in words("pain", meaning="a railway station", model=small)[:5]


@pytest.mark.parametrize("options", [{"word": "..."}, {"word": "a" * 301}, {"word": "day", "stress": "iamb"}])
def test_what_has_no_rhymes_is_refused(options):
    with pytest.raises(rondel.RondelError):
        rondel.rhymes(**options)


def with_line(number, text):
    return "\n".join(text if at == number else line for at, line in enumerate(POEM.splitlines(), 1))


def test_a_last_word_mends_a_missed_rhyme(small):
    found = rondel.suggest(POEM, 4, word=-1, model=small, n=5)
    assert "pour" in [one.word for one in found]
    assert all(rondel.check(with_line(4, one.line), "ABAB", meter="iambic-tetrameter") for one in found)


def test_an_inner_word_keeps_the_beat(run, small, tmp_path):
    (path := tmp_path / "poem.txt").write_text(POEM)
    status, out, _ = run("suggest", path, "--line", 3, "--word", 4, "--model", small, "--json")
    rows = list(map(json.loads, out.splitlines()))
    assert (status, len(rows)) == (0, 12)
    assert "blowing" in [row["word"] for row in rows]
    assert all(rondel.check(row["line"], "A", meter="iambic-tetrameter") for row in rows)


def test_whole_lines_keep_the_form(small):
    found = rondel.suggest(POEM, 4, model=small, n=2, effort="fast", seed=0)
    assert len(found) == 2
    assert all(rondel.check(with_line(4, one.line), "ABAB", meter="iambic-tetrameter", strict=True) for one in found)


@pytest.mark.parametrize(("line", "word", "cause"), [(5, None, "no line 5"), (0, 1, "no line 0"), (1, 7, "no word 7")])
def test_a_place_that_is_not_there_is_refused(line, word, cause):
    with pytest.raises(rondel.RondelError, match=cause):
        rondel.suggest(POEM, line, word=word, model="/no/such/model")
