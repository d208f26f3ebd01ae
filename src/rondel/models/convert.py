"""Turn a Llama-family checkpoint into an 8-bit ONNX graph, one tensor at a time and without PyTorch.

The graph takes a flat list of new tokens. A mask says which cached tokens, and which of the new ones,
each may see, so the same graph reads a prompt and steps a tree of particles.

The residual stream is kept stirred, from the embedding on. That leaves its norm as it was, so the rotation and the
norms' gains go into the weights, and a normed row has no outliers and can be coded at a fixed scale.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rondel.models.checkpoint import Adapted, Checkpoint
from rondel.models.graph import Graph, Shape
from rondel.models.llama import Llama
from rondel.models.quantize import Matrix, hadamard, quantize, stirred, turned

GUIDES = "guides.safetensors"  # more rows for the embedding, which an adapter may bring
CHUNK = 4096  # rows worked on at once, to bound memory
REACH = 4.0  # the largest channel of the normed stream that is not clipped, in standard deviations

Turn = Callable[[NDArray[np.floating]], Matrix]


def convert(shape: Llama, files: list[Path], folder: Path, adapter: Path | None = None) -> None:
    checkpoint = Adapted(files, adapter) if adapter else Checkpoint(files)
    rows = _chunks(checkpoint["model.embed_tokens.weight"])
    if adapter and (adapter / GUIDES).exists():
        rows.append(Checkpoint([adapter / GUIDES])["guides"])
    np.save(folder / "embedding.npy", np.concatenate([stirred(chunk).astype(np.float16) for chunk in rows]))
    del rows
    with (folder / "weights.bin").open("wb") as weights:
        graph = Graph(weights)
        _Decoder(graph, shape, checkpoint).build()
    floats: dict[str, Shape] = {
        "embedded": ["new", shape.hidden],
        "cos": [1, "new", shape.head_size // 2],
        "sin": [1, "new", shape.head_size // 2],
        "mask": ["queries", "seen"],  # repeated for each of the heads that share a key
    }
    for layer in range(shape.layers):
        floats[f"keys{layer}"] = [shape.shared_heads, shape.head_size, "cached"]
        floats[f"values{layer}"] = [shape.shared_heads, "cached", shape.head_size]
    graph.save(folder / "model.onnx", floats, {"wanted": ["rows"], "split": [2]}, ["logits", "keys", "values"])


def _chunks(matrix: NDArray[np.floating]) -> list[NDArray[np.floating]]:
    return [matrix[at : at + CHUNK] for at in range(0, len(matrix), CHUNK)]


class _Decoder:
    def __init__(self, graph: Graph, shape: Llama, checkpoint: Checkpoint) -> None:
        self.graph, self.shape, self.checkpoint = graph, shape, checkpoint
        self.keys: list[str] = []
        self.values: list[str] = []
        self.zero = graph.constant(np.array(128, np.uint8))

    def build(self) -> None:
        graph, hidden = self.graph, "embedded"
        for layer in range(self.shape.layers):
            hidden = graph.op("Add", hidden, self.attention(hidden, layer))
            hidden = graph.op("Add", hidden, self.feed_forward(hidden, f"model.layers.{layer}"))
        head = "lm_head" if "lm_head.weight" in self.checkpoint else "model.embed_tokens"
        graph.op("Identity", self.reader(graph.op("Gather", hidden, "wanted"), "model.norm")(head), name="logits")
        graph.op("Concat", *self.keys, axis=0, name="keys")
        graph.op("Concat", *self.values, axis=0, name="values")

    def number(self, value: float) -> str:
        return self.graph.constant(np.array(value, np.float32))

    def product(self, coded: str, step: str, name: str, inward: Turn, outward: Turn | None) -> str:
        """A layer's weights, turned as its inputs are and as its outputs should be, times rows of integers."""
        weight = self.checkpoint[f"{name}.weight"]
        chunks = [quantize(inward(chunk)) for chunk in _chunks(outward(weight.T).T if outward else weight)]
        integers, scales = (np.concatenate(parts) for parts in zip(*chunks))
        given = coded, self.graph.constant(integers.T), step, self.graph.constant(scales), self.zero
        return self.graph.op("MatMulIntegerToFloat", *given, domain="com.microsoft")

    def biased(self, value: str, name: str, outward: Turn | None) -> str:
        if f"{name}.bias" not in self.checkpoint:
            return value
        bias = self.checkpoint[f"{name}.bias"].astype(np.float32)
        return self.graph.op("Add", value, self.graph.constant(outward(bias) if outward else bias))

    def reader(self, hidden: str, norm: str) -> Callable[..., str]:
        """Norm the stream and code it. The result applies a layer to that."""
        graph, step = self.graph, self.number(REACH / 127)
        gain = self.checkpoint[f"{norm}.weight"].astype(np.float32)
        normed = graph.op("RMSNormalization", hidden, graph.constant(np.ones_like(gain)), epsilon=self.shape.epsilon)
        coded = graph.op("QuantizeLinear", normed, step, self.zero)

        def read(name: str, outward: Turn | None = None) -> str:
            return self.biased(
                self.product(coded, step, name, lambda rows: stirred(rows * gain), outward), name, outward
            )

        return read

    def write(self, value: str, name: str, turn: Matrix) -> str:
        """A layer's addition to the stream, from rows turned by `turn`. Each is scaled alone, and affects no other."""
        graph, step = self.graph, self.number(1 / 127)
        peak = graph.op("ReduceMax", graph.op("Abs", value), graph.integers(1))
        peak = graph.op("Add", peak, self.number(1e-12))
        coded = graph.op("QuantizeLinear", graph.op("Div", value, peak), step, self.zero)
        product = self.product(coded, step, name, lambda rows: turned(rows, turn), stirred)
        return self.biased(graph.op("Mul", product, peak), name, stirred)

    def feed_forward(self, hidden: str, at: str) -> str:
        graph, read = self.graph, self.reader(hidden, f"{at}.post_attention_layernorm")
        gate = graph.op("QuickGelu", read(f"{at}.mlp.gate_proj"), alpha=1.0, domain="com.microsoft")
        gated = graph.op("Mul", gate, read(f"{at}.mlp.up_proj"))
        turn = hadamard(self.shape.inner)
        blocks = graph.op("MatMul", graph.reshape(gated, -1, len(turn)), graph.constant(turn))
        return self.write(graph.reshape(blocks, -1, self.shape.inner), f"{at}.mlp.down_proj", turn)

    def attention(self, hidden: str, layer: int) -> str:
        """Attend to the cache and to the new tokens apart, so that the cache is never copied."""
        graph, at = self.graph, f"model.layers.{layer}.self_attn"
        heads, shared, size = self.shape.heads, self.shape.shared_heads, self.shape.head_size
        read, turn = self.reader(hidden, f"model.layers.{layer}.input_layernorm"), hadamard(size)

        def by_head(value: str, count: int) -> str:
            return graph.op("Transpose", graph.reshape(value, 1, -1, count, size), perm=[0, 2, 1, 3])

        queries = graph.op("RotaryEmbedding", by_head(read(f"{at}.q_proj"), heads), "cos", "sin")
        keys = graph.op("RotaryEmbedding", by_head(read(f"{at}.k_proj"), shared), "cos", "sin")
        values = by_head(read(f"{at}.v_proj", lambda columns: turned(columns, turn)), shared)
        self.keys.append(keys)
        self.values.append(values)
        queries = graph.reshape(queries, 1, shared, -1, size)
        product = {"alpha": size**-0.5, "domain": "com.microsoft"}
        old = graph.op("FusedMatMul", queries, f"keys{layer}", **product)
        new = graph.op("FusedMatMul", queries, keys, transB=1, **product)
        shares = graph.op("Softmax", graph.op("Add", graph.op("Concat", old, new, axis=3), "mask"))
        old, new = graph.ops("Split", 2, shares, "split", axis=3)
        mixed = graph.op("Add", graph.op("MatMul", old, f"values{layer}"), graph.op("MatMul", new, values))
        by_token = graph.op("Transpose", graph.reshape(mixed, heads, -1, size), perm=[1, 0, 2])
        return self.write(graph.reshape(by_token, -1, heads * size), f"{at}.o_proj", turn)
