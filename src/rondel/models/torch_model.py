"""Run any causal model of transformers, on a GPU where there is one."""

import inspect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForCausalLM, DynamicCache
from transformers.cache_utils import DynamicLayer

from rondel.decoding.interface import Floats
from rondel.errors import RondelError


@dataclass(frozen=True)
class Past:
    """The tokens so far and, for each, its keys and values as [layer, key or value, head, channel].

    A model whose memory has another shape (a recurrent one, say) has no states, and reads its tokens anew.
    """

    tokens: tuple[int, ...]
    states: tuple[torch.Tensor, ...]


class TorchModel:
    def __init__(self, folder: Path) -> None:
        self._device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        try:
            model: Any = AutoModelForCausalLM.from_pretrained(
                folder,
                dtype=torch.float32 if self._device.type == "cpu" else "auto",
                use_safetensors=True,
                trust_remote_code=False,
            )
        except Exception as error:  # each loader inside transformers has errors of its own
            raise RondelError(
                f"cannot load {folder} as a causal language model: {str(error).splitlines()[0]}"
            ) from error
        self._lock = Lock()  # neither every device nor every model can serve two threads
        self._model = model.to(self._device).eval()
        self._cache_name = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"
        self.size = len(self.start([0])[1])
        self.window: int = getattr(model.config.get_text_config(), "max_position_embeddings", None) or 2**20

    def start(self, prompt: Sequence[int]) -> tuple[Past, Floats]:
        states, logits = self._run([prompt], None)
        return Past(tuple(prompt), states[0]), logits[0]

    def extend(self, contexts: Sequence[Past], tokens: Sequence[int]) -> tuple[list[Past], Floats]:
        # Rows of one length go together, as models differ in how they take padding.
        by_length = defaultdict(list)
        for row, context in enumerate(contexts):
            by_length[len(context.tokens)].append(row)
        extended = list(contexts)
        logits = np.empty((len(contexts), self.size), np.float32)
        for rows in by_length.values():
            if contexts[rows[0]].states:
                past = torch.stack([torch.stack(contexts[row].states, -2) for row in rows], 2)
                cache = DynamicCache([(keys, values) for keys, values in past])
                states, logits[rows] = self._run([[tokens[row]] for row in rows], cache)
            else:
                states, logits[rows] = self._run([(*contexts[row].tokens, tokens[row]) for row in rows], None)
            for row, new in zip(rows, states):
                extended[row] = Past((*contexts[row].tokens, tokens[row]), contexts[row].states + new)
        return extended, logits

    def retain(self, contexts: Iterable[Past]) -> None:
        """A past owns its tensors, which go when it does."""

    @torch.inference_mode()
    def _run(
        self, rows: Sequence[Sequence[int]], cache: DynamicCache | None
    ) -> tuple[list[tuple[torch.Tensor, ...]], Floats]:
        with self._lock:
            output = self._model(torch.tensor(rows, device=self._device), use_cache=True, **{self._cache_name: cache})
            logits = output.logits[:, -1].float().cpu().numpy()
        layers: list[Any] = next((item.layers for item in output.values() if isinstance(item, DynamicCache)), [])
        plain = all(type(layer) is DynamicLayer and layer.keys is not None for layer in layers)
        if not plain or len({part.shape for layer in layers for part in (layer.keys, layer.values)}) != 1:
            return [() for _ in rows], logits
        new = slice(-len(rows[0]), None)
        states = torch.stack([torch.stack([layer.keys[:, :, new], layer.values[:, :, new]]) for layer in layers])
        return [row.clone().unbind(-2) for row in states.unbind(2)], logits
