"""Chord charts as players type them, and new bars among a player's own."""

import pytest

import rondel
from rondel import RondelError
from rondel.music.instruments import find_instrument
from rondel.music.key import Key
from rondel.music.progressions import split_bars, symbol_of
from rondel.music.symbols import chord_pitches

DRAFT = 'X:1\nC:Anon.\nM:6/8\nL:1/8\nK:D\n|:"D"dAF DFA|___|"G"Bcd efg|"D"fdd d3:|\n'


@pytest.mark.parametrize(
    ("text", "bars"),
    [
        ("G - C - D", "G|C|D"), ("I-IV-V-I", "I|IV|V|I"), ("G, Em, A-7", "G|Em|A-7"), ("| G | | C |", "G|G|C"),
        ("|: G |1 C :|2 D |]", "G|C|G|D"), ("|: G | D :| x3", "G|D|G|D|G|D"), ("C/// | G/B", "C / / /|G/B"),
        ("G7(b9, #11) | C", "G7(b9#11)|C"), ("[A]\n| G | C |\n[B]\n| D | G |", "G|C|D|G"),
        ("Verse 1: G | C\r\nD | G", "G|C|D|G"), ("G | C :| D | G :|", "G|C|G|C|D|G|D|G"),
    ],
)  # fmt: skip
def test_a_chart(text, bars):
    assert "|".join(split_bars(text)) == bars


def test_numerals_may_be_applied_or_minor():
    assert symbol_of("V7/V", Key()) == "D7"
    assert rondel.tune(over="i | iv | V7 | i", seed=1).key.mode == "minor"


def test_a_blues_follows_other_chords_and_comes_in_choruses():
    tune = rondel.tune(form="blues", over="C | Am | Dm | E7 | C | Am | G7 | C", seed=1)
    first = [(dict(tune.chords)[one.start], one.pitch) for one in tune.notes if one.start in dict(tune.chords)]
    assert first and all(pitch % 12 in chord_pitches(name) for name, pitch in first)
    names = [name for _, name in rondel.tune(form="blues", bars=24, seed=1).chords]
    assert len(names) >= 24 and names[: len(names) // 2] == names[len(names) // 2 :]
    with pytest.raises(RondelError, match="choruses of 12"):
        rondel.tune(form="blues", bars=16)


def test_a_saved_forms_chords_move_with_its_key():
    form = rondel.tune(over="G | C | D7 | G", seed=1).form
    assert [name for _, name in rondel.tune(form=form, key="Bb", seed=1).chords] == ["Bb", "Eb", "F7", "Bb"]


@pytest.mark.parametrize(
    ("name", "shift"), [("clarinet in A", 3), ("Eb clarinet", -3), ("trumpet in C", 0), ("sax", 9)]
)
def test_an_instrument_in_another_key(name, shift):
    found = find_instrument(name)
    assert (found.shift, find_instrument(found.name)) == (shift, found)


def test_a_gap_inside_a_repeat_is_filled_once(tmp_path):
    tune = rondel.tune(fill=DRAFT, seed=1, output=tmp_path / "tune.abc")
    assert tune.bars[1].notes == tune.bars[5].notes != ()
    assert all(kept in (tmp_path / "tune.abc").read_text() for kept in (":|", "C:Anon."))


def test_a_tune_with_chords_goes_on_with_chords():
    tune = rondel.tune(fill=DRAFT, bars=16, seed=1)
    assert {span.start for span in tune.spans[8:]} <= set(dict(tune.chords))


@pytest.mark.parametrize("option", ["fill", "vary"])
def test_a_players_own_notes_go_to_the_instruments_octave(jig, option):
    tune = rondel.tune(**{option: DRAFT if option == "fill" else jig}, instrument="cello", seed=1)
    assert max(note.pitch for note in tune.notes) < 64


def test_a_variation_keeps_the_bars_under_endings_and_the_range(jig, read):
    theme = read(jig)
    for seed in range(3):
        varied = rondel.tune(vary=jig, amount=1, seed=seed)
        assert [varied.bars[at].pitches[:2] for at in (7, 15, 31)] == [theme.bars[at].pitches[:2] for at in (7, 15, 31)]
        assert all(61 <= note.pitch <= 84 for note in varied.notes)


def test_a_jig_is_not_revised_into_a_slip_jig(jig):
    assert not rondel.check(jig, "slip-jig")
    with pytest.raises(RondelError, match="it is in 6/8, and the form is in 9/8"):
        rondel.tune(revise=jig, form="slip-jig")


def test_a_bar_that_is_lost_inside_a_repeat_is_noticed(jig):
    assert not rondel.check(jig.replace("gec efg|fdf aga|bge", "fdf aga|bge", 1))
