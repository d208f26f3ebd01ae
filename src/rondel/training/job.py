"""The networks that a style is to have, and what they learn from: all that a training process needs to know."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rondel.form import Form
from rondel.style import GENERATOR, TOKENIZER
from rondel.training.creative.presets import Recipe
from rondel.training.own_writer import learn_style
from rondel.training.run import SIZES, Run
from rondel.training.team import Team
from rondel.writers import OWN, load_system


@dataclass(frozen=True)
class Job:
    """`learned` are the pieces that have a form, with it. Rondel's `own` writer is trained only if that is true."""

    domain: str
    writers: list[str]
    prior: str | None
    model: str
    creative: Recipe | None
    steps: int | None
    size: str
    seed: int
    own: bool = True
    learned: Sequence[tuple[Any, Form]] = ()
    pieces: Sequence[Any] = ()

    def run(self, run: Run) -> None:
        """Make whatever the run's folder lacks. The other processes are sent what it has, so that all keep in step."""
        assert run.folder
        if run.team.size > 1:
            files = {path.relative_to(run.folder).as_posix(): path for path in run.folder.rglob("*") if path.is_file()}
            run.team.from_first((self, {place: path.read_bytes() for place, path in files.items()}))
        self._learn(run)

    def _learn(self, run: Run) -> None:
        assert run.folder
        for name in self.writers:
            if name != OWN:
                load_system(self.domain, name)(run).train([piece for piece, _ in self.learned])
            elif self.own:
                learn_style(self.learned, run.folder, run, self.prior, self.model, 0 if self.creative else self.steps)
        if self.creative and not all((run.folder / name).exists() for name in (GENERATOR, TOKENIZER)):
            from rondel.training.creative.style import learn_generator

            learn_generator(self.pieces, self.creative, self.size, self.steps, run)


def assist(team: Team) -> None:
    """As any process but the first: do its jobs beside it, and keep nothing."""
    while sent := team.from_first(None):  # until it has saved the style
        job, files = sent
        with TemporaryDirectory() as name:
            for place, content in files.items():
                Path(name, place).parent.mkdir(parents=True, exist_ok=True)
                Path(name, place).write_bytes(content)
            job._learn(Run(Path(name), job.seed, SIZES[job.size], team=team))
