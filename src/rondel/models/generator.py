"""Run a style's AWD-LSTM or Transformer-XL on NumPy, so that writing with it needs no PyTorch."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file

from rondel.decoding.interface import Floats
from rondel.errors import RondelError
from rondel.models.load import LanguageModel, read_tokenizer
from rondel.style import GENERATOR, TOKENIZER

END = 0  # the token between works

# For the LSTM, each layer's state and cell. For the transformer, each layer's keys and values, a row a token.
Memory = tuple[Floats, ...]


class SmallModel:
    def __init__(self, path: Path) -> None:
        with safe_open(path, "numpy") as file:
            shape = json.loads(file.metadata()["shape"])
        self._weights = {
            name.removeprefix("reader.").removeprefix("encoder."): value.astype(np.float32)
            for name, value in load_file(path).items()
        }
        self._layers, self._span, self._heads = shape["layers"], shape["span"], shape["heads"]
        self.size, width = self._weights["embedding"].shape
        self._step = {"awd-lstm": self._lstm, "transformer-xl": self._transformer}[shape["encoder"]]
        if shape["encoder"] == "awd-lstm":
            sizes = (self._weights[f"layers.{at // 2}.weight_hh"].shape[1] for at in range(2 * self._layers))
            self._blank = tuple(np.zeros(size, np.float32) for size in sizes)
        else:
            self._blank = (np.zeros((0, 2 * width), np.float32),) * self._layers
            angles = np.outer(np.arange(self._span, -1, -1), 1e4 ** -(np.arange(0, width, 2) / width))
            waves = np.concatenate([np.sin(angles), np.cos(angles)], -1, dtype=np.float32)
            self._places = [self._linear(f"layers.{at}.position", waves) for at in range(self._layers)]

    def start(self, prompt: Sequence[int]) -> tuple[Memory, Floats]:
        memories = [self._blank]
        for token in prompt:
            memories, logits = self.extend(memories, [token])
        return memories[0], logits[0]

    def extend(self, contexts: Sequence[Memory], tokens: Sequence[int]) -> tuple[list[Memory], Floats]:
        states, kept = self._step(self._weights["embedding"][list(tokens)], contexts)
        return list(zip(*kept)), states @ self._weights["embedding"].T + self._weights["bias"]

    def retain(self, contexts: Iterable[Memory]) -> None:
        """A memory owns its arrays, which go when it does."""

    def _lstm(self, states: Floats, contexts: Sequence[Memory]) -> tuple[Floats, list[Iterable[Floats]]]:
        kept: list[Iterable[Floats]] = []
        past = list(map(np.stack, zip(*contexts)))
        for at in range(self._layers):
            gates = sum(
                given @ self._weights[f"layers.{at}.weight_{kind}"].T + self._weights[f"layers.{at}.bias_{kind}"]
                for kind, given in (("ih", states), ("hh", past[2 * at]))
            )
            enter, stay, _, leave = np.split(0.5 + 0.5 * np.tanh(gates / 2), 4, -1)
            cells = stay * past[2 * at + 1] + enter * np.tanh(np.split(gates, 4, -1)[2])
            states = leave * np.tanh(cells)
            kept += [states, cells]
        return states, kept

    def _transformer(self, embedded: Floats, contexts: Sequence[Memory]) -> tuple[Floats, list[Iterable[Floats]]]:
        kept: list[Iterable[Floats]] = []
        states = embedded * embedded.shape[1] ** 0.5
        for at in range(self._layers):
            layer = f"layers.{at}"
            normed = self._norm(f"{layer}.before", states)
            pairs = self._linear(f"{layer}.key_value", normed)
            seen = [np.vstack([context[at], pair]) for context, pair in zip(contexts, pairs)]
            queries = self._linear(f"{layer}.query", normed)
            attended = np.stack([self._attend(query, own, self._places[at]) for query, own in zip(queries, seen)])
            states = states + self._linear(f"{layer}.out", attended)
            hidden = np.maximum(self._linear(f"{layer}.up", self._norm(f"{layer}.after", states)), 0)
            states = states + self._linear(f"{layer}.down", hidden)
            kept.append([own[-self._span :] for own in seen])
        return self._norm("norm", states), kept

    def _attend(self, query: Floats, seen: Floats, places: Floats) -> Floats:
        keys, values, distances = (
            part.reshape(len(seen), self._heads, -1).swapaxes(0, 1)
            for part in (*np.split(seen, 2, -1), places[-len(seen) :])
        )
        by_content, by_distance = query.reshape(self._heads, 1, -1) + self._weights["biases"]
        scores = (by_content @ keys.mT + by_distance @ distances.mT) / keys.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        return np.ravel(shares / shares.sum(-1, keepdims=True) @ values)

    def _linear(self, name: str, states: Floats) -> Floats:
        return np.asarray(states @ self._weights[f"{name}.weight"].T + self._weights.get(f"{name}.bias", 0))

    def _norm(self, name: str, states: Floats) -> Floats:
        scaled = (states - states.mean(-1, keepdims=True)) / np.sqrt(states.var(-1, keepdims=True) + 1e-5)
        return np.asarray(scaled * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"])


def load_generator(folder: Path) -> LanguageModel:
    tokenizer = read_tokenizer(folder / TOKENIZER)
    try:
        network = SmallModel(folder / GENERATOR)
        network.start([END, tokenizer.get_vocab_size() - 1])
    except Exception as error:  # safetensors raises a bare Exception, and wrong shapes raise others
        raise RondelError(f"the style is damaged: its {GENERATOR} cannot be run") from error
    return LanguageModel(network, tokenizer, network.size, 2**20, (END,))
