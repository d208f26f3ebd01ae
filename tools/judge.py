"""Fit a judge on the rated lines of `tools.tried`: that of the adapter for briefs, or the one for Spanish and German.

python -m tools.judge [--multilingual]

One brief in five is held out to report on. The judge is then fitted on all, and saved where the writer looks for it.
"""

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.numpy import save_file
from sklearn.metrics import roc_auc_score
from torch import Tensor

from rondel.decoding.interface import Floats
from rondel.models.profile import JUDGE, MULTILINGUAL_JUDGE
from rondel.verse.writer.judge import plain_features
from tools.tried import Tree, request_for, trees

PENALTY = 0.8  # on the squared weights of the states
STATE_SCALE = 1 / 30  # so that all the states together vary about as much as a plain feature
PLAIN = len(plain_features([0.0], False))


class Read(NamedTuple):
    """`features` has a row for each node of the tree."""

    tree: Tree
    features: Floats


def read(tree: Tree, network: Any) -> Read:
    logits, states = network.read_tree(tree.fed, tree.sees())
    totals = torch.from_numpy(logits).logsumexp(1).numpy()
    surprises = totals[tree.parents] - logits[tree.parents, [fed[0] for fed in tree.fed]]
    plain = np.zeros((len(states), PLAIN), np.float32)
    for line in tree.lines:
        for end, node in enumerate(line.nodes, 1):
            plain[node] = plain_features(surprises[line.nodes[:end]].tolist(), end == len(line.nodes))
    return Read(tree, np.hstack([states, plain]).astype(np.float16))


class Lines:
    """The tokens of some rated lines, each once, and a sparse [line, token] matrix of each line's `own`."""

    def __init__(self, found: Sequence[Read]) -> None:
        lines = [(number, line) for number, one in enumerate(found) for line in one.tree.lines]
        nodes = sorted({(number, node) for number, line in lines for node in line.nodes})
        index = {node: at for at, node in enumerate(nodes)}
        self.rows = torch.tensor(np.array([found[number].features[node] for number, node in nodes])).float()
        self.faulty = torch.tensor([line.faulty for _, line in lines])
        pairs = torch.tensor([(at, index[n, node]) for at, (n, line) in enumerate(lines) for node in line.nodes])
        self.own = torch.sparse_coo_tensor(pairs.T, torch.ones(len(pairs)), check_invariants=True)

    def doubts(self, odds: Tensor) -> Tensor:
        """For each line, minus the log of the chance that it is sound, given the log odds of a fault at each token."""
        doubts: Tensor = self.own @ torch.nn.functional.softplus(odds)
        return doubts


def fitted(lines: Lines) -> Tensor:
    """The likeliest weights, if a line is faulty when it goes wrong at any token. They are fitted in standard units."""
    mean, scale = lines.rows.mean(0), STATE_SCALE / (lines.rows.std(0) + 1e-3)
    mean[-PLAIN:], scale[-PLAIN:] = 0, 0.5
    scaled, own = (lines.rows - mean) * scale, torch.zeros(len(mean))
    own[-1] = -6
    optimizer = torch.optim.LBFGS([own.requires_grad_()], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        doubts = lines.doubts(scaled @ own)
        nats = (1 - lines.faulty) * doubts - lines.faulty * torch.log(-torch.expm1(-doubts - 1e-5))
        total: Tensor = nats.sum() + PENALTY * own[:-PLAIN].square().sum() / 2
        total.backward()
        return total.detach()

    optimizer.step(loss)
    weights = own.detach() * scale
    weights[-1] -= weights @ mean
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--multilingual", action="store_true")
    languages = ("es", "de") if parser.parse_args().multilingual else ("en",)
    profile = request_for(0, languages[0]).profile
    model = profile.load()
    found = [read(tree, model.network) for language in languages for tree in trees(model, language)]
    held, others = (Lines([one for one in found if one.tree.held == out]) for out in (True, False))
    scores = {"the judge": held.doubts(held.rows @ fitted(others)), "surprise": held.own @ held.rows[:, -PLAIN]}
    print(f"{len(others.faulty)} lines, and {len(held.faulty)} held out")
    print(*(f"AUC of {name}: {roc_auc_score(held.faulty > 0.5, one):.3f}" for name, one in scores.items()), sep="\n")
    path = profile.adapter / JUDGE if profile.adapter else MULTILINGUAL_JUDGE
    save_file({"weights": fitted(Lines(found)).numpy()}, path)


if __name__ == "__main__":
    main()
