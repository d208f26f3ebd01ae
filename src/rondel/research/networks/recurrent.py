"""The baselines' LSTMs: one that attends to its last steps, and a plain one over any small set of symbols."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, scaled_dot_product_attention

from rondel.research.networks.grid import BARS, KINDS, OUTSIDE, STEPS, TOKENS

REACH = 40  # steps that attention looks back over, as in Magenta's model

State = tuple[Tensor, Tensor] | None


class AttentionRnn(nn.Module):
    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding(size, hidden // 2) for size in (TOKENS + 1, STEPS, BARS, KINDS))
        self.lstm = nn.LSTM(hidden // 2, hidden, 2, batch_first=True, dropout=0.2)
        self.query, self.out = nn.Linear(hidden, hidden), nn.Linear(2 * hidden, TOKENS)

    def read(self, rows: Tensor, state: State = None) -> tuple[Tensor, State]:
        """A row is the last token, the step of the bar, the bar, and the tune's kind."""
        output, state = self.lstm(sum(table(rows[..., at]) for at, table in enumerate(self.tables)), state)
        return output, state

    def logits(self, outputs: Tensor, last: int) -> Tensor:
        """For the `last` steps of `outputs`."""
        at = torch.arange(outputs.shape[1], device=outputs.device)
        back = at[-last:, None] - at
        own = outputs[:, -last:]
        seen = scaled_dot_product_attention(self.query(own), outputs, outputs, (back >= 0) & (back < REACH))
        return torch.as_tensor(self.out(dropout(torch.cat([own, seen], 2), 0.2, self.training)))

    def forward(self, rows: Tensor, targets: Tensor, reduction: str = "mean") -> Tensor:
        logits = self.logits(self.read(rows)[0], rows.shape[1])
        return cross_entropy(logits.transpose(1, 2), targets, ignore_index=OUTSIDE, reduction=reduction)


class SymbolLstm(nn.Module):
    """Rows of symbols are padded with OUTSIDE."""

    def __init__(self, symbols: int, hidden: int) -> None:
        super().__init__()
        self.start = symbols
        self.table, self.lstm = nn.Embedding(symbols + 1, hidden), nn.LSTM(hidden, hidden, batch_first=True)
        self.out = nn.Linear(hidden, symbols)

    def forward(self, rows: Tensor) -> Tensor:
        before = torch.cat([torch.full_like(rows[:, :1], self.start), rows[:, :-1].clamp(0)], 1)
        states = dropout(self.lstm(self.table(before))[0], 0.2, self.training)
        return cross_entropy(self.out(states).transpose(1, 2), rows, ignore_index=OUTSIDE)

    def step(self, last: int, state: State) -> tuple[Tensor, State]:
        output, state = self.lstm(self.table.weight[last][None], state)
        return self.out(output[0]), state
