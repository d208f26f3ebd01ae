"""Pretrained networks for transformers, fetched and saved so that nothing is ever unpickled or run."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from rondel.files import write_text
from rondel.models.load import read_tokenizer
from rondel.models.source import Source, load_or_download_again
from rondel.models.torch_model import device, read_network

UNSCORED = -100


def load_pretrained(auto_class: Any, name: str | Path) -> tuple[Any, Any]:
    """A network and its `tokenizers.Tokenizer`."""

    def load(source: Source) -> tuple[Any, Any]:
        tokenizer = read_tokenizer(source.file("tokenizer.json"))
        return read_network(auto_class, source), tokenizer

    return load_or_download_again(str(name), load)


def save_pretrained(network: Any, folder: Path, tokenizer: Any = None) -> None:
    """The folder gets its name only when it is complete, so that an interrupted save is not taken for a model."""
    draft = folder.with_name(f"{folder.name}.checkpoint-folder")
    try:
        network.save_pretrained(draft)
    except SafetensorError as error:  # what safetensors raises for a full disk
        raise OSError(str(error)) from error
    (draft / "README.md").unlink(missing_ok=True)
    if (config := draft / "adapter_config.json").exists():  # it names a folder on this machine, and may be shared
        write_text(config, json.dumps(json.loads(config.read_bytes()) | {"base_model_name_or_path": None}, indent=2))
    if tokenizer:
        tokenizer.save(str(draft / "tokenizer.json"))
    draft.rename(folder)


def padded(rows: Sequence[Sequence[int]], value: int = 0) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value).to(device())


class Causal(nn.Module):
    """The loss of a causal model on rows that are padded at the end."""

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: Tensor, labels: Tensor, reduction: str = "mean") -> Tensor:
        logits = self.network(tokens[:, :-1], use_cache=False).logits
        return nn.functional.cross_entropy(logits.flatten(0, 1), labels[:, 1:].flatten(), reduction=reduction)
