import re
from xml.etree import ElementTree

import pypdf
import pytest

import rondel

SVG = "{http://www.w3.org/2000/svg}"


def groups(element, name):
    return [one for one in element.iter(f"{SVG}g") if name in one.get("class", "").split()]


def test_a_jig_is_four_black_lines_with_its_heading_and_chords(tmp_path):
    tune = rondel.tune(form="jig", key="D", seed=1, title="Mill & Barn", output=tmp_path / "a.svg")
    page = ElementTree.parse(tmp_path / "a.svg").getroot()
    upbeat = bool(tune.upbeat)
    assert [len(groups(line, "measure")) for line in groups(page, "system")] == [4 + upbeat, 4, 4 + upbeat, 4]
    assert not any(note.get("color") for note in groups(page, "note"))
    texts = {one.text for one in page.iter() if one.text}
    assert {"Mill & Barn", "Jig", f"= {tune.tempo * 2 // 3}", "D", "A7"} <= texts
    assert (page.get("width"), page.get("height")) == ("210.0mm", "297.0mm")


def test_a_second_ending_stays_on_the_line_of_the_first(jig, tmp_path):
    rondel.arrange(jig, output=tmp_path / "a.svg")
    page = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert [len(groups(line, "measure")) for line in groups(page, "system")] == [5, 5, 4, 4]
    assert len(groups(page, "ending")) == 2


def test_analyze_colours_each_bar_by_its_prototype(jig, tmp_path):
    analysis = rondel.analyze(jig, output=tmp_path / "a.svg")
    notes = groups(ElementTree.parse(tmp_path / "a.svg").getroot(), "note")
    assert len(notes) == len(analysis.tune.notes)
    assert len({note.get("color") for note in notes}) > 4


@pytest.mark.parametrize(("paper", "size"), [("A4", (595, 842)), ("letter", (612, 792))])
def test_several_tunes_are_one_book(run, tmp_path, paper, size):
    options = ["--form", "polka", "--key", "Eb", "-n", 3, "--seed", 1, "--title", "Café", "--paper", paper]
    assert run("tune", *options, "-o", tmp_path / "a.pdf") == (0, "", "")
    pages = pypdf.PdfReader(tmp_path / "a.pdf").pages
    assert [(round(page.mediabox.width), round(page.mediabox.height)) for page in pages] == [size] * 2
    texts = [page.extract_text() for page in pages]
    assert [re.findall(r"Café \d", text) for text in texts] == [["Café 1", "Café 2"], ["Café 3"]]
    assert "♭" in texts[0]


def test_a_long_tune_runs_on_over_pages_and_loses_no_note(tmp_path):
    tune = rondel.arrange("X:1\nM:4/4\nL:1/4\nK:C\n" + "CDEF|GABc|" * 60, output=tmp_path / "a.svg")
    page = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert len(groups(page, "note")) == len(tune.notes)
    assert page.get("height") in ("594.0mm", "891.0mm")


def test_a_letter_that_no_font_has_is_named(tmp_path, caplog):
    rondel.tune(form="A", title="Zoë ა\U00030000", seed=1, output=tmp_path / "tune.pdf")
    assert "lacks \U00030000," in caplog.text


def test_a_chords_changes_are_printed_once(tmp_path):
    rondel.tune(over="G7b9 | C", seed=1, output=tmp_path / "tune.svg")
    symbols = ElementTree.parse(tmp_path / "tune.svg").iterfind(".//{*}g[@class='harm']")
    assert ["".join(one.itertext()).strip() for one in symbols] == ["G7b9", "C"]
