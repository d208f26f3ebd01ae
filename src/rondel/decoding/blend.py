"""One model under several prompts at once, so that what one of them makes likely can be played off against another."""

from collections.abc import Iterable, Sequence
from typing import Generic

import numpy as np

from rondel.decoding.interface import Context, Floats, Model


class Blend(Generic[Context]):
    """A model whose logits are a weighted sum over prompts. Each is `shared` and then one of the `leads`.

    The prompts are read once, however many searches start from them. A search's own prompt follows each.
    """

    def __init__(
        self, model: Model[Context], shared: Sequence[int], leads: Sequence[Sequence[int]], weights: Sequence[float]
    ) -> None:
        self._model, self._weights = model, np.array(weights, np.float32)
        root, _ = model.start([*shared])
        contexts = []
        for lead in leads:
            reached = [root]
            for token in lead:
                reached, _ = model.extend(reached, [token])
            contexts += reached
        self._roots = tuple(contexts)

    def start(self, prompt: Sequence[int]) -> tuple[tuple[Context, ...], Floats]:
        self.retain([])
        contexts = [self._roots]
        for token in prompt:
            contexts, logits = self.extend(contexts, [token])
        return contexts[0], logits[0]

    def extend(
        self, contexts: Sequence[tuple[Context, ...]], tokens: Sequence[int]
    ) -> tuple[list[tuple[Context, ...]], Floats]:
        count = len(self._weights)
        each = [token for token in tokens for _ in range(count)]
        extended, logits = self._model.extend([one for context in contexts for one in context], each)
        grouped = [tuple(extended[at : at + count]) for at in range(0, len(extended), count)]
        return grouped, self._weights @ logits.reshape(len(tokens), count, -1)

    def retain(self, contexts: Iterable[tuple[Context, ...]]) -> None:
        self._model.retain([*self._roots, *(one for context in contexts for one in context)])
