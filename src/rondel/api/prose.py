"""Read prose to pre-train on: text files, or JSON Lines whose `stanzas` are paragraphs."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from rondel.api.corpus import NOT_PIECES, TEXTS
from rondel.api.pieces import ROWS
from rondel.errors import RondelError, require
from rondel.files import read_text, stream_rows

PASSAGE = 2000  # words, roughly, in each of the texts that are split between training and validation
FEWEST = 3 * PASSAGE


def read_prose(path: Path) -> tuple[str, ...]:
    """Passages of whole paragraphs, each on one line, however the files wrapped them."""
    files = [path]
    if path.is_dir():
        files = [file for file in sorted(path.rglob("*")) if file.is_file() and file.suffix.lower() in (*ROWS, *TEXTS)]
        files = [file for file in files if not any(map(NOT_PIECES.match, file.relative_to(path).parts))]
    passages, room = list[list[str]](), 0
    for words in filter(None, (paragraph.split() for file in files for paragraph in _paragraphs(file))):
        if room <= 0:
            passages.append([])
            room = PASSAGE
        passages[-1].append(" ".join(words))
        room -= len(words)
    require(len(passages) >= 3, f"{path} has too little prose: give {FEWEST:,} words or more, in paragraphs")
    return tuple("\n\n".join(passage) + "\n" for passage in passages)


def _paragraphs(file: Path) -> Iterator[str]:
    if file.suffix.lower() not in ROWS:
        yield from re.split(r"\n\s*\n", "\n".join(read_text(file).splitlines()))
        return
    for number, row in enumerate(stream_rows(file), 1):
        try:
            yield from map(" ".join, json.loads(row)["stanzas"] if row.strip() else ())
        except (ValueError, TypeError, LookupError, RecursionError) as error:
            raise RondelError(f'{file}, row {number}: expected {{"stanzas": [[paragraph], ...]}}') from error
