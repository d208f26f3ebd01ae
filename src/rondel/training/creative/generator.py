"""The generator: a language model whose decoder is tied to its embedding, over either encoder."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, linear
from torch.nn.utils.rnn import pad_sequence

from rondel.models.generator import END
from rondel.training.creative.awd_lstm import AwdLstm
from rondel.training.creative.transformer_xl import TransformerXl
from rondel.training.loop import save_network

Memory = list[Tensor]  # each has a row for each sequence
ROWS = 32  # works that are scored at once


class Reader(nn.Module):
    """From tokens to states: the part that the generator and the discriminator have alike."""

    def __init__(self, encoder: AwdLstm | TransformerXl, vocabulary: int, width: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.embedding = nn.Parameter(torch.randn(vocabulary, width) * 0.5 / width**0.5)

    def forward(self, tokens: Tensor, memory: Memory) -> tuple[Tensor, Memory]:
        """`tokens` are numbers or, so that a gradient can reach them, one-hot vectors."""
        if tokens.is_floating_point():
            embedded = tokens @ self.embedding
        else:
            kept = dropout(torch.ones_like(self.embedding[:, :1]), self.encoder.dropped_words, self.training)
            embedded = nn.functional.embedding(tokens, self.embedding) * kept[tokens]
        states, memory = self.encoder(embedded, memory)
        return states, memory


class Generator(nn.Module):
    def __init__(
        self, encoder: str, vocabulary: int, embedding: int, hidden: int, layers: int, span: int, drop: float,
        heads: int,
    ) -> None:  # fmt: skip
        super().__init__()
        sizes = {"embedding": embedding, "hidden": hidden, "layers": layers, "drop": drop}
        self.shape: dict[str, Any] = {
            "encoder": encoder,
            "vocabulary": vocabulary,
            "span": span,
            "heads": heads,
        } | sizes
        self.span = span
        network = (
            AwdLstm(embedding, hidden, layers, drop)
            if encoder == "awd-lstm"
            else TransformerXl(embedding, hidden, layers, drop, heads, span)
        )
        self.reader = Reader(network, vocabulary, embedding)
        self.bias = nn.Parameter(torch.zeros(vocabulary))

    def forward(self, tokens: Tensor, memory: Memory, last: int = 0) -> tuple[Tensor, Memory]:
        """The logits after each token, or after the `last` few."""
        states, memory = self.reader(tokens, memory)
        return linear(states[:, -last:], self.reader.embedding, self.bias), memory

    @torch.no_grad()
    def sample(self, context: Tensor, count: int, memory: Memory | None = None) -> Tensor:
        """`count` more tokens for each row, each drawn from the whole distribution."""
        drawn, memory = [context], memory or []
        for _ in range(count):
            logits, memory = self(drawn[-1], memory, last=1)
            # One random number a row, where `multinomial` would draw one a token.
            totals = logits[:, 0].softmax(-1).cumsum(-1)
            drawn.append(torch.searchsorted(totals, torch.rand_like(totals[:, :1]) * totals[:, -1:]))
        return torch.cat(drawn, 1)[:, context.shape[1] :]

    @torch.no_grad()
    def nats(self, tokens: Tensor) -> float:
        """The negative log-likelihood of a whole stream. Each token but the first is scored once."""
        ends = (tokens == END).nonzero()[:, 0]
        cuts = ends[torch.searchsorted(ends, torch.linspace(0, len(tokens) - 1, ROWS + 1).long().clamp(max=ends[-1]))]
        edges = cuts.unique().tolist()
        rows = pad_sequence([tokens[a : b + 1] for a, b in pairwise(edges)], True, -1).to(self.bias.device)
        self.eval()
        total, memory = 0.0, Memory()
        for given, wanted in zip(rows[:, :-1].split(self.span, 1), rows[:, 1:].split(self.span, 1)):
            logits, memory = self(given.clamp(min=0), memory)
            total += cross_entropy(logits.flatten(0, 1), wanted.flatten(), ignore_index=-1, reduction="sum").item()
        return total

    def copy(self) -> "Generator":
        with torch.random.fork_rng():
            twin = Generator(**self.shape)
        twin.load_state_dict(self.state_dict())
        return twin.to(self.bias.device).eval()

    def save(self, path: Path) -> None:
        save_network(self, path, **self.shape)
