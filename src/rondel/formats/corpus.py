"""Read a corpus: a folder of poems or tunes, a collection in one file, or the Gutenberg Poetry Corpus."""

import logging
import os
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from rondel.errors import RondelError, Skip, require
from rondel.files import StrPath
from rondel.formats.reading import Found, PieceSource, in_path, pieces
from rondel.music.tune import Tune

# A folder, a file of many pieces, or the pieces themselves. A corpus is never a text, so a `str` is its path.
Corpus = StrPath | Iterable[PieceSource]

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


def _listed(corpus: Iterable[PieceSource], skip: Skip) -> Iterator[Found]:
    for number, source in enumerate(corpus, 1):
        try:
            yield from ((place or f"piece {number}: ", piece) for place, piece in pieces(source, skip=skip))
        except RondelError as error:
            skip(error)
