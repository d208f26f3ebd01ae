"""Frozen layers that multiply in 8 bits, forwards and backwards. Without bfloat16, a processor does that twice as fast.

As in a converted model, rows and weights are rotated alike, so that a few huge channels do not use up a row's scale.
"""

from typing import Any

import torch
from torch import Tensor, nn

from rondel.models.quantize import hadamard, quantize, rotate_blocks


class Product:
    """Multiplies rows by the transpose of an [outputs, inputs] matrix."""

    def __init__(self, weight: Tensor) -> None:
        rotation = hadamard(weight.shape[1])
        integers, scales = map(torch.from_numpy, quantize(rotate_blocks(weight.float().numpy(), rotation)))
        self._rotation, self._scales = torch.from_numpy(rotation).to(weight.dtype), scales
        self._zeros = torch.zeros(len(scales), dtype=torch.long)
        self._packed = torch.ops.onednn.qlinear_prepack(integers, None)

    def __call__(self, rows: Tensor) -> Tensor:
        rows = rows.to(self._rotation.dtype)
        rotated = (rows.reshape(-1, len(self._rotation)) @ self._rotation).view(-1, rows.shape[-1])
        step = torch.maximum(rotated.amax(1, keepdim=True), -rotated.amin(1, keepdim=True)).clamp_(min=1e-20) / 126
        integers = rotated.div_(step).round_().add_(128).to(torch.uint8)
        weights = self._packed, self._scales, self._zeros, None
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, 128, *weights, 1.0, 0, rows.dtype, "none", [], ""
        )
        return product.mul_(step).view(*rows.shape[:-1], -1)


class _Through(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, there: Product, back: Product) -> Tensor:
        context.back = back
        return there(rows)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.back(gradients[0]), None, None


def in_eight_bits(layer: nn.Linear) -> None:
    """The layer, which must have no bias, gives up its weights."""
    there, back = Product(layer.weight.data), Product(layer.weight.data.T.contiguous())
    layer.weight.data = layer.weight.data.new_empty(0, 0)
    vars(layer)["forward"] = lambda rows: _Through.apply(rows, there, back)  # type: ignore[no-untyped-call]
