"""Run any causal model of transformers, on a GPU where there is one."""

import inspect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Any

import numpy as np
import torch
import transformers
from transformers import AutoModelForCausalLM, DynamicCache
from transformers.cache_utils import DynamicLayer

from rondel.decoding.interface import Floats
from rondel.errors import RondelError, require
from rondel.models.source import Source


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def read_network(auto_class: Any, source: Source, dtype: torch.dtype | str = torch.float32) -> Any:
    """Load a network onto the device, without unpickling anything or running any of its repository's code."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    source.weights()  # downloaded here, where a failure gets a clear message
    try:
        network, report = auto_class.from_pretrained(
            source.folder, dtype=dtype, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
    except Exception as error:  # each loader inside transformers has errors of its own
        raise RondelError(f"cannot load the model {source.name}: {_first_line(error)}") from error
    # transformers makes a missing bias zero, which is harmless, but fills any other missing tensor at random.
    if missing := sorted(name for name in report["missing_keys"] if not name.endswith("bias")):
        raise RondelError(f"the weights of the model {source.name} lack {missing[0]}")
    return network.to(device()).eval()


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


@dataclass(frozen=True)
class Past:
    """The tokens so far and, for each, its keys and values as [layer, key or value, head, channel].

    A model whose memory has another shape (a recurrent one, say) has no states, and reads its tokens anew.
    """

    tokens: tuple[int, ...]
    states: tuple[torch.Tensor, ...]


class TorchModel:
    def __init__(self, source: Source) -> None:
        self._model = read_network(AutoModelForCausalLM, source, torch.float32 if device().type == "cpu" else "auto")
        config = self._model.config.get_text_config()
        require(getattr(config, "is_causal", True), f"{source.name} is not a causal language model")
        self._lock = Lock()  # neither every device nor every model can serve two threads
        parameters = inspect.signature(self._model.forward).parameters
        self._cache_name = "cache" if "cache" in parameters else "past_key_values"
        self.window: int = getattr(config, "max_position_embeddings", None) or 2**20
        try:
            self.size = len(self.start([0])[1])
        except Exception as error:  # transformers finds some faults in a config only when the model runs
            raise RondelError(f"cannot run the model {source.name}: {_first_line(error)}") from error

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

    def follow(self, contexts: Sequence[Past], runs: Sequence[Sequence[int]]) -> tuple[list[Past], Floats]:
        """As `extend`, by a run of tokens for each context."""
        extended, logits = self.extend(contexts, [run[0] for run in runs])
        if rows := [row for row, run in enumerate(runs) if run[1:]]:
            further, logits[rows] = self.follow([extended[row] for row in rows], [runs[row][1:] for row in rows])
            for row, context in zip(rows, further):
                extended[row] = context
        return extended, logits

    def retain(self, contexts: Iterable[Past]) -> None:
        """A past owns its tensors, which go when it does."""

    @torch.inference_mode()
    def _run(
        self, rows: Sequence[Sequence[int]], cache: DynamicCache | None
    ) -> tuple[list[tuple[torch.Tensor, ...]], Floats]:
        with self._lock:
            tokens = torch.tensor(rows, device=self._model.device)
            output = self._model(tokens, use_cache=True, **{self._cache_name: cache})
            logits = output.logits[:, -1].float().cpu().numpy()
        layers: list[Any] = next((item.layers for item in output.values() if isinstance(item, DynamicCache)), [])
        plain = all(type(layer) is DynamicLayer and layer.keys is not None for layer in layers)
        if not plain or len({part.shape for layer in layers for part in (layer.keys, layer.values)}) != 1:
            return [() for _ in rows], logits
        new = slice(-len(rows[0]), None)
        states = torch.stack([torch.stack([layer.keys[:, :, new], layer.values[:, :, new]]) for layer in layers])
        return [row.clone().unbind(-2) for row in states.unbind(2)], logits
