"""Reading and writing the user's files."""

import gzip
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from threading import get_native_id

from charset_normalizer import from_bytes

from rondel.errors import RondelError, require

MAX_BYTES = 64 * 2**20

StrPath = str | os.PathLike[str]


def read_bytes(path: StrPath) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RondelError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise RondelError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB")
    if not data:
        raise RondelError(f"{path} is empty")
    return data


def read_text(path: StrPath) -> str:
    """The text of a file, or an error that says why there is none."""
    data = read_bytes(path)
    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    text = str(decoded).removeprefix("\ufeff")
    if decoded is None or "\0" in text:
        raise RondelError(f"{path} is not a text file in UTF-8, Windows-1252, or UTF-16 with a byte-order mark")
    if not text.strip():
        raise RondelError(f"{path} is empty")
    return text


def stream_rows(path: Path) -> Iterator[str]:
    """The rows of a JSON Lines file of any size, which may be gzipped."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            while row := file.readline(MAX_BYTES):
                require(len(row) < MAX_BYTES, f"{path} has a row longer than the limit of {MAX_BYTES >> 20} MB")
                yield row
    except (OSError, EOFError, zlib.error) as error:
        raise RondelError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    except UnicodeDecodeError as error:
        raise RondelError(f"{path} is not in UTF-8, as JSON Lines must be") from error


def write_bytes(path: StrPath, content: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file():  # a pipe or a device cannot be swapped
            target.write_bytes(content)
            return
        target = target.resolve()
        draft = target.with_name(f".{target.name}.{get_native_id()}.tmp")
        try:
            draft.write_bytes(content)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RondelError(f"cannot write {path}: {error.strerror}") from error


def write_text(path: StrPath, text: str) -> None:
    write_bytes(path, text.encode())


def refuse_overwriting(output: StrPath, *inputs: object) -> None:
    """Fail before any work is done if `output` cannot be written, or is one of the inputs."""
    target = Path(output)
    try:
        if target.is_dir() or not target.parent.is_dir():
            raise RondelError(f"cannot write {output}: {'it is a' if target.is_dir() else 'there is no such'} folder")
        names = [Path(name) for name in inputs if isinstance(name, str | Path) and "\n" not in str(name)]
        if target.is_file() and any(name.is_file() and name.samefile(target) for name in names):
            raise RondelError(f"{output} is also an input; choose another name for the output")
    except OSError as error:
        raise RondelError(f"cannot write {output}: {error.strerror}") from error


def printable(text: str) -> str:
    """The text without control characters, which XML forbids and a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
