"""New tunes as a tune book has them, and real ones checked against the named forms."""

import random
from dataclasses import replace
from itertools import pairwise
from statistics import fmean
from xml.etree import ElementTree

import mido
import pytest

import rondel
from rondel import Form, Group, Link, RondelError, Slot
from rondel.music.abc.writer import to_abc
from rondel.music.progressions import key_of_chords, split_bars
from rondel.music.sampling import from_bars
from rondel.music.symbols import chord_pitches
from rondel.music.time import EIGHTH, QUARTER


@pytest.fixture(scope="module")
def new_jigs():
    return rondel.tune(form="jig", chords=True, seed=0, n=12)


def test_most_jigs_have_an_upbeat_for_which_each_strain_makes_room(new_jigs, read):
    leading = [sum(note.start < tune.upbeat for note in tune.notes) for tune in new_jigs]
    assert leading.count(0) <= 4 and len(set(leading)) > 1
    for tune in new_jigs:
        again = read(to_abc(tune))
        assert (again.notes, again.chords, again.spans) == (tune.notes, tune.chords, tune.spans)
        measures = again.score.measures
        assert [one.length for one in measures if one.plays] == [tune.time.length - tune.upbeat] * 2
        assert sum(one.length for one in measures) == 16 * tune.time.length


def test_jigs_have_sevenths_titles_and_a_higher_second_strain(new_jigs):
    assert sum(any("7" in name for _, name in tune.chords) for tune in new_jigs) >= 11
    assert all(chord_pitches(tune.chords[-1][1])[0] == tune.key.tonic for tune in new_jigs)
    assert len({tune.title for tune in new_jigs}) == 12
    heights = [[fmean(p for bar in tune.bars[at : at + 8] for p in bar.pitches) for at in (0, 16)] for tune in new_jigs]
    assert sum(second > first for first, second in heights) >= 9


def test_a_varied_repeat_is_written_with_two_endings(read):
    tunes = rondel.tune(form="waltz", chords=True, seed=0, n=4)
    assert sum("|1" in to_abc(tune) and ":|2" in to_abc(tune) for tune in tunes) >= 3
    for tune, again in ((tune, read(to_abc(tune))) for tune in tunes):
        assert (again.notes, set(tune.chords) - set(again.chords)) == (tune.notes, set())
        assert all(0 in a.chords for b, a in pairwise(again.score.measures) if b.plays and a.endings)
    assert any(bar.held is not None for tune in tunes for bar in tune.bars)


def pairs(name):
    bars = (bar for tune in rondel.tune(form=name, seed=0, n=3) for bar in tune.bars)
    return [
        (a.length / EIGHTH, b.length / EIGHTH) for bar in bars for a, b in pairwise(bar.notes) if a.start % QUARTER == 0
    ]


def test_each_kind_has_its_own_rhythms():
    hornpipe, strathspey, march = map(pairs, ("hornpipe", "strathspey", "march"))
    assert hornpipe.count((1.5, 0.5)) > 0.6 * len(hornpipe)
    assert (2 / 3, 2 / 3) in hornpipe
    assert (1, 1) not in hornpipe
    assert strathspey.count((0.5, 1.5)) > 0.08 * len(strathspey)
    assert march.count((2, 1.5)) > 0.1 * len(march)


@pytest.mark.parametrize(("key", "chords"), [("A", "A7 D7 A7 E7 D7 A7"), ("Em", "Em7 Am7 Em7 B7 Am7 Em7")])
def test_a_blues_has_its_changes_its_blue_notes_and_its_rests(key, chords):
    tune = rondel.tune(form="blues", key=key, seed=1)
    assert [tune.chords[at][1] for at in (0, 4, 6, 8, 9, 10)] == chords.split()
    assert {3, 10} & {(note.pitch - tune.key.tonic) % 12 for note in tune.notes}
    assert sum(a.end < b.start for a, b in pairwise(tune.notes)) >= 2


def on_chords(tune):
    """For each strong beat, whether the note that sounds is in the chord."""
    beats = (
        span.start + at
        for span in tune.spans
        if span.bar
        for at in range(0, span.time.length, span.time.beat)
        if span.time.strength(at) > 0 or span.time.compound
    )
    sounding = ((now, note) for now in beats for note in tune.notes if note.start <= now < note.end)
    return [
        note.pitch % 12 in chord_pitches([name for at, name in tune.chords if at <= now][-1]) for now, note in sounding
    ]


@pytest.mark.parametrize(
    ("over", "options", "key"),
    [
        ("G | C D7 | Em | D", {}, "G"),
        ("C | Ab | Db Gb | F#m7b5 B7 | E | Fm | G7 | C", {"time": "3/4"}, "C"),
        ("|: Am | G | F | E7 :| Dm | Am | E7 | Am", {"time": "6/8"}, "Am"),
        ("I | vi | ii V7 | I", {"key": "Eb", "form": "polka"}, "Eb"),
    ],
)
def test_a_melody_over_chords(over, options, key):
    for tune in rondel.tune(over=over, seed=0, n=2, **options):
        assert (len(tune.bars), str(tune.key)) == (len(split_bars(over)), key)
        assert fmean(on_chords(tune)) >= 0.9
        assert rondel.check(tune, tune.form, strict=True)


def test_given_chords_stand_as_they_were_given_and_a_repeat_needs_them_once():
    tune = rondel.tune(over="G | C / / D7 | % | g", seed=0)
    assert [((at - tune.upbeat) // QUARTER, name) for at, name in tune.chords] == [
        (0, "G"), (4, "C"), (7, "D7"), (8, "C"), (11, "D7"), (12, "G"),
    ]  # fmt: skip
    assert rondel.check(
        rondel.tune(over="D G A D D G A7 D  Bm G D A Bm G A7 D", form="jig", seed=0), "jig", strict=True
    )


@pytest.mark.parametrize(
    ("chords", "key"), [("Am F C G", "Am"), ("D C G D", "Dmix"), ("Dm7 G7 Cmaj7", "C"), ("F# B C#7 F#", "F#")]
)
def test_the_key_of_chords(chords, key):
    assert str(key_of_chords(chords.split())) == key


def test_new_bars_follow_the_chords_that_a_draft_has_over_them():
    tune = rondel.tune(fill='X:1\nM:4/4\nL:1/4\nK:C\n"C"CEGE|"Ab"z4|"E7"z4|"C"c4|]\n', seed=0)
    assert all(on_chords(tune))


@pytest.mark.parametrize("amount", [0.15, 0.3, 0.6])
def test_a_variation_changes_its_share_and_keeps_the_rest(jig, read, amount):
    theme = read(jig.replace("|:dAF", '|:"D"{e}dAF').replace("fed cAc", '"D"fed "A7"cAc'))
    tune = rondel.tune(vary=theme, amount=amount, seed=1)
    changed = [at for at, (old, new) in enumerate(zip(theme.bars, tune.bars, strict=True)) if old != new]
    assert len(changed) / 32 == pytest.approx(amount, abs=0.1)
    assert not {7, 15, 23, 31} & set(changed)
    assert (tune.chords, tune.spans) == (theme.chords, theme.spans)
    assert rondel.check(tune, like=theme)
    assert len(read(to_abc(tune)).score.measures) == len(theme.score.measures)


def test_a_varied_song_keeps_its_words(read):
    theme = read("X:1\nM:3/4\nL:1/4\nK:G\nGAB|d2B|cBA|G3|BAG|E2G|FGA|G3|]\nw:a b c d e f g h i j k l m n o p q r\n")
    tune = rondel.tune(vary=theme, amount=0.5, seed=0)
    assert (read(to_abc(tune)).lyrics, tune.notes != theme.notes) == (theme.lyrics, True)


@pytest.mark.parametrize(
    ("name", "clef", "shift", "program", "low", "high"),
    [("Cello", "F", 0, 42, 38, 62), ("alto saxophone", "G", 9, 65, 53, 75), ("guitar", "G", 0, 24, 45, 69)],
)
def test_an_instrument(read, tmp_path, name, clef, shift, program, low, high):
    for suffix in ("musicxml", "abc", "mid"):
        tune = rondel.tune(
            form="AA", bars=8, instrument=name, tempo=84, chords=True, seed=0, output=tmp_path / f"a.{suffix}"
        )
        again = read(tmp_path / f"a.{suffix}")
        assert (again.notes, again.key, again.chords, again.tempo) == (tune.notes, tune.key, tune.chords, 84)
    assert all(low <= note.pitch <= high for note in tune.notes)
    written = ElementTree.parse(tmp_path / "a.musicxml")
    assert (written.findtext(".//clef/sign"), int(written.findtext(".//chromatic", "0"))) == (clef, -shift)
    assert [one.program for one in mido.MidiFile(tmp_path / "a.mid") if one.type == "program_change"] == [program]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"over": "G | Hm"}, "'Hm' is not a chord"),
        ({"over": "G C D G C", "time": "6/8", "bars": 8}, "do not go into 8"),
        ({"over": "G C D | G", "time": "6/8"}, "room for 1 to 2 chords"),
        ({"over": "G | C | D | G", "form": "AA"}, "the same wherever it repeats"),
        ({"over": " | "}, "give a chord"),
        ({"amount": 0.5}, "--vary"),
        ({"vary": "X:1\nK:C\nCDEF GABc|c8|", "amount": 2}, "up to 1"),
        ({"vary": "X:1\nK:C\nc8|"}, "none of its bars"),
        ({"tempo": 5}, "from 20 to 400"),
        ({"instrument": "flut"}, "Did you mean 'flute'"),
        ({"paper": "a3", "output": "a.pdf"}, "unknown paper"),
    ],
)
def test_what_is_refused(options, message):
    with pytest.raises(RondelError, match=message):
        rondel.tune(seed=1, **options)


def test_links_that_cannot_be_met_together_are_named_after_one_search(monkeypatch):
    monkeypatch.setattr("rondel.music.writer.bars.PASSES", [rondel.music.writer.bars.PASSES[0]])
    slots = [Slot()] * 32
    slots[29] = Slot(links=(Link(3, ("transposed", "pitch-classes")),))
    with pytest.raises(RondelError, match=r"bars 4 and 30 .* 30 transposed \+ pitch-classes -> 4"):
        rondel.tune(form=Form("melody", (Group(tuple(slots)),)), range="C4-A4", key="C", seed=0)


def test_a_jig_with_second_endings_is_a_jig_and_one_odd_bar_is_a_slip(jig, read):
    assert rondel.check(jig, "jig")
    assert not rondel.check(jig.replace("|2 d3 d2e", "|2 dcd d2e"), "jig", strict=True)
    bars = list(read(jig).bars)
    bars[10] = bars[17]
    for form in ("jig", None):
        report = rondel.check(replace(from_bars(bars), title="Slipped"), form)
        assert ([fault.number for fault in report.faults], report.form.name) == ([11], "jig")
    assert rondel.tune(revise=from_bars(bars), seed=0).bars == read(jig).bars


def test_a_jig_that_has_lost_a_bar_or_has_other_strains(jig, read):
    bars = read(jig).bars
    assert "asks for 32 bars; this has 31" in str(rondel.check(from_bars([*bars[:12], *bars[13:]])))
    report = rondel.check(from_bars([*bars[:8], *bars[16:24]] * 2), "jig")
    assert [one.reason for one in report.licences] == ["the strains are A B A B, where the form has A A B B"]


@pytest.mark.parametrize(("files", "name"), [("jigs.abc", "jig"), ("reels*.abc", "reel")])
def test_real_dances_pass_and_shuffled_ones_do_not(data, files, name):
    paths, rng = sorted((data / "music" / "corpora" / "nottingham").glob(files)), random.Random(0)
    tunes = [tune for path in paths for _, tune in rondel.pieces(path) if len(tune.bars) == 32][1::2]
    assert fmean(bool(rondel.check(tune, name)) for tune in tunes) >= 0.9
    assert fmean(bool(rondel.check(from_bars(rng.sample(tune.bars, 32)), name)) for tune in tunes) < 0.04


def test_one_phrase_may_lend_its_last_note_to_the_next_while_another_keeps_it(read):
    text = "X:1\nM:3/4\nL:1/4\nK:C\nG | C D E | G2 A | F E D | E F G | E D B, | C2 |]"
    ends = Slot(), *(Slot(links=(Link(to, ("rhythm",)),)) for to in (2, 1))
    form = Form("melody", tuple(Group((Slot(), end)) for end in ends))
    assert rondel.check(read(text), form, strict=True)
    assert [fault.number for fault in rondel.check(read(text.replace("E F G", "E/F/ F G")), form).faults] == [4]
