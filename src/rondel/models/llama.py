"""The architecture of a Llama, Mistral, Qwen2 or SmolLM3 model, read from its config.json as transformers reads it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rondel.errors import RondelError, require

Config = dict[str, Any]

# What transformers assumes for a key that a config leaves out.
SHARED_DEFAULTS: Config = {
    "vocab_size": 32000,
    "hidden_size": 4096,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "rms_norm_eps": 1e-6,
    "tie_word_embeddings": False,
}
FAMILY_DEFAULTS: dict[str, Config] = {
    "llama": {"intermediate_size": 11008, "num_key_value_heads": None, "max_position_embeddings": 2048},
    "mistral": {
        "intermediate_size": 14336,
        "num_key_value_heads": 8,
        "max_position_embeddings": 131072,
        "sliding_window": 4096,
    },
    "qwen2": {
        "vocab_size": 151936,
        "intermediate_size": 22016,
        "num_key_value_heads": 32,
        "max_position_embeddings": 32768,
        "sliding_window": 4096,
        "use_sliding_window": False,
        "max_window_layers": 28,
    },
    "smollm3": {
        "vocab_size": 128256,
        "hidden_size": 2048,
        "intermediate_size": 11008,
        "num_hidden_layers": 36,
        "num_attention_heads": 16,
        "num_key_value_heads": 4,
        "max_position_embeddings": 32768,
        "tie_word_embeddings": True,
        "rope_theta": 2e6,
        "sliding_window": None,
        "use_sliding_window": False,
        "no_rope_layer_interval": 4,
    },
}
# The other keys that change what transformers computes, and the values of each that the converter implements.
SUPPORTED: dict[str, tuple[Any, ...]] = {
    "model_type": tuple(FAMILY_DEFAULTS),
    "hidden_act": (None, "silu", "swish"),
    "rope_type": ("default", "linear", "llama3"),
    "partial_rotary_factor": (None, 1),
    "is_causal": (None, True),
    "per_layer_config": (None, {}),
    "quantization_config": (None,),
}


@dataclass(frozen=True)
class Llama:
    vocab_size: int
    hidden_size: int
    intermediate_size: int
    heads: int
    key_value_heads: int
    head_size: int
    max_positions: int
    norm_epsilon: float
    tied_embeddings: bool
    biased: tuple[str, ...]  # the projections that may have a bias
    windows: tuple[int, ...]  # each layer's sliding window, or 0 if it attends to all earlier tokens
    rotary: tuple[bool, ...]  # whether each layer has the rotary embedding
    rope_frequencies: NDArray[np.float64]

    @property
    def layers(self) -> int:
        return len(self.windows)

    @property
    def weights(self) -> int:
        """About how many numbers it has."""
        layer = 2 * self.head_size * (self.heads + self.key_value_heads) + 3 * self.intermediate_size
        return self.hidden_size * (self.layers * layer + self.vocab_size * (2 - bool(self.tied_embeddings)))

    @classmethod
    def from_config(cls, config: Config) -> "Llama":
        config = {"model_type": "llama"} | config
        require(not (setting := unsupported(config)), f"a model with {setting} cannot be converted")
        config = SHARED_DEFAULTS | FAMILY_DEFAULTS[config["model_type"]] | config
        try:
            heads = config["num_attention_heads"]
            head_size = config.get("head_dim") or config["hidden_size"] // heads
            key_value_heads = config["num_key_value_heads"] or heads
            if heads % key_value_heads:
                raise ValueError(f"{heads} attention heads cannot share {key_value_heads} key-value heads")
            return cls(
                vocab_size=config["vocab_size"],
                hidden_size=config["hidden_size"],
                intermediate_size=config["intermediate_size"],
                heads=heads,
                key_value_heads=key_value_heads,
                head_size=head_size,
                max_positions=int(config["max_position_embeddings"]),
                norm_epsilon=float(config["rms_norm_eps"]),
                tied_embeddings=config["tie_word_embeddings"],
                biased=_biased(config),
                windows=_windows(config),
                rotary=_rotary(config),
                rope_frequencies=_rope_frequencies(config, head_size),
            )
        except KeyError as error:
            raise RondelError(f"the model's config.json lacks {error}") from error
        except (TypeError, ValueError, ZeroDivisionError) as error:
            raise RondelError(f"the model's config.json is not valid: {error}") from error


def unsupported(config: Config) -> str:
    """The first setting that the converter does not implement, or "" if there is none."""
    settings = config | {key: _rope(config)[key] for key in ("rope_type", "partial_rotary_factor")}
    for key, values in SUPPORTED.items():
        if settings.get(key) not in values:
            return f"{key} = {settings.get(key)!r:.60}"
    return ""


def _biased(config: Config) -> tuple[str, ...]:
    if config["model_type"] in ("llama", "smollm3"):
        attention = ("q_proj", "k_proj", "v_proj", "o_proj") if config.get("attention_bias") else ()
        return attention + (("gate_proj", "up_proj", "down_proj") if config.get("mlp_bias") else ())
    return ("q_proj", "k_proj", "v_proj") if config["model_type"] == "qwen2" else ()


def _windows(config: Config) -> tuple[int, ...]:
    """Llama has no sliding window, Mistral has it in every layer, and Qwen2 from `max_window_layers` on if asked."""
    family, layers = config["model_type"], range(config["num_hidden_layers"])
    if family == "llama":
        return (0,) * len(layers)
    window = int(config["sliding_window"] or 0) if family == "mistral" or config["use_sliding_window"] else 0
    if (types := config.get("layer_types")) is None and family == "smollm3":
        return tuple(0 if rotary else window for rotary in _rotary(config))
    if types is None:
        return tuple(window if family == "mistral" or layer >= config["max_window_layers"] else 0 for layer in layers)
    known = {"full_attention": 0} | ({"sliding_attention": window} if window else {})
    if len(types) != len(layers) or not set(types) <= set(known):
        raise ValueError(f"layer_types must give {' or '.join(known)} for each of the {len(layers)} layers")
    return tuple(known[kind] for kind in types)


def _rotary(config: Config) -> tuple[bool, ...]:
    layers = range(config["num_hidden_layers"])
    if config["model_type"] != "smollm3":
        return (True,) * len(layers)
    marks = config.get("no_rope_layers") or [(layer + 1) % config["no_rope_layer_interval"] for layer in layers]
    if len(marks) < len(layers):
        raise ValueError(f"no_rope_layers must have a mark for each of the {len(layers)} layers")
    return tuple(map(bool, marks))


def _rope(config: Config) -> Config:
    """The rotary settings, which transformers has saved under several names."""
    given = config.get("rope_scaling") or config.get("rope_parameters") or {}
    if not isinstance(given, dict) or any(isinstance(value, dict) for value in given.values()):
        given = {"rope_type": given}  # such as a set of settings for each type of layer, which is not supported
    defaults = {
        "rope_type": given.get("type", "default"),
        "rope_theta": config.get("rope_theta", 1e4),
        "partial_rotary_factor": config.get("partial_rotary_factor"),
        "original_max_position_embeddings": config.get("max_position_embeddings"),
    }
    return defaults | given


def _rope_frequencies(config: Config, head_size: int) -> NDArray[np.float64]:
    rope = _rope(config)
    frequencies: NDArray[np.float64] = float(rope["rope_theta"]) ** -(np.arange(0, head_size, 2) / head_size)
    if rope["rope_type"] == "linear":
        frequencies /= rope["factor"]
    if rope["rope_type"] == "llama3":  # low frequencies are scaled, high ones kept, and the rest blended
        length = config.get("original_max_position_embeddings") or rope["original_max_position_embeddings"]
        edges = rope["low_freq_factor"], rope["high_freq_factor"]
        frequencies *= np.interp(length * frequencies / (2 * np.pi), edges, (1 / rope["factor"], 1))
    return frequencies
