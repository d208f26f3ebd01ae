"""The paper's GCN discriminator: its held-out cross-entropy in telling generated programs from human ones."""

from collections.abc import Sequence
from math import log

import numpy as np
import torch
from sklearn.model_selection import StratifiedKFold, train_test_split
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from rondel.research.forest import FOLDS
from rondel.research.networks.graph import Gcn, bipartite, chained
from rondel.research.programs import PARTS, Matrix, PaperProgram
from rondel.training.loop import seeded

PROTOTYPES = 6
DIRECTIONS = 8  # principal components of the prototypes' embeddings
BACKS = 6  # distances to the last part with the same prototype that are told apart
HIDDEN = 16
SUREST = 4.0  # log odds, so that one confident mistake cannot swamp the mean
STEPS, CHECK_EVERY, PATIENCE, BATCH = 300, 5, 8, 32


class GcnDiscriminator(nn.Module):
    def __init__(self, features: int, attributes: int) -> None:
        super().__init__()
        self.gcn = Gcn(features, attributes, HIDDEN, 2, 4)
        self.out = nn.Linear(2 * HIDDEN, 1)
        nn.init.zeros_(self.out.weight)
        nn.init.zeros_(self.out.bias)

    def forward(self, features: Tensor, edges: Tensor) -> Tensor:
        nodes = self.gcn(features, edges)
        pooled = [(nodes * mark).sum(1) / mark.sum(1) for mark in (features[..., :1], features[..., 1:2])]
        return SUREST * torch.tanh(self.out(torch.cat(pooled, 1))[:, 0] / SUREST)


def graphs(programs: Sequence[PaperProgram], embeddings: Sequence[Matrix] | None) -> tuple[Tensor, Tensor]:
    """A node says whether it is a part or a prototype; a part has its place and its s, a prototype its embedding."""
    parts = max(len(program.prototype_of) for program in programs)
    features = torch.zeros(len(programs), parts + PROTOTYPES, 2 + PARTS + BACKS + DIRECTIONS)
    edges = []
    for own, program in zip(features, programs):
        length, prototypes = len(program.prototype_of), program.prototypes
        own[:length, 0] = own[parts : parts + len(prototypes), 1] = 1
        own[:length, 2 : 2 + length] = torch.eye(length)
        for at, owner in enumerate(program.prototype_of):
            back = next((n for n in range(1, at + 1) if program.prototype_of[at - n] == owner), 0)
            own[at, 2 + PARTS + min(back, BACKS - 1)] = 3
        owners = torch.tensor([parts + prototypes.index(part) for part in program.prototype_of])
        edges.append(chained(bipartite(owners, torch.tensor(program.relations), len(own)), length))
    if embeddings is not None:
        vectors = torch.tensor(np.concatenate([rows[p.prototypes] for rows, p in zip(embeddings, programs)])).float()
        directions = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)[0][:, :DIRECTIONS]
        features[features[..., 1] > 0, -DIRECTIONS:] = directions * len(vectors) ** 0.5 / 2
    return features, torch.stack(edges)


def gcn_cross_entropy(
    programs: Sequence[PaperProgram], embeddings: Sequence[Matrix] | None, generated: int, seed: int
) -> float:
    """The first programs are `generated`, and weigh as much as the rest. `embeddings` has a row for each part.

    An overfitted discriminator would have a high loss, and flatter the writer. So each stops at its best on pieces
    that are neither its training nor its test set, and a loss above chance is reported as chance.
    """
    features, edges = graphs(programs, embeddings)
    labels = (torch.arange(len(programs)) < generated).float()
    losses = []
    for rest, test in StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(labels, labels):
        train, check = map(
            torch.tensor, train_test_split(rest, test_size=0.2, stratify=labels[rest], random_state=seed)
        )
        sides = [train[labels[train] == label] for label in (0, 1)]
        with seeded(seed):
            model = GcnDiscriminator(features.shape[2], edges.shape[3])
            optimizer = torch.optim.AdamW(model.parameters(), 5e-3, fused=True)

            def loss(at: Tensor, model: GcnDiscriminator = model) -> Tensor:
                each = cross_entropy(model(features[at], edges[at]), labels[at], reduction="none")
                return (each[labels[at] == 1].mean() + each[labels[at] == 0].mean()) / 2

            best, held_out, waited = log(2), log(2), 0
            for _ in range(STEPS // CHECK_EVERY):
                for _ in range(CHECK_EVERY):
                    optimizer.zero_grad()
                    loss(torch.cat([side[torch.randint(len(side), (BATCH // 2,))] for side in sides])).backward()
                    optimizer.step()
                with torch.no_grad():
                    waited += 1
                    if (found := float(loss(check))) < best:
                        best, held_out, waited = found, float(loss(torch.tensor(test))), 0
                if waited == PATIENCE or best < 0.03:
                    break
        losses.append(held_out)
    return min(float(np.mean(losses)), log(2))
