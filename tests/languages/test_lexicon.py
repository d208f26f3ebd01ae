import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rondel
from rondel.languages import Lexicons
from rondel.languages.beats.judge import spoken_syllables
from rondel.languages.en.lexicon import load_lexicon
from rondel.languages.en.numbers import spell_number


def test_the_hard_cases_of_syllables(cases, line):
    for word, count in json.loads((cases / "words.json").read_text(encoding="utf-8"))["syllables"].items():
        assert (word, spoken_syllables(line(word))) == (word, count)
        assert (word, len(rondel.analyze([[word]]).stress[0][0])) == (word, count)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("loue", "love"), ("vpon", "upon"), ("sunne", "sun"), ("beautie", "beauty"), ("kist", "kissed"),
        ("opprest", "oppressed"), ("express'd", "expressed"), ("offence", "offense"), ("to-day", "today"),
        ("“DOVE’S”", "dove's"), ("'T was", "'twas"), ("&", "and"),
    ],
)  # fmt: skip
def test_old_and_odd_spellings_sound_like_their_words(line, lexicon, old, new):
    (word,) = line(old).keys
    assert lexicon.plain(word)[0] in lexicon.plain(new)


@pytest.mark.parametrize(
    ("word", "counts"),
    [
        ("heaven", {1, 2}), ("flower", {1, 2}), ("fire", {1, 2}), ("memory", {2, 3}), ("radiant", {2, 3}),
        ("winged", {1, 2}), ("passion", {2, 3}), ("beautifully", {3, 4}), ("stone", {1}), ("table", {2}),
    ],
)  # fmt: skip
def test_poets_may_drop_and_add_syllables(lexicon, word, counts):
    assert {len(sound.stress) for sound in lexicon.pronunciations(word)} >= counts
    assert min(len(sound.stress) for sound in lexicon.pronunciations(word)) >= min(counts) - (word == "beautifully")


@pytest.mark.parametrize(
    ("numeral", "spoken"),
    [
        ("4", "four"), ("21st", "twenty first"), ("1914", "nineteen fourteen"), ("1905", "nineteen oh five"),
        ("1,914", "one thousand nine hundred and fourteen"), ("60s", "sixties"), ("3.5", "three point five"),
    ],
)  # fmt: skip
def test_numerals(numeral, spoken):
    assert " ".join(spell_number(numeral)) == spoken


@given(st.text(max_size=30) | st.text("abcdeèghilnorstuy'-.,019 ", max_size=14))
def test_every_word_gets_a_sound(line, lexicon, text):
    for word in line(text).keys:
        assert any(sound.stress for sound in lexicon.pronunciations(word))


def test_an_invented_word_is_sounded_out(lexicon):
    assert lexicon.plain("snorble")[0] == ("S", "N", "AO1", "R", "B", "AH0", "L")


@pytest.mark.parametrize("entry", ["Niamh: NEEV", "niamh = N IY1 V  # Irish", "NIAMH neev, NEE-uv"])
def test_a_user_can_correct_a_pronunciation(tmp_path, entry):
    couplet = [["I asked her name, and it was Niamh,", "And after that I could not leave."]]
    (tmp_path / "mine.txt").write_text(entry)
    assert not rondel.check(couplet, "AA")
    assert rondel.check(couplet, "AA", meter="iambic-tetrameter", strict=True, pronunciations=tmp_path / "mine.txt")


def test_the_standing_file_is_read_and_respellings_understood(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "pronunciations.txt").write_text("Siobhan: shiv-AWN\nMaille: MY-lee\n")
    assert load_lexicon().plain("siobhan's") == (("SH", "IH0", "V", "AO1", "N", "Z"),)
    assert load_lexicon().plain("maille") == (("M", "AY1", "L", "IY0"),)


def test_a_bad_correction_names_its_line(tmp_path):
    (tmp_path / "mine.txt").write_text("Niamh: NEEV\nSiobhan: shiv-awn\n")
    with pytest.raises(rondel.RondelError, match="line 2"):
        Lexicons.asked(None, None, tmp_path / "mine.txt").of()
