"""Read whatever a source holds: poems or tunes, one or many."""

import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from rondel.errors import RondelError, Skip, require, tried
from rondel.files import read_text, stream_rows
from rondel.formats import READABLE, read_tunes
from rondel.formats.gutenberg import is_gutenberg, passages
from rondel.formats.poems import PoemSource, from_json, read_poems
from rondel.formats.rows import from_row
from rondel.music.tune import Tune
from rondel.verse.poem import Poem

Source = PoemSource | Tune
Piece = Poem | Tune
ROWS = (".jsonl", ".ndjson", ".json", ".gz")


def pieces(
    source: Source, *, track: str | int | None = None, skip: Skip | None = None, text: str = "",
    progress: Callable[[float], None] | None = None,
) -> Iterator[tuple[str, Piece]]:  # fmt: skip
    """Each poem or tune in a file, after the words that place it in a message. JSON Lines are read as they are wanted.

    `skip` is told of each broken piece of a collection, which otherwise raises. `text` is the file's content, if that
    has been read already. `progress` is told the share of a JSON Lines file that has been read.
    """
    if isinstance(source, Tune):
        return read_tunes(source)
    if not isinstance(source, str | os.PathLike):
        return read_poems(source, skip=skip)
    inline = isinstance(source, str) and "\n" in source
    if not inline and Path(source).suffix.lower() in READABLE:
        return read_tunes(source, track, skip=skip)
    if not inline and not text and Path(source).suffix.lower() in ROWS and os.path.isfile(source):
        return _rows(Path(source), skip, progress)
    text = str(source) if inline else text or read_text(source)  # only once, as it may be a pipe
    if is_music(text.lstrip()):
        return read_tunes(source, track, skip=skip, text=text)
    return read_poems(source, skip=skip, text=text)


def _rows(path: Path, skip: Skip | None, progress: Callable[[float], None] | None) -> Iterator[tuple[str, Piece]]:
    rows = ((number, row) for number, row in enumerate(stream_rows(path, progress), 1) if row.strip())
    if (first := next(rows, None)) is None:
        raise RondelError(f"{path} is empty")
    if is_gutenberg(first[1]):
        found = passages(row for _, row in chain([first], rows))
        yield from ((f"{path}, passage {number}: ", poem) for number, poem in enumerate(found, 1))
        return
    for number, row in chain([first], rows):
        yield from tried(f"{path}, row {number}: ", partial(_from_row, row), skip)


def _from_row(row: str) -> Piece:
    return from_row(row) if is_music(row.lstrip()) else from_json(row)


def is_music(text: str) -> bool:
    if text.startswith("{"):
        return bool(re.search(r'"notes"\s*:\s*\[\s*\[', text.partition("\n")[0]))
    return "K:" in text and bool(
        re.search(r"(?m)^[ \t]*K: ?[A-G]", text) and re.search(r"(?m)^[ \t]*[XML]: ?[\dC]", text)
    )


def one_piece(source: Source, track: str | int | None) -> tuple[str, Piece]:
    found = pieces(source, track=track)
    first = next(found)
    require(next(found, None) is None, f"{source} holds several pieces, and only one can be used here")
    return first
