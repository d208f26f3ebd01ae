"""A constrained step against the bare matrix products and transformers' step; perplexity against fp32; peak memory.

python benchmarks/decoding.py --data DIR
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import timeit
from itertools import islice
from pathlib import Path
from statistics import median

import numpy as np
import onnxruntime
import torch
from transformers import AutoModelForCausalLM

import rondel
from rondel.decoding import search
from rondel.languages.en.lexicon import EnglishLexicon
from rondel.models.graph import Graph
from rondel.models.load import load_model
from rondel.models.profile import DEFAULT_MODEL, choose_profile
from rondel.models.source import Source
from rondel.research.poem_corpus import records
from rondel.verse.request import PoemRequest
from rondel.verse.writer.passages import CUTOFF, SHARPNESS, TEMPERATURE
from rondel.verse.writer.search import PoemSearch

PARTICLES = 16
TOPIC = "a lighthouse in winter"


def our_steps() -> tuple[np.ndarray, np.ndarray, int]:
    """The seconds of each step of three sonnets of 16 particles or more, the constraint's, and the mean context.

    A step runs from the end of one to the end of the next: resampling, the model, the masks and the draws.
    """
    form, profile = rondel.forms("sonnet"), choose_profile(None, None)
    writer = PoemSearch(PoemRequest(EnglishLexicon(), profile, TOPIC, form))
    steps, spent, rows = [], [0.0], []

    def timed(function):
        def call(*args):
            start, result = time.perf_counter(), function(*args)
            spent[0] += time.perf_counter() - start
            return result

        return call

    for seed in range(3):
        prepared, clock = writer.prepare(profile.load()), []
        network, constraint, extend = prepared.network, prepared.constraint, prepared.network.extend
        constraint.options, constraint.advance = timed(constraint.options), timed(constraint.advance)
        network.extend = lambda contexts, tokens, extend=extend: rows.append(contexts) or extend(contexts, tokens)
        search(
            network, prepared.prompt, constraint, np.random.default_rng(seed), particles=PARTICLES,
            sharpness=SHARPNESS, temperature=TEMPERATURE, cutoff=CUTOFF, show=prepared.show, veto=prepared.veto,
            on_step=lambda *_, clock=clock: clock.append((time.perf_counter(), spent[0], len(rows[-1]))),
        )  # fmt: skip
        steps += [step[:2] for step, (_, _, count) in zip(np.diff(clock, axis=0), clock[1:]) if count >= PARTICLES]
    return *np.transpose(steps), round(np.mean([len(contexts[0]) for contexts in rows]))


def bare_products(config: dict, blockwise: bool) -> float:
    """The seconds that ONNX Runtime takes over the model's 8-bit matrices alone, by either of its two kernels."""
    hidden, inner, rng = config["hidden_size"], config["intermediate_size"], np.random.default_rng(0)
    shared = 2 * hidden * config["num_key_value_heads"] // config["num_attention_heads"]
    layer = [(hidden, hidden + shared), (hidden, hidden), (hidden, 2 * inner), (inner, hidden)]
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "weights.bin").open("wb") as weights:
            graph, outputs = Graph(weights), []
            for size, width in [*layer * config["num_hidden_layers"], (hidden, config["vocab_size"])]:
                integers = rng.integers(-60, 60, (size, width), np.int8)
                if blockwise:
                    given = integers.view(np.uint8).reshape(width, -1, 32), np.ones(width * size // 32, np.float32)
                    kind, shape = "MatMulNBits", {"K": size, "N": width, "bits": 8, "block_size": 32}
                    inputs, shape["accuracy_level"] = [f"rows{size}", *map(graph.constant, given)], 4
                else:
                    one, zero = graph.constant(np.array(1, np.float32)), graph.constant(np.array(128, np.uint8))
                    coded = graph.op("QuantizeLinear", f"rows{size}", one, zero)
                    kind, shape = "MatMulIntegerToFloat", {}
                    inputs = [coded, graph.constant(integers), one, graph.constant(np.ones(width, np.float32)), zero]
                outputs.append(graph.op(kind, *inputs, domain="com.microsoft", **shape))
        feed = {f"rows{size}": rng.normal(size=(PARTICLES, size)).astype(np.float32) for size in (hidden, inner)}
        graph.save(Path(folder, "bare.onnx"), {name: list(rows.shape) for name, rows in feed.items()}, {}, outputs)
        session = onnxruntime.InferenceSession(Path(folder, "bare.onnx"))
        return median(timeit.repeat(lambda: session.run(None, feed), number=1, repeat=30))


def their_step(reference, context: int) -> float:
    cache = reference(torch.randint(1000, (1, context))).past_key_values
    cache.batch_repeat_interleave(PARTICLES)
    times = []
    for _ in range(12):
        start = time.perf_counter()
        reference(torch.randint(1000, (PARTICLES, 1)), past_key_values=cache)
        times.append(time.perf_counter() - start)
    return median(times[2:])


def perplexity(logits_of, texts: list[list[int]]) -> float:
    losses = [torch.nn.functional.cross_entropy(logits_of(text[:-1]), torch.tensor(text[1:])) for text in texts]
    return float(torch.stack(losses).mean().exp())


def first_run_memory(name: str) -> float:
    """In GB, of a command that converts the model and then writes a sonnet."""
    script = (
        "import re, sys, rondel; rondel.poem(sys.argv[1], form='sonnet', model=sys.argv[2]);"
        "print(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1])"
    )
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"RONDEL_CACHE": cache}
        return int(subprocess.check_output([sys.executable, "-c", script, TOPIC, name], env=environment)) * 1024 / 1e9


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    args = parser.parse_args()
    steps, constraint, context = our_steps()
    print(f"Rondel: {median(steps) * 1000:.1f} ms a step ({len(steps)} steps, {context} tokens)")
    usual, rare = np.percentile(constraint * 1000, [50, 99])
    share = constraint.sum() / steps.sum()
    print(f"The constraint: {share:.1%} of the time; median {usual:.1f} ms, 99th percentile {rare:.1f} ms")
    for name, blockwise in (("MatMulNBits", True), ("MatMulIntegerToFloat", False)):
        step = bare_products(Source(DEFAULT_MODEL).config(), blockwise)
        print(f"{name} alone: {step * 1000:.1f} ms; ours is {median(steps) / step:.2f} times that")
    for dtype in (torch.bfloat16, torch.float32):
        reference = AutoModelForCausalLM.from_pretrained(DEFAULT_MODEL, dtype=dtype)
        step = their_step(reference, context)
        print(f"transformers, {dtype}: {step * 1000:.0f} ms a step, {step / median(steps):.1f} times ours")
    model, poems = load_model(DEFAULT_MODEL), islice(records(args.data, "poems_standard_ebooks"), 0, None, 40)
    encoded = (model.encode("\n\n".join(map("\n".join, poem["stanzas"]))) for poem in poems)
    texts = [tokens[:200] for tokens in encoded if len(tokens) >= 200][:20]
    exact = perplexity(lambda text: reference(torch.tensor([text])).logits[0], texts)
    ours = perplexity(lambda text: torch.from_numpy(model.network.logits(text)), texts)
    print(
        f"Perplexity on {len(texts)} poems of 200 tokens: fp32 {exact:.2f}, ours {ours:.2f} ({ours / exact - 1:+.1%})"
    )
    print(f"Peak memory of a first run: {first_run_memory(DEFAULT_MODEL):.2f} GB")


if __name__ == "__main__":
    main()
