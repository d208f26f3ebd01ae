"""Weights as 8-bit integers, in a form that the plain integer matrix product keeps accurate.

That product is much faster than the block-wise one, but has a single scale for each row of activations,
which a few huge channels would use up. So both sides are first turned by the same Hadamard rotation: the
product is unchanged, and each outlier is spread over a block of channels.
"""

from math import gcd

import numpy as np
from numpy.typing import NDArray

BLOCK = 64


def rotation(inputs: int) -> NDArray[np.float32]:
    """The orthogonal matrix that turns each block of a row of `inputs` channels."""
    size = gcd(inputs, BLOCK)
    index = np.arange(size)
    signs = np.where(np.bitwise_count(index[:, None] & index) % 2, -1, 1)
    matrix: NDArray[np.float32] = (signs / np.sqrt(size)).astype(np.float32)
    return matrix


def quantize(weight: NDArray[np.floating]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """The rotated rows of an [outputs, inputs] matrix as integers, and each row's scale."""
    turn = rotation(weight.shape[1])
    rows = (weight.astype(np.float32).reshape(-1, len(turn)) @ turn).reshape(weight.shape)
    # A processor without VNNI adds each two neighbouring products in 16 bits. With activations up to 255,
    # that is exact so long as no two neighbouring weights add up to more than 128.
    pairs = np.abs(rows[:, ::2] + rows[:, 1::2]).max(1)
    scale = np.maximum(np.maximum(pairs, np.abs(rows).max(1)), 1e-12) / np.float32(127)
    return np.rint(rows / scale[:, None]).astype(np.int8), scale
