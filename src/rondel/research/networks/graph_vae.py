"""Approach 2's networks over the embeddings of bars: the relation classifier, and the GCN conditional VAE."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, one_hot

from rondel.research.networks.graph import Gcn, chained
from rondel.research.networks.grid import KINDS
from rondel.training.gaussian import divergence, draw

PRECISION = 4.0  # the weight of the squared error against the divergence
CONSISTENCY = 1.0
PLACES = 8 + 2 + 1 + 1


class RelationClassifier(nn.Module):
    def __init__(self, latent: int, hidden: int, relations: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(3 * latent, hidden), nn.ReLU(), nn.Linear(hidden, hidden), nn.ReLU(), nn.Linear(hidden, relations)
        )

    def forward(self, a: Tensor, b: Tensor, holding: Tensor) -> Tensor:
        """The cross-entropy of the relations between each two bars, summed over relations."""
        logits = self.layers(torch.cat([a + b, (a - b).abs(), a * b], -1))
        return binary_cross_entropy_with_logits(logits, holding) * holding.shape[-1]


def read_graph(network: Gcn, own: Tensor, prototypes: Tensor, edges: Tensor, kinds: Tensor) -> tuple[Tensor, Tensor]:
    """Each bar's state, and its prototype's embedding. `own` is what the network is told of each bar."""
    count, bars = own.shape[:2]
    given = torch.cat([prototypes.new_zeros(count, bars, prototypes.shape[2]), prototypes], 1)
    anchors = edges[..., 0] @ given
    at = torch.arange(edges.shape[1], device=own.device)
    places = torch.cat([one_hot(at % 8, 8), one_hot(at // 8 % 2, 2), torch.stack([at == bars - 1, at >= bars], 1)], 1)
    features = [
        given + anchors,
        places.expand(count, -1, -1),
        one_hot(kinds, KINDS)[:, None].expand(-1, len(at), -1),
        torch.cat([own, own.new_zeros(count, prototypes.shape[1], own.shape[2])], 1),
    ]
    return network(torch.cat(features, 2), chained(edges, bars))[:, :bars], anchors[:, :bars]


class GraphVae(nn.Module):
    """A graph's nodes are a tune's bars and then its prototypes, whose embeddings are given. `edges` are as
    `bipartite` makes them; with no prototypes, they join bars to each other.
    """

    def __init__(self, latent: int, hidden: int, attributes: int, relations: int) -> None:
        super().__init__()
        self.noise, self.relations = max(latent // 2, 1), relations
        shared = latent + PLACES + KINDS
        self.encoder = Gcn(shared + latent, attributes + 2, hidden // 2, 2, 6)
        self.decoder = Gcn(shared + self.noise, attributes + 2, hidden // 2, 3, 6)
        self.to_noise, self.out = nn.Linear(hidden // 2, 2 * self.noise), nn.Linear(hidden // 2, 2 * latent)
        self.classifier = RelationClassifier(latent, hidden, relations).requires_grad_(False)

    def posterior(self, bars: Tensor, prototypes: Tensor, edges: Tensor, kinds: Tensor) -> Tensor:
        return torch.as_tensor(self.to_noise(read_graph(self.encoder, bars, prototypes, edges, kinds)[0]))

    def decode(self, noise: Tensor, prototypes: Tensor, edges: Tensor, kinds: Tensor) -> Tensor:
        states, anchors = read_graph(self.decoder, noise, prototypes, edges, kinds)
        new, kept = self.out(states).chunk(2, 2)
        return torch.as_tensor(torch.lerp(new, anchors, kept.sigmoid()))

    def forward(self, bars: Tensor, prototypes: Tensor, edges: Tensor, kinds: Tensor) -> Tensor:
        posterior = self.posterior(bars, prototypes, edges, kinds)
        error = (self.decode(draw(posterior), prototypes, edges, kinds) - bars).square().sum(2)
        # Consistency is asked of bars drawn from the prior, as it is those that the writer will use.
        drawn = self.decode(bars.new_empty(*bars.shape[:2], self.noise).normal_(), prototypes, edges, kinds)
        pairs = edges[:, : bars.shape[1], :, 0].nonzero()
        graph, bar, other = pairs[torch.randperm(len(pairs))[: error.numel()]].T
        holding = edges[graph, bar, other, 1 : 1 + self.relations]
        missed = self.classifier(drawn[graph, bar], torch.cat([drawn, prototypes], 1)[graph, other], holding)
        return torch.as_tensor((PRECISION * error + divergence(posterior)).mean() + CONSISTENCY * missed)


class AdjacencyVae(nn.Module):
    """For the ablation with no synthesis: every relation of every pair of bars, as one vector of bits."""

    LATENT = 50

    def __init__(self, bits: int, hidden: int) -> None:
        super().__init__()
        self.encoder = nn.Sequential(nn.Linear(bits, hidden), nn.ReLU(), nn.Linear(hidden, 2 * self.LATENT))
        self.decoder = nn.Sequential(nn.Linear(self.LATENT, hidden), nn.ReLU(), nn.Linear(hidden, bits))

    def forward(self, bits: Tensor) -> Tensor:
        posterior = self.encoder(bits - 0.5).clamp(-10, 10)
        error = binary_cross_entropy_with_logits(self.decoder(draw(posterior)), bits, reduction="none").sum(1)
        return (error + divergence(posterior)).mean()
