from xml.etree import ElementTree

import rondel


def test_a_poem_shows_its_lines_as_text():
    page = ElementTree.fromstring(rondel.Poem([["a <b>", "c"], ["d"]], "<i>")._repr_html_().replace("<br>", "/"))
    assert [part.text for part in page] == ["<i>", "a <b>/c", "d"]


def test_a_tune_and_a_song_show_their_scores():
    tune, song = rondel.tune(form="AB", bars=16, seed=1), rondel.song(words="The tide is high\nAnd so am I", seed=1)
    assert tune._repr_svg_().count('class="measure"') >= 16
    assert "tide" in song._repr_svg_()


def test_a_form_shows_an_arc_for_each_link():
    drawing = ElementTree.fromstring(rondel.forms("sonnet")._repr_svg_())
    assert [len(drawing.findall(f"{{*}}{tag}")) for tag in ("circle", "path")] == [14, 7]
