"""BERT, fine-tuned on pairs of lines, as a way to choose a word for a gap."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM

from rondel.languages import Line
from rondel.research.programs import PARTS
from rondel.research.system import System
from rondel.research.verse.words import LINES, Words, load_lines, save_lines
from rondel.training.pretrained import load_pretrained, padded, save_pretrained
from rondel.training.run import Run
from rondel.training.settling import settle
from rondel.verse.poem import Poem

FOLDER = "bert"
BATCH = 48
MASKED = 0.3
CONTEXT = 8  # tokens of the line before
ROWS = 64  # that go through the network at once

Tokens = list[int]


class Masked(nn.Module):
    def __init__(self, name: str | Path) -> None:
        super().__init__()
        self.network, self.tokenizer = load_pretrained(AutoModelForMaskedLM, name)
        self.first, self.between, self.gap = map(self.tokenizer.token_to_id, ("[CLS]", "[SEP]", "[MASK]"))

    def encode(self, text: str) -> Tokens:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def logits(self, tokens: Tensor, wanted: Tensor) -> Tensor:
        """Only at the `wanted` places, as the last layer is as costly as several others."""

        def narrow(module: nn.Module, given: tuple[Tensor]) -> tuple[Tensor]:
            return (given[0][wanted],)

        with self.network.get_output_embeddings().register_forward_pre_hook(narrow):
            return torch.as_tensor(self.network(tokens, attention_mask=tokens > 0).logits)

    def forward(self, tokens: Tensor) -> Tensor:
        words = (tokens > 0) & (tokens != self.first) & (tokens != self.between)
        hidden = words & (torch.rand(tokens.shape, device=tokens.device) < MASKED)
        hidden[:, 1] |= ~hidden.any(1)
        return nn.functional.cross_entropy(self.logits(tokens.masked_fill(hidden, self.gap), hidden), tokens[hidden])

    @torch.no_grad()
    def guess(self, gaps: Sequence[tuple[Tokens, Tokens, int]]) -> Tensor:
        """Log probabilities for each gap, given as the line before, its own line, and its place in that."""
        rows = []
        for before, line, at in gaps:
            lead = [self.first, *before[-CONTEXT:], *line[:at]]
            rows.append(([*lead, self.gap, *line[at + 1 :], self.between], len(lead)))
        found = []
        for start in range(0, len(rows), ROWS):
            tokens, places = zip(*rows[start : start + ROWS])
            batch = padded(tokens)
            wanted = torch.arange(batch.shape[1]) == torch.tensor(places)[:, None]
            found.append(self.logits(batch, wanted.to(batch.device)).log_softmax(1).cpu())
        return torch.cat(found)

    def text(self, tokens: Tokens) -> str:
        plain = re.sub(r" (?=[,;:.!?])", "", " ".join(map(self.tokenizer.id_to_token, tokens)))
        plain = re.sub(r"\b[io]\b", lambda found: found[0].upper(), plain)
        return plain[:1].upper() + plain[1:]


def train_bert(poems: Sequence[Poem], path: Path, run: Run) -> None:
    model = Masked(run.size.bert)
    pairs = [pair for poem in poems for pair in pairwise(["", *poem.lines[:PARTS]])]
    model.network.get_input_embeddings().requires_grad_(False)

    def collate(chosen: list[int]) -> tuple[Tensor]:
        rows = (model.encode(pairs[at][0])[-CONTEXT:] + model.encode(pairs[at][1])[:40] for at in chosen)
        return (padded([[model.first, *row, model.between] for row in rows]),)

    settle(
        model, collate, len(pairs), run, FOLDER,
        steps=run.steps(-(-len(pairs) // BATCH)), batch=BATCH, rate=1e-4, rounds=run.size.passes, decay=0.3, mixed=True,
    )  # fmt: skip
    save_pretrained(model.network.half(), path, model.tokenizer)


def choose(scores: Tensor, allowed: Tensor, temperature: float) -> Tensor:
    """A token for each row."""
    return torch.multinomial((scores / temperature).masked_fill(~allowed, -torch.inf).softmax(1), 1)[:, 0]


class BertSystem(System[Poem]):
    def train(self, pieces: Sequence[Poem]) -> None:
        super().train(pieces)
        self.once(LINES, lambda path: save_lines(pieces, path))
        self.once(FOLDER, lambda path: train_bert(pieces, path, self.run))

    @cached_property
    def bert(self) -> Masked:
        return Masked(self.path(FOLDER)).eval()

    @cached_property
    def words(self) -> Words:
        vocabulary: dict[str, Any] = self.bert.tokenizer.get_vocab()
        return Words({token: word for word, token in vocabulary.items()}, len(vocabulary))

    @cached_property
    def lines(self) -> list[Line]:
        return load_lines(self.path(LINES))
