"""Reading and writing the user's files."""

import os
import re
import sys
from pathlib import Path
from threading import get_native_id

from charset_normalizer import from_bytes
from platformdirs import user_cache_path

from rondel.errors import RondelError

MAX_BYTES = 64 * 2**20
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # of those in which a file is valid, the first is taken
MAX_PIECE = 4 * 2**20  # for a file, or a text, that holds one piece or form

StrPath = str | os.PathLike[str]

# Control characters other than the tab and the line feed, and the marks that reorder a line on the screen.
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# A terminal's codes, whole (ECMA-48): for colour and movement; strings, such as a window's title; and the short ones.
_ESCAPE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"
    r"|(?:\x1b[]PX^_]|\x9d)[^\x07\x1b\x9c\x9d\n]*(?:\x07|\x1b\\|\x9c)"
    r"|\x1b(?:[(-+][0-~]|[78=>c])"
)


def cache_folder() -> Path:
    return Path(os.environ.get("RONDEL_CACHE") or user_cache_path("rondel"))


def read_bytes(path: StrPath, limit: int = MAX_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise RondelError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limit:
        raise RondelError(f"{path} is larger than the limit of {limit >> 20} MB")
    if not data:
        raise RondelError(f"{path} is empty")
    return data


def read_text(path: StrPath, limit: int = MAX_BYTES) -> str:
    """The text of a file, or an error that says why there is none."""
    if (text := decoded(read_bytes(path, limit))) is None or "\0" in text:
        raise RondelError(f"{path} is not a text file in UTF-8, Windows-1252, or UTF-16 with a byte-order mark")
    if not text.strip():
        raise RondelError(f"{path} is empty")
    return text


def decoded(data: bytes) -> str | None:
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0)
    match = min(matches, key=lambda one: ENCODINGS.index(one.encoding), default=None)
    return None if match is None else str(match).removeprefix("\ufeff")


def write_bytes(path: StrPath, content: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole. A device or a pipe is written to."""
    target = Path(path)
    try:
        if is_stream(target):
            sys.stdout.flush()
            descriptor = _descriptor(target)
            with target.open("ab") if descriptor is None else os.fdopen(descriptor, "wb", closefd=False) as file:
                file.write(content)
            return
        target = Path(os.path.realpath(target))
        draft = target.with_name(f".{target.name}.{get_native_id()}.tmp")
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RondelError(f"cannot write {path}: {error.strerror}") from error


def write_text(path: StrPath, text: str) -> None:
    write_bytes(path, text.encode())


def is_stream(path: Path) -> bool:
    """Whether it is a device, a pipe, or a name such as /dev/stdout for a file that is already open."""
    return _descriptor(path) is not None or (os.path.exists(path) and not path.is_file() and not path.is_dir())


def _descriptor(path: Path) -> int | None:
    for _ in range(40):  # as many links as Linux follows
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def without_controls(text: str) -> str:
    """The text as a terminal would show it, with its tabs and line feeds and none of its escape codes."""
    return CONTROL.sub(lambda found: " " * found[0].isspace(), _ESCAPE.sub("", text))


def printable(text: str) -> str:
    """The text on one line, with nothing that XML forbids or that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in _ESCAPE.sub("", text))
