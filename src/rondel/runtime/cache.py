"""The folders of converted models. One that exists is whole, and one that has been harmed since is built again."""

import json
import logging
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from rondel.errors import RondelError
from rondel.runtime.source import cache_folder

LAYOUT = 2  # part of each folder's name: raise it when conversion changes
SEAL = "seal.json"

T = TypeVar("T")


def converted_folder(key: str) -> Path:
    return cache_folder() / "models" / f"{key}-v{LAYOUT}"


def converted_once(key: str, build: Callable[[Path], None], read: Callable[[Path], T]) -> T:
    folder = converted_folder(key)
    if _is_sealed(folder):  # with no lock, so that the cache may be read-only
        return read(folder)
    draft = Path(f"{folder}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not _is_sealed(folder):
                if folder.exists():
                    logging.getLogger(__name__).warning("The model in %s is damaged; converting it again.", folder)
                older = (folder.with_name(f"{key}-v{layout}") for layout in range(1, LAYOUT))
                for stale in (folder, draft, *older):
                    shutil.rmtree(stale, ignore_errors=True)
                draft.mkdir()
                try:
                    build(draft)
                    seal = {path.name: (_stamp(path), _checksum(path)) for path in draft.iterdir()}
                    (draft / SEAL).write_text(json.dumps(seal), encoding="utf-8")
                    draft.rename(folder)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise RondelError(
            f"cannot write to the cache in {folder.parent}: {error.strerror or error}. "
            "RONDEL_CACHE can name another folder."
        ) from error
    return read(folder)


def _is_sealed(folder: Path) -> bool:
    """Only a file that has been touched, or copied, is read through."""
    try:
        seal = json.loads((folder / SEAL).read_bytes()).items()
        return all(_stamp(folder / name) == stamp or _checksum(folder / name) == total for name, (stamp, total) in seal)
    except (OSError, ValueError, TypeError, AttributeError):
        return False


def _stamp(path: Path) -> str:
    return f"{path.stat().st_size} {path.stat().st_mtime_ns}"


def _checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while chunk := file.read(2**20):
            total = zlib.crc32(chunk, total)
    return total
