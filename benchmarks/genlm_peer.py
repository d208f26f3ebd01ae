"""A sonnet from Rondel and from genlm-control, with the same model, prompt, particle count and constraint.

python benchmarks/genlm_peer.py [--patience N]

It needs `pip install genlm-control`. That cannot feed the guides, so both run the model without its adapter.
"""

import argparse
import asyncio
import time
from functools import cache

import numpy as np
import torch
from genlm.control import Potential, PromptedLLM, direct_token_sampler

import rondel
from rondel.languages.en.lexicon import EnglishLexicon
from rondel.models.load import load_model
from rondel.models.profile import DEFAULT_MODEL, Profile
from rondel.verse.request import PoemRequest
from rondel.verse.writer.search import PoemSearch

PARTICLES = 16


class Verse(Potential):
    """Rondel's constraint. It notes how far the furthest particle has got, and gives up at the deadline."""

    def __init__(self, llm: PromptedLLM, constraint, deadline: float) -> None:
        super().__init__(llm.vocab, tables=llm.tables)
        self._constraint, self._deadline, self.lines = constraint, deadline, 0
        self._ids, self._state = np.array([token.token_id for token in llm.vocab]), cache(self._after)

    def _after(self, ids: tuple[int, ...]):
        return self._constraint.advance(self._state(ids[:-1]), ids[-1]) if ids else self._constraint.start()

    async def prefix(self, context) -> float:
        return 0.0

    async def complete(self, context) -> float:
        return 0.0

    async def logw_next(self, context):
        state, row = self._state(tuple(token.token_id for token in context)), self.alloc_logws()
        late = time.perf_counter() > self._deadline
        self.lines = max(self.lines, len(state.position.done))
        if self._constraint.complete(state) or late:
            row[-1] = 0
        else:
            with np.errstate(divide="ignore"):
                row[:-1] = np.log(self._constraint.options(state).weights[self._ids])
        return self.make_lazy_weights(row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patience", type=float, default=np.inf, help="stop it at so many times Rondel's time")
    parser.add_argument("--dtype", default="bfloat16")
    args = parser.parse_args()
    form, model = rondel.forms("sonnet"), load_model(DEFAULT_MODEL)
    writer = PoemSearch(PoemRequest(EnglishLexicon(), Profile(""), "a lighthouse in winter", form))
    prepared = writer.prepare(model)
    options = {"hf_opts": {"torch_dtype": getattr(torch, args.dtype)}, "batch_size": PARTICLES}
    llm = PromptedLLM.from_name(DEFAULT_MODEL, "hf", prompt_ids=prepared.prompt, **options)
    llm.model.cache_kv(list(prepared.prompt))
    start = time.perf_counter()
    writer.write(model, [0], PARTICLES)
    ours, start = time.perf_counter() - start, time.perf_counter()
    verse = Verse(llm, prepared.constraint, start + args.patience * ours)
    asyncio.run(direct_token_sampler(llm * verse).smc(PARTICLES, ess_threshold=0.5, max_tokens=400))
    theirs = time.perf_counter() - start
    print(
        f"Rondel: {ours:.1f} s. genlm-control: {verse.lines} lines in {theirs:.0f} s, {theirs / ours:.1f} times that."
    )


if __name__ == "__main__":
    main()
