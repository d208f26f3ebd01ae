import json
from dataclasses import replace

import pytest

import rondel
from rondel import Form, Group, Link, RondelError, Slot
from rondel.music.cadence import breathes
from rondel.music.relations import RELATIONS
from rondel.music.time import QUARTER


@pytest.mark.parametrize("name", [name for name, form in rondel.forms().items() if form.domain == "melody"])
def test_named_forms_are_kept_and_phrases_breathe(name):
    tune = rondel.tune(form=name, seed=1)
    assert rondel.check(tune, name, strict=True)
    length = tune.form.shape[0]
    assert all(map(breathes, tune.bars[length - 1 :: length]))
    assert tune.notes[-1].pitch % 12 == tune.key.tonic
    assert all(60 <= note.pitch <= 79 for note in tune.notes)


@pytest.mark.parametrize(
    ("time", "key"), [("2/4", "F#m"), ("3/4", "Bb"), ("4/4", "Ebdor"), ("2/2", "Amix"), ("6/8", "Cm"), ("9/8", "B")]
)
def test_times_keys_and_ranges(time, key):
    tune = rondel.tune(form="AA'", bars=8, time=time, key=key, range="G3-A4", seed=1)
    assert (str(tune.time), str(tune.key), len(tune.bars)) == (time, key, 8)
    assert all(55 <= note.pitch <= 69 and note.pitch % 12 in tune.key.scale for note in tune.notes)
    assert tune.notes[-1].end == 8 * tune.time.length
    assert tune.bars[:2] == tune.bars[4:6]
    assert tune.bars[3] != tune.bars[7]


@pytest.mark.parametrize("wanted", [True, False])
@pytest.mark.parametrize("name", RELATIONS)
def test_each_relation_can_be_required_and_forbidden(name, wanted):
    link = Link(0, (name,)) if wanted else Link(0, (), (name,))
    form = Form("melody", (Group((Slot(), Slot(), Slot(links=(link,)), Slot())),))
    for seed, time in enumerate(("4/4", "6/8", "3/4")):
        bars = rondel.tune(form=form, time=time, seed=seed).bars
        assert RELATIONS[name].degree(bars[2], bars[0]) == wanted


def test_a_seed_gives_one_tune():
    first, second = rondel.tune(form="hymn", seed=5, n=2)
    assert rondel.tune(form="hymn", seed=6) == second
    assert first.notes != second.notes


def test_like_keeps_the_form_with_new_material(jig, read):
    tune = rondel.tune(like=jig, seed=1)
    assert rondel.check(tune, rondel.analyze(jig).form, strict=True)
    assert (tune.key, tune.time) == (read(jig).key, read(jig).time)
    assert not {bar.pitches for bar in tune.bars if len(bar.notes) > 3} & {bar.pitches for bar in read(jig).bars}


@pytest.mark.parametrize("gap", ["z6", "Z", "", "___"])
def test_empty_bars_are_filled_and_the_rest_kept(read, gap):
    draft = 'X:1\nT:Mine\nM:6/8\nL:1/8\nK:G\nD|"G"G2A B2^c-| c2d (3efe z| {0} |BAG A3| {0} |G6|]\n'
    tune, own = rondel.tune(fill=draft.format(gap), seed=1), read(draft.format("z6"))
    assert (tune.title, tune.spans, tune.chords) == ("Mine", own.spans, own.chords)
    gaps = [range(span.start, span.start + span.length) for span in (own.spans[3], own.spans[5])]
    assert tuple(note for note in tune.notes if not any(note.start in one for one in gaps)) == own.notes
    assert all(bar.notes for bar in tune.bars)


def test_a_tune_is_continued_and_its_repeats_are_the_user_s_own(read):
    opening = "X:1\nM:3/4\nL:1/4\nK:Em\nE|EGB|e2d|\n"
    tune = rondel.tune(fill=opening, bars=12, seed=1)
    assert (len(tune.bars), tune.notes[:6]) == (12, read(opening).notes)
    assert tune.notes[-1].pitch % 12 == 4
    assert tune.notes[-1].length >= QUARTER
    formed = rondel.tune(fill=opening, form="AABA", bars=16, seed=1)
    assert formed.bars[12:14] == read(opening).bars
    assert rondel.check(formed, "AABA")


def test_gaps_beside_repeat_signs_and_a_half_written_last_bar(read):
    tune = rondel.tune(fill="X:1\nM:2/4\nL:1/4\nK:C\n|: | CD | :|\n", seed=1)
    assert [bar.pitches == (60, 62) for bar in tune.bars][1::3] == [True, True]
    assert len(tune.bars) == 6
    tune = rondel.tune(fill="X:1\nM:6/8\nL:1/8\nK:G\nGAG GAB|edd\n", seed=1)
    assert (tune.bars[1].pitches[:3], sum(tune.bars[1].lengths)) == ((76, 74, 74), tune.time.length)


def test_a_user_s_bar_that_breaks_the_form_is_kept_and_pointed_out():
    tune = rondel.tune(fill="X:1\nM:2/4\nL:1/4\nK:C\nCD|z2|EF|z2|\n", form="AA", bars=4, seed=1)
    assert tune.remarks == ("bar 3: 'identical' does not hold (bar 1)",)


def test_one_relation_is_edited_and_the_prototypes_stay(run, jig, read, tmp_path):
    (tmp_path / "jig.abc").write_text(jig)
    assert run("analyze", tmp_path / "jig.abc", "--prototypes", "-o", tmp_path / "form.toml")[0] == 0
    form = rondel.load_form(tmp_path / "form.toml")
    slots = list(form.slots)
    slots[2] = replace(slots[2], links=(Link(0, ("transposed",)),))
    edited, old = form.with_slots(slots), read(jig).bars
    new = rondel.tune(form=edited, seed=1)
    assert rondel.check(new, edited)
    assert all(new.bars[at].notes == old[at].notes for at in set(rondel.analyze(jig).prototype_of))
    revised = rondel.tune(revise=jig, form=edited, seed=1)
    assert [at for at in range(32) if revised.bars[at] != old[at]] == [2]
    assert rondel.check(revised, edited)


def two_bars(link, **extra):
    return Form("melody", (Group((Slot(), Slot({"cadence": "closed"}, (link,)))),), **extra)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"form": "jgi"}, "Did you mean 'jig'"),
        ({"form": "sonnet"}, "unknown form for a tune"),
        ({"key": "H"}, "unknown key"),
        ({"key": "Dmixx"}, "unknown key"),
        ({"time": "7/8"}, "cannot write in 7/8"),
        ({"time": "fast"}, "unknown time"),
        ({"range": "C4-D4"}, "a fifth"),
        ({"form": "AABB", "bars": 10}, "do not divide"),
        ({"bars": 0}, "from 1"),
        ({"bars": 10**6}, "512"),
        ({"range": "C4-G4", "key": "Ab"}, "no tonic"),
        ({"fill": "X:1\nM:6/8\nK:G\nGAG ___|G6|"}, "whole bar"),
        ({"fill": "X:1\nM:6/8\nK:G\nGAG GAB|", "form": "reel"}, "in 6/8, and the form is in 2/2"),
        ({"fill": "X:1\nM:6/8\nK:G\nGAG GAB|", "key": "D"}, "are in G"),
        ({"output": "tune.png"}, "cannot be saved as .png"),
        ({"form": two_bars(Link(0, ("identical",), ("rhythm",)))}, "bars 1 and 2 must not have 'rhythm'"),
        ({"form": two_bars(Link(0, ("rhythm",), ("nested-onsets",)))}, "not nested-onsets -> 1"),
        ({"form": two_bars(Link("p", ("note-suffix",)), prototypes={"p": "C2 D2 E4"}), "key": "C"}, "no bar 2"),
    ],
)
def test_requests_that_cannot_be_met(options, message):
    with pytest.raises(RondelError, match=message):
        rondel.tune(seed=1, **options)


def test_the_command_writes_files_and_json_that_read_back(run, tmp_path):
    arguments = ["tune", "--form", "AABB", "--time", "6/8", "--key", "Dmix", "--seed", "3"]
    row = json.loads(run(*arguments, "--json")[1])
    (tmp_path / "row.jsonl").write_text(json.dumps(row))
    (tmp_path / "out.abc").write_text(run(*arguments)[1])
    for name in ("jig.mid", "jig.musicxml"):
        assert run(*arguments, "-o", tmp_path / name) == (0, "", "")
    for name in ("row.jsonl", "out.abc", "jig.mid", "jig.musicxml"):
        again = json.loads(run("analyze", tmp_path / name, "--json")[1])
        assert [again[k] for k in ("key", "time", "notes", "bars")] == [
            row[k] for k in ("key", "time", "notes", "bars")
        ]
        assert run("check", tmp_path / name, "--form", "AABB")[0] == 0
        assert run("check", tmp_path / name, "--form", "ABAB")[0] == 1
