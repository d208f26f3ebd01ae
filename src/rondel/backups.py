"""Copies of the files and styles that Rondel saves over, kept for a while in the user's data folder."""

import logging
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from platformdirs import user_data_path

from rondel.errors import RondelError

MAX_DAYS = 30
MAX_BYTES = 10**9

log = logging.getLogger(__name__)


def keep_copies(paths: Sequence[Path], style: Path | None = None) -> None:
    """Copy files that are about to be replaced, or the parts of a `style`, into one new folder, and say where."""
    if not paths:
        return
    root, folder = user_data_path("rondel") / "replaced", None
    try:
        root.mkdir(0o700, parents=True, exist_ok=True)
        folder = Path(mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M%S-"), dir=root))
        for path in paths:
            if path.is_dir():
                shutil.copytree(path, folder / path.name, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(path, folder / path.name)
    except OSError as error:
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
        raise RondelError(
            f"cannot write {style or paths[0]} without losing what is there, as no copy of it can be kept in {root}: "
            f"{error.strerror or error}. Delete it first, or choose another name."
        ) from error
    for old, copy in [(style, folder)] if style else [(path, folder / path.name) for path in paths]:
        log.warning("Replacing %s. The old one is kept as %s", old, copy)
    with suppress(OSError):  # another run may be clearing the same folders
        _clear_old(root, folder)


def _clear_old(root: Path, latest: Path) -> None:
    """The `latest` copies stay, whatever their size."""
    held = {
        folder: [path.stat() for path in folder.rglob("*") if path.is_file()] or [folder.stat()]
        for folder in root.glob("????-??-??-*/")
    }
    made = {folder: max(file.st_mtime for file in files) for folder, files in held.items()}
    total = 0
    for folder in sorted(held, key=lambda folder: (folder != latest, -made[folder])):
        total += sum(file.st_size for file in held[folder])
        if folder != latest and (total > MAX_BYTES or time.time() - made[folder] > MAX_DAYS * 86400):
            shutil.rmtree(folder)
