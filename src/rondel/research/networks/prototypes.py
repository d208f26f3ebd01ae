"""Approach 2's model of prototypes: each is written for the bars that it is to serve, and after those before it."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from rondel.research.networks.graph import Gcn
from rondel.research.networks.graph_vae import PLACES, read_graph
from rondel.research.networks.grid import KINDS
from rondel.research.networks.vae import BarDecoder

CHANNELS = 64
DROPOUT = 0.2


class PrototypeWriter(nn.Module):
    """Graphs are as `GraphVae` takes them. `which` has the number of one prototype in each."""

    def __init__(self, latent: int, hidden: int, attributes: int) -> None:
        super().__init__()
        self.reader = Gcn(latent + PLACES + KINDS + 2, attributes + 2, CHANNELS, 2, 4)
        self.out, self.decoder = nn.Linear(3 * CHANNELS, latent), BarDecoder(latent, hidden)

    def plan(self, prototypes: Tensor, edges: Tensor, kinds: Tensor, which: Tensor) -> Tensor:
        """What the decoder is given. It sees no prototype from `which` on."""
        count = prototypes.shape[1]
        order, serving = torch.arange(count, device=which.device), edges[:, :-count, -count:]
        known = order < which[:, None]
        marks = serving[..., 0] @ torch.stack([order == which[:, None], known], 2).float()
        seen = dropout(prototypes * known[..., None], DROPOUT, self.training)
        states = read_graph(self.reader, marks, seen, edges, kinds)[0]
        # The more relations a bar has to the prototype, the more its place says of it.
        closeness = serving.sum(3).amax(2) / 2 - 1e4 * (1 - marks[..., 0])
        weights = torch.stack(
            [closeness.softmax(1), (1e4 * marks[..., 0]).softmax(1), (4 * marks[..., 1]).softmax(1)], 1
        )
        return torch.as_tensor(self.out(dropout((weights @ states).flatten(1), DROPOUT, self.training)))

    def forward(self, prototypes: Tensor, edges: Tensor, kinds: Tensor, which: Tensor, bars: Tensor) -> Tensor:
        """The mean cost of `bars`, in nats."""
        return torch.as_tensor(self.decoder(self.plan(prototypes, edges, kinds, which), bars, kinds).mean())
