"""StructureNet: one LSTM draws where a tune repeats its rhythms or its intervals, and leans on another's notes."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from rondel.music.relations import same_rhythm
from rondel.music.tune import Bar, Tune
from rondel.research.music.attention import Attention, Bias
from rondel.research.networks.grid import BARS, HOLD, OUTSIDE, TOKENS
from rondel.research.networks.recurrent import SymbolLstm
from rondel.training.loop import load_network
from rondel.training.settling import train_network

FILE = "structurenet.safetensors"
LEAN = 4.0  # nats, for a step that keeps to the repeat


def repeats(bars: Sequence[Bar]) -> list[int]:
    """For each bar, twice the distance back to one with its rhythm, plus 1 if that has its intervals too; or 0."""

    def symbol(at: int) -> int:
        found = [
            (bars[at].intervals == bars[at - back].intervals, back & -back, -back)
            for back in range(1, at + 1)
            if same_rhythm(bars[at], bars[at - back])
        ]
        exact, _, nearness = max(found, default=(False, 0, 0))
        return exact - 2 * nearness

    return list(map(symbol, range(len(bars))))


class StructureNet(Attention):
    def train(self, pieces: Sequence[Tune]) -> None:
        def make(path: Path) -> None:
            rows = pad_sequence([torch.tensor(repeats(tune.bars[:BARS])) for tune in pieces], True, OUTSIDE)
            shape = {"symbols": 2 * BARS, "hidden": self.run.size.hidden // 2}
            steps = min(max(len(pieces) // 2, 100), 500)
            train_network(SymbolLstm, shape, list(zip(rows)), self.run, path, steps=steps, batch=32, rate=5e-3)

        super().train(pieces)
        self.once(FILE, make)

    @cached_property
    def _structure(self) -> SymbolLstm:
        return load_network(SymbolLstm, self.path(FILE))

    def bias(self, bars: int) -> Bias:
        symbols, state = [self._structure.start], None
        for at in range(bars):
            logits, state = self._structure.step(symbols[-1], state)
            symbols.append(int(torch.multinomial(logits[: 2 * at + 2].softmax(0), 1)))

        def lean(written: list[list[int]]) -> Tensor | float:
            back, exact = divmod(symbols[len(written)], 2)
            if not back:
                return 0.0
            bar, source = written[-1], written[-1 - back]
            wanted, tokens = source[len(bar)], torch.arange(TOKENS)
            if wanted != HOLD and exact and bar:
                return LEAN * (tokens == wanted + bar[0] - source[0])
            return LEAN * ((tokens == HOLD) == (wanted == HOLD))

        return lean

    def nats(self, pieces: Sequence[Tune]) -> None:
        """It would need a sum over every structure."""
