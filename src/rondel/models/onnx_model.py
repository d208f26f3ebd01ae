"""Run a converted model over one key/value cache that all particles share."""

import os
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache, partial
from itertools import chain
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from rondel.decoding.interface import Floats
from rondel.models.llama import Llama
from rondel.parallel import cores

GROWTH = 64  # cache slots added at a time: every slot is attended to, used or not
PROMPT_CHUNK = 128

# A context is the cache slots of its tokens, in order. Contexts with a common past share those slots.
Slots = NDArray[np.intp]
# A row of the embedding table, or several rows to be added together.
Token = int | Sequence[int]


def mask_name(window: int) -> str:
    """The graph's input for the layers that have this sliding window."""
    return f"mask{window or ''}"


def _open(folder: Path, threads: int) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # shapes change at every step
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])


class OnnxModel:
    """A copy shares the weights and, once started, has a cache of its own."""

    def __init__(self, folder: Path, shape: Llama, threads: int = 0) -> None:
        """By default, there is a thread for each core that may be used."""
        # Given 0, ONNX Runtime takes one thread for each physical core, where `cores` would count hyperthreads too.
        limit = 0 if cores() == os.cpu_count() else cores()
        self._sessions = cache(partial(_open, folder))  # opened when first used, as each holds all the weights
        self._threads = threads or limit
        self._embedding = np.load(folder / "embedding.npy", mmap_mode="r").view(np.ndarray)
        self._shape = shape
        self._clear()

    def single_threaded(self) -> "OnnxModel":
        """A copy with the same results. Several of these side by side are faster than one on all the cores."""
        twin = copy(self)
        twin._threads = 1
        self._sessions(1)  # now, or two threads might each open one
        return twin

    def start(self, prompt: Sequence[Token]) -> tuple[Slots, Floats]:
        context, logits = self._read(prompt, every=False)
        return context, logits[-1]

    def logits(self, tokens: Sequence[Token]) -> Floats:
        """Forget all contexts, and return the logits after each of `tokens`."""
        return self._read(tokens, every=True)[1]

    def read_tree(self, tokens: Sequence[Token], sees: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """Forget all contexts, and return the logits and the state after each token, which `sees` those marked."""
        self._clear()
        contexts = [np.zeros(0, np.intp)] * len(tokens)
        slots, logits = self._run(contexts, tokens, sees.sum(1) - 1, sees, np.arange(len(tokens)))
        return logits, self.states(slots)

    def extend(self, contexts: Sequence[Slots], tokens: Sequence[Token]) -> tuple[list[Slots], Floats]:
        rows = np.arange(len(tokens))
        slots, logits = self._run(contexts, tokens, rows * 0, rows[:, None] == rows, rows)
        return [np.append(context, slot) for context, slot in zip(contexts, slots)], logits

    def follow(self, contexts: Sequence[Slots], runs: Sequence[Sequence[Token]]) -> tuple[list[Slots], Floats]:
        """As `extend`, by a run of tokens for each context, in one call of the network."""
        owners = np.repeat(np.arange(len(runs)), list(map(len, runs)))
        sees, ends = np.tril(owners[:, None] == owners), np.cumsum(list(map(len, runs)))
        slots, logits = self._run(
            [contexts[at] for at in owners.tolist()], [*chain(*runs)], sees.sum(1) - 1, sees, ends - 1
        )
        return [np.append(context, own) for context, own in zip(contexts, np.split(slots, ends))], logits

    def retain(self, contexts: Iterable[Slots]) -> None:
        self._used[:] = False
        for context in contexts:
            self._used[context] = True

    def states(self, slots: Slots) -> Floats:
        """The network's inner state at each of these tokens of a context."""
        return np.stack([self._states[slot] for slot in slots.tolist()])

    def _read(self, tokens: Sequence[Token], every: bool) -> tuple[Slots, Floats]:
        self._clear()
        context: Slots = np.zeros(0, np.intp)
        results = []
        for at in range(0, len(tokens), PROMPT_CHUNK):
            chunk = tokens[at : at + PROMPT_CHUNK]
            rows = np.arange(len(chunk))
            wanted = rows if every else rows[-1:]
            slots, logits = self._run([context] * len(chunk), chunk, rows, rows[:, None] >= rows, wanted)
            context = np.concatenate([context, slots])
            results.append(logits)
        return context, np.concatenate(results)

    def _run(
        self,
        contexts: Sequence[Slots],
        tokens: Sequence[Token],
        offsets: Slots,
        sees: NDArray[np.bool_],
        wanted: Slots,
    ) -> tuple[Slots, Floats]:
        """Each token sees its context and the new tokens marked in `sees`, `offsets` places past its context."""
        slots = self._claim(len(tokens))
        angles = np.outer(offsets + [len(context) for context in contexts], self._shape.rope_frequencies)[None]
        embedded = self._embedding[np.array(tokens)]
        feed = {
            "embedded": embedded.reshape(len(tokens), -1, self._shape.hidden_size).sum(1, dtype=np.float32),
            "cos": np.cos(angles).astype(np.float32),
            "sin": np.sin(angles).astype(np.float32),
            "wanted": wanted.astype(np.int64),
            "split": np.array([len(self._used), len(tokens)], np.int64),
        }
        for window in set(self._shape.windows):
            feed[mask_name(window)] = self._mask(contexts, offsets, sees, window)
        for layer in range(self._shape.layers):
            feed[f"keys{layer}"] = self._keys[layer]
            feed[f"values{layer}"] = self._values[layer]
        logits, keys, values, *states = self._sessions(self._threads).run(None, feed)  # the melody model has none
        self._states.update(zip(slots.tolist(), chain(*states)))
        self._keys[..., slots] = keys.swapaxes(2, 3)
        self._values[:, :, slots] = values
        return slots, logits

    def _mask(self, contexts: Sequence[Slots], offsets: Slots, sees: NDArray[np.bool_], window: int) -> Floats:
        """What is added to the attention scores, for each cache slot and then each new token."""
        if window:  # it counts the token itself
            sees = sees & (offsets[:, None] - offsets < window)
            contexts = [context[max(len(context) + at + 1 - window, 0) :] for context, at in zip(contexts, offsets)]
        capacity = len(self._used)
        mask = np.full((len(contexts), capacity + len(contexts)), -1e30, np.float32)
        mask[:, capacity:][sees] = 0
        for row, context in zip(mask, contexts):
            row[context] = 0
        return np.tile(mask, (self._shape.heads // self._shape.key_value_heads, 1))

    def _clear(self) -> None:
        shape = self._shape
        self._keys = np.zeros((shape.layers, shape.key_value_heads, shape.head_size, 0), np.float32)
        self._values = np.zeros((shape.layers, shape.key_value_heads, 0, shape.head_size), np.float32)
        self._used = np.zeros(0, np.bool_)
        self._states: dict[int, Floats] = {}

    def _claim(self, count: int) -> Slots:
        lacking = count - int((~self._used).sum())
        if lacking > 0:
            extra = (0, -(-lacking // GROWTH) * GROWTH)
            self._keys = np.pad(self._keys, [(0, 0), (0, 0), (0, 0), extra])
            self._values = np.pad(self._values, [(0, 0), (0, 0), extra, (0, 0)])
            self._used = np.pad(self._used, extra)
        slots = np.flatnonzero(~self._used)[:count]
        self._used[slots] = True
        return slots
