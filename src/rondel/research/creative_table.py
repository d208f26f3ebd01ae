"""Table 1 of Creative GANs, with a control and with measures of variety. docs/creative-gan.md gives the method."""

import math
import re
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor

from rondel.research.creative_corpora import Split, split_by_work, word_count
from rondel.research.diversity import ORDER, distinct, grams, overlap, self_bleu, words_of
from rondel.research.fluency import nats_a_letter
from rondel.research.metrics import Row, summarised
from rondel.research.poem_corpus import records
from rondel.training.creative.adversarial import Adversarial, Contestants
from rondel.training.creative.counts import Counts
from rondel.training.creative.generator import Generator
from rondel.training.creative.likelihood import steps_in
from rondel.training.creative.phase import Learner, Outcome
from rondel.training.creative.presets import PRESETS
from rondel.training.creative.recipe import Streams, fine_tune, go_on, pretrain, third_learner, tokenizer_in
from rondel.training.creative.text import as_text, retokenized, stream
from rondel.training.loop import seeded
from rondel.training.precision import mixed_precision
from rondel.training.resume import resumed
from rondel.training.run import Run

SEEDS = 3
SAMPLES, LEAD, LENGTH, WORDS = 200, 12, 64, 30  # so many samples, after so many tokens, cut to so many words
TEMPERATURES = (0.7, 0.85, 1)
EVERY = 3  # of the samples, one in so many is read for its quality
SPARE = 8  # tokens more than are judged, as a sample may have fewer once it is read again
SMOKE_WORKS, SMOKE_LETTERS = 20, 600

Figures = dict[str, float]


class CreativeTable:
    def __init__(self, data: Path, size: str, run: Run) -> None:
        assert run.folder
        self._data, self.preset, self._run, self._folder = data, PRESETS[size], run, run.folder
        self._smoke = size == "smoke"
        self.split, self.streams, self._counts = cache(self._split_of), cache(self._streams_of), cache(self._count)
        self.pretrained, self.tuned = cache(self._pretrain), cache(self._tune)
        self.known, self._rate = cache(self._known_grams), cache(self._best_rate)

    def row(self, name: str) -> Row:
        """`name` is "encoder/corpus/method", or "human/corpus"."""
        return {"system": name} | summarised(self.trials(name))

    def trials(self, name: str) -> list[Figures]:
        """The figures of each seed."""
        encoder, corpus, *method = name.split("/")
        if not method:
            texts = self._texts(self._passages(corpus)[:, LEAD:])
            return [self._variety(texts, corpus) | {"surprise_at_1": nats_a_letter(texts)}]
        seeds = range(self._run.seed, self._run.seed + (1 if self._smoke else SEEDS))
        return resumed(
            self._run, "-".join(("seeds", encoder, corpus, *method)), f"Measuring {name}", seeds,
            lambda left: (self._measure(encoder, corpus, method[0], seed) for seed in left),
        )  # fmt: skip

    @cached_property
    def _prose(self) -> list[str]:
        return self._cut([as_text(record["stanzas"]) for record in records(self._data, "prose")])

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return tokenizer_in(self._folder, self._prose, self.preset)

    def _cut(self, texts: list[str]) -> list[str]:
        return [text[:SMOKE_LETTERS] for text in texts[:SMOKE_WORKS]] if self._smoke else texts

    def _split_of(self, corpus: str) -> Split:
        return Split(*map(self._cut, split_by_work(self._data, corpus, self._run.seed, 50 if self._smoke else None)))

    def _streams_of(self, corpus: str) -> tuple[Streams, Tensor]:
        train, validation, test = (stream(texts, self.tokenizer) for texts in self.split(corpus))
        return Streams(train, validation), test

    def _count(self, corpus: str) -> Counts:
        read = [stream(self._prose, self.tokenizer), self.streams(corpus)[0].train]
        return Counts(read, self.tokenizer.get_vocab_size())

    def _pretrain(self, encoder: str) -> Generator:
        return pretrain(encoder, self._prose, self.tokenizer, self.preset, self._run)

    def _tune(self, encoder: str, corpus: str, seed: int) -> Outcome:
        start, streams = self.pretrained(encoder), self.streams(corpus)[0]
        epochs, rate = self.preset.tuning[corpus]
        steps = steps_in(epochs, streams.train, self.preset, start.span)
        name = f"{encoder}-{corpus}-lm-{seed}"
        return fine_tune(start, streams, self.preset, rate, steps, replace(self._run, seed=seed), name)

    def learner(self, encoder: str, corpus: str, method: str, seed: int, rate: float) -> Learner:
        start, tokens = self.tuned(encoder, corpus, seed).best, self.streams(corpus)[0].train
        kind, run = "mle" if method == "control" else method, replace(self._run, seed=seed)
        return third_learner(kind, start, tokens, self._counts(corpus), self.preset, rate, run)

    def _third_phase(self, encoder: str, corpus: str, method: str, seed: int, learner: Learner, rate: float) -> Outcome:
        name, run = f"{encoder}-{corpus}-{method}-{seed}-{rate:.0e}", replace(self._run, seed=seed)
        return go_on(learner, self.streams(corpus)[0], self.preset, corpus, run, name)

    def _best_rate(self, encoder: str, corpus: str, method: str) -> float:
        """By the first seed's perplexity on validation."""
        trial = encoder, corpus, method, self._run.seed
        rates = [self.preset.adversarial[corpus].rate * times for times in self.preset.trials]
        return min(rates, key=lambda rate: self._third_phase(*trial, self.learner(*trial, rate), rate).loss)

    def outcome(self, encoder: str, corpus: str, method: str, seed: int) -> tuple[Outcome, Figures]:
        """With what is known of the phase's start."""
        if method == "lm":
            return self.tuned(encoder, corpus, seed), {}
        figures = {"rate": (rate := self._rate(encoder, corpus, method))}
        if isinstance(learner := self.learner(encoder, corpus, method, seed, rate), Adversarial):
            (streams, test), pair = self.streams(corpus), learner.pair
            with seeded(seed):
                threshold = pair.verdicts(torch.cat(self.alike(pair, streams.validation, SAMPLES // 2))).median()
                figures["discriminator_before"] = pair.accuracy(*self.alike(pair, test, SAMPLES), threshold)
        return self._third_phase(encoder, corpus, method, seed, learner, rate), figures

    def alike(self, pair: Contestants, tokens: Tensor, count: int) -> tuple[Tensor, Tensor]:
        """People's passages, and the generator's after the same contexts. Both are read anew from their text."""
        real = pair.passages(tokens, count, SPARE)
        both = retokenized(torch.cat([real, pair.continued(real)]), self.tokenizer, real.shape[1] - SPARE)
        return both[:count], both[count:]

    def _measure(self, encoder: str, corpus: str, method: str, seed: int) -> Figures:
        outcome, figures = self.outcome(encoder, corpus, method, seed)
        if "discriminator/accuracy" in outcome.figures:
            figures["discriminator"] = outcome.figures["discriminator/accuracy"]
        written = {heat: self.samples(outcome.best, corpus, seed, heat) for heat in TEMPERATURES}
        for temperature, texts in written.items():
            figures[f"surprise_at_{temperature}"] = nats_a_letter(texts[::EVERY])
            figures[f"distinct_2_at_{temperature}"] = distinct(list(map(words_of, texts)), 2)
        best = last = self._figures(outcome.best, corpus, written[1])
        if not torch.equal(outcome.best.reader.embedding, outcome.last.reader.embedding):
            last = self._figures(outcome.last, corpus, self.samples(outcome.last, corpus, seed))
        return best | {"step": outcome.step} | figures | {f"last_{metric}": value for metric, value in last.items()}

    def _figures(self, generator: Generator, corpus: str, samples: list[str]) -> Figures:
        nats = generator.nats(self.streams(corpus)[1]) / word_count(self.split(corpus).test)
        return {"perplexity": math.exp(nats)} | self._variety(samples, corpus)

    def samples(self, generator: Generator, corpus: str, seed: int, temperature: float = 1) -> list[str]:
        """Each goes on from a passage of the test set."""
        contexts = self._passages(corpus)[:, :LEAD].to(generator.bias.device)
        with seeded(seed), mixed_precision():
            return self._texts(generator.sample(contexts, LENGTH, temperature=temperature))

    def _texts(self, rows: Tensor) -> list[str]:
        """Without the first word, which may be the end of one that the context began."""
        texts = self.tokenizer.decode_batch(rows.tolist())
        return ["".join(re.findall(r"\S+\s*", text)[1 : WORDS + 1]) for text in texts]

    def _passages(self, corpus: str) -> Tensor:
        """Stretches of the test set that are evenly spread, and apart."""
        rows = self.streams(corpus)[1].unfold(0, LEAD + LENGTH, LEAD + LENGTH)
        return rows[torch.linspace(0, len(rows) - 1, min(SAMPLES, len(rows))).round().long()]

    def _known_grams(self, corpus: str) -> set[tuple[str, ...]]:
        """The 4-grams of the corpus's training side, and the words of that and of the prose."""
        train = list(map(words_of, self.split(corpus).train))
        single = {gram for words in (*train, *map(words_of, self._prose)) for gram in grams(words, 1)}
        return single | {gram for words in train for gram in grams(words, ORDER)}

    def _variety(self, texts: list[str], corpus: str) -> Figures:
        samples, known = list(map(words_of, texts)), self.known(corpus)
        figures = {f"distinct_{n}": distinct(samples, n) for n in (1, 2, 3)} | {"self_bleu": self_bleu(samples)}
        return figures | {"overlap": overlap(samples, known, ORDER), "known_words": overlap(samples, known, 1)}
