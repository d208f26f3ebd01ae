"""A user's text is only ever text: never a command to the terminal, and never the name of a file."""

import json
import re

import pytest

import rondel
from rondel import RondelError
from rondel.files import read_text
from rondel.formats import as_text

CLEAN = "# The Ferry\nThe ferry leaves at seven in the rain,\nI doubt that I shall come this way again.\n"
CODED = (
    "# The \x1b]0;owned\x07Ferry\x1b[2J\nThe \x1b[1;31mferry\x1b[0m leaves at se\x08ven in the rain,\x07\n"
    "I doubt that \x1b]8;;http://a.test\x1b\\I\x1b]8;;\x1b\\ shall come\x9b4m this way\u202e again.\x1b(B\x7f\n"
)
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")
AIR = 'X:1\nT:A\x1b]0;x\x07ir\nM:2/4\nL:1/4\nK:C\n"C\x1b[2J"CD|EF|z2|GA|GF|ED|C2|\nw:la\x1b[5m la\x9b1m la la la\n'


def test_a_poem_with_escape_codes_is_read_as_the_clean_one():
    title, *lines = CODED.removeprefix("# ").splitlines()
    clean = rondel.analyze(CLEAN).to_dict()
    assert rondel.analyze(CODED).to_dict() == clean
    assert rondel.analyze(json.dumps({"title": title, "stanzas": [lines]})).to_dict() == clean
    assert rondel.analyze([lines]).stress == clean["stress"]


@pytest.mark.parametrize(
    "args",
    [
        "analyze poem.txt", "check poem.txt --form sonnet", "check poem.txt --form form.toml",
        "poem --revise poem.txt --form couplet", "song --words poem.txt", "song --words poem.txt --tune air.abc",
        "song \x1b[2Jtitle --words bare.txt", "analyze air.abc", "tune --fill air.abc", "forms form.toml",
        "forms form.toml --toml", "analyze \x1b[2J.txt", "tune --form A -o \x1b[2J.abc",
    ],
)  # fmt: skip
def test_no_command_prints_a_control_character(run, tmp_path, monkeypatch, args):
    monkeypatch.chdir(tmp_path)
    form = 'version = 1\ndomain = "verse"\nname = "a\\u001b[2J\\u009b"\n[[groups]]\nslots = [{text = "b\\u001b[2J"}]'
    files = {"poem.txt": CODED, "bare.txt": "The sun is low", "air.abc": AIR, "form.toml": form, "\x1b[2J.abc": "old"}
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    status, out, said = run(*args.split(" "))
    assert (status == 2) == args.endswith("2J.txt")
    assert out + said
    assert not CONTROL.search(out + said)


def test_tabs_and_other_spaces_in_a_poem_are_kept():
    text = "\tThe ferry leaves at seven in the rain,\nI doubt that I shall come\xa0this way again.\n"
    assert as_text([rondel.poem(revise=text, form="couplet")]) == text


def test_one_line_can_be_analysed():
    assert rondel.analyze("The ferry leaves at seven in the rain").meter == "iambic-pentameter"


@pytest.mark.parametrize("name", ["secret", "secret.txt", "secret.abc", "secret.jsonl"])
def test_a_str_is_never_opened(tmp_path, monkeypatch, caplog, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(AIR if name.endswith("abc") else json.dumps({"stanzas": [["The key is here"]]}))
    assert rondel.analyze(tmp_path / name)
    assert rondel.analyze(name).stanzas == next(rondel.pieces(name))[1].stanzas == [[name]]
    assert rondel.song(words=name).stanzas == rondel.poem(revise=name, form="A").stanzas == [[name]]
    assert not rondel.check(name, "A", meter="iambic-dimeter", strict=True)
    assert ("pass a Path" in caplog.text) == ("." in name)
    for option in ("like", "fill"):
        with pytest.raises(RondelError, match="no K: line"):
            rondel.tune(**{option: name})


def test_a_piece_of_the_wrong_kind_is_named(tmp_path):
    (path := tmp_path / "air.abc").write_text(AIR)
    with pytest.raises(RondelError, match=r"air\.abc is a tune, where a poem is needed"):
        rondel.poem(like=path)


def test_valid_utf_8_is_never_read_as_another_encoding(tmp_path):
    (path := tmp_path / "poem.txt").write_text("喊瞅慈膀\n\nThe cat is sleeping by the door\n", encoding="utf-8")
    assert read_text(path).startswith("喊瞅慈膀")
