"""The verb that rebuilds the papers' tables: `reproduce`. It trains and writes through the public verbs."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rondel.api.poem import poem
from rondel.api.train import train
from rondel.api.tune import tune
from rondel.errors import RondelError, require, require_extra, unknown
from rondel.files import StrPath, cache_folder
from rondel.parallel import StageProgress
from rondel.writers import OWN, SYSTEMS

Row = dict[str, Any]

DOMAINS = {"poetry": "verse", "music": "melody"}
CREATIVE = "creative-gan"
# Each table, and the corpora of poetry that it reads.
TABLES = {
    "poetry": ["poems_gutenberg"],
    "music": [],
    CREATIVE: ["poems_gutenberg", "metaphors_mind", "lyrics", "prose"],
}


log = logging.getLogger(__name__)


def reproduce(
    table: str,
    data: StrPath,
    *,
    size: str = "cpu",
    seed: int = 0,
    only: Sequence[str] = (),
    work: StrPath | None = None,
    progress: StageProgress | None = None,
    on_row: Callable[[Row], None] | None = None,
) -> list[Row]:
    """The rows of a `table`: "poetry" or "music" from the first paper, with Rondel's writer, or "creative-gan".

    Models, pieces and rows are kept in `work`, by default in the cache, and the same call goes on from them. A smoke
    run keeps nothing unless it is given `work`. `only` names the rows that are wanted; where a row's name has parts,
    as in "awd-lstm/poems/lm", any of them will do.
    """
    from rondel.training.creative.presets import CORPORA, ENCODERS, PUBLISHED
    from rondel.training.resume import resumed
    from rondel.training.run import SIZES, Run

    for kind, name, known in (("table", table, TABLES), ("size", size, SIZES)):
        if name not in known:
            raise unknown(kind, name, known)
    if table == CREATIVE:
        every = list(
            map("/".join, product(ENCODERS, CORPORA, ("lm", "control", "gumbel-gan", "creative-gan", PUBLISHED)))
        )
        every += [f"human/{corpus}" for corpus in CORPORA]
    else:
        every = [OWN, *SYSTEMS[DOMAINS[table]], "human", "human-shuffled"]
    wanted = {name: [row for row in every if set(name.split("/")) <= set(row.split("/"))] for name in only}
    for name in (name for name in only if not wanted[name]):
        raise unknown("system", name, dict.fromkeys(part for row in every for part in row.split("/")))
    require(seed >= 0, "the seed must not be negative")
    for needed in [Path(data), *(Path(data, "poetry", f"{name}.jsonl.gz") for name in TABLES[table])]:
        require(needed.exists(), f"there is no {needed}; --data names the folder of corpora")
    require_extra("train", "reproducing a table", "torch", "transformers", "peft", "sklearn", "textblob", "tensorboard")
    from rondel.research.creative_table import CreativeTable
    from rondel.research.relational_table import RelationalTable

    rows = []
    with ExitStack() as stack:
        if work is None and size == "smoke":
            folder = Path(stack.enter_context(TemporaryDirectory()))
        else:
            folder = Path(work or cache_folder() / "tables", f"{table}-{size}-{seed}")
            log.info("The work is kept in %s. Delete that to start afresh.", folder)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            run = Run(folder, seed, progress=progress or Run().progress)
            if table == CREATIVE:
                measure = CreativeTable(Path(data), size, run).row
            else:
                measure = RelationalTable(
                    DOMAINS[table], Path(data), size, run, train, poem if table == "poetry" else tune
                ).row
            for name in (row for row in every if not only or any(row in named for named in wanted.values())):
                kept = f"row-{name.replace('/', '-')}"
                rows += resumed(run, kept, f"Measuring {name}", [name], lambda left: map(measure, left))
                if on_row:
                    on_row(rows[-1])
        except OSError as error:
            raise RondelError(f"cannot keep the work in {folder}: {error.strerror or error}") from error
    return rows
