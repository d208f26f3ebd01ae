"""Poems as people paste them: from song sheets, lyric sites, books, web pages and spreadsheets."""

import json
from itertools import islice

import pytest

import rondel
from rondel.formats.text.page import parse_poem
from rondel.research.poem_corpus import VERSE, records

ONE = ["The kettle sings upon the stove,", "The cat is by the door,", "The wind is in the alder grove,", "It pours."]
TWO = ["I set the table, light the lamp,", "And cut the bread;", "My coat is hanging, dark and damp,", "By the bed."]


def laid_out(pattern):
    return pattern.format(*ONE, *TWO)


def above_each(*rows):
    return "\n".join(f"{row}\n{line}" for row, line in zip(rows, ONE, strict=True))


PLAIN = "{0}\n{1}\n{2}\n{3}"
PASTED = {
    "odd chords": above_each("N.C.  G", "Cmaj7  Bm7b5  E7#9", "G(add9) C6/9 D/F#", "Asus4  F#m7(b5)  B♭dim7 E+"),
    "single chords": above_each("Am", "F", "C", "G7"),
    "bars": above_each("| G / / / | C . D . |", "|: Em - C :| x2", "G-C-D  (G)", "| % | D7* |"),
    "tablature": laid_out("e|--0--2h3--|\nB|--1-----x-|\nG: 320003\n\n" + PLAIN),
    "directions": laid_out("Capo 3\nKey of Bb major\nTempo: 96 bpm\nStandard tuning\nIntro: G C D\n\n" + PLAIN),
    "more directions": laid_out("No capo\nTime: 3/4\nStrumming pattern: D DU UDU\nTabbed by someone\n\n" + PLAIN),
    "chordpro": laid_out("{{title: Kettle}}\n{{key: G}}\n{{soc}}\n[G]{0}\n[Bm7b5]{1}\n[N.C.]{2}\n{3}[D/F#]\n{{eoc}}"),
    "lrc": laid_out("[ar: Someone]\n[ti: Kettle]\n[00:01]{0}\n[00:04.5] {1}\n[00:08.25]<00:08.30>{2}\n[01:02:03]{3}"),
    "subtitles": "\n\n".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{line}" for n, line in enumerate(ONE, 1)),
    "transcript": above_each("0:04", "0:09", "0:15", "1:02"),
    "times": laid_out("0:04 {0}\n0:09 {1}\n(0:15) {2}\n1:02 - {3}"),
    "lyric site": laid_out("4 ContributorsKettle Lyrics\n{0}\n{1}\nYou might also like{2}\n{3}27Embed"),
    "tickets": laid_out("{0}\n{1}\nSee Someone Live\nGet tickets as low as $40\n{2}\n{3}\n\nWriter(s): A. Person"),
    "gutenberg": laid_out(
        "The Project Gutenberg eBook of Verses\nThis ebook is for anyone, anywhere.\n\n"
        "*** START OF THIS PROJECT GUTENBERG EBOOK VERSES ***\n\nProduced by some\nvolunteers, online\n\n"
        "{0}\n{1}\n[Illustration: A cat]\n{2}[Pg 4]\n{3}\n\nTHE END\n\nEnd of Project Gutenberg's Verses\nIts licence."
    ),
    "repeats": laid_out("{0} X2\n{1} (repeat)\n{2} 3x\n{3} [repeat x2]"),
    "marks": above_each("Em D (hold)", "G  C (let ring)", "A-7  D-7-9", "C  G") + "\nRepeat x2\n(Repeat and fade)",
    "credits": laid_out(
        "Arranged by Ann Lee\nDifficulty: easy\n\n" + PLAIN + "\n\nAlbum: Kitchen songs\nReleased: 1999"
    ),
    "psalm": laid_out("23:1 {0}\n23:2 {1}\n23:3 {2}\n23:4 {3}"),
    "one number": laid_out("{0}\n{1}\n{2}\n{3}4"),
    "styled": laid_out("<i>{0}</i>\n<span class='l'>{1}</span>\n{2}&nbsp;\nIt&#32;pours."),
}
PASTED_TWO = {
    "labels": laid_out("1st Verse\n" + PLAIN + "\n\nLast chorus (x2)\n{4}\n{5}\n{6}\n{7}"),
    "more labels": laid_out("V1:\n" + PLAIN + "\nPost-Chorus\n{4}\n{5}\n{6}\n{7}\n\nInstrumental"),
    "singers": laid_out("Verse 2 - Mary\n" + PLAIN + "\n\nSolo:\n\nChorus (all):\n{4}\n{5}\n{6}\n{7}"),
    "ruled labels": laid_out(
        "-- Bridge --\n" + PLAIN + "\n\n== Coda ==\n{4}\n{5}\n{6}\n{7}\n\n(Repeat intro and fade)"
    ),
    "an open head": laid_out(
        "<html><head><title>A</title><body><p>{0}<br>{1}<br>{2}<br>{3}<p>{4}<br>{5}<br>{6}<br>{7}"
    ),
    "numbers": laid_out("{0}\n{1}\n{2}\n{3}4\n\n{4}\n{5}\n{6}\n{7}8"),
    "paragraphs": laid_out("<h1>Kettle</h1><p>{0}<br/>{1}<BR>{2}<br />\n{3}</p>\n<p>{4}<br>{5}<br>{6}<br>{7}</p>"),
    "a page": laid_out(
        "<!doctype html><html><head><style>p {{}}</style></head><body><nav>Home</nav><div>\n<div>{0}</div>\n"
        "<div>{1}</div><div>{2}</div><div>{3}<sup>1</sup></div></div>\n<div><div>{4}</div><div>{5}</div><div>{6}</div>"
        "<div>{7}</div></div><script>go()</script></body></html>"
    ),
    "preformatted": laid_out("<pre>\n" + PLAIN + "\n\n{4}\n{5}\n{6}\n{7}\n</pre>"),
}


@pytest.mark.parametrize("name", [*PASTED, *PASTED_TWO])
def test_only_the_verse_is_read(name):
    assert parse_poem((PASTED | PASTED_TWO)[name]).stanzas == ([ONE] if name in PASTED else [ONE, TWO])


def test_a_turned_line_is_one_line():
    long = [
        "When the lamps along the harbour had been lighted one by one,",
        "And the fishing boats had all of them been counted",
    ]
    for tail in ("          and the day was done,", "\t[and the day was done,"):
        poem = parse_poem("\n".join([*long, tail, *ONE[:2]]))
        assert (poem.lines[1], poem.turned) == (f"{long[1]} and the day was done,", ("and the day was done,",))


def test_the_words_around_a_web_page_are_reported():
    poem = parse_poem(laid_out("<p>If a<b and b>c<br><i am lost><br>{2}</p><footer>And one line more</footer>"))
    assert (poem.lines, poem.set_aside) == (["If a<b and b>c", "<i am lost>", ONE[2]], ("And one line more",))


@pytest.mark.parametrize("row", ["-".join(["A-7-9"] * 30) + "q", "-".join(["C7-9"] * 38) + "q"])
def test_a_row_that_is_nearly_chords_is_verse(row):
    assert row in parse_poem(f"# Title\nG C D\n{ONE[0]}\n{row}\n{ONE[1]}").lines


@pytest.mark.parametrize(
    "text",
    [
        "Time: the great healer,\nKey to my heart,\nCapo of all the thieves,\nA\nBad dream.",
        "10:30 and the train is late,\nWe built it out of 2 x 4\nAnd could not find the lyrics",
        "I never learned the lyrics\nYou might also like the rain,\nThe end",
        "the long wet evening comes on over the hill\n    and the rain\nfalls on the roof of the barn\n    again",
        "Arranged by height the children stand\nTranscribed by monks in failing light\nOpen a tuning fork of sound",
        "We woke.\nTime: 3 in the morning\nDifficulty: getting up\nReleased: the moth\n{and all the while she sang}",
        "The ferry boat was late that long and dreary day,\n    and rain was on the sea,\n"
        "And all the other passengers had gone away,\n    but no one came for me.",
        "If a < b and b > c\nThen love & war are both at sea,\nAnd so are we.",
    ],
)
def test_verse_that_looks_like_something_else_stays(text):
    poem = parse_poem(f"# Title\n{text}")
    assert (poem.lines, poem.set_aside) == ([row.strip() for row in text.splitlines()], ())


def test_what_is_set_aside_is_reported(run, tmp_path, caplog):
    (path := tmp_path / "song.txt").write_text(laid_out("Kettle\n\nCapo 2\nG  C\n{0}\n{1} x2\n{2}\n{3}\n\nby Ann Lee"))
    for verb in ("analyze", "check"):
        caplog.clear()
        run(verb, path)
        assert "Set aside, as not verse: Capo 2; G C; x2; by Ann Lee" in caplog.text
        assert json.loads(run(verb, path, "--json")[1])["set_aside"] == ["Capo 2", "G C", "x2", "by Ann Lee"]


def test_the_verse_of_the_corpora_is_not_set_aside(data):
    poems = [row["stanzas"] for row in islice(records(data, *VERSE), 0, None, 40)]
    lost = [row for one in poems for row in parse_poem("# Title\n\n" + str(rondel.Poem(one))).set_aside]
    assert len(poems) > 200
    assert [row for row in lost if len(row.split()) > 3] == []


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("$20, or £1, or 5€", "twenty dollars or one pound or five euros"),
        ("$1.50, $0.05 and $2m", "one dollar fifty five cents and two million dollars"),
        ("at 10:30, 9:05, 6:00 or 7pm", "at ten thirty nine oh five six o'clock or seven pm"),
        ("I am up at 5 a.m.", "i am up at five a·m·"),
        ("2½ cups at 90°F", "two and a half cups at ninety degrees"),
        ("#1 ran 5km in 1914-18", "number one ran five kilometers in nineteen fourteen to eighteen"),
        ("Some DIY in the US, for us", "some d·i·y· in the u·s· for us"),
        ("The RSPB and NASA met ZOE", "the r·s·p·b· and nasa met zoe"),
        ("I SAID NO TO US", "i said no to us"),
    ],
)
def test_signs_and_initials_are_read_aloud(line, typed, said):
    assert " ".join(line(typed).keys) == said


def test_initials_scan_and_rhyme():
    couplet = "The broken tap has made me cry,\nSo now I must do DIY."
    assert rondel.check(couplet, "AA", meter="iambic-tetrameter", strict=True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Title,Author,Poem\r\nKettle,Anon,"{0}\r\n{1}\r\n{2}\r\n{3}"\r\nLamp,,"{4}\n{5}\n{6}\n{7}"\r\n'),
        ("a.csv", 'title;words\nKettle;"{0}\n{1}\n{2}\n{3}"\n\nLamp;"{4}\n{5}\n{6}\n{7}"'),
        ("a.tsv", 'text\ttitle\n"{0}\n{1}\n{2}\n{3}"\tKettle\n"{4}\n{5}\n{6}\n{7}"\tLamp'),
        ("a.json", json.dumps([{"title": "Kettle", "stanzas": [ONE]}, {"title": "Lamp", "lines": TWO}], indent=2)),
        ("a.txt", json.dumps([{"title": "Kettle", "lines": ONE}, {"title": "Lamp", "text": "\n".join(TWO)}])),
        ("a.json", json.dumps({"poems": [{"title": "Kettle", "lines": ONE}, {"title": "Lamp", "lines": TWO}]})),
    ],
)
def test_a_table_or_a_list_of_poems(tmp_path, name, content):
    (path := tmp_path / name).write_bytes((content if content[0] in "[{" else laid_out(content)).encode())
    assert [(poem.title, poem.stanzas) for _, poem in rondel.pieces(path)] == [("Kettle", [ONE]), ("Lamp", [TWO])]


def test_a_table_with_no_poems_is_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text("name,age\nAnn,40\n")
    with pytest.raises(rondel.RondelError, match="no column of poems"):
        rondel.analyze(path)
