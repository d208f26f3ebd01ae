"""A config.json means what transformers takes it to mean: the logits agree, or the model is refused."""

import json

import numpy as np
import pytest
import torch
import transformers

from rondel import RondelError
from rondel.models import cache
from rondel.models.llama import Llama, unsupported
from rondel.models.load import load_model
from rondel.models.onnx_model import OnnxModel

pytestmark = pytest.mark.usefixtures("empty_cache")

LLAMA = {"model_type": "llama", "max_position_embeddings": 512}
MISTRAL = LLAMA | {"model_type": "mistral", "num_key_value_heads": 2}
QWEN2 = MISTRAL | {"model_type": "qwen2"}
WINDOWED_QWEN2 = QWEN2 | {"sliding_window": 5, "use_sliding_window": True}
TIED = {"tie_word_embeddings": True}
BIASED = {"attention_bias": True, "mlp_bias": True}
LINEAR = {"rope_type": "linear", "factor": 8.0}
LLAMA3 = {"rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
YARN = {"rope_scaling": {"rope_type": "yarn", "factor": 8.0, "original_max_position_embeddings": 64}}
ALTERNATING = {"layer_types": ["sliding_attention", "full_attention"]}
TOKENS = np.random.default_rng(0).integers(300, size=150).tolist()  # more than one chunk of a prompt


def without(name):
    return lambda tensors: {key: value for key, value in tensors.items() if name not in key}


def unprefixed(tensors):
    return {key.removeprefix("model."): value for key, value in tensors.items()}


def with_stray_biases(tensors):
    weights = {key.removesuffix("weight"): value for key, value in tensors.items() if value.ndim == 2}
    return {f"{key}bias": torch.randn(len(value)) for key, value in weights.items()} | tensors


def with_outlier(tensors):
    """One huge channel enters each down_proj, as in trained models, and has weights as much smaller."""
    for key, value in tensors.items():
        if "up_proj" in key:
            value[0] *= 100
        if "down_proj" in key:
            value[:, 0] /= 100
    return tensors


# Each has the config and then, if they differ from it, the settings that the weights are built with, and an edit.
CONVERTED = {
    "rope_scaling wins": [LLAMA | {"rope_scaling": LINEAR, "rope_parameters": {"rope_theta": 50.0}}],
    "rope_scaling wins over a type that is not converted": [
        LLAMA | {"rope_scaling": {"type": "linear", "factor": 8.0}, "rope_parameters": YARN["rope_scaling"]}
    ],
    "no original length": [LLAMA | {"rope_scaling": LLAMA3, "max_position_embeddings": 160}],
    "the outer original length wins": [
        LLAMA
        | {"rope_scaling": LLAMA3 | {"original_max_position_embeddings": 500}, "original_max_position_embeddings": 16}
    ],
    "llama with no length": [{"model_type": "llama", "rope_scaling": LLAMA3}],
    "mistral with no length": [{"model_type": "mistral"}],
    "qwen2 with no length": [{"model_type": "qwen2", "num_key_value_heads": None}],
    "llama has no window": [LLAMA | {"sliding_window": 5}],
    "mistral's window": [MISTRAL | {"sliding_window": 5}],
    "mistral's window across chunks": [MISTRAL | {"sliding_window": 40}],
    "mistral's window cannot be turned off": [MISTRAL | {"sliding_window": 5, "use_sliding_window": False}],
    "mistral's layer_types": [MISTRAL | ALTERNATING | {"sliding_window": 5, "head_dim": 32}],
    "qwen2's window is off unless asked for": [QWEN2 | {"sliding_window": 5, "max_window_layers": 0}],
    "qwen2's window begins at layer 28": [WINDOWED_QWEN2],
    "qwen2's max_window_layers": [WINDOWED_QWEN2 | {"max_window_layers": 1}],
    "qwen2's layer_types win": [WINDOWED_QWEN2 | ALTERNATING | {"max_window_layers": 1}],
    "mistral has 8 key-value heads": [LLAMA | {"model_type": "mistral", "num_attention_heads": 16}],
    "qwen2 has 32 key-value heads": [LLAMA | {"model_type": "qwen2", "num_attention_heads": 64, "head_dim": 8}],
    "no prefix": [LLAMA | TIED, TIED, unprefixed],
    "tied, with the head alone": [LLAMA | TIED, {}, without("embed_tokens")],
    "an odd intermediate_size": [LLAMA | BIASED | {"intermediate_size": 129}, BIASED],
    "an odd intermediate_size with an outlier": [LLAMA | {"intermediate_size": 129}, {}, with_outlier],
    "an odd hidden_size": [MISTRAL | {"hidden_size": 129, "head_dim": 16}],
    "llama's attention_bias alone": [LLAMA | {"attention_bias": True}, BIASED],
    "llama's mlp_bias alone": [LLAMA | {"mlp_bias": True}, BIASED],
    "mistral has no biases": [MISTRAL | BIASED, {}, with_stray_biases],
    "qwen2 has three biases": [QWEN2 | BIASED, {}, with_stray_biases],
    "swish": [LLAMA | {"hidden_act": "swish"}],
    "tied, but saved with two matrices": [LLAMA | TIED],
    "missing biases": [LLAMA | BIASED],
}
NOT_CONVERTED = {
    "yarn in rope_scaling": LLAMA | YARN | {"rope_parameters": {"rope_type": "default"}},
    "partial_rotary_factor": LLAMA | {"partial_rotary_factor": 0.5},
    "gelu, with a window": MISTRAL | {"hidden_act": "gelu", "sliding_window": 5},
}
REFUSED = {
    "no head": ("lack lm_head", LLAMA, {}, without("lm_head")),
    "no head in qwen2": ("lack lm_head", QWEN2 | {"tie_word_embeddings": False}, TIED),
    "no head, through transformers": ("lack lm_head", LLAMA | YARN, TIED),
    "other sizes": ("k_proj has the shape", LLAMA, {"num_key_value_heads": 2}),
    "ungrouped heads": ("cannot share 32", {"model_type": "qwen2"}, {"num_key_value_heads": 2}),
    "sliding layers with no window": ("layer_types", QWEN2 | ALTERNATING),
    "another type of layer": ("layer_types", QWEN2 | {"layer_types": ["chunked_attention"] * 2}),
    "a value of the wrong type": ("not valid", LLAMA | {"rope_theta": None}),
    "rope of the wrong type": ("cannot load", LLAMA | {"rope_scaling": [8.0]}),
    "scaled, partial rope": ("cannot run", LLAMA | {"rope_scaling": LINEAR | {"partial_rotary_factor": 0.5}}),
    "bidirectional": ("not a causal", LLAMA | {"is_causal": False}),
    "other weights": ("transformers_weights", LLAMA | YARN | {"transformers_weights": "adapter_model.bin"}),
}


def assert_agrees_with_transformers(folder):
    """Reading a prompt, and then stepping two particles of different lengths. Returns the network."""
    reference = transformers.AutoModelForCausalLM.from_pretrained(folder)
    with torch.no_grad():
        expected = reference(torch.tensor([TOKENS]), use_cache=False).logits[0].numpy()
    model = load_model(str(folder))
    assert model.window == reference.config.max_position_embeddings
    context, logits = model.network.start(TOKENS[:130])
    found = [(129, logits)]
    (ahead,), _ = model.network.extend([context], TOKENS[130:131])
    for at in range(130, len(TOKENS) - 1):
        (context, ahead), logits = model.network.extend([context, ahead], TOKENS[at : at + 2])
        found += zip([at, at + 1], logits)
    places, logits = map(np.array, zip(*found))
    assert np.linalg.norm(logits - expected[places]) < 0.06 * np.linalg.norm(expected[places])
    return model.network


@pytest.mark.parametrize("case", CONVERTED)
def test_a_converted_model_gets_the_logits_of_transformers(save_model, tmp_path, case):
    assert isinstance(assert_agrees_with_transformers(save_model(tmp_path / "model", *CONVERTED[case])), OnnxModel)


@pytest.mark.parametrize("case", NOT_CONVERTED)
def test_what_the_converter_lacks_goes_to_transformers(save_model, tmp_path, case):
    folder = save_model(tmp_path / "model", NOT_CONVERTED[case])
    assert not isinstance(assert_agrees_with_transformers(folder), OnnxModel)


@pytest.mark.parametrize("case", REFUSED)
def test_a_model_that_cannot_be_run_as_written_is_refused(save_model, tmp_path, case):
    message, *model = REFUSED[case]
    with pytest.raises(RondelError, match=message):
        load_model(str(save_model(tmp_path / "model", *model)))


@pytest.mark.parametrize(
    "setting",
    [{"rope_parameters": {"full_attention": LINEAR}}, {"per_layer_config": {"1": {"rms_norm_eps": 1.0}}}],
)
def test_settings_for_single_layers_are_left_to_transformers(setting):
    """What it does with them depends on its version."""
    assert unsupported(QWEN2 | setting)


def test_the_setting_that_needs_transformers_is_named(save_model, tmp_path, monkeypatch):
    monkeypatch.setattr("rondel.errors.find_spec", lambda name: None)
    with pytest.raises(RondelError, match=r"rope_type = 'yarn', .* needs the 'train' extra"):
        load_model(str(save_model(tmp_path / "model", LLAMA | YARN)))


@pytest.mark.parametrize("family", ["llama", "mistral", "qwen2"])
def test_each_family_has_the_defaults_of_transformers(family):
    sparse = {"model_type": family, "use_sliding_window": True}
    written_out = json.loads(transformers.AutoConfig.for_model(**sparse).to_json_string(use_diff=False))
    np.testing.assert_equal(vars(Llama.from_config(sparse)), vars(Llama.from_config(written_out)))


def test_a_conversion_from_before_these_rules_is_not_used(save_model, tmp_path, monkeypatch, empty_cache):
    folder = save_model(tmp_path / "model", LLAMA, BIASED)
    with monkeypatch.context() as old:
        old.setattr(cache, "LAYOUT", 2)
        old.setattr("rondel.models.llama._biased", lambda config: ("proj",))
        load_model(str(folder))
    assert_agrees_with_transformers(folder)
    assert not list(empty_cache.glob("models/*-v2"))
