import shutil

import numpy as np
import pytest
import torch
import transformers

from rondel import RondelError
from rondel.models import convert
from rondel.models.cache import converted_folder
from rondel.models.load import load_model
from rondel.models.onnx_model import OnnxModel
from rondel.models.quantize import quantize
from rondel.models.source import Source

SHAPE = {"vocab_size": 300, "hidden_size": 96, "num_hidden_layers": 2, "num_attention_heads": 6}
LLAMA = SHAPE | {"intermediate_size": 160, "num_key_value_heads": 2, "initializer_range": 0.08}
ROPE = {"rope_type": "llama3", "rope_theta": 500.0, "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
CONFIGS = {
    "llama": transformers.LlamaConfig(**LLAMA, attention_bias=True, mlp_bias=True),
    "llama3": transformers.LlamaConfig(**LLAMA, rope_parameters=ROPE | {"original_max_position_embeddings": 32}),
    "qwen2": transformers.Qwen2Config(**LLAMA, tie_word_embeddings=True),
    "mistral": transformers.MistralConfig(**LLAMA, head_dim=32),
    "smollm3": transformers.SmolLM3Config(**LLAMA, no_rope_layers=[1, 0], pad_token_id=0),
    "gpt2": transformers.GPT2Config(**SHAPE),
    "bloom": transformers.BloomConfig(**SHAPE),
    "mamba": transformers.MambaConfig(vocab_size=300, hidden_size=32, num_hidden_layers=2),
}


@pytest.fixture
def saved(tmp_path, monkeypatch, small):
    tokenizer = Source(small).file("tokenizer.json")
    monkeypatch.setenv("RONDEL_CACHE", str(tmp_path / "cache"))

    def save(kind):
        torch.manual_seed(0)
        reference = transformers.AutoModelForCausalLM.from_config(CONFIGS[kind]).eval()
        for name, parameter in reference.named_parameters():
            if name.endswith(("proj.bias", "norm.weight")):
                parameter.data += 0.3 * torch.randn_like(parameter)
        reference.save_pretrained(tmp_path / kind, max_shard_size="300KB")
        shutil.copyfile(tokenizer, tmp_path / kind / "tokenizer.json")
        return str(tmp_path / kind), reference

    return save


@pytest.mark.parametrize("kind", CONFIGS)
def test_a_tree_of_particles_gets_the_logits_of_transformers(saved, kind):
    folder, reference = saved(kind)
    network = load_model(folder).network
    assert isinstance(network, OnnxModel) == (kind in ("llama", "llama3", "qwen2", "mistral", "smollm3"))
    rng = np.random.default_rng(0)
    prompt = rng.integers(300, size=140).tolist()
    live = [(network.start(prompt)[0], prompt)]
    for _ in range(8):
        parents = [live[at] for at in rng.integers(len(live), size=3)]
        tokens = rng.integers(300, size=3).tolist()
        live = live[-2:]
        network.retain(context for context, _ in live + parents)
        contexts, logits = network.extend([context for context, _ in parents], tokens)
        live += [(context, [*text, token]) for context, (_, text), token in zip(contexts, parents, tokens)]
        for (_, text), row in zip(live[-3:], logits):
            expected = reference(torch.tensor([text])).logits[0, -1].detach().numpy()
            assert np.linalg.norm(row - expected) < 0.06 * np.linalg.norm(expected)


def test_eight_bits_keep_a_real_model_s_perplexity(model, small, sonnet):
    tokens = model.encode(sonnet)
    reference = transformers.AutoModelForCausalLM.from_pretrained(small, dtype=torch.float32)
    exact = reference(torch.tensor([tokens]), labels=torch.tensor([tokens])).loss.item()
    ours = torch.nn.functional.cross_entropy(torch.tensor(model.network.logits(tokens[:-1])), torch.tensor(tokens[1:]))
    assert np.exp(ours.item() - exact) == pytest.approx(1, abs=0.05)


def test_neighbouring_weights_cannot_overflow_sixteen_bits():
    integers = quantize(np.random.default_rng(0).standard_t(2, (200, 128)))[0].astype(int)
    pairs = integers.reshape(200, -1, 2)
    assert max(pairs.clip(0).sum(2).max(), (-pairs).clip(0).sum(2).max()) * 255 < 2**15


def test_an_interrupted_conversion_leaves_nothing_in_the_way(saved, monkeypatch, tmp_path):
    folder, _ = saved("llama")

    def interrupt(weight):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(convert, "quantize", interrupt)
        load_model(folder)
    assert not [path for path in (tmp_path / "cache" / "models").iterdir() if path.is_dir()]
    killed = converted_folder(Source(folder).key).with_suffix(".partial")
    killed.mkdir()
    (killed / "weights.bin").write_bytes(b"half")
    assert load_model(folder).network.start([1, 2])[1].shape == (300,)


@pytest.mark.parametrize("name", ["weights.bin", "model.onnx", "embedding.npy", "tokenizer.json"])
@pytest.mark.parametrize("harm", [lambda content: content[:200], lambda content: content[:-200] + bytes(200)])
def test_a_damaged_cache_is_rebuilt(saved, tmp_path, name, harm):
    folder, _ = saved("llama")
    before = load_model(folder).network.start([1, 2])[1]
    (damaged,) = (tmp_path / "cache").rglob(name)
    damaged.write_bytes(harm(whole := damaged.read_bytes()))
    assert (load_model(folder).network.start([1, 2])[1] == before).all()
    assert damaged.read_bytes() == whole


def test_pickled_weights_are_never_read(saved, tmp_path):
    folder, reference = saved("gpt2")
    for path in (tmp_path / "gpt2").glob("*.safetensors*"):
        path.unlink()
    torch.save(reference.state_dict(), tmp_path / "gpt2" / "pytorch_model.bin")
    with pytest.raises(RondelError, match="safetensors"):
        load_model(folder)


def test_another_family_names_the_extra_that_it_needs(saved, monkeypatch):
    folder, _ = saved("gpt2")
    monkeypatch.setattr("rondel.errors.find_spec", lambda name: None)
    with pytest.raises(RondelError, match=r"pip install '\.\[train\]'"):
        load_model(folder)


def test_the_number_of_threads_changes_no_logit(model, small, sonnet):
    network = model.network
    several = OnnxModel(converted_folder(Source(small).key), network._shape, threads=2)
    tokens = model.encode(sonnet)[:40]
    assert (several.logits(tokens) == several.single_threaded().logits(tokens)).all()


@pytest.mark.parametrize(("limit", "allowed", "threads"), [("", 8, 0), ("3", 8, 3), ("", 2, 2)])
def test_threads_keep_to_the_cores_that_may_be_used(saved, monkeypatch, limit, allowed, threads):
    """With no limit, 0 leaves the choice to ONNX Runtime."""
    folder, _ = saved("llama")
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    monkeypatch.setattr("os.cpu_count", lambda: 8)
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(allowed), raising=False)
    network = load_model(folder).network
    assert network._sessions(network._threads).get_session_options().intra_op_num_threads == threads
