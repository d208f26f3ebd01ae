"""Read a corpus: a folder of poems or tunes, a collection in one file, or the Gutenberg Poetry Corpus."""

import logging
import os
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, dropwhile
from pathlib import Path

from rondel.api.reading import Piece, is_music, pieces
from rondel.errors import RondelError, located, require
from rondel.files import StrPath, read_text, stream_rows
from rondel.melody.files import READABLE
from rondel.melody.files.rows import from_row
from rondel.melody.tune import Tune
from rondel.style import CONTENTS, MANIFEST
from rondel.training.gutenberg import is_gutenberg, passages
from rondel.verse.layout import parse_poem
from rondel.verse.reading import from_json

Corpus = StrPath | Iterable[Piece]
Skip = Callable[[RondelError], None]
Found = tuple[str, Piece]

ROWS = (".jsonl", ".ndjson", ".json", ".gz")
TEXTS = (".txt", ".text", ".md", "")
NOT_PIECES = re.compile(rf"(?i)\.|(readme|licen[cs]e|copying|sources)(\.\w+)?$|({CONTENTS.pattern}|{MANIFEST})$")
BETWEEN_POEMS = re.compile(r"\n\s*\n\* \* \*\s*\n\s*\n")  # as `rondel poem -n` prints them

log = logging.getLogger(__name__)


def read_corpus(corpus: Corpus, limit: int, seed: int, skip: Skip | None) -> list[Found]:
    """Pieces of one kind, after the words that place each. Of more than `limit`, a random sample."""
    skip = skip or (lambda error: log.warning("Skipped %s", error))
    if isinstance(corpus, str | os.PathLike):
        path = Path(corpus)
        found = _folder(path, skip) if path.is_dir() else _file(path, skip)
    else:
        path, found = Path("the corpus"), ((f"piece {n}: ", _piece(one)) for n, one in enumerate(corpus, 1))
    rng, kept, total = random.Random(seed), list[Found](), 0
    for total, item in enumerate(found, 1):
        if total <= limit:
            kept.append(item)
        elif (at := rng.randrange(total)) < limit:
            kept[at] = item
    require(bool(kept), f"there are no poems or tunes in {path}")
    if total > limit:
        log.info("Using %s of the %s pieces in %s, drawn at random.", f"{limit:,}", f"{total:,}", path)
    (usual, count), *_ = (kinds := Counter(isinstance(piece, Tune) for _, piece in kept)).most_common()
    require(count >= 0.9 * len(kept), f"{path} mixes {kinds[False]} poems and {kinds[True]} tunes; give one kind")
    for place, piece in kept:
        if isinstance(piece, Tune) != usual:
            log.info("Left out %sit is not a %s like the rest", place, "tune" if usual else "poem")
    return [item for item in kept if isinstance(item[1], Tune) == usual]


def _piece(given: Piece) -> Piece:
    return next(pieces(given))[1]


def _folder(folder: Path, skip: Skip) -> Iterator[Found]:
    for path in sorted(folder.rglob("*")):
        passed_over = any(map(NOT_PIECES.match, path.relative_to(folder).parts))
        if path.is_file() and not passed_over and path.suffix.lower() in (*READABLE, *ROWS, *TEXTS):
            try:
                yield from _file(path, skip)
            except RondelError as error:
                skip(error)


def _file(path: Path, skip: Skip) -> Iterator[Found]:
    if path.suffix.lower() in ROWS:
        yield from _rows(path, skip)
    elif path.suffix.lower() in READABLE:
        yield from pieces(path, skip=skip)
    elif len(texts := BETWEEN_POEMS.split(text := read_text(path))) == 1 or is_music(text.lstrip()):
        yield from pieces(path, skip=skip, text=text)
    else:
        for number, one in enumerate(texts, 1):
            yield from _tried(f"{path}, poem {number}: ", parse_poem, one, skip)


def _rows(path: Path, skip: Skip) -> Iterator[Found]:
    rows = dropwhile(lambda item: not item[1].strip(), enumerate(stream_rows(path), 1))
    if (first := next(rows, None)) is None:
        return
    rest = ((number, row) for number, row in chain([first], rows) if row.strip())
    if is_gutenberg(first[1]):
        yield from ((f"{path}, passage {n}: ", poem) for n, poem in enumerate(passages(row for _, row in rest), 1))
        return
    read: Callable[[str], Piece] = from_row if is_music(first[1].lstrip()) else from_json
    for number, row in rest:
        yield from _tried(f"{path}, row {number}: ", read, row, skip)


def _tried(place: str, read: Callable[[str], Piece], text: str, skip: Skip) -> list[Found]:
    try:
        with located(place):
            return [(place, read(text))]
    except RondelError as error:
        skip(error)
        return []
