"""The folders of converted models. A folder appears only when it is complete, and is rebuilt if it is damaged."""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from rondel.errors import RondelError
from rondel.files import cache_folder

LAYOUT = 4  # part of each folder's name: raise it when conversion changes, so that older results are not used
CHECKSUMS = "checksums.json"

T = TypeVar("T")


def converted_folder(key: str) -> Path:
    return cache_folder() / "models" / f"{key}-v{LAYOUT}"


def converted_once(key: str, build: Callable[[Path], None], read: Callable[[Path], T]) -> T:
    folder = converted_folder(key)
    if _is_intact(folder):  # with no lock, so that the cache may be read-only
        return read(folder)
    from filelock import FileLock

    draft = Path(f"{folder}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not _is_intact(folder):
                if folder.exists():
                    logging.getLogger(__name__).warning("The model in %s is damaged; converting it again.", folder)
                older = (folder.with_name(f"{key}-v{layout}") for layout in range(1, LAYOUT))
                for stale in (folder, draft, *older):
                    shutil.rmtree(stale, ignore_errors=True)
                draft.mkdir()
                try:
                    build(draft)
                    checksums = {path.name: (_stamp(path), digest(path)) for path in draft.iterdir()}
                    (draft / CHECKSUMS).write_text(json.dumps(checksums), encoding="utf-8")
                    draft.rename(folder)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise RondelError(
            f"cannot write to the cache in {folder.parent}: {error.strerror or error}. "
            "RONDEL_CACHE can name another folder."
        ) from error
    return read(folder)


def _is_intact(folder: Path) -> bool:
    """Hashing is slow, so a file is hashed only if its size or time has changed."""
    try:
        files = json.loads((folder / CHECKSUMS).read_bytes()).items()
        intact = [_stamp(folder / name) == stamp or digest(folder / name) == sha for name, (stamp, sha) in files]
        return bool(intact) and all(intact)
    except (OSError, ValueError, TypeError, AttributeError):
        return False


def _stamp(path: Path) -> str:
    return f"{path.stat().st_size} {path.stat().st_mtime_ns}"


def digest(weights: Path) -> str:
    """A name for a file's content, wherever it is moved or copied."""
    with weights.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]
