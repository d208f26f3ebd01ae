"""Load a language model on the fastest back end that can run it."""

import logging
import shutil
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from rondel.decoding import Model
from rondel.errors import require, require_extra
from rondel.models.cache import converted_folder, converted_once, digest
from rondel.models.llama import Llama, unsupported
from rondel.models.source import DamagedModel, Source, load_or_download_again
from rondel.parallel import THREADS, cores

LARGE = 2  # GB of a download that a program is told of, as the command always is

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LanguageModel:
    """`size` is the number of logits, and `window` the most tokens that a text may have."""

    network: Model[Any]
    tokenizer: Tokenizer
    size: int
    window: int
    opening: tuple[int, ...]

    def encode(self, text: str) -> list[int]:
        """The tokens of a new document."""
        return [*self.opening, *self.tokenizer.encode(text, add_special_tokens=False).ids]

    def for_pieces(self, count: int) -> "LanguageModel":
        """The model as it should run when so many pieces are written side by side."""
        from rondel.models.onnx_model import OnnxModel

        if isinstance(self.network, OnnxModel) and min(count, THREADS) >= cores() / 2 and count > 1:
            return replace(self, network=self.network.single_threaded())
        return self


def load_model(name: str, adapter: Path | None = None) -> LanguageModel:
    """Llama-family models are converted once, with any `adapter`, and run on ONNX Runtime. Others need transformers."""
    return load_or_download_again(name, partial(_load, adapter=adapter))


def _load(source: Source, adapter: Path | None) -> LanguageModel:
    # The key has no commit in it, so that a converted model needs neither the network nor its download.
    key = source.key + (f"-{digest(adapter / 'adapter_model.safetensors')}" if adapter else "")
    if not converted_folder(key).is_dir() and (setting := unsupported(source.config())):
        reason = f"{source.name} has {setting}, which only transformers can run, so it"
        require(adapter is None, f"{reason} cannot take a style")
        require_extra("train", reason, "torch", "transformers")
        return _through_transformers(source)
    return converted_once(key, partial(_convert, source, adapter), _read_converted)


def _convert(source: Source, adapter: Path | None, folder: Path) -> None:
    from rondel.models.convert import convert

    shape = Llama.from_config(source.config())  # before the weights, so that a bad config costs no download
    size = 2 * shape.weights / 1e9  # GB, at the usual 16 bits
    log.log(
        logging.WARNING if size > LARGE else logging.INFO,
        "Fetching %s (%.1f GB) and converting it to 8 bits. This happens once%s.",
        source.name,
        size,
        " for each adapter" * bool(adapter),
    )
    tokenizer = read_tokenizer(source.file("tokenizer.json"))
    weights = source.weights()
    shutil.copyfile(source.file("config.json"), folder / "config.json")
    (folder / "tokenizer.json").write_text(tokenizer.to_str(), encoding="utf-8")
    convert(shape, weights, folder, adapter)


def _read_converted(folder: Path) -> LanguageModel:
    from rondel.models.onnx_model import OnnxModel

    shape = Llama.from_config(Source(str(folder)).config())
    tokenizer = read_tokenizer(folder / "tokenizer.json")
    network = OnnxModel(folder, shape)
    return LanguageModel(network, tokenizer, shape.vocab_size, shape.max_positions, opening_tokens(tokenizer))


def _through_transformers(source: Source) -> LanguageModel:
    from rondel.models.torch_model import TorchModel

    tokenizer = read_tokenizer(source.file("tokenizer.json"))
    network = TorchModel(source)
    return LanguageModel(network, tokenizer, network.size, network.window, opening_tokens(tokenizer))


def read_tokenizer(path: Path) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:
        raise DamagedModel(f"cannot read the tokenizer {path}: {error}") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "<|endoftext|>" in a topic stays text
    return tokenizer


def opening_tokens(tokenizer: Tokenizer) -> tuple[int, ...]:
    """The tokens that the tokenizer puts before any text."""
    sample = tokenizer.encode("a")
    return tuple(sample.ids[: sample.special_tokens_mask.index(0)])
