"""Turn a Llama-family checkpoint into an 8-bit ONNX graph, one tensor at a time and without PyTorch.

The graph takes a flat list of new tokens. A mask says which cached tokens, and which of the new ones,
each may see, so the same graph reads a prompt and steps a tree of particles.
"""

import json
from pathlib import Path

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from rondel.errors import RondelError, require
from rondel.runtime.graph import Graph, Shape
from rondel.runtime.llama import Llama
from rondel.runtime.quantize import quantize, rotation

GUIDES = "guides.safetensors"  # more rows for the embedding, which an adapter may bring
CHUNK = 4096  # rows quantised at once, to bound memory


class Checkpoint:
    def __init__(self, files: list[Path]) -> None:
        self._files: dict[str, Path] = {}
        for path in files:
            try:
                with safe_open(path, "np") as tensors:
                    self._files |= dict.fromkeys(tensors.keys(), path)
            except SafetensorError as error:
                raise RondelError(f"the weights in {path} are damaged; delete that file and try again") from error

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def __getitem__(self, name: str) -> NDArray[np.floating]:
        if name not in self:
            raise RondelError(f"the model's weights lack {name}: it is not a causal language model")
        # Opened anew each time, or the pages of the whole file would stay in memory.
        with safe_open(self._files[name], "np") as tensors:
            return np.asarray(tensors.get_tensor(name))


class Adapted(Checkpoint):
    """With a LoRA adapter, as peft saves one, merged into each matrix as it is read."""

    def __init__(self, files: list[Path], adapter: Path) -> None:
        super().__init__(files)
        config = json.loads((adapter / "adapter_config.json").read_bytes())
        self._scale = config["lora_alpha"] / config["r"]
        self._adapter = Checkpoint([adapter / "adapter_model.safetensors"])

    def __getitem__(self, name: str) -> NDArray[np.floating]:
        weight = super().__getitem__(name)
        down, up = (f"base_model.model.{name.removesuffix('.weight')}.lora_{side}.weight" for side in "AB")
        if down not in self._adapter:
            return weight
        change = self._adapter[up].astype(np.float32) @ self._adapter[down].astype(np.float32)
        require(change.shape == weight.shape, "the style's adapter does not fit its model")
        return np.asarray(weight.astype(np.float32) + self._scale * change)


def convert(shape: Llama, files: list[Path], folder: Path, adapter: Path | None = None) -> None:
    checkpoint = Adapted(files, adapter) if adapter else Checkpoint(files)
    tables = [checkpoint["model.embed_tokens.weight"]]
    if adapter and (adapter / GUIDES).exists():
        tables.append(Checkpoint([adapter / GUIDES])["guides"])
    np.save(folder / "embedding.npy", np.concatenate([table.astype(np.float16) for table in tables]))
    del tables
    with (folder / "weights.bin").open("wb") as weights:
        graph = Graph(weights)
        _Decoder(graph, shape, checkpoint).build()
    floats: dict[str, Shape] = {
        "embedded": ["new", shape.hidden],
        "cos": [1, "new", shape.head_size // 2],
        "sin": [1, "new", shape.head_size // 2],
        "mask": ["new", "seen"],
    }
    for layer in range(shape.layers):
        floats[f"keys{layer}"] = [shape.shared_heads, shape.head_size, "cached"]
        floats[f"values{layer}"] = [shape.shared_heads, "cached", shape.head_size]
    graph.save(folder / "model.onnx", floats, {"wanted": ["rows"], "split": [2]}, ["logits", "keys", "values"])


class _Decoder:
    def __init__(self, graph: Graph, shape: Llama, checkpoint: Checkpoint) -> None:
        self.graph, self.shape, self.checkpoint = graph, shape, checkpoint
        self.keys: list[str] = []
        self.values: list[str] = []

    def build(self) -> None:
        graph = self.graph
        hidden = "embedded"
        for layer in range(self.shape.layers):
            at = f"model.layers.{layer}"
            attended = self.attention(self.norm(hidden, f"{at}.input_layernorm"), layer)
            hidden = graph.op("Add", hidden, attended)
            normed = self.norm(hidden, f"{at}.post_attention_layernorm")
            both = self.linear(normed, f"{at}.mlp.gate_proj", f"{at}.mlp.up_proj")
            gate, up = graph.ops("Split", 2, both, axis=1, num_outputs=2)
            gated = graph.op("Mul", graph.op("QuickGelu", gate, alpha=1.0, domain="com.microsoft"), up)
            hidden = graph.op("Add", hidden, self.linear(gated, f"{at}.mlp.down_proj"))
        last = self.norm(graph.op("Gather", hidden, "wanted"), "model.norm")
        head = "lm_head" if "lm_head.weight" in self.checkpoint else "model.embed_tokens"
        graph.op("Identity", self.linear(last, head), name="logits")
        graph.op("Concat", *self.keys, axis=0, name="keys")
        graph.op("Concat", *self.values, axis=0, name="values")

    def norm(self, value: str, name: str) -> str:
        gain = self.graph.constant(self.checkpoint[f"{name}.weight"].astype(np.float32))
        return self.graph.op("RMSNormalization", value, gain, epsilon=self.shape.epsilon)

    def linear(self, value: str, *names: str) -> str:
        """The named layers' outputs, side by side. Each row is scaled alone, so rows never affect each other."""
        graph = self.graph
        matrices = [self.checkpoint[f"{name}.weight"] for name in names]
        inputs = matrices[0].shape[1]
        chunks = [quantize(m[at : at + CHUNK]) for m in matrices for at in range(0, len(m), CHUNK)]
        weight = graph.constant(np.concatenate([integers for integers, _ in chunks]).T)
        scale = graph.constant(np.concatenate([scales for _, scales in chunks]))
        turn = rotation(inputs)
        turned = graph.op("MatMul", graph.reshape(value, -1, len(turn)), graph.constant(turn))
        turned = graph.reshape(turned, -1, inputs)
        peak = graph.op("ReduceMax", graph.op("Abs", turned), graph.integers(1))
        peak = graph.op("Add", peak, graph.constant(np.array(1e-12, np.float32)))
        step, zero = graph.constant(np.array(1 / 127, np.float32)), graph.constant(np.array(128, np.uint8))
        coded = graph.op("QuantizeLinear", graph.op("Div", turned, peak), step, zero)
        product = graph.op("MatMulIntegerToFloat", coded, weight, step, scale, zero, domain="com.microsoft")
        result = graph.op("Mul", product, peak)
        if f"{names[0]}.bias" in self.checkpoint:
            bias = np.concatenate([self.checkpoint[f"{name}.bias"] for name in names])
            result = graph.op("Add", result, graph.constant(bias.astype(np.float32)))
        return result

    def attention(self, value: str, layer: int) -> str:
        """Attend to the cache and to the new tokens apart, so that the cache is never copied."""
        graph, at = self.graph, f"model.layers.{layer}.self_attn"
        heads, shared, size = self.shape.heads, self.shape.shared_heads, self.shape.head_size
        projected = self.linear(value, f"{at}.q_proj", f"{at}.k_proj", f"{at}.v_proj")
        by_head = graph.op("Transpose", graph.reshape(projected, 1, -1, heads + 2 * shared, size), perm=[0, 2, 1, 3])
        placed, values = graph.ops("Split", 2, by_head, graph.integers(heads + shared, shared), axis=1)
        placed = graph.op("RotaryEmbedding", placed, "cos", "sin")
        queries, keys = graph.ops("Split", 2, placed, graph.integers(heads, shared), axis=1)
        self.keys.append(keys)
        self.values.append(values)
        queries, keys, values = (graph.reshape(item, shared, -1, size) for item in (queries, keys, values))
        product = {"alpha": size**-0.5, "domain": "com.microsoft"}
        old = graph.op("FusedMatMul", queries, f"keys{layer}", **product)
        new = graph.op("FusedMatMul", queries, keys, transB=1, **product)
        scores = graph.op("Concat", old, new, axis=2)
        by_query = graph.op(
            "Reshape", scores, graph.op("Concat", graph.integers(heads), graph.op("Shape", "mask"), axis=0)
        )
        shares = graph.op("Softmax", graph.op("Add", by_query, "mask"))
        old, new = graph.ops("Split", 2, graph.op("Reshape", shares, graph.op("Shape", scores)), "split", axis=2)
        mixed = graph.op("Add", graph.op("MatMul", old, f"values{layer}"), graph.op("MatMul", new, values))
        by_token = graph.op("Transpose", graph.reshape(mixed, heads, -1, size), perm=[1, 0, 2])
        return self.linear(graph.reshape(by_token, -1, heads * size), f"{at}.o_proj")
