import json
import subprocess
import sys
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rondel
from rondel.languages import CODES, Diction, Language, Line, language_of

SPANISH = "Volverán las oscuras golondrinas\nen tu balcón sus nidos a colgar"
GERMAN = "Der Mond ist aufgegangen,\nDie goldnen Sternlein prangen"
FRENCH = "Demain, dès l'aube, à l'heure où blanchit la campagne,\nJe partirai. Vois-tu, je sais que tu m'attends."
ITALIAN = "Nel mezzo del cammin di nostra vita\nmi ritrovai per una selva oscura,\nché la diritta via era smarrita."
SCOTS = "Wee, sleekit, cow'rin, tim'rous beastie,\nO, what a panic's in thy breastie!\nThou need na start awa sae hasty"


@pytest.mark.parametrize(("text", "code"), [(SPANISH, "es"), (GERMAN, "de"), (SCOTS, "en"), ("la luna", "en")])
def test_the_language_is_detected_and_is_in_the_json(text, code, run, tmp_path):
    (tmp_path / "poem.txt").write_text(text, "utf-8")
    for verb in ("analyze", "check"):
        assert json.loads(run(verb, tmp_path / "poem.txt", "--json")[1])["language"] == code


@pytest.mark.parametrize(
    ("text", "name"), [(FRENCH, "French"), (ITALIAN, "Italian"), ("Я вас любил: любовь ещё, быть может", "Russian")]
)
def test_another_language_is_refused_by_name(text, name):
    for verb in (
        rondel.analyze,
        rondel.check,
        lambda text: rondel.poem(revise=text),
        lambda text: rondel.song(words=text),
    ):
        with pytest.raises(rondel.RondelError, match=f"in {name}"):
            verb(text)


def test_the_user_has_the_last_word():
    assert [rondel.analyze("la luna", language=name).language for name in ("ES", "German", "de-AT")] == [
        "es",
        "de",
        "de",
    ]
    assert rondel.analyze(FRENCH, language="en").language == "en"
    assert rondel.check("la luna\nninguna", "redondilla").language == "es"
    with pytest.raises(rondel.RondelError, match="not French"):
        rondel.analyze(FRENCH, language="fr")
    with pytest.raises(rondel.RondelError, match="--accent is for English"):
        rondel.analyze(SPANISH, language="es", accent="british")


def test_each_poem_of_a_file_has_its_own_language(run, tmp_path):
    rows = [{"text": SPANISH}, {"text": FRENCH}, {"text": GERMAN}, {"text": "la luna", "language": "es"}]
    (tmp_path / "all.jsonl").write_text("\n".join(map(json.dumps, rows)))
    status, out, said = run("analyze", tmp_path / "all.jsonl", "--json")
    assert [json.loads(row)["language"] for row in out.splitlines()] == ["es", "de", "es"]
    assert status == 2 and "row 2" in said


def test_english_loads_no_other_language():
    script = """
import sys, rondel
rondel.check("The sun is low upon the hill,\\nAnd all the fields are dark and still", "couplet"), rondel.rhymes("day")
others = ("rondel.languages.es", "rondel.languages.de", "rondel.languages.listed", "wordfreq", "simplemma", "sqlite3")
print([name for name in sys.modules if name.startswith(others)])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize("code", CODES)
def test_a_language_has_all_that_verse_asks_of_it(code):
    for own, protocol in ((language_of(code), Language), (language_of(code).diction, Diction)):
        asked = {*protocol.__annotations__, *(name for name in vars(protocol) if name[0] != "_")}
        assert [name for name in asked if not hasattr(own, name)] == []


def test_a_foreign_phrase_leaves_a_text_english_and_doubt_is_told():
    assert rondel.analyze("Feliz Navidad to you, my dear,\nFeliz Navidad, good cheer").language == "en"
    with pytest.raises(rondel.RondelError, match="cannot tell"):
        rondel.analyze("Luna lunera,\ncascabelera,\ncinco pollitos\ny una ternera")


PIECES = [
    *"aeiouyhqgsnäüßíñ'’-,.1 º€",
    "\u0301",
    "ſ",
    "qu",
    "ie",
    "sch",
    "mente",
    " y ",
    " el ",
    " am 3. ",
    "😀",
    "Ж",
    "İ",
]


@pytest.mark.parametrize("code", CODES[1:])
@given(rows=st.lists(st.lists(st.sampled_from(PIECES), max_size=16).map("".join), min_size=1, max_size=4))
def test_any_text_is_heard_and_sung_with_all_its_letters(code, rows):
    language = language_of(code)
    with suppress(rondel.RondelError):
        poem = rondel.Poem([[*rows, "la"]])
        assert rondel.check(poem, rondel.analyze(poem, language=code).form, language=code).language == code
    for line in (Line(row, language.standard_lexicon()) for row in rows):
        if sung := language.sung_syllables(line, {}):
            assert all(one.text for one in sung)
            assert "".join(one.text for one in sung).replace(" ", "") == language.spelled_out(line.text).replace(
                " ", ""
            )


def test_combining_accents_do_not_move_the_columns(run, tmp_path):
    shown = set()
    for form in ("NFC", "NFD"):
        (tmp_path / "poem.txt").write_text(unicodedata.normalize(form, SPANISH), "utf-8")
        shown.add(unicodedata.normalize("NFC", run("analyze", tmp_path / "poem.txt")[1]))
    assert len(shown) == 1
