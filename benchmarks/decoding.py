"""A constrained step against transformers' unconstrained one; perplexity against fp32; peak memory.

python benchmarks/decoding.py --data DIR
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median

import numpy as np
import torch
from transformers import AutoModelForCausalLM

import rondel
from rondel.api.language import DEFAULT_MODEL
from rondel.decoding import search
from rondel.runtime import LanguageModel, load_model
from rondel.training.corpus import records
from rondel.verse.lexicon import Lexicon
from rondel.verse.writer import Request, Writer
from rondel.verse.writer.writer import CUTOFF, SHARPNESS

PARTICLES = 16
TOPIC = "a lighthouse in winter"


def our_steps(model: LanguageModel) -> tuple[list[float], int, float]:
    """The time of each step of a sonnet that moved 16 particles or more, the mean context, and the whole time.

    A step runs from the end of one to the end of the next: resampling, the model, the masks and the draws.
    """
    form = rondel.forms("sonnet")
    prompt, constraint = Writer(Request(TOPIC, form, [None] * len(form), Lexicon())).prepare(model)
    extend, rows, clock = model.network.extend, [], []

    def counting(contexts, tokens):
        rows.append((len(tokens), len(contexts[0])))
        return extend(contexts, tokens)

    model.network.extend = counting
    start = time.perf_counter()
    search(
        model.network, prompt, constraint, np.random.default_rng(0), particles=PARTICLES, sharpness=SHARPNESS,
        cutoff=CUTOFF, on_step=lambda _: clock.append(time.perf_counter()),
    )  # fmt: skip
    steps = [step for step, (count, _) in zip(np.diff(clock), rows[1:]) if count >= PARTICLES]
    return steps, round(np.mean([length for _, length in rows])), clock[-1] - start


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
    parser.add_argument("--model", default=DEFAULT_MODEL)
    args = parser.parse_args()
    model = load_model(args.model)
    steps, context, whole = our_steps(model)
    print(
        f"Rondel: {median(steps) * 1000:.0f} ms a step ({len(steps)} steps, {context} tokens); {whole:.1f} s a sonnet"
    )
    for dtype in (torch.bfloat16, torch.float32):
        reference = AutoModelForCausalLM.from_pretrained(args.model, dtype=dtype)
        step = their_step(reference, context)
        print(f"transformers, {dtype}: {step * 1000:.0f} ms a step, {step / median(steps):.1f} times ours")
    poems = islice(records(args.data, "poems_standard_ebooks"), 0, None, 40)
    encoded = (model.encode("\n\n".join(map("\n".join, poem["stanzas"]))) for poem in poems)
    texts = [tokens[:200] for tokens in encoded if len(tokens) >= 200][:20]
    exact = perplexity(lambda text: reference(torch.tensor([text])).logits[0], texts)
    ours = perplexity(lambda text: torch.from_numpy(model.network.logits(text)), texts)
    print(
        f"Perplexity on {len(texts)} poems of 200 tokens: fp32 {exact:.2f}, ours {ours:.2f} ({ours / exact - 1:+.1%})"
    )
    print(f"Peak memory of a first run: {first_run_memory(args.model):.2f} GB")


if __name__ == "__main__":
    main()
