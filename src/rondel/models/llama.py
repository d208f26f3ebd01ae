"""The shape of a Llama-family model, read from its config.json."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rondel.errors import RondelError


@dataclass(frozen=True)
class Llama:
    vocabulary: int
    hidden: int
    inner: int
    layers: int
    heads: int
    shared_heads: int
    head_size: int
    epsilon: float
    window: int
    frequencies: NDArray[np.float64]

    @staticmethod
    def describes(config: dict[str, Any]) -> bool:
        return (
            config.get("model_type") in ("llama", "mistral", "qwen2")
            and config.get("hidden_act", "silu") == "silu"
            and _rope(config)["rope_type"] in ("default", "linear", "llama3")
            and "quantization_config" not in config
        )

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Llama":
        try:
            heads = config["num_attention_heads"]
            head_size = config.get("head_dim") or config["hidden_size"] // heads
            window = config["max_position_embeddings"]
            return cls(
                vocabulary=config["vocab_size"],
                hidden=config["hidden_size"],
                inner=config["intermediate_size"],
                layers=config["num_hidden_layers"],
                heads=heads,
                shared_heads=config.get("num_key_value_heads") or heads,
                head_size=head_size,
                epsilon=config.get("rms_norm_eps", 1e-6),
                window=min(window, (config.get("use_sliding_window", True) and config.get("sliding_window")) or window),
                frequencies=_frequencies(_rope(config), head_size),
            )
        except KeyError as error:
            raise RondelError(f"the model's config.json lacks {error}") from error


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    """The rotary settings, which transformers has saved under several names."""
    given = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return {"rope_theta": config.get("rope_theta", 1e4), "rope_type": given.get("type", "default")} | given


def _frequencies(rope: dict[str, Any], head_size: int) -> NDArray[np.float64]:
    frequencies: NDArray[np.float64] = float(rope["rope_theta"]) ** -(np.arange(0, head_size, 2) / head_size)
    if rope["rope_type"] == "linear":
        frequencies /= rope["factor"]
    if rope["rope_type"] == "llama3":  # long waves are stretched, short ones kept, and the rest blended
        turns = rope["original_max_position_embeddings"] * frequencies / (2 * np.pi)
        edges = rope["low_freq_factor"], rope["high_freq_factor"]
        frequencies *= np.interp(turns, edges, (1 / rope["factor"], 1))
    return frequencies
