"""Load a language model on the fastest back end that can run it."""

import hashlib
import logging
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock
from tokenizers import Tokenizer

from rondel.decoding import Model
from rondel.errors import RondelError, require, require_extra
from rondel.parallel import THREADS, cores
from rondel.runtime.llama import Llama
from rondel.runtime.source import Source, cache_folder

# Part of a converted model's folder name: raise it when conversion changes.
LAYOUT = 2

T = TypeVar("T")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LanguageModel:
    """`size` is the number of logits, and `window` the most tokens that the model can attend to."""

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
        from rondel.runtime.onnx_model import OnnxModel

        if isinstance(self.network, OnnxModel) and min(count, THREADS) >= cores() / 2 and count > 1:
            return replace(self, network=self.network.single_threaded())
        return self


def load_model(name: str, adapter: Path | None = None) -> LanguageModel:
    """Llama-family models are converted once, with any `adapter`, and run on ONNX Runtime. Others need transformers."""
    source = Source(name)
    key = source.key + (f"-{digest(adapter / 'adapter_model.safetensors')}" if adapter else "")
    if not converted_folder(key).is_dir() and not Llama.describes(source.config()):
        require(adapter is None, f"{name} is not a Llama-family model, and so cannot take a style")
        return _through_transformers(source)
    return converted_once(key, partial(_convert, source, adapter), _converted)


def digest(weights: Path) -> str:
    """A name in the cache for weights that may be moved or copied."""
    with weights.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


def converted_folder(key: str) -> Path:
    return cache_folder() / "models" / f"{key}-v{LAYOUT}"


def converted_once(key: str, build: Callable[[Path], None], read: Callable[[Path], T]) -> T:
    """Read a folder of the cache. It is built under another name, so that one that exists is always whole."""
    folder = converted_folder(key)
    draft = Path(f"{folder}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if folder.is_dir():
                try:
                    return read(folder)
                except Exception:  # ONNX Runtime and tokenizers raise bare Exceptions
                    log.warning("The cached model in %s is damaged; converting it again.", folder)
                    shutil.rmtree(folder)
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                build(draft)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
            return read(folder)
    except OSError as error:
        raise RondelError(
            f"cannot write to the cache in {folder.parent}: {error.strerror or error}. "
            "RONDEL_CACHE can name another folder."
        ) from error


def _convert(source: Source, adapter: Path | None, folder: Path) -> None:
    from rondel.runtime.convert import convert

    log.info(
        "Fetching %s and converting it to 8 bits. This happens once%s.",
        source.name,
        " for each adapter" * bool(adapter),
    )
    tokenizer = read_tokenizer(source.file("tokenizer.json"))
    weights = source.weights()
    shutil.copyfile(source.file("config.json"), folder / "config.json")
    (folder / "tokenizer.json").write_text(tokenizer.to_str(), encoding="utf-8")
    convert(Llama.from_config(source.config()), weights, folder, adapter)


def _converted(folder: Path) -> LanguageModel:
    from rondel.runtime.onnx_model import OnnxModel

    shape = Llama.from_config(Source(str(folder)).config())
    tokenizer = read_tokenizer(folder / "tokenizer.json")
    return LanguageModel(OnnxModel(folder, shape), tokenizer, shape.vocabulary, shape.window, opening_tokens(tokenizer))


def _through_transformers(source: Source) -> LanguageModel:
    require_extra("train", f"{source.name} is not a Llama-family model, so it", "torch", "transformers")
    from rondel.runtime.torch_model import TorchModel

    tokenizer = read_tokenizer(source.file("tokenizer.json"))
    source.weights()  # downloaded here, where a failure gets a clear message
    network = TorchModel(source.file("config.json").parent)
    return LanguageModel(network, tokenizer, network.size, network.window, opening_tokens(tokenizer))


def read_tokenizer(path: Path) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:
        raise RondelError(f"cannot read the tokenizer {path}: {error}") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "<|endoftext|>" in a topic stays text
    return tokenizer


def opening_tokens(tokenizer: Tokenizer) -> tuple[int, ...]:
    """The tokens that the tokenizer puts before any text."""
    sample = tokenizer.encode("a")
    return tuple(sample.ids[: sample.special_tokens_mask.index(0)])
