"""Transformer-XL (Dai and others 2019), with each layer normalised before it and not after."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

DROPOUT = 0.1


class XlLayer(nn.Module):
    def __init__(self, width: int, hidden: int, heads: int, drop: float) -> None:
        super().__init__()
        self.before, self.after = nn.LayerNorm(width), nn.LayerNorm(width)
        self.query, self.position, self.out = (nn.Linear(width, width, bias=False) for _ in range(3))
        self.key_value = nn.Linear(width, 2 * width, bias=False)
        self.up, self.down = nn.Linear(width, hidden), nn.Linear(hidden, width)
        self.heads, self.drop = heads, drop

    def forward(self, states: Tensor, past: Tensor | None, waves: Tensor, biases: Tensor) -> tuple[Tensor, Tensor]:
        """The next layer's states, and what to remember. `waves` has a row for each distance back."""
        normed = self.before(states)
        if self.training:  # the weights change, so states are remembered and projected afresh
            seen = states if past is None else torch.cat([past, states], 1)
            pairs = self.key_value(self.before(seen))
        else:
            pairs = self.key_value(normed)
            seen = pairs = pairs if past is None else torch.cat([past, pairs], 1)
        query, key, value = map(self._split, (self.query(normed), *pairs.chunk(2, -1)))
        places = torch.arange(seen.shape[1], device=states.device)
        distance = places[-states.shape[1] :, None] - places
        by_distance = (query + biases[1]) @ self._split(self.position(waves)[None]).mT
        relative = by_distance.gather(-1, distance.clamp(min=0).expand_as(by_distance)) / query.shape[-1] ** 0.5
        scores = (query + biases[0]) / query.shape[-1] ** 0.5 @ key.mT + relative.masked_fill(distance < 0, -torch.inf)
        attended = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        states = states + dropout(self.out(attended), self.drop, self.training)
        return states + dropout(self.down(self.up(self.after(states)).relu()), self.drop, self.training), seen

    def _split(self, states: Tensor) -> Tensor:
        return states.reshape(*states.shape[:2], self.heads, -1).transpose(1, 2)


class TransformerXl(nn.Module):
    """Its memory is what each layer has of the last `span` tokens."""

    dropped_words = penalty = 0.0

    def __init__(self, embedding: int, hidden: int, layers: int, drop: float, heads: int, span: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(XlLayer(embedding, hidden, heads, drop * DROPOUT) for _ in range(layers))
        self.biases = nn.Parameter(torch.zeros(2, heads, 1, embedding // heads))  # towards contents, and distances
        self.norm = nn.LayerNorm(embedding)
        self.span, self.drop = span, drop * DROPOUT

    def forward(self, embedded: Tensor, memory: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        _, length, width = embedded.shape
        distances = torch.arange(length + (memory[0].shape[1] if memory else 0), device=embedded.device)
        angles = distances[:, None] * 1e4 ** -(torch.arange(0, width, 2, device=embedded.device) / width)
        waves = torch.cat([angles.sin(), angles.cos()], -1)
        states, kept = dropout(embedded * width**0.5, self.drop, self.training), []
        for at, layer in enumerate(self.layers):
            states, seen = layer(states, memory[at] if memory else None, waves, self.biases)
            kept.append(seen[:, -self.span :])
        return self.norm(states), kept
