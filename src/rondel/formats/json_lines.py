"""The one reader of JSON Lines."""

import gzip
import json
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from rondel.errors import RondelError, require
from rondel.files import MAX_BYTES, decoded
from rondel.parallel import Progress


def read_rows(source: Path | str, progress: Progress | None = None) -> Iterator[tuple[int, Any]]:
    """The number and value of each row of a file or a text. A row that is not JSON has the value None.

    A file may be gzipped, and of any size, as it is read only as far as its rows are wanted.
    """
    lines: Iterable[str] = source.split("\n") if isinstance(source, str) else _stream(source, progress)
    for number, line in enumerate(lines, 1):
        try:
            yield from [(number, json.loads(line))] if line.strip() else ()
        except (ValueError, RecursionError):
            yield number, None


def _stream(path: Path, progress: Progress | None) -> Iterator[str]:
    """Each row is decoded alone, so that a bad byte spoils no other."""
    try:
        with path.open("rb") as raw, gzip.open(raw) if path.suffix.lower() == ".gz" else nullcontext(raw) as file:
            wide, size = file.peek(2)[:2] in (BOM_UTF16_LE, BOM_UTF16_BE), path.stat().st_size
            rows = TextIOWrapper(file, "utf_16" if wide else "latin_1", "replace")
            while row := rows.readline(MAX_BYTES):
                require(len(row) < MAX_BYTES, f"{path} has a row longer than the limit of {MAX_BYTES >> 20} MB")
                if progress and size:
                    progress(raw.tell() / size)
                yield row if wide or row.isascii() else decoded(row.encode("latin_1")) or "\ufffd"
    except (OSError, EOFError, zlib.error) as error:
        raise RondelError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
