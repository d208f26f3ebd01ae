"""What every one of the paper's systems has: training into a style's folder, a prior, and a way to write."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from rondel.errors import RondelError
from rondel.form import Form
from rondel.music.tune import Tune
from rondel.research.programs import outline, program_form, programs
from rondel.training.own_writer import USUAL_PRIOR
from rondel.training.prior import fit_prior
from rondel.training.run import Run
from rondel.verse.poem import Poem
from rondel.writers import Listener

Piece = TypeVar("Piece", Poem, Tune)

OUTLINES, PROGRAMS = "outlines.safetensors", "programs.safetensors"
CHUNK = 25  # pieces that a system writes at once, which share a seed


class System(Generic[Piece]):
    """`prior` is the file that its forms are drawn from. A baseline's has only lengths, times and keys."""

    prior = OUTLINES

    def __init__(self, run: Run) -> None:
        self.run = run

    @classmethod
    def write_pieces(cls, request: Any, seeds: Sequence[int], listener: Listener) -> list[Any]:
        """The system as a `Writer`, for a `PoemRequest` or a `TuneRequest`."""
        written: list[Any] = []

        def report(stage: str, share: float) -> None:
            if listener.progress:
                listener.progress(min((len(written) + share * min(CHUNK, len(seeds) - len(written))) / len(seeds), 1))

        system = cls(Run(request.style.folder if request.style else None, progress=report))
        for at in range(0, len(seeds), CHUNK):
            forms = (next(request.attempts(seed, cls.prior)).form for seed in seeds[at : at + CHUNK])
            written += system.write(list(filter(None, forms)), seeds[at])
        return written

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
