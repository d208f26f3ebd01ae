"""Table 1 of Creative GANs, with a control and with measures of variety. docs/creative-gan.md gives the method."""

import math
import random
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor

from rondel.errors import require
from rondel.research.diversity import ORDER, distinct, grams, overlap, self_bleu, words_of
from rondel.research.metrics import Row, summarised
from rondel.research.poem_corpus import records
from rondel.training.creative.generator import Generator
from rondel.training.creative.likelihood import steps_in
from rondel.training.creative.phase import Outcome
from rondel.training.creative.presets import PRESETS
from rondel.training.creative.recipe import Streams, fine_tune, go_on, pretrain, tokenizer_in
from rondel.training.creative.text import as_text, stream
from rondel.training.loop import seeded
from rondel.training.resume import resumed
from rondel.training.run import Run

FILES = {"poems": "poems_gutenberg", "metaphors": "metaphors_mind", "lyrics": "lyrics"}
POEMS = 740  # as in the paper
SEEDS = {"poems": 3, "metaphors": 1, "lyrics": 1}
SAMPLES, LEAD, LENGTH, WORDS = 200, 12, 72, 30  # so many samples, after so many tokens, cut to so many words
SMOKE_WORKS, SMOKE_LETTERS = 20, 600

Figures = dict[str, float]


class Split(NamedTuple):
    train: list[str]
    validation: list[str]
    test: list[str]


def split_by_work(data: Path, corpus: str, seed: int, most: int | None = None) -> Split:
    """The works, split 80:10:10. The metaphors from one book are one work, as are a song's versions."""
    works, seen = defaultdict(list), set()
    for record in records(data, FILES[corpus]):
        text = as_text(record["stanzas"])
        if record.get("unit") != "section" and text not in seen:
            seen.add(text)
            # The parts of a psalm are numbered after a colon.
            title = re.sub(r"^(psalm \d+):.*", r"\1", record["title"].lower())
            works[record["id"] if corpus == "poems" else title].append(text)
    limit = most or (POEMS if corpus == "poems" else None)
    mixed = random.Random(seed).sample(list(works.values()), len(works))[:limit]
    require(len(mixed) >= 10, f"{data} has too few {corpus}")
    tenth = len(mixed) // 10
    sides = mixed[2 * tenth :], mixed[tenth : 2 * tenth], mixed[:tenth]
    # A book's metaphors are alike, so they are shuffled: side by side, each would help to predict the next.
    texts = ([text for work in side for text in work] for side in sides)
    return Split(*(random.Random(seed).sample(side, len(side)) for side in texts))


def word_count(texts: list[str]) -> int:
    """As a word-level model would count: words, marks, line ends, and the end of each text."""
    return sum(len(re.findall(r"\w+(?:'\w+)*|[^ ]", text)) + 1 for text in texts)


class CreativeTable:
    def __init__(self, data: Path, size: str, run: Run) -> None:
        assert run.folder
        self._data, self._preset, self._run, self._folder = data, PRESETS[size], run, run.folder
        self._smoke = size == "smoke"
        self._split, self._streams = cache(self._split_of), cache(self._streams_of)
        self._pretrained, self._tuned = cache(self._pretrain), cache(self._tune)
        self._known = cache(self._known_grams)

    def row(self, name: str) -> Row:
        """`name` is "encoder/corpus/method", or "human/corpus"."""
        encoder, corpus, *method = name.split("/")
        if not method:
            found = [self._variety(self._passages(corpus)[:, LEAD:], corpus)]
        else:
            seeds = range(self._run.seed, self._run.seed + (1 if self._smoke else SEEDS[corpus]))
            found = resumed(
                self._run, "-".join(("seeds", encoder, corpus, *method)), f"Measuring {name}", seeds,
                lambda left: (self._measure(encoder, corpus, method[0], seed) for seed in left),
            )  # fmt: skip
        return {"system": name} | summarised(found)

    @cached_property
    def _prose(self) -> list[str]:
        return self._cut([as_text(record["stanzas"]) for record in records(self._data, "prose")])

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return tokenizer_in(self._folder, self._prose, self._preset)

    def _cut(self, texts: list[str]) -> list[str]:
        return [text[:SMOKE_LETTERS] for text in texts[:SMOKE_WORKS]] if self._smoke else texts

    def _split_of(self, corpus: str) -> Split:
        return Split(*map(self._cut, split_by_work(self._data, corpus, self._run.seed, 50 if self._smoke else None)))

    def _streams_of(self, corpus: str) -> tuple[Streams, Tensor]:
        train, validation, test = (stream(texts, self._tokenizer) for texts in self._split(corpus))
        return Streams(train, validation), test

    def _pretrain(self, encoder: str) -> Generator:
        return pretrain(encoder, self._prose, self._tokenizer, self._preset, self._run)

    def _tune(self, encoder: str, corpus: str, seed: int) -> Outcome:
        start, streams = self._pretrained(encoder), self._streams(corpus)[0]
        epochs, rate = self._preset.tuning[corpus]
        steps = steps_in(epochs, streams.train, self._preset, start.span)
        name = f"{encoder}-{corpus}-lm-{seed}"
        return fine_tune(start, streams, self._preset, rate, steps, replace(self._run, seed=seed), name)

    def _measure(self, encoder: str, corpus: str, method: str, seed: int) -> Figures:
        outcome, run = self._tuned(encoder, corpus, seed), replace(self._run, seed=seed)
        if method != "lm":
            name, streams = f"{encoder}-{corpus}-{method}-{seed}", self._streams(corpus)[0]
            kind = "mle" if method == "control" else method
            outcome = go_on(kind, outcome.best, streams, self._preset, corpus, run, name)
        last = {f"last_{metric}": value for metric, value in self._figures(outcome.last, corpus, seed).items()}
        if "discriminator/accuracy" in outcome.figures:
            last["discriminator"] = outcome.figures["discriminator/accuracy"]
        return self._figures(outcome.best, corpus, seed) | {"step": outcome.step} | last

    def _figures(self, generator: Generator, corpus: str, seed: int) -> Figures:
        nats = generator.nats(self._streams(corpus)[1]) / word_count(self._split(corpus).test)
        with seeded(seed):
            samples = generator.sample(self._passages(corpus)[:, :LEAD].to(generator.bias.device), LENGTH)
        return {"perplexity": math.exp(nats)} | self._variety(samples, corpus)

    def _passages(self, corpus: str) -> Tensor:
        """Stretches of the test set that are evenly spread, and apart."""
        rows = self._streams(corpus)[1].unfold(0, LEAD + LENGTH, LEAD + LENGTH)
        return rows[torch.linspace(0, len(rows) - 1, min(SAMPLES, len(rows))).round().long()]

    def _known_grams(self, corpus: str) -> set[tuple[str, ...]]:
        """The 4-grams of the corpus's training side, and the words of that and of the prose."""
        train = list(map(words_of, self._split(corpus).train))
        single = {gram for words in (*train, *map(words_of, self._prose)) for gram in grams(words, 1)}
        return single | {gram for words in train for gram in grams(words, ORDER)}

    def _variety(self, rows: Tensor, corpus: str) -> Figures:
        # The first word may be the end of one that the context began.
        samples = [words_of(text)[1 : WORDS + 1] for text in self._tokenizer.decode_batch(rows.tolist())]
        figures = {f"distinct_{n}": distinct(samples, n) for n in (1, 2, 3)} | {"self_bleu": self_bleu(samples)}
        known = self._known(corpus)
        return figures | {"overlap": overlap(samples, known, ORDER), "known_words": overlap(samples, known, 1)}
