"""GPT-2, fine-tuned on the corpus, and the baseline that is its beam search."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM

from rondel.errors import require
from rondel.form import Form
from rondel.languages.en.barred import barred
from rondel.models.torch_model import device
from rondel.research.programs import PARTS
from rondel.research.system import System
from rondel.research.verse.words import Words, assembled
from rondel.training.loop import seeded
from rondel.training.pretrained import UNSCORED, Causal, load_pretrained, padded, save_pretrained
from rondel.training.run import Run
from rondel.training.settling import settle
from rondel.verse.poem import Poem

FOLDER = "gpt2"
BATCH = 8
LINE = 20  # tokens, at the most
MOST_LINES = 40  # that fit in its window
BEAMS = 2
TOP = 50


def encoded(tokenizer: Any, poem: Poem) -> list[int]:
    text = "".join(line.strip() + "\n" for line in poem.lines[:PARTS])
    return [tokenizer.token_to_id("<|endoftext|>"), *tokenizer.encode(text).ids[: PARTS * LINE]]


def train_gpt2(poems: Sequence[Poem], path: Path, run: Run) -> None:
    network, tokenizer = load_pretrained(AutoModelForCausalLM, run.size.gpt2)
    network.get_input_embeddings().requires_grad_(False)
    rows = [encoded(tokenizer, poem) for poem in poems]

    def collate(chosen: list[int]) -> tuple[Tensor, Tensor]:
        return padded([rows[at] for at in chosen]), padded([rows[at] for at in chosen], UNSCORED)

    steps, passes = run.steps(-(-len(rows) // BATCH)), run.size.passes
    settle(
        Causal(network), collate, len(rows), run, FOLDER, steps=steps, batch=BATCH, rate=2e-4, rounds=passes, mixed=True
    )
    save_pretrained(network.half(), path, tokenizer)


class Gpt2(System[Poem]):
    def train(self, pieces: Sequence[Poem]) -> None:
        super().train(pieces)
        self.once(FOLDER, lambda path: train_gpt2(pieces, path, self.run))

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        return load_pretrained(AutoModelForCausalLM, self.path(FOLDER))

    @cached_property
    def texts(self) -> list[str]:
        """Of each token."""
        tokenizer = self._loaded[1]
        return list(tokenizer.decode_batch([[token] for token in range(tokenizer.get_vocab_size())]))

    @cached_property
    def words(self) -> Words:
        return Words({token: text.strip(" ") for token, text in enumerate(self.texts)}, len(self.texts))

    @torch.no_grad()
    def step(self, tokens: Sequence[int] | int, past: Any) -> tuple[Tensor, Any]:
        """Log probabilities after a token for each row. A number of rows, with no `past`, starts that many poems."""
        network, tokenizer = self._loaded
        column = [tokenizer.token_to_id("<|endoftext|>")] * tokens if isinstance(tokens, int) else tokens
        output = network(torch.tensor(column, device=device())[:, None], past, use_cache=True)
        return output.logits[:, -1].log_softmax(1).cpu(), output.to_tuple()[1]

    def search(self, lengths: Sequence[int]) -> list[list[str]]:
        """Poems with so many lines. The beams' next tokens are drawn, or every poem would be the same one."""
        require(max(lengths) <= MOST_LINES, f"this writer takes at most {MOST_LINES} lines")
        newline = self.texts.index("\n")
        banned = torch.tensor(
            [not text.isascii() or not text.isprintable() or barred(text.strip()) for text in self.texts]
        )
        banned[[newline, -1]] = torch.tensor([False, True])
        rows: list[list[int]] = [[] for _ in range(len(lengths) * BEAMS)]
        totals, done = torch.zeros(len(lengths), BEAMS), dict[int, list[int]]()
        scores, past = self.step(len(rows), None)
        while len(done) < len(lengths):
            scores = scores.masked_fill(banned, -torch.inf)
            for row, own in zip(rows, scores):
                line = row[len(row) - row[::-1].index(newline) :] if newline in row else row
                own[[c for a, b, c in zip(row, row[1:], row[2:]) if [a, b] == row[-2:] and c != newline]] = -torch.inf
                if len(line) < LINE and not any(token in self.words.spelled for token in line):
                    own[newline] = -torch.inf
                if len(line) == LINE:
                    own[:], own[newline] = -torch.inf, -10.0
            top = scores.topk(TOP)
            drawn = (top.values - torch.empty_like(top.values).exponential_().log()).topk(BEAMS).indices
            totals, kept = (totals.view(-1, 1) + top.values.gather(1, drawn)).view(len(lengths), -1).topk(BEAMS)
            tokens = top.indices.gather(1, drawn).view(len(lengths), -1).gather(1, kept).flatten().tolist()
            parents = (kept // BEAMS + BEAMS * torch.arange(len(lengths))[:, None]).flatten()
            rows = [[*rows[parent], token] for parent, token in zip(parents.tolist(), tokens)]
            for number, row in enumerate(rows):
                if row.count(newline) == lengths[number // BEAMS]:
                    done.setdefault(number // BEAMS, row)
            past.reorder_cache(parents.to(device()))
            scores, past = self.step(tokens, past)
            self.run.progress("Writing", len(done) / len(lengths))
        texts = ("".join(self.texts[token] for token in done[at]) for at in range(len(lengths)))
        return [[line.strip() for line in text.splitlines()] for text in texts]

    def write(self, forms: Sequence[Form], seed: int) -> list[Poem]:
        with seeded(seed):
            return [assembled(lines, form, seed) for lines, form in zip(self.search(list(map(len, forms))), forms)]

    @torch.no_grad()
    def nats(self, pieces: Sequence[Poem]) -> float | None:
        network, tokenizer = self._loaded
        rows = (padded([encoded(tokenizer, poem)]) for poem in pieces)
        return float(sum(Causal(network)(row, row, "sum") for row in rows)) / len(pieces)
