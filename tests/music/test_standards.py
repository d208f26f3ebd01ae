"""Corners of ABC 2.1, MIDI and MusicXML that real files use."""

import io
import zipfile

import mido
import pytest

from rondel.formats.midi.file import to_midi
from rondel.formats.musicxml import to_musicxml
from rondel.music.abc.writer import to_abc

HEAD = "X:1\nM:4/4\nL:1/4\nK:C\n"


def words(tune):
    return " ".join(text for _, text in tune.lyrics)


@pytest.mark.parametrize(
    ("body", "notes", "sung"),
    [
        ("CDEF|GABc|\nw:| e f g h", 8, "e f g h"),
        ("CDEF|\n%%begintext\nA fine old air\n%%endtext\nGABc|", 8, ""),
        ('"^f\\"ur Elise"CDEF|GABc|\nw:f\\"ur caf\\\'e Stra\\sse &eacute; se\\~nor', 8, "für café Straße é señor"),
        ("CDEF|\nGABc|\nw:a b c d e f g h", 8, "a b c d e f g h"),
        ("CDEF|GABc|\nw:a b c d\n+:e f g h", 8, "a b c d e f g h"),
        ("CDEF|GABc|\nw:a b c d\\\nw:e f g h", 8, "a b c d e f g h"),
        ("|:C2D2|1G4:|2E4|]\nw:a b c\nw:d e * f", 6, "a b c d e f"),
        ("C4|\nw:\\ud800", 1, "\ufffd"),
    ],
)
def test_abc_words_are_words(read, body, notes, sung):
    tune = read(f"{HEAD}{body}\n")
    assert (len(tune.notes), words(tune)) == (notes, sung)
    assert read(to_abc(tune)).lyrics == tune.lyrics


@pytest.mark.parametrize(
    ("field", "tempo"), [('"Slow" 1/4 3/8 1/4 3/8=40', 200), ("120", 120), ("C2=50", 100), ('"Air"', 0)]
)
def test_abc_tempos(read, field, tempo):
    assert read(f"X:1\nL:1/4\nQ:{field}\nK:C\nCDEF|\n").tempo == tempo


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("lyrics", [["Twin"], ["kle ", "\r"], ["schön ".encode().decode("latin_1")], ["star"]]),
        ("lyrics", [["Twin-"], ["kle"], ["schön"], ["star"]]),
        ("text", [["@KMIDI KARAOKE FILE", "\\Twin"], ["kle"], ["/schön"], [" star"]]),
    ],
)
def test_midi_words_and_a_chunk_of_an_unknown_kind(read, tmp_path, kind, texts):
    track = (file := mido.MidiFile()).add_track()
    for own in texts:
        track += [mido.MetaMessage(kind, text=text) for text in own]
        track += [mido.Message("note_on", note=60), mido.Message("note_off", note=60, time=480)]
    file.save(file=(content := io.BytesIO()))
    (tmp_path / "a.kar").write_bytes(content.getvalue().replace(b"MTrk", b"XFIH\0\0\0\2abMTrk"))
    assert words(read(tmp_path / "a.kar")) == "Twin- kle schön star"


def test_a_space_ends_each_word_that_is_written_to_midi(read):
    file = mido.MidiFile(file=io.BytesIO(to_midi(read(f"{HEAD}CDE2|\nw:Twin-kle star\n"))))
    assert [message.text for message in file if message.type == "lyrics"] == ["Twin", "kle ", "star "]


def test_an_mxl_is_the_score_that_its_container_names_with_its_chords(read, tmp_path):
    tune = read(f'{HEAD}"Amin"C2"G7sus4"D2|\n')
    with zipfile.ZipFile(tmp_path / "a.mxl", "w") as archive:
        archive.writestr("META-INF/container.xml", '<container><rootfile full-path="first.xml"/></container>')
        archive.writestr("first.xml", to_musicxml(tune))
        archive.writestr("larger.xml", to_musicxml(read(f"{HEAD}CDEF|GABc|\n")))
    assert [name for _, name in read(tmp_path / "a.mxl").chords] == ["Am", "G7sus4"]
