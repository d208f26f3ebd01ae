import json

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, models

SIZES = {"vocab_size": 300, "hidden_size": 128, "intermediate_size": 128, "num_hidden_layers": 2}


@pytest.fixture(scope="session")
def save_model():
    """Save a tiny random model. Its config.json has the sizes and `config` alone: no default is written out.

    The weights are built with `built` on top of that, and `edit` may change the saved tensors.
    """

    def save(folder, config, built=None, edit=None, seed=0, shard="1GB"):
        config = SIZES | {"num_attention_heads": 8} | config
        torch.manual_seed(seed)
        plain = {key: value for key, value in config.items() if key in SIZES or "head" in key or key == "model_type"}
        shape = transformers.AutoConfig.for_model(**plain | (built or {}), initializer_range=0.08)
        network = transformers.AutoModelForCausalLM.from_config(shape)
        for name, parameter in network.named_parameters():
            if name.endswith(("proj.bias", "norm.weight")):
                parameter.data += 0.3 * torch.randn_like(parameter)
        network.save_pretrained(folder, max_shard_size=shard)
        if edit:
            save_file(edit(load_file(folder / "model.safetensors")), folder / "model.safetensors")
        (folder / "config.json").write_text(json.dumps(config))
        Tokenizer(models.WordLevel({"a": 0, f"seed{seed}": 1}, "a")).save(str(folder / "tokenizer.json"))
        return folder

    return save


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RONDEL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
