import json

import pytest

import rondel
from rondel import RondelError


def abc(body, head="M:2/4\nL:1/4\nK:C"):
    return f"X:1\n{head}\n{body}\n"


def test_the_cases_that_other_readers_get_wrong(cases, read, played):
    for case in map(json.loads, (cases / "abc.jsonl").read_text().splitlines()):
        assert played(read(case["abc"])) == [(p, round(o, 3)) for p, o in zip(case["pitches"], case["onsets"])], case[
            "case"
        ]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ('"Am"~C {ga}!trill!D|.E uF|', "CD|EF"),
        ("[CEG] [Dc]/[EB]/|[CE]2-|[CE]2", "G c/B/|E4"),
        ("|:CD|EF[|]:|", "CD|EF|CD|EF"),
        ("|:CD:|:EF:||:G2:|", "CD|CD|EF|EF|G2|G2"),
        ("|:CD::EF:|", "CD|CD|EF|EF"),
        ("CD||EF|1G2:|2A2|]", "CD|EF|G2|EF|A2"),
        ("|:C2|[1D2:|[2E2:|[3F2|]", "C2|D2|C2|E2|C2|F2"),
        ("C2|Z2|D2", "C2|z2|z2|D2"),
        ("C<D|E>>F", "C/D3/2|E7/4F/4"),
        ("(3:2:2C2D|(3CDE", "C4/3D2/3|C2/3D2/3E2/3"),
        ("^Cc|C2", "^C^c|=C2"),
        ("C-D|E2 % a comment |F2", "CD|E2"),
        ("|:C2|CD & EF:|G2", "C2|CD|C2|CD|G2"),
        ("c’2|{A A2|{d}c2", "c'2|A A2|c2"),
        ("%%propagate-accidentals not\n^CC|", "^C=C|"),
        ("CD|\nL:1/8\nEFGA|", "CD|E/F/G/A/"),
        ("CD|\n\nEF|G2|", "CD|EF|G2"),
        ("CD|\n\nPlayed in Clare.", "CD"),
    ],
)
def test_notation_is_played_out(read, played, written, plain):
    assert played(read(abc(written))) == played(read(abc(plain)))


def test_parts_are_played_in_their_order(read, played):
    tune = read(abc("P:A\nC2|\nP:B\n|:D2:|", "P:(AB)2A\nM:2/4\nL:1/4\nK:C"))
    assert played(tune) == played(read(abc("C2|D2|D2|C2|D2|D2|C2")))


@pytest.mark.parametrize(
    ("key", "name", "pitches"),
    [
        ("Ador", "Ador", [60, 66, 71]), ("D Mixolydian", "Dmix", [60, 66, 71]), ("Gm", "Gm", [60, 65, 70]),
        ("F#MIN", "F#m", [61, 66, 71]), ("D =c", "D", [60, 66, 71]), ("G clef=treble-8", "G", [48, 54, 59]),
    ],
)  # fmt: skip
def test_keys(read, key, name, pitches):
    tune = read(abc("CFB", f"M:3/4\nL:1/4\nK:{key}"))
    assert (str(tune.key), [note.pitch for note in tune.notes]) == (name, pitches)


def test_upbeats_join_the_bar_that_they_complete(read):
    row = read(abc("G|:cde|f2:|\n|:g|fed|c2:|", "M:3/4\nL:1/4\nK:C").replace("G|:", "|:G|")).to_dict()
    assert row["bars"] == [1 + 3 * n for n in range(8)]


def test_missing_bar_lines_are_put_in_by_duration(read):
    assert read(abc("CD|EF\nGA|B2|]")).to_dict()["bars"] == [0, 2, 4, 6]


def test_chords_and_lyrics_are_kept(read):
    row = read(abc('"G"CD|"^slow"E "D7"F|G2|\nw: Far a-way _ now')).to_dict()
    assert row["chords"] == [[0, "G"], [3, "D7"]]
    assert row["lyrics"] == [[0, "Far"], [1, "a-"], [2, "way"], [4, "now"]]


def test_the_melody_is_taken_from_several_voices_and_named(read):
    text = abc("V:low\nC,D,|E,2|\nV:high\ncd|e2|")
    assert (read(text).melody, read(text).notes[0].pitch) == ("track 2 (high) of 2", 72)
    assert read(text, track="low").notes == read(text, track=1).notes != read(text).notes
    with pytest.raises(RondelError, match="There is track 1"):
        read(text, track=3)


def test_a_broken_tune_in_a_collection_is_named_and_skipped(run, jig, tmp_path):
    (tmp_path / "book.abc").write_text(f"{jig}\nX:2\nK:Q\nCD|\n\nX:3\nT:Words only\nK:G\n\n{jig}")
    status, out, err = run("analyze", tmp_path / "book.abc", "--json")
    assert (status, len(out.splitlines())) == (2, 2)
    assert "tune 2: its key" in err
    assert "tune 3: it holds no melody" in err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_abc_as_windows_saves_it(read, jig, tmp_path, encoding):
    (tmp_path / "JIG.TXT").write_bytes(jig.replace("\n", "\r\n").replace("Wet", "Wét").encode(encoding))
    assert read(tmp_path / "JIG.TXT").notes == read(jig).notes


def test_an_unclosed_quotation_mark_is_an_error_not_lost_bars():
    with pytest.raises(RondelError, match="never closed"):
        rondel.analyze(abc('G2|"Am A2|B2|c2|'))


def test_a_bar_that_does_not_add_up_is_named(jig):
    report = rondel.check(jig.replace("gec efg|fed", "gec efgab|fed"), "AA'BB")
    assert "bar 22: is too long for 6/8" in [finding.message for finding in report.licences]


def test_endless_music_is_refused():
    with pytest.raises(RondelError, match="limit"):
        rondel.analyze(abc("P:A\nC2|", "P:((A99)99)99\nK:C"))
    with pytest.raises(RondelError, match="limit"):
        rondel.analyze(abc("C2|" + "Z999|" * 9))
