"""The verb that measures generated pieces against human ones: `evaluate`."""

from typing import Any

from rondel.errors import Skip, require, require_extra
from rondel.files import StrPath
from rondel.formats.corpus import Corpus, read_corpus
from rondel.parallel import StageProgress

LIMIT = 1000  # pieces of each corpus


def evaluate(
    generated: Corpus,
    against: Corpus,
    *,
    style: StrPath | None = None,
    writer: str | None = None,
    seed: int = 0,
    progress: StageProgress | None = None,
    skip: Skip | None = None,
) -> list[dict[str, Any]]:
    """Three rows of metrics: for `generated`, and for two controls made from some of the human pieces `against`.

    With the `style` and `writer` that wrote them, the first row has the likelihood of the human pieces too, if that
    writer has one.
    """
    require(seed >= 0, "the seed must not be negative")
    require_extra("train", "evaluation", "torch", "transformers", "sklearn")
    from rondel.research.evaluation import measure

    ours, theirs = (read_corpus(corpus, LIMIT, seed, skip) for corpus in (generated, against))
    return measure(ours, theirs, style, writer, seed, progress)
