"""What every one of the paper's systems has: training into a style's folder, a prior, and a way to write."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from rondel.errors import RondelError
from rondel.form import Form
from rondel.music.tune import Tune
from rondel.research.programs import outline, program_form, programs
from rondel.training.prior import fit_prior
from rondel.training.run import Run
from rondel.training.style import USUAL_PRIOR
from rondel.verse.poem import Poem

Piece = TypeVar("Piece", Poem, Tune)

OUTLINES, PROGRAMS = "outlines.safetensors", "programs.safetensors"


class System(Generic[Piece]):
    """`prior` is the file that its forms are drawn from. A baseline's has only lengths, times and keys."""

    prior = OUTLINES

    def __init__(self, run: Run) -> None:
        self.run = run

    def path(self, name: str) -> Path:
        if self.run.folder is None:
            raise RondelError("this writer needs a style. Make one with: rondel train CORPUS -o DIR --writer NAME")
        return self.run.folder / name

    def once(self, name: str, make: Callable[[Path], None]) -> None:
        """Systems share their parts, and a stopped run keeps those that it has finished."""
        if not self.path(name).exists():
            make(self.path(name))

    def train(self, pieces: Sequence[Piece]) -> None:
        self.once(self.prior, lambda path: self.train_prior(pieces, path))

    def train_prior(self, pieces: Sequence[Piece], path: Path) -> None:
        if self.prior == OUTLINES:
            fit_prior(list(map(outline, pieces)), "uniform").save(path)
        else:
            forms = self.training_forms(pieces)
            fit_prior(forms, USUAL_PRIOR[forms[0].domain], self.run, path.stem).save(path)

    def training_forms(self, pieces: Sequence[Piece]) -> list[Form]:
        return list(map(program_form, programs(pieces, self.run, "training"), pieces))

    def write(self, forms: Sequence[Form], seed: int) -> list[Piece]:
        """A piece for each form, whose own `form` has the prototypes that were drawn. It may miss relations."""
        raise NotImplementedError

    def nats(self, pieces: Sequence[Piece]) -> float | None:
        """The mean negative log-likelihood of a piece, or a bound on it, where the system has one."""
        return None
