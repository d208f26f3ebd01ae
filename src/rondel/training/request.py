"""All that is asked of `train`."""

from dataclasses import dataclass
from pathlib import Path

from rondel.errors import require, unknown
from rondel.files import StrPath
from rondel.formats.corpus import Corpus
from rondel.formats.prose import read_prose
from rondel.prior import KINDS
from rondel.style import LORA
from rondel.training.creative.presets import ENCODERS, METHODS, Recipe
from rondel.training.run import SIZES

FEWEST = 20  # pieces


@dataclass(frozen=True)
class TrainingRequest:
    """The fields are the options of `train`, and `path` is the style's folder."""

    corpus: Corpus
    path: Path
    writers: list[str]
    method: str
    encoder: str | None
    prose: StrPath | None
    prior: str | None
    model: StrPath | None
    steps: int | None
    size: str
    limit: int
    seed: int
    cluster: str | None

    def recipe(self) -> Recipe | None:
        """For the style's generator, if it is to have one. Options that cannot be used are refused."""
        require(self.limit >= FEWEST, f"the limit must be {FEWEST} pieces or more")
        method, encoder = self.method.strip().lower(), (self.encoder or ENCODERS[0]).strip().lower()
        for kind, name, known in (
            ("prior", self.prior or KINDS[0], KINDS), ("size", self.size, SIZES),
            ("method", method, (LORA, *METHODS)), ("encoder", encoder, ENCODERS),
        ):  # fmt: skip
            if name not in known:
                raise unknown(kind, name, known)
        if method == LORA:
            plain = self.encoder is None and self.prose is None
            require(plain, f"--encoder and --prose need a --method: {', '.join(METHODS)}")
            return None
        require(self.model is None, f"--method {method} trains a network of its own, and takes no --model")
        require(self.steps != 0, f"--method {method} cannot train in 0 steps")
        require(self.size != "paper" or bool(self.prose), "no generator of the paper's size ships, so it needs --prose")
        return Recipe(method, encoder, () if self.prose is None else read_prose(Path(self.prose)))
