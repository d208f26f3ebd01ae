"""Train a writer on its own best against its worst: of the lines tried at one place, the sound should be likelier."""

import torch
from torch import Tensor

from tools.tried import Tree

SHARPNESS = 0.5  # of the odds that the likelier of two lines is the better, for each nat between them
KEPT = 0.3  # the weight of learning the sound lines themselves, so that all do not just grow less likely


def as_tensors(tree: Tree, size: int) -> list[Tensor]:
    """Tokens, guides, parents, what each node sees, [line, node] for each line's own, and its place and faultiness."""
    fed, own = torch.tensor(tree.fed), torch.zeros(len(tree.lines), len(tree.fed))
    for row, line in zip(own, tree.lines):
        row[line.nodes] = 1
    places, faulty = (torch.tensor(column) for column in list(zip(*tree.lines))[:2])
    return [fed[:, 0], fed[:, 1:] - size, torch.tensor(tree.parents), torch.tensor(tree.sees()), own, places, faulty]


def margins(chances: Tensor, own: Tensor, places: Tensor, faulty: Tensor) -> tuple[Tensor, Tensor]:
    """For each pair of lines at one place of which the first is better: the nats that it leads by, and a weight."""
    scores, better = own @ chances, (faulty - faulty[:, None]).clamp(min=0) * (places == places[:, None])
    return (scores[:, None] - scores)[better > 0], better[better > 0]


def loss(chances: Tensor, own: Tensor, places: Tensor, faulty: Tensor) -> Tensor:
    """`chances` has the log probability of each node."""
    leads, weights = margins(chances, own, places, faulty)
    ranked = -(weights * torch.nn.functional.logsigmoid(SHARPNESS * leads)).sum() / weights.sum().clamp(min=1)
    sound = own[faulty == 0].sum(0) > 0
    return ranked - KEPT * (chances * sound).sum() / sound.sum().clamp(min=1)
