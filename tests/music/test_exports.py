"""What notation programs, sequencers and people put in files, beside the notes."""

import mido
import pytest

import rondel
from rondel import RondelError
from rondel.music.time import QUARTER

HEAD = "X:1\nM:4/4\nL:1/4\nK:C\n"
NAMES = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "G#", "A", "Bb", "B"]
TRIPLET = (
    "<type>eighth</type>"
    "<time-modification><actual-notes>3</actual-notes><normal-notes>2</normal-notes></time-modification>"
)
BACK = "<backup><duration>4</duration></backup>"


def letters(tune):
    return " ".join(NAMES[note.pitch % 12] for note in tune.notes)


def note(step, length=4, more="", voice=1, attributes=""):
    pitch = f"<pitch><step>{step[0]}</step><octave>{step[1:] or 4}</octave></pitch>" if step else "<rest/>"
    return f"<note {attributes}>{pitch}<duration>{length}</duration><voice>{voice}</voice>{more}</note>"


def say(words, sound=""):
    return f"<direction><direction-type><words>{words}</words></direction-type><sound {sound}/></direction>"


def lyric(text, verse=1):
    return f'<lyric number="{verse}"><text>{text}</text></lyric>'


def chord(root, kind="major", text="", more=""):
    return f'<harmony><root><root-step>{root}</root-step></root><kind text="{text}">{kind}</kind>{more}</harmony>'


@pytest.fixture
def xml(read, tmp_path):
    def made(*parts, divisions=1, names=("", ""), head="", key="<fifths>0</fifths>"):
        opening = (
            f"<attributes><divisions>{divisions}</divisions><key>{key}</key>"
            "<time><beats>4</beats><beat-type>4</beat-type></time></attributes>"
        )
        listed = "".join(f'<score-part id="P{n}"><part-name>{names[n]}</part-name></score-part>' for n in range(2))
        body = "".join(
            f'<part id="P{n}"><measure>{opening}{"</measure><measure>".join(bars)}</measure></part>'
            for n, bars in enumerate(parts)
        )
        (path := tmp_path / "made.musicxml").write_text(
            f"<score-partwise>{head}<part-list>{listed}</part-list>{body}</score-partwise>"
        )
        return read(path)

    return made


@pytest.fixture
def midi(read, tmp_path):
    def made(*tracks):
        """Each is a list of messages after their times, in quarters."""
        file = mido.MidiFile()
        for events in tracks:
            track, now = file.add_track(), 0
            for time, message in sorted(events, key=lambda event: event[0]):
                track.append(message.copy(time=round(time * 480) - now))
                now = round(time * 480)
        file.save(tmp_path / "made.mid")
        return read(tmp_path / "made.mid")

    return made


def line(pitches, length=1, start=0, channel=0, name=""):
    struck = [
        (start + (at + end) * length, mido.Message(kind, note=pitch, channel=channel))
        for at, pitch in enumerate(pitches)
        for end, kind in enumerate(("note_on", "note_off"))
    ]
    return [(0, mido.MetaMessage("track_name", name=name)), *struck]


@pytest.mark.parametrize("body", ["CzDz|EzFz|G2z2|C4|]", "CDEF|G4-|G3z|C4|]", "C3/4z/4 D3/4z/4 E F|G7/2z/|c4|]"])
def test_rests_come_back_from_midi(read, tmp_path, body):
    rondel.arrange(HEAD + body, output=tmp_path / "tune.mid")
    assert read(tmp_path / "tune.mid").notes == read(HEAD + body).notes


@pytest.mark.parametrize(
    ("body", "heard"),
    [
        ("CD|EF|\nV:2\nC,2|G,2|\nV:1\nGA|B2|]\nV:2\nG,2|C,2|]", "C D E F G A B"),
        ('V:1\nC4|G4|]\nV:2 clef=perc\ncccc|cccc|]', "C G"),
        ("V:1\nC4|G4|]\nV:2\n%%MIDI channel 10\ncccc|cccc|]", "C G"),
        ('C4|D4||"^Fine"\nE4|F4||"^D.C. al Fine"', "C D E F C D"),
        ("C4|D4||!fine!\nE4|F4||\nD.C.", "C D E F C D"),
        ('C4|"^rit.""^Fine"D4||E4|"^Menuetto D.C. senza replica"F4|]', "C D E F C D"),
        ("|:C4|1D4:|2E4|\nF4|G4|A4|B4:|", "C D C E F G A B F G A B"),
        ("+CEG+2 +DFA+2|+ff+B4|]", "G A B"),
        *((f"C4|D4|]\n{row}", "C D") for row in ("https://example.org/tunes/1", "# Added by me", "ONE SETTING")),
    ],
)  # fmt: skip
def test_abc_as_people_write_it(read, body, heard):
    assert letters(read(f"{HEAD}{body}\n")) == heard


@pytest.mark.parametrize(
    ("order", "heard", "told"), [("P:ABA\nP:A", "C D C", 0), ("P:Play BA\nP:A", "D C", 0), ("P:ABC\nP:A", "C D", 1)]
)
def test_an_order_of_parts_is_followed_or_else_that_is_told(read, order, heard, told):
    tune = read(f"X:1\nL:1/1\nM:4/4\n{order}\nK:C\nC||\nP:B\nD|]\n")
    assert (letters(tune), len(tune.score.guessed)) == (heard, told)


@pytest.mark.parametrize(("field", "key"), [("B flat", "Bb"), ("F sharp minor", "F#m"), ("E-minor", "Em")])
def test_a_key_in_words(read, field, key):
    assert str(read(f"X:1\nK:{field}\nCDEF|\n").key) == key


@pytest.mark.parametrize("field", ["96 bpm", "1/4=96-120", "1/4 = c. 96"])
def test_a_tempo_as_it_is_printed(read, field):
    assert read(f"X:1\nQ:{field}\nK:C\nCDEF|\n").tempo == 96


@pytest.mark.parametrize(
    "body", ["V:1\nGABc|d3|edcB|G4|]\nV:2\nC,4|D,4|E,4|F,4|]", "V:1\ncdef|g4|]\nV:2\nC4|D3|E4|F4|]"]
)
def test_a_slip_in_one_voice_costs_the_other_no_note(read, body):
    lower = read(HEAD + body).score.parts[1]
    assert {pitch % 12 for pitch in lower.pitches} == {0, 2, 4, 5}
    assert sum(event.length for event in lower.events if event.tones) == (15 + ("d3" in body)) * QUARTER


def test_a_repeat_goes_back_to_its_tempo(tmp_path):
    rondel.arrange("X:1\nQ:1/4=120\nL:1/4\nK:C\n|:CDEF|[Q:1/4=60]G4:|", output=tmp_path / "tune.mid")
    tempos = [one.tempo for one in mido.MidiFile(tmp_path / "tune.mid") if one.type == "set_tempo"]
    assert tempos == [500_000, 1_000_000] * 2


@pytest.mark.parametrize("last", [85, 86])
def test_rounded_triplets_are_exact(xml, last):
    bar = note("C", 85, TRIPLET) + note("D", 85, TRIPLET) + note("E", last, TRIPLET) + note("F", 768)
    tune = xml([bar, note("G", 1024)], divisions=256)
    assert ([one.start * 3 / QUARTER for one in tune.notes], tune.upbeat) == ([0, 1, 2, 3, 12], 0)


@pytest.mark.parametrize("name", ["Piano", ""])
def test_a_low_voice_is_the_melody_under_a_busier_part(xml, name):
    sung = [note("C3", 2, lyric("la")) + note("D3", 2, lyric("la"))] * 2
    assert letters(xml(sung, [note("G5", 1) * 4] * 2, names=("Baritone", name))) == "C D C D"


def test_hidden_notes_and_rests_give_way_to_printed_ones(xml):
    hidden = 'print-object="no"'
    bars = [
        note("C") + BACK + note("G5", 1, "", 2, hidden) * 4,
        note("", 4, "", 1, hidden) + BACK + note("D", 4, "", 2),
    ]
    assert letters(xml([*bars, note("E")])) == "C D E"


def test_a_jump_may_follow_a_coda(xml, read, tmp_path):
    signs = ["", 'segno="s"', 'fine="yes"', 'tocoda="c"', 'dalsegno="s"', 'coda="c"', 'dacapo="yes"']
    tune = xml([say("", sign) + note(step) for sign, step in zip(signs, "CDEFGAB")])
    assert letters(tune) == "C D E F G D E F A B C D E"
    for name in ("again.abc", "again.musicxml"):
        rondel.arrange(tune, output=tmp_path / name)
        assert read(tmp_path / name).notes == tune.notes
    assert all(words in (tmp_path / "again.musicxml").read_text() for words in ("D.S. al Coda", "D.C. al Fine"))


def test_a_verse_that_holds_a_note_is_not_lent_a_syllable(xml):
    both = [note("C", 4, lyric(a) + lyric(b, 2)) for a, b in (("one", "uno"), ("three", "tres"))]
    tune = xml([both[0], note("D", 4, lyric("two")), both[1] + '<barline><repeat direction="backward"/></barline>'])
    assert [text for _, text in tune.lyrics] == ["one", "two", "three", "uno", "tres"]


def test_a_later_tempo_is_a_change(xml):
    tune = xml([note("C"), note("D"), say("Adagio", 'tempo="50"') + note("E")])
    assert (tune.tempo, [measure.tempo for measure in tune.score.measures]) == (0, [0, 0, 50])
    assert (
        xml([say("", 'tempo="120"') + note("C", 3) + say("rit.", 'tempo="60"') + note("D", 1), note("E")]).tempo == 120
    )


def test_an_upbeat_beside_a_whole_rest(xml):
    assert xml([note("G", 1), note("C5"), note("D5")], [note(""), note("C3"), note("G3")]).upbeat == QUARTER


def test_chords_as_programs_export_them(xml):
    bars = [
        chord("G", "suspended-fourth", "7sus4") + note("C"),
        chord("C", more="<inversion>1</inversion>") + chord("F") + note("C"),
        chord("C", "other", "N.C.") + note("C") + chord("D"),
        note("D"),
    ]
    found = [(at // QUARTER, name) for at, name in xml(bars).chords]
    assert found == [(0, "G7sus4"), (4, "C/E"), (6, "F"), (8, "N.C."), (12, "D")]


def test_a_default_major_is_not_believed_and_a_lyricist_is_no_composer(xml):
    head = (
        '<identification><creator type="composer">Anon.</creator><creator type="lyricist">Watts</creator>'
        "<encoding><software>Finale v26</software></encoding></identification>"
    )
    tune = xml([note(step) for step in "AECBA"], head=head, key="<fifths>0</fifths><mode>major</mode>")
    assert (str(tune.key), tune.score.composer, tune.score.about) == ("Am", "Anon.", [("notes", "Lyricist: Watts")])


@pytest.mark.parametrize(
    ("names", "track"),
    [(("Lead 1 (square)", "Flute"), 2), (("Alto Sax (Melody)", "Strings"), 1), (("Melodic Tom", ""), 2)],
)
def test_the_name_of_a_sound_does_not_make_a_melody(midi, names, track):
    tune = midi([], line([48, 50, 52, 53], name=names[0]), line([72, 74, 76, 77], channel=1, name=names[1]))
    assert tune.melody.startswith(f"track {track}")


def test_early_karaoke_words_find_their_track_past_a_stray_lyric(midi):
    texts = [(0, "@LENGL"), *((at + 3.9, f" {word}") for at, word in enumerate(["one", "two", "three", "four"]))]
    words = [
        (0, mido.MetaMessage("lyrics", text="(c) 1990")),
        *((t, mido.MetaMessage("text", text=s)) for t, s in texts),
    ]
    tune = midi(words, line([60, 62, 64, 65], start=4), line([79, 81], 4, channel=1))
    assert (letters(tune), [text for _, text in tune.lyrics]) == ("C D E F", ["one", "two", "three", "four"])


def test_a_kit_on_another_channel_and_a_key_that_is_restated(midi):
    kit = [(0, mido.Message("control_change", channel=8, control=0, value=127)), *line([80] * 8, channel=8)]
    keys = [(time, mido.MetaMessage("key_signature", key="G")) for time in (0, 4)]
    tune = midi(keys, line([64, 67, 71, 67, 66, 64, 71, 64]), kit)
    assert ({str(span.key) for span in tune.spans}, tune.notes[0].pitch) == ({"Em"}, 64)
    assert "drums" in tune.score.left_out


@pytest.mark.parametrize(
    ("rows", "heard"),
    [
        ("1c/=/1d/=||/!! Fine/1e/==/!! Da capo al fine", [0, 2, 4, 0, 2]),
        ("1c/=/*>1/1d/=:|!/*>2/1e/==", [0, 2, 0, 4]),
        ("1c/=/*cue/1gg/*Xcue/=/1e/==", [0, 4]),
    ],
)
def test_kern_signs(read, tmp_path, rows, heard):
    (tmp_path / "tune.krn").write_text("**kern\n*M4/4\n" + rows.replace("/", "\n") + "\n*-\n")
    assert [one.pitch - 60 for one in read(tmp_path / "tune.krn").notes] == heard


@pytest.mark.parametrize(
    "rows", ["1C 2e/*^ */. 2G 2f/*v *v */= =/1C 1g", "1C 2e/*>B *>B/. 2f/= =/1C 1g", "1C 2e/. 1f/= =/1D ./. 2g"]
)
def test_kern_is_timed_by_its_rows(read, tmp_path, rows):
    text = "**kern **kern\n*M4/4 *M4/4\n" + rows.replace("/", "\n") + "\n== ==\n*- *-\n"
    (tmp_path / "tune.krn").write_text(text.replace(" ", "\t"))
    tune = read(tmp_path / "tune.krn")
    assert (letters(tune), tune.notes[-1].end) == ("E F G", 8 * QUARTER)
    assert sum(one.length for one in tune.notes) == 8 * QUARTER


@pytest.mark.parametrize(
    ("body", "reason"),
    [("".join(f"V:{n}\nC4|Z999|\n" for n in range(99)), "100,000 notes"), ("C4|\n" + "w:a\n" * 500, "100 verses")],
)
def test_a_short_file_that_asks_for_too_much_is_refused(read, body, reason):
    with pytest.raises(RondelError, match=reason):
        read(HEAD + body)
