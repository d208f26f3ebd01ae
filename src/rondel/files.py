"""Reading and writing the user's files."""

import gzip
import os
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from io import TextIOWrapper
from pathlib import Path
from threading import get_native_id

from charset_normalizer import from_bytes

from rondel.errors import RondelError, require

MAX_BYTES = 64 * 2**20
MAX_PIECE = 4 * 2**20  # for a file, or a text, that holds one piece or form

StrPath = str | os.PathLike[str]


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
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    return None if match is None else str(match).removeprefix("\ufeff")


def stream_rows(path: Path, progress: Callable[[float], None] | None = None) -> Iterator[str]:
    """The rows of a JSON Lines file of any size, which may be gzipped. Each is decoded alone, and spoils no other."""
    try:
        with path.open("rb") as raw, gzip.open(raw) if path.suffix.lower() == ".gz" else nullcontext(raw) as file:
            wide, size = file.peek(2)[:2] in (BOM_UTF16_LE, BOM_UTF16_BE), path.stat().st_size or 1
            rows = TextIOWrapper(file, "utf_16" if wide else "latin_1", "replace")
            while row := rows.readline(MAX_BYTES):
                require(len(row) < MAX_BYTES, f"{path} has a row longer than the limit of {MAX_BYTES >> 20} MB")
                if progress:
                    progress(raw.tell() / size)
                yield row if wide or row.isascii() else decoded(row.encode("latin_1")) or "\ufffd"
    except (OSError, EOFError, zlib.error) as error:
        raise RondelError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def write_bytes(path: StrPath, content: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file():  # a pipe or a device cannot be swapped
            target.write_bytes(content)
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


def refuse_overwriting(output: StrPath, *inputs: object) -> None:
    """Fail before any work is done if `output` cannot be written, or is one of the inputs."""
    target = Path(output)
    try:
        if target.is_dir() or not target.parent.is_dir():
            raise RondelError(f"cannot write {output}: {'it is a' if target.is_dir() else 'there is no such'} folder")
        names = [Path(name) for name in inputs if isinstance(name, str | Path) and "\n" not in str(name)]
        if target.is_file() and any(os.path.isfile(name) and name.samefile(target) for name in names):
            raise RondelError(f"{output} is also an input; choose another name for the output")
    except OSError as error:
        raise RondelError(f"cannot write {output}: {error.strerror}") from error


def printable(text: str) -> str:
    """The text without control characters, which XML forbids and a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
