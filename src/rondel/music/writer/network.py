"""The melody transformer on ONNX Runtime: the one that ships, or a style's."""

from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from rondel.models.cache import converted_once, digest
from rondel.models.llama import Llama
from rondel.models.onnx_model import OnnxModel
from rondel.music.rhythms import DATA
from rondel.music.writer.features import TOKENS
from rondel.style import MELODY_WEIGHTS

SHAPE: dict[str, Any] = {
    "hidden_size": 128,
    "intermediate_size": 256,
    "num_hidden_layers": 4,
    "num_attention_heads": 4,
    "max_position_embeddings": 8192,
}
LLAMA = Llama.from_config(SHAPE | {"vocab_size": TOKENS})


@lru_cache(maxsize=4)
def network(folder: Path = DATA) -> OnnxModel:
    """A style keeps plain weights, which outlast any change to the graph, and they are converted into the cache."""
    read = partial(OnnxModel, shape=LLAMA, threads=1)
    if folder == DATA:
        return read(DATA / "model")
    from rondel.models.convert import convert

    return converted_once(
        f"melody-{digest(folder / MELODY_WEIGHTS)}", partial(convert, LLAMA, [folder / MELODY_WEIGHTS]), read
    )
