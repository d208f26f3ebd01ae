"""Read a corpus: a folder of poems or tunes, a collection in one file, or the Gutenberg Poetry Corpus."""

import logging
import os
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from rondel.api.pieces import ROWS, Piece, Source, is_music, pieces
from rondel.errors import RondelError, Skip, require, tried
from rondel.files import StrPath, read_text
from rondel.formats import READABLE
from rondel.formats.text import parse_poem
from rondel.music.tune import Tune
from rondel.style import CONTENTS, MANIFEST

Corpus = StrPath | Iterable[Source]
Found = tuple[str, Piece]

TEXTS = (".txt", ".text", ".md", "")
NOT_PIECES = re.compile(rf"(?i)\.|(readme|licen[cs]e|copying|sources)(\.\w+)?$|({CONTENTS.pattern}|{MANIFEST})$")
BETWEEN_POEMS = re.compile(r"\n[^\S\n]*\n\* \* \*[^\S\n]*\n[^\S\n]*\n")  # as `rondel poem -n` prints them

log = logging.getLogger(__name__)


def read_corpus(corpus: Corpus, limit: int, seed: int, skip: Skip | None) -> list[Found]:
    """Pieces of one kind, after the words that place each. Of more than `limit`, a random sample."""
    skip = skip or (lambda error: log.warning("Skipped %s", error))
    if isinstance(corpus, str | os.PathLike):
        path = Path(corpus)
        found = in_path(path, skip)
    else:
        path, found = Path("the corpus"), _listed(corpus, skip)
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


def _listed(corpus: Iterable[Source], skip: Skip) -> Iterator[Found]:
    for number, source in enumerate(corpus, 1):
        try:
            yield from ((place or f"piece {number}: ", piece) for place, piece in pieces(source, skip=skip))
        except RondelError as error:
            skip(error)


def in_path(
    path: Path, skip: Skip, track: str | int | None = None, progress: Callable[[float], None] | None = None
) -> Iterator[Found]:
    """The pieces of a file, or of those in a folder that look as if they hold any."""
    if not os.path.isdir(path):
        yield from _file(path, skip, track, progress)
        return
    paths = [
        one
        for one in sorted(path.rglob("*"))
        if one.suffix.lower() in (*READABLE, *ROWS, *TEXTS) and one.is_file()
        if not any(map(NOT_PIECES.match, one.relative_to(path).parts))
    ]
    require(bool(paths), f"there are no poems or tunes in {path}")
    for number, one in enumerate(paths):
        if progress:
            progress(number / len(paths))
        try:
            yield from _file(one, skip, track, None)
        except RondelError as error:
            skip(error)


def _file(path: Path, skip: Skip, track: str | int | None, progress: Callable[[float], None] | None) -> Iterator[Found]:
    text = "" if path.suffix.lower() in (*READABLE, *ROWS) else read_text(path)
    if len(texts := BETWEEN_POEMS.split(text)) == 1 or is_music(text.lstrip()):
        yield from pieces(path, track=track, skip=skip, text=text, progress=progress)
    else:
        for number, one in enumerate(texts, 1):
            yield from tried(f"{path}, poem {number}: ", partial(parse_poem, one), skip)
