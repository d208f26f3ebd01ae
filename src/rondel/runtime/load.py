"""Load a language model on the fastest back end that can run it."""

import logging
import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock
from tokenizers import Tokenizer

from rondel.decoding import Model
from rondel.errors import RondelError
from rondel.runtime.llama import Llama
from rondel.runtime.source import Source, cache_folder

# Part of a converted model's folder name: raise it when conversion changes.
LAYOUT = 1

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


def load_model(name: str) -> LanguageModel:
    """Llama-family models are converted once and run on ONNX Runtime; others need transformers."""
    source = Source(name)
    folder = cache_folder() / "models" / f"{source.key}-v{LAYOUT}"
    if not folder.is_dir() and not Llama.describes(source.config()):
        return _through_transformers(source)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if folder.is_dir():
                try:
                    return _converted(folder)
                except Exception:  # ONNX Runtime and tokenizers raise bare Exceptions
                    log.warning("The cached copy of %s is damaged; converting it again.", name)
                    shutil.rmtree(folder)
            _convert(source, folder)
            return _converted(folder)
    except OSError as error:
        raise RondelError(
            f"cannot write to the cache in {folder.parent}: {error.strerror or error}. "
            "RONDEL_CACHE can name another folder."
        ) from error


def _convert(source: Source, folder: Path) -> None:
    """Build the folder under another name, so that one that exists is always whole."""
    from rondel.runtime.convert import convert

    log.info("Fetching %s and converting it to 8 bits. This happens once.", source.name)
    tokenizer = _tokenizer(source.file("tokenizer.json"))
    weights = source.weights()
    draft = Path(f"{folder}.partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        shutil.copyfile(source.file("config.json"), draft / "config.json")
        (draft / "tokenizer.json").write_text(tokenizer.to_str(), encoding="utf-8")
        convert(Llama.from_config(source.config()), weights, draft)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _converted(folder: Path) -> LanguageModel:
    from rondel.runtime.onnx_model import OnnxModel

    shape = Llama.from_config(Source(str(folder)).config())
    tokenizer = _tokenizer(folder / "tokenizer.json")
    return LanguageModel(OnnxModel(folder, shape), tokenizer, shape.vocabulary, shape.window, _opening(tokenizer))


def _through_transformers(source: Source) -> LanguageModel:
    if not (find_spec("torch") and find_spec("transformers")):
        raise RondelError(
            f"{source.name} is not a Llama-family model, so it needs PyTorch and transformers. "
            "In Rondel's folder, run: pip install '.[train]'"
        )
    from rondel.runtime.torch_model import TorchModel

    tokenizer = _tokenizer(source.file("tokenizer.json"))
    source.weights()  # downloaded here, where a failure gets a clear message
    network = TorchModel(source.file("config.json").parent)
    return LanguageModel(network, tokenizer, network.size, network.window, _opening(tokenizer))


def _tokenizer(path: Path) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:
        raise RondelError(f"cannot read the tokenizer {path}: {error}") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "<|endoftext|>" in a topic stays text
    return tokenizer


def _opening(tokenizer: Tokenizer) -> tuple[int, ...]:
    """The tokens that the tokenizer puts before any text."""
    sample = tokenizer.encode("a")
    return tuple(sample.ids[: sample.special_tokens_mask.index(0)])
