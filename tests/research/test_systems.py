import json
import shutil
from itertools import islice

import numpy as np
import pytest
import torch

import rondel
from rondel.music.domain import parse_bar
from rondel.music.writer.features import TuneSettings
from rondel.research.music.bar_space import BarSpace
from rondel.research.music.embedding import Embedding
from rondel.research.music.motifate import NOTES, imitations
from rondel.research.music.structurenet import repeats
from rondel.research.networks.grid import from_grid, to_grid
from rondel.research.splits import essen_split
from rondel.research.tune_corpus import opening
from rondel.research.verse.line_breaks import best_breaks
from rondel.research.verse.words import stress_of
from rondel.style import load_style, save_style
from rondel.training.run import Run
from rondel.writers import SYSTEMS, load_system


@pytest.fixture(scope="module")
def essen():
    return essen_split(24, 10)


@pytest.fixture(scope="module")
def tune_style(essen, tmp_path_factory):
    return rondel.train(essen.train, tmp_path_factory.mktemp("tunes"), writer=list(SYSTEMS["melody"]), size="smoke")


@pytest.fixture(scope="module")
def poem_style(limericks, tmp_path_factory):
    return rondel.train(limericks[:20], tmp_path_factory.mktemp("poems"), writer=list(SYSTEMS["verse"]), size="smoke")


def test_essen_is_split_by_tune_and_fits_the_grid(essen):
    sides = [set(map(opening, side)) for side in essen]
    assert all(sides)
    assert len(set.union(*sides)) == sum(map(len, sides))
    for tune in essen.train:
        pitches = sorted(note.pitch for note in tune.notes)
        setting = TuneSettings(tune.key, tune.time, "", pitches[(len(pitches) - 1) // 2])
        assert tuple(from_grid(to_grid(tune.bars), setting)) == tune.bars


@pytest.mark.parametrize("writer", SYSTEMS["melody"])
def test_each_writer_of_tunes_says_what_it_missed(tune_style, writer):
    assert len(rondel.tune(style=tune_style, writer=writer, seed=0).bars) == 16
    tune = rondel.tune(style=tune_style, writer=writer, form="AA", bars=4, time="3/4", key="F", seed=0)
    assert (len(tune.bars), str(tune.time), str(tune.key)) == (4, "3/4", "F")
    assert list(tune.remarks) == [fault.message for fault in rondel.check(tune, tune.form).faults]
    assert tune == rondel.tune(style=tune_style, writer=writer, form="AA", bars=4, time="3/4", key="F", seed=0)


def test_motifate_only_ever_imitates_its_motif():
    steps = np.array([step for step, _ in islice(imitations(np.random.default_rng(0)), 60 * NOTES)])
    motif, *later = map(tuple, np.diff(steps.reshape(-1, NOTES)).tolist())
    assert set(later) == {tuple(sign * step for step in motif[::way]) for sign in (1, -1) for way in (1, -1)}


def test_likelihoods_and_the_continuous_relation(tune_style, essen):
    folder = load_style(tune_style).folder
    nats = {name: load_system("melody", name)(Run(folder)).nats(essen.train[:2]) for name in SYSTEMS["melody"]}
    assert {name for name in nats if nats[name] is None} == {
        "solver",
        "embedding-adjacency",
        "structurenet",
        "motifate",
    }
    assert 0 < nats["transformer"] < nats["attention-rnn"]  # the one was pretrained
    likeness = BarSpace(folder).likeness(essen.test[0].bars[:2])
    assert 0 <= likeness[0, 1] < likeness[0, 0] == pytest.approx(1)


def test_a_prototype_is_planned_from_those_before_it_and_never_from_itself(tune_style, essen):
    system, tune = Embedding(Run(load_style(tune_style).folder)), essen.test[0]
    program = system.find_programs([tune], Run())[0]
    own = system.space.embed(tune.bars)[program.prototypes]
    vectors, edges, kind = system.graph(system.forms_of([tune], [program])[0], own, tune.bars[0])

    def plan(changed):
        others = vectors.index_add(0, torch.tensor(changed, dtype=int), torch.ones(len(changed), own.shape[1]))
        return system.prototype_writer.plan(others[None], edges[None], kind[None], torch.tensor([1]))

    assert torch.equal(plan([]), plan([1, 2]))
    assert not torch.equal(plan([]), plan([0]))


def test_a_released_style_has_no_writer_of_prototypes_and_still_writes(tune_style, essen, tmp_path):
    style = load_style(shutil.copytree(tune_style, tmp_path / "style"))
    (style.folder / "embedding-prototypes.safetensors").unlink()
    save_style(style.path, style.manifest)
    assert len(rondel.tune(style=style.path, writer="embedding", seed=0).bars) == 16
    assert Embedding(Run(style.folder)).costs(essen.train[:1])["prototypes"] > 0


def test_evaluate_gives_a_likelihood_for_poems(poem_style, limericks, monkeypatch):
    monkeypatch.setattr("rondel.research.evaluation.SEEDS", 1)
    rows = rondel.evaluate(limericks[20:30], limericks[30:50], style=poem_style, writer="gpt2")
    assert 50 < rows[0]["nll"] < 400
    assert all(0 < row["fd"] < 4 for row in rows)


@pytest.mark.parametrize("writer", SYSTEMS["verse"])
def test_each_writer_of_poems_says_what_it_missed(poem_style, writer):
    poem = rondel.poem(style=poem_style, writer=writer, form="AA", meter="iambic-trimeter", seed=0)
    assert len(poem.lines) == 2
    assert list(poem.notes) == [fault.message for fault in rondel.check(poem, poem.form).faults]
    if writer in ("sampling", "solver"):
        assert not any("rhyme" in note for note in poem.notes)


def test_sampling_keeps_its_prototype_s_stresses_and_not_its_words(poem_style):
    poem = rondel.poem(style=poem_style, writer="sampling", seed=1)
    for line, slot in zip(poem.lines, poem.form.slots):
        prototype = poem.form.prototypes[slot.links[0].to]
        if "meter" in slot.links[0].must:
            ours, theirs = (
                [word.key for word in rondel.languages.en.words.split_words(text)] for text in (line, prototype)
            )
            assert list(map(stress_of, ours[:-1])) == list(map(stress_of, theirs[:-1]))
            assert ours != theirs
    assert any("meter" in slot.links[0].must for slot in poem.form.slots)


def test_the_command_names_what_was_missed_and_what_a_writer_lacks(run, tune_style):
    status, out, err = run("tune", "--style", tune_style, "--writer", "musicvae", "--form", "AA", "--seed", 0)
    assert (status, out[:2], "Missed: bar 9" in err) == (0, "X:", True)
    assert "rondel train CORPUS -o DIR --writer embedding" in run("tune", "--writer", "embedding")[2]
    assert "Did you mean 'gpt2'" in run("poem", "--writer", "gpt-2")[2]
    assert "--range" in run("tune", "--writer", "solver", "--range", "C4-C6")[2]
    assert run("tune", "--writer", "transformer", "--bars", 4)[0] == 0


def test_new_line_breaks_find_the_rhymes():
    words = ["the", "cat", "is", "on", "the", "mat", "he", "wears", "a", "paper", "hat"]
    assert best_breaks(words, 2) == ["the cat is on the mat", "he wears a paper hat"]


def test_repeats_prefer_the_same_intervals():
    assert repeats([parse_bar(text) for text in ("C2D2E4", "C8", "C2C2C4", "F2G2A4")]) == [0, 0, 4, 7]


def test_a_table_is_rebuilt_and_goes_on_from_its_work(run, data, tmp_path):
    command = "reproduce", "music", "--data", data, "--size", "smoke", "--work", tmp_path, "--only", "musicvae"
    status, out, _ = run(*command, "--json")
    row = json.loads(out)
    assert (status, row["system"], row["pieces"]) == (0, "musicvae", 10)
    assert row["rf"] > 0.8  # it has hardly been trained
    assert row["nll"] > 0
    status, out, err = run(*command)
    assert f"| musicvae | {row['gcn']:.2f} (" in out
    assert "Training" not in err
