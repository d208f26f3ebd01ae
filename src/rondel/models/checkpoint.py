"""Read a model's tensors one at a time, with any adapter merged in."""

import json
from pathlib import Path

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from rondel.errors import require
from rondel.models.source import DamagedModel


class Checkpoint:
    """A name is found with or without the prefix "model.", which a model that was saved without its head lacks."""

    def __init__(self, files: list[Path]) -> None:
        self._places: dict[str, tuple[Path, str]] = {}
        for path in files:
            try:
                with safe_open(path, "np") as tensors:
                    names = tensors.keys()
            except SafetensorError as error:
                raise DamagedModel(f"the weights in {path} are damaged") from error
            self._places |= {name.removeprefix("model."): (path, name) for name in names}

    def __contains__(self, name: str) -> bool:
        return name.removeprefix("model.") in self._places

    def __getitem__(self, name: str) -> NDArray[np.floating]:
        require(name in self, f"the model's weights lack {name}, which its config.json calls for")
        path, saved_name = self._places[name.removeprefix("model.")]
        # Opened anew each time, or the pages of the whole file would stay in memory.
        with safe_open(path, "np") as tensors:
            return np.asarray(tensors.get_tensor(saved_name))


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
