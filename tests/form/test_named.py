import pytest

import rondel
from rondel.verse.analysis import scheme_of
from rondel.verse.domain import forms_in

SCHEMES = {
    "ballad": "ABCB DEFE GHIH",
    "blank-verse": "ABCDEFGHIJ",
    "couplet": "AA",
    "haiku": "ABC",
    "limerick": "AABBA",
    "ottava-rima": "ABABABCC",
    "pantoum": "ABAB BCBC CDCD DADA",
    "petrarchan": "ABBAABBA CDECDE",
    "quatrain": "ABAB",
    "rhyme-royal": "ABABBCC",
    "rondel": "ABBA ABAB ABBAA",
    "sestina": "ABCDEF FAEBDC CFDABE ECBFAD DEACFB BDFECA ECA",
    "sonnet": "ABAB CDCD EFEF GG",
    "spenserian": "ABAB BCBC CDCD EE",
    "terza-rima": "ABA BCB CDC DED EE",
    "triolet": "ABAAABAB",
    "verse-chorus": "ABAB CCDD EFEF CCDD",
    "villanelle": "ABA ABA ABA ABA ABA ABAA",
    "ballade": "ABABBCBC ABABBCBC ABABBCBC BCBC",
    "double-dactyl": "ABCD EFGD",
    "ghazal": "AA BA CA DA EA",
    "rondeau": "AABBA AABC AABBAD",
    "sapphics": "ABCD EFGH",
    "spenserian-stanza": "ABABBCBCC",
}


def test_the_named_forms_have_their_schemes():
    assert {name: " ".join(scheme_of(form)) for name, form in forms_in().items()} == SCHEMES


def test_a_villanelle_has_its_refrains():
    classes = rondel.forms("villanelle").classes(["identical"])
    assert [at + 1 for at, first in enumerate(classes) if first == 0] == [1, 6, 12, 18]
    assert [at + 1 for at, first in enumerate(classes) if first == 2] == [3, 9, 15, 19]


@pytest.mark.parametrize(
    ("typed", "scheme"),
    [("abba", "ABBA"), ("ABAB  cdcd ", "ABAB CDCD"), ("XAXA", "ABAB"), ("Terza Rima", SCHEMES["terza-rima"])],
)
def test_forms_as_people_type_them(typed, scheme):
    assert " ".join(scheme_of(rondel.forms(typed))) == scheme


@pytest.mark.parametrize(("typed", "meant"), [("sonet", "sonnet"), ("SONET", "sonnet"), ("balad", "ballad")])
def test_a_slip_is_not_taken_for_a_scheme(typed, meant):
    with pytest.raises(rondel.RondelError, match=f"Did you mean '{meant}'"):
        rondel.forms(typed)


def test_an_open_form_repeats_and_a_closed_one_does_not():
    assert scheme_of(rondel.forms("quatrain").with_length(8)) == ["ABAB", "CDCD"]
    assert len(rondel.forms("quatrain").with_length(6)) == 4
    assert len(rondel.forms("sonnet").with_length(28)) == 14
