import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rondel.languages.en.sung import sung_syllables
from rondel.languages.en.words import spelled_out

WORDS = """har-vest lem-on le-gal ta-ble cas-tle kitch-en sing-ing run-ning lone-ly lone-li-ness light-house shep-herd
na-tion na-ture plea-sure mas-ter shoul-der sweet-est qui-et see-ing pray-ing a-way be-trayed con-tin-ued ap-ply-ing
does-n't un-end-ing there-in cease-less nour-ish beau-ti-ful to-mor-row fire hour through ca-fé be-lov-èd
dar-ling on-ly calm-ly de-sire tired in-spired no-where heav-y weath-er mead-ow christ-mas an-oth-er"""


@pytest.fixture(scope="session")
def sung(line):
    return lambda text, **traits: sung_syllables(line(text), traits)


@pytest.mark.parametrize("printed", WORDS.split())
def test_words_are_divided_as_a_dictionary_divides_them(sung, printed):
    assert "".join(one.lyric for one in sung(printed.replace("-", ""))) == printed


@pytest.mark.parametrize(
    ("text", "lyrics"),
    [
        ("“Remember,” she said, ‘the Harbor’", "“Re-|mem-|ber,”|she|said,|‘the|Har-|bor’"),
        ("In 1984 & after", "In|nine-|teen|eight-|y|four|and|af-|ter"),
        ("Th' expense—well-known", "Th' ex-|pense—|well-|known"),
        ("Dr. Lee paid $20", "Doc-|tor|Lee|paid|twen-|ty|dol-|lars"),
        ("'Tis to-day", "'Tis|to-|day"),
    ],
)
def test_punctuation_stays_with_its_word_and_numbers_are_sung(sung, text, lyrics):
    assert "|".join(one.lyric for one in sung(text)) == lyrics


def test_the_meter_chooses_between_two_stresses(sung):
    def accent(text):
        return next(one.text for one in sung(text, meter="iambic-trimeter") if one.accent)

    assert (accent("A present for the king"), accent("Present it to the king")[:4]) == ("pres", "sent")


def test_a_syllable_that_a_reader_slurs_is_sung(sung):
    assert [one.lyric for one in sung("The expense of heaven", meter="iambic-dimeter")][:3] == ["The", "ex-", "pense"]


@given(st.text("abeilnorstuyéæ '’\"-—,1&<>", max_size=24))
def test_no_letter_is_lost_or_doubled(sung, text):
    pieces = [one.text for one in sung(text)]
    if pieces:
        assert re.sub(r"\s", "", "".join(pieces)) == re.sub(r"\s", "", spelled_out(text))
