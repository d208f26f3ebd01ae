"""The discriminator: the generator's encoder, concat pooling, and three blocks of dense layer and normalisation."""

import torch
from torch import Tensor, nn

from rondel.training.creative.generator import Generator


class Discriminator(nn.Module):
    """Gives the logit of a sequence's being a person's. The last block's sigmoid is left to whoever reads it.

    In training, people's sequences and the generator's must share a batch: the logits are normalised over it.
    """

    def __init__(self, start: Generator) -> None:
        super().__init__()
        self.reader = start.copy().reader
        width = start.shape["embedding"]
        self.head = nn.Sequential(
            *(nn.Linear(3 * width, width), nn.BatchNorm1d(width), nn.ReLU()),
            *(nn.Linear(width, width // 2), nn.BatchNorm1d(width // 2), nn.ReLU()),
            *(nn.Linear(width // 2, 1), nn.BatchNorm1d(1)),
        ).to(start.bias.device)

    def forward(self, tokens: Tensor) -> Tensor:
        states, _ = self.reader(tokens, [])
        logits: Tensor = self.head(torch.cat([states[:, -1], states.amax(1), states.mean(1)], -1))
        return logits[:, 0]
