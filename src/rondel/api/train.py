"""The verb that learns a style: `train`."""

from collections.abc import Sequence
from pathlib import Path

from rondel.errors import Skip, require
from rondel.files import StrPath
from rondel.formats.corpus import Corpus
from rondel.parallel import StageProgress
from rondel.style import LORA
from rondel.writers import OWN

LIMIT = 20_000


def train(
    corpus: Corpus,
    output: StrPath,
    *,
    writer: str | Sequence[str] = OWN,
    method: str = LORA,
    encoder: str | None = None,
    prose: StrPath | None = None,
    prior: str | None = None,
    model: StrPath | None = None,
    steps: int | None = None,
    size: str = "cpu",
    limit: int = LIMIT,
    seed: int = 0,
    cluster: str | None = None,
    progress: StageProgress | None = None,
    skip: Skip | None = None,
) -> Path:
    """Learn the forms and the manner of a corpus, and save them as a style in the folder `output`.

    `corpus` is a folder, a file of many pieces, or the pieces themselves. `steps` is how long the writer is adapted:
    0 learns only the forms. `writer` may name any of the paper's systems. The same call again goes on from where a
    stopped one had got to. `skip` is told of each piece that cannot be read. `cluster` is the address of a Dask
    scheduler on which to find the forms.

    A `method` other than "lora" trains a small generator of the style's own, as in Creative GANs, with the `encoder`
    "awd-lstm" or "transformer-xl". It starts from one that ships, or is first trained on `prose`.
    """
    require(seed >= 0 and (steps or 0) >= 0, "the seed and the steps must not be negative")
    from rondel.training.folder import make_style
    from rondel.training.request import TrainingRequest

    names = [writer] if isinstance(writer, str) else list(writer or [OWN])
    request = TrainingRequest(
        corpus, Path(output), names, method, encoder, prose, prior, model, steps, size, limit, seed, cluster
    )
    make_style(request, progress, skip)
    return request.path
