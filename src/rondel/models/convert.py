"""Turn a Llama-family checkpoint into an 8-bit ONNX graph, one tensor at a time and without PyTorch.

The graph takes a flat list of new tokens. A mask says which cached tokens, and which of the new ones,
each may see, so the same graph reads a prompt and steps a tree of particles.

The residual stream is rotated by a fixed orthogonal matrix, from the embedding on. That leaves its norm as it was, so
the rotation and the norms' gains can be folded into the weights. A normalised row then has no outliers, and can be
quantized at a fixed scale.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rondel.errors import require
from rondel.models.checkpoint import Adapted, Checkpoint
from rondel.models.graph import Graph, Shape
from rondel.models.llama import Llama
from rondel.models.onnx_model import mask_name
from rondel.models.quantize import BLOCK, Matrix, hadamard, quantize, rotate_blocks, rotate_rows

GUIDES = "guides.safetensors"  # more rows for the embedding, which an adapter may bring
CHUNK = 4096  # rows worked on at once, to bound memory
CLIP = 4.0  # the largest channel of the normalised stream that is not clipped, in standard deviations
DEPTHS = (0.5, 0.67)  # shares of the layers, after which the stream is given out for a judge to read

Transform = Callable[[NDArray[np.floating]], Matrix]


def convert(shape: Llama, files: list[Path], folder: Path, adapter: Path | None = None) -> None:
    checkpoint = Adapted(files, adapter) if adapter else Checkpoint(files)
    embedding, head = "model.embed_tokens", "lm_head"
    if shape.tied_embeddings:  # either may stand for both; transformers does not tie two that were both saved
        embedding = embedding if f"{embedding}.weight" in checkpoint else head
        head = head if f"{head}.weight" in checkpoint else embedding
    rows = _chunks(checkpoint[f"{embedding}.weight"])
    if adapter and (adapter / GUIDES).exists():
        rows.append(Checkpoint([adapter / GUIDES])["guides"])
    np.save(folder / "embedding.npy", np.concatenate([rotate_rows(chunk).astype(np.float16) for chunk in rows]))
    del rows
    with (folder / "weights.bin").open("wb") as weights:
        graph = Graph(weights)
        _Decoder(graph, shape, checkpoint).build(head)
    floats: dict[str, Shape] = {
        "embedded": ["new", shape.hidden_size],
        "cos": [1, "new", shape.head_size // 2],
        "sin": [1, "new", shape.head_size // 2],
    }
    for layer, window in enumerate(shape.windows):
        floats[mask_name(window)] = ["queries", "seen"]  # repeated for each of the heads that share a key
        floats[f"keys{layer}"] = [shape.key_value_heads, shape.head_size, "cached"]
        floats[f"values{layer}"] = [shape.key_value_heads, "cached", shape.head_size]
    graph.save(
        folder / "model.onnx", floats, {"wanted": ["rows"], "split": [2]}, ["logits", "keys", "values", "states"]
    )


def _chunks(matrix: NDArray[np.floating]) -> list[NDArray[np.floating]]:
    return [matrix[at : at + CHUNK] for at in range(0, len(matrix), CHUNK)]


class _Decoder:
    def __init__(self, graph: Graph, shape: Llama, checkpoint: Checkpoint) -> None:
        self.graph, self.shape, self.checkpoint = graph, shape, checkpoint
        self.keys: list[str] = []
        self.values: list[str] = []
        self.zero_point = graph.constant(np.array(128, np.uint8))

    def build(self, head: str) -> None:
        graph, hidden, streams = self.graph, "embedded", []
        for layer in range(self.shape.layers):
            hidden = graph.op("Add", hidden, self.attention(hidden, layer))
            hidden = graph.op("Add", hidden, self.feed_forward(hidden, f"model.layers.{layer}"))
            streams.append(hidden)
        states = (self.normalised(streams[round(depth * len(streams)) - 1]) for depth in DEPTHS)
        graph.op("Concat", *states, axis=1, name="states")
        project = self.from_stream(graph.op("Gather", hidden, "wanted"), "model.norm")
        graph.op("Identity", project(head, self.shape.vocab_size), name="logits")
        graph.op("Concat", *self.keys, axis=0, name="keys")
        graph.op("Concat", *self.values, axis=0, name="values")

    def number(self, value: float) -> str:
        return self.graph.constant(np.array(value, np.float32))

    def weight(self, name: str, *expected: int) -> NDArray[np.floating]:
        weight = self.checkpoint[f"{name}.weight"]
        message = f"the model's {name} has the shape {weight.shape}, but its config.json calls for {expected}"
        require(weight.shape == expected, message)
        return weight

    def product(
        self, quantized: str, scale: str, weight: NDArray[np.floating], inputs: Transform, outputs: Transform | None
    ) -> str:
        """Multiply by a weight, which is first rotated as its inputs are, and as its outputs should be."""
        chunks = [quantize(inputs(chunk)) for chunk in _chunks(outputs(weight.T).T if outputs else weight)]
        integers, scales = (np.concatenate(parts) for parts in zip(*chunks))
        given = quantized, self.graph.constant(integers.T), scale, self.graph.constant(scales), self.zero_point
        return self.graph.op("MatMulIntegerToFloat", *given, domain="com.microsoft")

    def add_bias(self, value: str, name: str, outputs: Transform | None) -> str:
        """As in transformers, a bias counts only if the config calls for it, and a missing one is zero."""
        if not name.endswith(self.shape.biased) or f"{name}.bias" not in self.checkpoint:
            return value
        bias = self.checkpoint[f"{name}.bias"].astype(np.float32)
        return self.graph.op("Add", value, self.graph.constant(outputs(bias) if outputs else bias))

    def normalised(self, hidden: str) -> str:
        ones = self.graph.constant(np.ones(self.shape.hidden_size, np.float32))
        return self.graph.op("RMSNormalization", hidden, ones, epsilon=self.shape.norm_epsilon)

    def from_stream(self, hidden: str, norm: str) -> Callable[..., str]:
        """Normalise and quantize the residual stream once, and return a function that applies a projection to it."""
        graph, scale = self.graph, self.number(CLIP / 127)
        gain = self.weight(norm, self.shape.hidden_size).astype(np.float32)
        quantized = graph.op("QuantizeLinear", self.normalised(hidden), scale, self.zero_point)

        def project(name: str, width: int, outputs: Transform | None = None) -> str:
            weight = self.weight(name, width, len(gain))
            product = self.product(quantized, scale, weight, lambda rows: rotate_rows(rows * gain), outputs)
            return self.add_bias(product, name, outputs)

        return project

    def to_stream(self, value: str, name: str, width: int, inputs: Transform) -> str:
        """Project back to the residual stream. Each row has its own scale, so that no token affects another."""
        graph, scale = self.graph, self.number(1 / 127)
        peak = graph.op("ReduceMax", graph.op("Abs", value), graph.integers(1))
        peak = graph.op("Add", peak, self.number(1e-12))
        quantized = graph.op("QuantizeLinear", graph.op("Div", value, peak), scale, self.zero_point)
        product = self.product(quantized, scale, self.weight(name, self.shape.hidden_size, width), inputs, rotate_rows)
        return self.add_bias(graph.op("Mul", product, peak), name, rotate_rows)

    def feed_forward(self, hidden: str, at: str) -> str:
        graph, width, rotation = self.graph, self.shape.intermediate_size, hadamard(BLOCK)
        project = self.from_stream(hidden, f"{at}.post_attention_layernorm")
        gate = graph.op("QuickGelu", project(f"{at}.mlp.gate_proj", width), alpha=1.0, domain="com.microsoft")
        gated = graph.op("Mul", gate, project(f"{at}.mlp.up_proj", width))
        if padding := -width % BLOCK:  # smaller blocks would not spread this layer's outliers, which are the largest
            gated = graph.op("Pad", gated, graph.integers(0, 0, 0, padding))
        blocks = graph.op("MatMul", graph.reshape(gated, -1, BLOCK), graph.constant(rotation))

        def rotate(rows: NDArray[np.floating]) -> Matrix:
            return rotate_blocks(np.pad(rows, [(0, 0), (0, padding)]), rotation)

        return self.to_stream(graph.reshape(blocks, -1, width + padding), f"{at}.mlp.down_proj", width, rotate)

    def attention(self, hidden: str, layer: int) -> str:
        """Attend to the cache and to the new tokens apart, so that the cache is never copied."""
        graph, at = self.graph, f"model.layers.{layer}.self_attn"
        heads, groups, size = self.shape.heads, self.shape.key_value_heads, self.shape.head_size
        project = self.from_stream(hidden, f"model.layers.{layer}.input_layernorm")
        rotate = partial(rotate_blocks, rotation=hadamard(size))

        def by_head(name: str, count: int, outputs: Transform | None = None) -> str:
            value = project(f"{at}.{name}", count * size, outputs)
            return graph.op("Transpose", graph.reshape(value, 1, -1, count, size), perm=[0, 2, 1, 3])

        queries, keys = (
            graph.op("RotaryEmbedding", value, "cos", "sin") if self.shape.rotary[layer] else value
            for value in map(by_head, ("q_proj", "k_proj"), (heads, groups))
        )
        values = by_head("v_proj", groups, rotate)
        self.keys.append(keys)
        self.values.append(values)
        queries = graph.reshape(queries, 1, groups, -1, size)
        product = {"alpha": size**-0.5, "domain": "com.microsoft"}
        old = graph.op("FusedMatMul", queries, f"keys{layer}", **product)
        new = graph.op("FusedMatMul", queries, keys, transB=1, **product)
        scores = graph.op("Add", graph.op("Concat", old, new, axis=3), mask_name(self.shape.windows[layer]))
        old, new = graph.ops("Split", 2, graph.op("Softmax", scores), "split", axis=3)
        mixed = graph.op("Add", graph.op("MatMul", old, f"values{layer}"), graph.op("MatMul", new, values))
        by_token = graph.op("Transpose", graph.reshape(mixed, heads, -1, size), perm=[1, 0, 2])
        return self.to_stream(graph.reshape(by_token, -1, heads * size), f"{at}.o_proj", heads * size, rotate)
