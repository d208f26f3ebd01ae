import pytest

import rondel
from rondel.music.chords import with_chords
from rondel.music.symbols import chord_pitches


@pytest.mark.parametrize(
    ("key", "music", "chords"),
    [
        ("G", "G2 B2 d2 B2|c2 e2 g2 e2|d2 f2 a2 f2|g8|", "G C D7 G"),
        ("Eb", "E2 G2 B2 G2|A2 c2 B2 F2|E8|", "Eb Ab Bb7 Eb"),
        ("Ador", "A2 c2 e2 c2|G2 B2 d2 B2|A8|", "Am G Am"),
        ("Dm", "D2 F2 A2 F2|E2 ^C2 A,2 ^C2|D8|", "Dm A7 Dm"),
    ],
)
def test_plain_harmony_is_heard(read, key, music, chords):
    assert [name for _, name in with_chords(read(f"X:1\nM:4/4\nL:1/8\nK:{key}\n{music}\n")).chords] == chords.split()


def test_a_tune_keeps_its_own_chords(read):
    tune = read('X:1\nM:4/4\nL:1/4\nK:C\n"Am7"CEGE|C4|\n')
    assert with_chords(tune) == tune
    assert chord_pitches("Am7") == [9, 0, 4, 7]


def test_a_new_tune_has_chords_if_asked(run, read):
    tune = read(run("tune", "--form", "waltz", "--key", "D", "--seed", 1, "--chords")[1])
    assert tune.chords[-1][1] == "D"
    assert tune.notes == rondel.tune(form="waltz", key="D", seed=1).notes
