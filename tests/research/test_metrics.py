import json

import numpy as np
import pytest
from scipy.linalg import sqrtm

import rondel
from rondel.formats import as_text
from rondel.music.sampling import from_bars
from rondel.research.discriminator import gcn_cross_entropy
from rondel.research.forest import features, forest_accuracy
from rondel.research.frechet import frechet_distance
from rondel.research.metrics import relations_met
from rondel.research.programs import PaperProgram, programs
from rondel.training.run import Run


def test_the_seven_features():
    program = PaperProgram([0, 1, 0, 1, 4, 4, 4], [[1, 1]] * 5 + [[1, 0], [0, 0]])
    counts, gaps = [2, 2, 2, 2, 2, 1, 0], [2, 2, 1, 1, 2]
    assert features(program) == pytest.approx([11 / 7, np.var(counts), np.var([2, 2, 3]), 3, 2, 1.6, np.var(gaps)])


def test_the_frechet_distance_is_the_textbook_one():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(60, 5)), rng.normal(1, 2, (80, 5)) @ rng.normal(size=(5, 5))
    x, y = np.cov(a.T), np.cov(b.T)
    expected = np.square(a.mean(0) - b.mean(0)).sum() + np.trace(x + y - 2 * sqrtm(x @ y).real)
    assert frechet_distance(a, b) == pytest.approx(expected)
    assert frechet_distance(a[:3], a[:3]) == pytest.approx(0, abs=1e-9)


def test_the_discriminators_are_at_chance_on_one_source_and_sure_on_two():
    rng = np.random.default_rng(0)

    def drawn(chance):
        return [
            PaperProgram([0, 1, 0, 1, 4, 5, 4, 5], (rng.random((8, 2)) < chance).astype(int).tolist())
            for _ in range(60)
        ]

    a, same, other = drawn(0.8), drawn(0.8), drawn(0.3)
    assert forest_accuracy(a, same, 0) < 0.68 < 0.9 < forest_accuracy(a, other, 0)
    assert gcn_cross_entropy(a + other, None, 60, 0) < 0.3 < 0.65 < gcn_cross_entropy(a + same, None, 60, 0) < 0.694
    embeddings = [rng.normal(2 * (at < 60), 1, (8, 12)) for at in range(120)]
    assert gcn_cross_entropy(a + same, embeddings, 60, 0) < 0.3


def test_a_program_pairs_the_lines_that_rhyme(sonnet):
    poem = rondel.Poem([rondel.analyze(sonnet).poem.lines[:12]])
    (program,) = programs([poem], Run(), "sonnet")
    assert all(program.prototype_of[at] == program.prototype_of[at + 2] for at in (0, 1, 4, 5, 8, 9))
    assert program.relations == [[1, 1]] * 12


def test_the_share_of_relations_met():
    lines = ["The cat is on the mat", "He wears a paper hat", "The dog is in the rain", "He will not go to bed"]
    assert relations_met([rondel.Poem([lines], form=rondel.forms("AABB"))]) == 0.5
    assert relations_met([rondel.Poem([lines])]) is None


def test_evaluate_catches_shuffled_bars_and_not_other_humans(run, jigs, tmp_path, monkeypatch):
    monkeypatch.setattr("rondel.research.evaluation.SEEDS", 2)
    (tmp_path / "human.abc").write_text(as_text([from_bars(list(jig.bars[:12])) for jig in jigs]))
    rondel.tune(form="AA", bars=8, time="3/4", n=20, seed=0, output=tmp_path / "made.jsonl")
    status, out, _ = run("evaluate", tmp_path / "made.jsonl", "--against", tmp_path / "human.abc", "--json")
    made, human, mixed = map(json.loads, out.splitlines())
    assert (status, human["system"]) == (0, "human")
    assert mixed["rf"] > 0.8 > human["rf"]
    assert mixed["gcn_structure"] < 0.45 < human["gcn_structure"]
    assert made["fd"] > human["fd"]
    assert made["relations_met"] == 1
    assert made["rf_low"] <= made["rf"] <= made["rf_high"]


def test_evaluate_needs_enough_pieces_of_one_kind(jigs, sonnet):
    with pytest.raises(rondel.RondelError, match="there are 3 and 60"):
        rondel.evaluate(jigs[:3], jigs)
    with pytest.raises(rondel.RondelError, match="poems and tunes"):
        rondel.evaluate([rondel.analyze(sonnet).poem] * 10, jigs)
