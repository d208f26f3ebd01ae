"""The two networks that read a form so far, in NumPy. `rondel.training.prior` has their twins, which learn."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
Weights = Mapping[str, Array]

LATENT = 50
LAYERS = 3  # in the decoder, and as many in the encoder


def linear(weights: Weights, name: str, value: Array) -> Array:
    return weights[f"{name}.weight"] @ value + weights[f"{name}.bias"]


class Window:
    """Three feed-forward layers over the last six steps."""

    window = 6

    def __init__(self, weights: Weights, latent: Array) -> None:
        self._weights = weights

    def read(self, embedded: Array) -> Array:
        hidden = np.maximum(linear(self._weights, "middle", np.maximum(embedded, 0)), 0)
        return linear(self._weights, "last", hidden)


class Recurrent:
    """The decoder of the LSTM-VAE, which is shown its latent at every step."""

    window = 1

    def __init__(self, weights: Weights, latent: Array) -> None:
        self._weights = weights
        self._latent = linear(weights, "from_latent", latent)
        self._states = [(self._latent * 0, self._latent * 0)] * LAYERS

    def read(self, embedded: Array) -> Array:
        value = embedded + self._latent
        for layer, (hidden, cell) in enumerate(self._states):
            gates = sum(
                self._weights[f"decoder.weight_{kind}_l{layer}"] @ given
                + self._weights[f"decoder.bias_{kind}_l{layer}"]
                for kind, given in (("ih", value), ("hh", hidden))
            )
            enter, keep, new, leave = np.split(np.asarray(gates), 4)
            cell = _sigmoid(keep) * cell + _sigmoid(enter) * np.tanh(new)
            value = _sigmoid(leave) * np.tanh(cell)
            self._states[layer] = value, cell
        return linear(self._weights, "last", np.concatenate([value, embedded + self._latent]))


def _sigmoid(value: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(value / 2))
