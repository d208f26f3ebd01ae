"""Arrays about the writer's words, which take seconds to build and so are kept in the user's cache."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rondel.errors import RondelError
from rondel.files import cache_folder, write_bytes

Arrays = dict[str, NDArray[Any]]


@cache
def _fingerprint() -> bytes:
    """Changes with any code or table that the arrays might be made from."""
    here, digest = Path(__file__).parent, hashlib.sha256()
    for path in sorted([*here.glob("*"), *(here.parents[1] / "languages").rglob("*")]):
        if path.suffix in (".py", ".gz", ".npz"):
            digest.update(path.read_bytes())
    return digest.digest()


def cached_arrays(name: str, source: str, build: Callable[[], Arrays]) -> Arrays:
    """The arrays that `build` makes from `source`. A file that is stale, damaged or incomplete is built again."""
    path = cache_folder() / "words" / f"{name}-{hashlib.sha256(source.encode()).hexdigest()[:12]}.npz"
    with suppress(Exception), np.load(path) as stored:  # NumPy and zipfile raise many kinds for a damaged file
        arrays = {key: stored[key] for key in stored.files}
        if arrays.pop("seal").tobytes() == _seal(arrays):
            return arrays
    arrays, content = build(), BytesIO()
    np.savez(content, allow_pickle=False, seal=np.frombuffer(_seal(arrays), np.uint8), **arrays)
    with suppress(OSError, RondelError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, content.getvalue())
    return arrays


def _seal(arrays: Arrays) -> bytes:
    return _fingerprint() + " ".join(sorted(arrays)).encode()
