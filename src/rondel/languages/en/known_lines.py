"""Lines that have been written before, and that the writer therefore may not write. Only their hashes ship."""

import zlib
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from rondel.languages.en.tables import DATA

KNOWN = DATA / "known_lines.npz"
BITS = 28  # so that about one new line in 400 is taken for an old one


def is_known(keys: Sequence[str]) -> bool:
    hashes, wanted = _hashes(), np.uint32(_hash(keys))
    return bool(hashes[min(int(hashes.searchsorted(wanted)), len(hashes) - 1)] == wanted)


def save_known(lines: Iterable[Sequence[str]]) -> None:
    """As the gaps between the sorted hashes, which are small."""
    np.savez_compressed(KNOWN, gaps=np.diff(sorted(set(map(_hash, lines))), prepend=0).astype(np.uint16))


def _hash(keys: Sequence[str]) -> int:
    return zlib.crc32(" ".join(keys).encode()) >> (32 - BITS)


@cache
def _hashes() -> NDArray[np.uint32]:
    with np.load(KNOWN) as stored:
        return np.asarray(stored["gaps"].cumsum(dtype=np.uint32))
