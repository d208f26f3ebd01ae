"""Graph convolution over edges that have attributes, and a form's program as such a graph."""

import torch
from torch import Tensor, nn


class Convolution(nn.Module):
    """Mixes the attributes into a few kinds of edge, and gathers a node's neighbours along each kind."""

    def __init__(self, attributes: int, hidden: int, kinds: int) -> None:
        super().__init__()
        self.mix = nn.Linear(attributes, kinds, bias=False)
        self.combine = nn.Linear((kinds + 1) * hidden + attributes, hidden)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        """`nodes` is [graph, node, channel], and `edges` [graph, node, neighbour, attribute]."""
        degrees = edges.sum(2)
        scale = degrees.amax(2, keepdim=True).clamp(min=1).rsqrt()
        gathered = (self.mix(edges).transpose(2, 3).flatten(1, 2) @ nodes).view(*nodes.shape[:2], -1)
        return torch.as_tensor(nodes + self.combine(torch.cat([nodes, gathered * scale, degrees * scale], 2)).relu())


class Gcn(nn.Module):
    def __init__(self, features: int, attributes: int, hidden: int, layers: int, kinds: int) -> None:
        super().__init__()
        self.first = nn.Linear(features, hidden)
        self.layers = nn.ModuleList(Convolution(attributes, hidden, kinds) for _ in range(layers))

    def forward(self, features: Tensor, edges: Tensor) -> Tensor:
        nodes: Tensor = self.first(features)
        for layer in self.layers:
            nodes = layer(nodes, edges)
        return nodes


def chained(edges: Tensor, parts: int) -> Tensor:
    """With two more attributes, which join each of the first `parts` nodes to the next and to the one before."""
    onward = edges.new_zeros(edges.shape[:-1])
    onward[..., range(parts - 1), range(1, parts)] = 1
    return torch.cat([edges, onward[..., None], onward.transpose(-1, -2)[..., None]], -1)


def bipartite(owners: Tensor, relations: Tensor, nodes: int) -> Tensor:
    """One graph's edges. The parts come first, and part i is joined to the prototype node `owners[i]`.

    An edge's attributes are 1, to mark that it is there, and then the part's `relations`.
    """
    edges = torch.zeros(nodes, nodes, 1 + relations.shape[1])
    parts = torch.arange(len(owners))
    edges[parts, owners] = edges[owners, parts] = torch.cat([torch.ones(len(owners), 1), relations], 1)
    return edges
