"""Read prose to pre-train on: text files, or JSON Lines whose `stanzas` are paragraphs."""

import re
from collections.abc import Iterator
from pathlib import Path

from rondel.errors import RondelError, require
from rondel.files import read_text
from rondel.formats.json_lines import read_rows
from rondel.formats.reading import files_in
from rondel.formats.table import JSON, TEXT

ROWS = (*JSON.suffixes, ".gz")
PASSAGE = 2000  # words, roughly, in each of the texts that are split between training and validation
FEWEST = 3 * PASSAGE


def read_prose(path: Path) -> tuple[str, ...]:
    """Passages of whole paragraphs, each on one line, however the files wrapped them."""
    files = files_in(path, (*ROWS, *TEXT.suffixes, "")) if path.is_dir() else [path]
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
    for number, row in read_rows(file):
        try:
            yield from map(" ".join, row["stanzas"])
        except (TypeError, LookupError) as error:
            raise RondelError(f'{file}, row {number}: expected {{"stanzas": [[paragraph], ...]}}') from error
