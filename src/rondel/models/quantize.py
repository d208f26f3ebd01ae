"""Weights as 8-bit integers, in a form that the plain integer matrix product keeps accurate.

That product is much faster than the block-wise one, but has a single scale for each row of activations,
which a few huge channels would use up. So activations and weights are first multiplied by the same orthogonal matrix:
their product is unchanged, and each outlier is spread over many channels.
"""

from functools import cache
from math import gcd

import numpy as np
from numpy.typing import NDArray

BLOCK = 64

Matrix = NDArray[np.float32]


def hadamard(width: int) -> Matrix:
    """The orthogonal matrix that rotates each block of a row of `width` channels."""
    size = gcd(width, BLOCK)
    index = np.arange(size)
    signs = np.where(np.bitwise_count(index[:, None] & index) % 2, -1, 1)
    matrix: Matrix = (signs / np.sqrt(size)).astype(np.float32)
    return matrix


def rotate_blocks(rows: NDArray[np.floating], rotation: Matrix) -> Matrix:
    return (rows.astype(np.float32).reshape(-1, len(rotation)) @ rotation).reshape(rows.shape)


def rotate_rows(rows: NDArray[np.floating]) -> Matrix:
    """Rotate within blocks and then across them, so that each channel is spread evenly over the whole row."""
    signs, within, across = _row_rotation(rows.shape[-1])
    blocks = rotate_blocks(rows * signs, within).reshape(-1, len(across), len(within))
    return np.asarray(across @ blocks).reshape(rows.shape)


@cache
def _row_rotation(width: int) -> tuple[Matrix, Matrix, Matrix]:
    within = hadamard(width)
    index = np.arange(count := width // len(within)) + 0.5
    cosines = np.sqrt(2 / count) * np.cos(np.pi / count * index[:, None] * index)  # orthogonal, at any size
    return np.random.default_rng(0).choice([-1, 1], width).astype(np.float32), within, cosines.astype(np.float32)


def quantize(rows: Matrix) -> tuple[NDArray[np.int8], Matrix]:
    """The rows of an [outputs, inputs] matrix as integers, and each row's scale."""
    # A processor without VNNI adds each two neighbouring products in 16 bits. With activations up to 255,
    # that is exact so long as no two neighbouring weights add up to more than 128.
    pairs = np.abs(rows[:, :-1:2] + rows[:, 1::2]).max(1)
    scale = np.maximum(np.maximum(pairs, np.abs(rows).max(1)), 1e-12) / np.float32(127)
    return np.rint(rows / scale[:, None]).astype(np.int8), scale
