"""Attention-RNN: an LSTM over the steps of a tune, which attends to its last forty."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from rondel.form import Form
from rondel.models.torch_model import device
from rondel.music.tune import Tune
from rondel.music.writer.features import TuneSettings
from rondel.research.music.assembly import TuneSystem, assembled
from rondel.research.networks.grid import BARS, HOLD, OUTSIDE, TOKENS, from_grid, kind_of, steps_in, to_grid
from rondel.research.networks.recurrent import REACH, AttentionRnn
from rondel.training.loop import collate_pairs, load_network
from rondel.training.settling import train_network

FILE = "attention-rnn.safetensors"

# Given the bars so far, the last of them unfinished: nats to add to each token's logit.
Bias = Callable[[list[list[int]]], Tensor | float]


def example(tune: Tune) -> tuple[Tensor, Tensor]:
    grid = to_grid(tune.bars[:BARS], min(len(tune.bars), BARS))
    bar, step = (grid != OUTSIDE).nonzero().T
    tokens = grid[bar, step]
    before = torch.cat([torch.tensor([TOKENS]), tokens[:-1]])
    return torch.stack([before, step, bar, torch.full_like(bar, kind_of(tune.bars[0]))], 1), tokens


collate = partial(collate_pairs, padding=OUTSIDE)


class Attention(TuneSystem):
    def train(self, pieces: Sequence[Tune]) -> None:
        def make(path: Path) -> None:
            examples, shape = list(map(example, pieces)), {"hidden": self.run.size.hidden}
            steps = min(max(len(pieces) // 2, 100), 500)
            train_network(
                AttentionRnn, shape, examples, self.run, path, steps=steps, batch=16, rate=5e-3, collate=collate
            )

        super().train(pieces)
        self.once(FILE, make)

    @cached_property
    def _network(self) -> AttentionRnn:
        return load_network(AttentionRnn, self.path(FILE))

    def bias(self, bars: int) -> Bias:
        return lambda written: 0.0

    def write_one(self, form: Form, setting: TuneSettings, rng: np.random.Generator) -> Tune:
        written: list[list[int]] = []
        bias, token, state, outputs = self.bias(len(form)), TOKENS, None, list[Tensor]()
        for bar in range(len(form)):
            written.append([])
            for step in range(steps_in(setting.time)):
                row = torch.tensor([[[token, step, bar % BARS, kind_of(setting)]]], device=device())
                output, state = self._network.read(row, state)
                outputs = [*outputs[1 - REACH :], output]
                logits = self._network.logits(torch.cat(outputs, 1), 1).flatten().cpu() + bias(written)
                logits[HOLD] -= 1e9 * (step == 0)
                token = int(torch.multinomial(logits.softmax(0), 1))
                written[-1].append(token)
        return assembled(from_grid(torch.tensor(written), setting), form)

    def nats(self, pieces: Sequence[Tune]) -> float | None:
        each = (self._network(*(item.to(device()) for item in collate([example(tune)])), "sum") for tune in pieces)
        return float(sum(each)) / len(pieces)
