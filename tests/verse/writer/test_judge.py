"""The judge that reads the larger model's states, and what the search does with its doubts."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file
from sklearn.metrics import roc_auc_score
from torch import nn

import rondel
from rondel.verse.writer.briefs import first_search
from rondel.verse.writer.endings import Endings
from rondel.verse.writer.plan import plan_lines
from rondel.verse.writer.vocabulary import standard_vocabulary
from tools import judge, ranking, tried
from tools.eight_bit import in_eight_bits


@pytest.fixture(scope="module")
def writer():
    return tried.request_for(0).profile.load()


def test_the_shipped_judge_was_fitted_to_the_shipped_adapter(writer):
    tree = min((tree for tree, _ in zip(tried.trees(writer), range(3))), key=lambda tree: len(tree.fed))
    lines = judge.Lines([judge.read(tree, writer.network)])
    weights = torch.from_numpy(load_file(tried.request_for(0).profile.judge)["weights"])
    assert roc_auc_score(lines.faulty > 0.5, lines.doubts(lines.rows @ weights)) > 0.85


def test_a_doubted_couplet_is_searched_again_on_another_rhyme(writer, monkeypatch):
    monkeypatch.setattr("rondel.verse.writer.passages.DOUBTFUL", 0.0)
    request = tried.request_for(0)
    form = rondel.forms()["couplet"].with_length(2)
    passages = first_search(replace(request, form=form, say=request.say[1:]), 0).prepare(writer)
    found = replace(passages, budget=4).candidates(0, 2, lambda progress, states: None)
    (first, best, _), (second, other, _) = next(found), next(found)
    assert best >= other
    assert first[0].split()[-1].strip(",.;") != second[0].split()[-1].strip(",.;")
    assert rondel.check([first], form, strict=True)


def test_a_brief_opens_on_rhymes_that_are_easy_to_answer(lexicon):
    def weights(fact, *words):
        request = replace(tried.request_for(0), say=[fact], spans=[[2, 3]])
        vocabulary = standard_vocabulary("en", "american")
        endings = Endings(plan_lines(request.form, request.kept, lexicon), vocabulary, request)
        return [endings.weights((), np.flatnonzero(vocabulary.entries([word]))).max() for word in words]

    day, bank, nail = weights("She keeps bees.", "day", "bank", "nail")
    assert day > 10 * bank
    assert weights("She will sail.", "nail")[0] > 2 * nail


def test_the_rated_lines_are_whole():
    rows = list(map(json.loads, tried.rated("en").read_bytes().splitlines()))
    lines = [(row, at, before, marks) for row in rows for at, (before, _, marks) in enumerate(row["lines"])]
    assert sum(bool(marks) for *_, marks in lines) > 8000
    assert all(before < at and (marks or row["mended"]) for row, at, before, marks in lines)  # a draft's own have none


def test_ranking_raises_a_sound_line_above_a_faulty_one_at_its_place():
    chances = torch.full((3,), -2.0, requires_grad=True)
    ranking.loss(chances, torch.eye(3), torch.tensor([0, 0, 1]), torch.tensor([0.5, 1.0, 1.0])).backward()
    assert chances.grad.sign().tolist() == [-1, 1, 0]


def test_a_layer_in_eight_bits_gives_nearly_the_same_values_and_gradients():
    torch.manual_seed(0)
    layer, rows = nn.Linear(128, 64, bias=False).requires_grad_(False), torch.randn(5, 128, requires_grad=True)

    def both():
        values = layer(rows)
        return values, torch.autograd.grad(values.square().sum(), rows)[0]

    exact = both()
    in_eight_bits(layer)
    assert all((near - one).norm() < 0.03 * one.norm() for near, one in zip(both(), exact))
