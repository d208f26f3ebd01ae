"""Read a model's tensors one at a time, with any adapter merged in."""

import json
from pathlib import Path

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from rondel.errors import RondelError, require
from rondel.models.source import DamagedModel


class Checkpoint:
    def __init__(self, files: list[Path]) -> None:
        self._files: dict[str, Path] = {}
        for path in files:
            try:
                with safe_open(path, "np") as tensors:
                    self._files |= dict.fromkeys(tensors.keys(), path)
            except SafetensorError as error:
                raise DamagedModel(f"the weights in {path} are damaged") from error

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
