"""The two VAEs that stand in for MusicVAE: one of a single bar, and a hierarchical one of sixteen."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout

from rondel.research.networks.grid import BARS, HOLD, KINDS, OUTSIDE, STEPS, TOKENS
from rondel.training.gaussian import divergence, draw

EMBEDDING = 32


class BarEncoder(nn.Module):
    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.tokens, self.kinds = nn.Embedding(TOKENS + 1, EMBEDDING), nn.Embedding(KINDS, EMBEDDING)
        self.steps = nn.Parameter(torch.randn(STEPS, EMBEDDING) / 2)
        self.lstm = nn.LSTM(EMBEDDING, hidden // 2, batch_first=True, bidirectional=True)
        self.direct = nn.Linear(STEPS * EMBEDDING, hidden)

    def forward(self, bars: Tensor, kinds: Tensor) -> Tensor:
        embedded = self.tokens(bars.masked_fill(bars == OUTSIDE, TOKENS))
        last = self.lstm(embedded + self.steps + self.kinds(kinds)[:, None])[1][0]
        return torch.as_tensor(torch.cat(list(last), 1) + self.direct(embedded.flatten(1)))


class BarDecoder(nn.Module):
    """Writes a bar, step by step, from a vector that it is shown at every step."""

    def __init__(self, given: int, hidden: int) -> None:
        super().__init__()
        self.tokens, self.kinds = nn.Embedding(TOKENS + 1, EMBEDDING), nn.Embedding(KINDS, EMBEDDING)
        self.plan = nn.Sequential(nn.Linear(given, hidden), nn.ReLU(), nn.Linear(hidden, STEPS * EMBEDDING))
        self.lstm = nn.LSTM(2 * EMBEDDING, hidden, batch_first=True)
        self.out = nn.Linear(hidden, TOKENS)

    def forward(self, given: Tensor, bars: Tensor, kinds: Tensor) -> Tensor:
        """Each bar's cost in nats."""
        before = torch.cat([torch.full_like(bars[:, :1], TOKENS), bars[:, :-1].clamp(HOLD)], 1)
        read = dropout(self.tokens(before), 0.1, self.training) + self.kinds(kinds)[:, None]
        states = self.lstm(torch.cat([read, self.plan(given).unflatten(1, (STEPS, -1))], 2))[0]
        return cross_entropy(self.out(states).transpose(1, 2), bars, reduction="none").sum(1)

    def write(self, given: Tensor, kinds: Tensor, temperature: float) -> Tensor:
        plan, state = self.plan(given).unflatten(1, (STEPS, -1)), None
        tokens = [torch.full_like(kinds, TOKENS)]
        for step in range(STEPS):
            read = torch.cat([self.tokens(tokens[-1]) + self.kinds(kinds), plan[:, step]], 1)
            output, state = self.lstm(read[:, None], state)
            logits = self.out(output[:, 0]) / temperature
            logits[:, HOLD] -= 1e9 * (step == 0)
            tokens.append(torch.multinomial(logits.softmax(1), 1)[:, 0])
        return torch.stack(tokens[1:], 1)


class BarVae(nn.Module):
    FREE_NATS = 12.0  # enough to tell nearly every bar from every other

    def __init__(self, hidden: int, latent: int) -> None:
        super().__init__()
        self.latent = latent
        self.encoder, self.decoder = BarEncoder(hidden), BarDecoder(latent, hidden)
        self.to_latent = nn.Linear(hidden, 2 * latent)

    def posterior(self, bars: Tensor, kinds: Tensor) -> Tensor:
        return torch.as_tensor(self.to_latent(self.encoder(bars, kinds).relu()))

    def forward(self, bars: Tensor, kinds: Tensor) -> Tensor:
        posterior = self.posterior(bars, kinds)
        rate = divergence(posterior).mean().clamp(min=self.FREE_NATS)
        return torch.as_tensor(self.decoder(draw(posterior), bars, kinds).mean() + rate)


class TuneVae(nn.Module):
    """A conductor turns the latent into a vector for each bar, and the bars are then written apart from each other."""

    FREE_NATS = 48.0

    def __init__(self, hidden: int, latent: int) -> None:
        super().__init__()
        self.latent = latent
        self.bar_encoder, self.decoder = BarEncoder(hidden), BarDecoder(hidden, hidden)
        self.encoder = nn.LSTM(hidden, hidden // 2, batch_first=True, bidirectional=True)
        self.to_latent = nn.Linear(BARS * hidden, 2 * latent)
        self.places = nn.Parameter(torch.randn(BARS, latent) / 2)
        self.direct = nn.Linear(latent, BARS * hidden)
        self.conductor = nn.LSTM(latent, hidden, batch_first=True)

    def encode(self, grids: Tensor, kinds: Tensor) -> tuple[Tensor, Tensor]:
        """The tune's posterior, and a vector for each bar."""
        bars = self.bar_encoder(grids.flatten(0, 1), kinds.repeat_interleave(grids.shape[1]))
        bars = bars.unflatten(0, grids.shape[:2]).tanh()
        return self.to_latent((self.encoder(bars)[0] + bars).flatten(1)) / 4, bars

    def conduct(self, latent: Tensor) -> Tensor:
        states = self.conductor(latent[:, None] + self.places)[0]
        return torch.as_tensor(states + self.direct(latent).view_as(states)).flatten(0, 1)

    def costs(self, grids: Tensor, kinds: Tensor) -> tuple[Tensor, Tensor]:
        """Each tune's cost given its latent, and the latent's own."""
        posterior = self.encode(grids, kinds)[0]
        each = self.decoder(self.conduct(draw(posterior)), grids.flatten(0, 1), kinds.repeat_interleave(BARS))
        return each.view(len(grids), -1).sum(1), divergence(posterior)

    def forward(self, grids: Tensor, kinds: Tensor) -> Tensor:
        notes, rate = self.costs(grids, kinds)
        return (notes.mean() + rate.mean().clamp(min=self.FREE_NATS)) / BARS
