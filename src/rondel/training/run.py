"""Where a piece of training keeps its work, and how much of it there is to be."""

from dataclasses import dataclass
from pathlib import Path

from rondel.parallel import StageProgress
from rondel.training.team import Team


@dataclass(frozen=True)
class Size:
    """`effort` multiplies the steps of a training, and `tokens` bounds what a style's adapter is shown.

    A network that stops by validation has so many `rounds` at most, or so many `passes` if it was pretrained. `pace`
    multiplies the rates of those that have `hidden` channels.
    """

    effort: float
    tokens: int
    rounds: int
    passes: int
    pace: float
    hidden: int
    bar_latent: int
    bert: str = "google-bert/bert-base-uncased"
    gpt2: str = "openai-community/gpt2"


SIZES = {
    "smoke": Size(0.02, 400, 1, 1, 1, 32, 8, "distilbert/distilbert-base-uncased", "distilbert/distilgpt2"),
    "cpu": Size(1, 32_000, 3, 12, 1, 128, 32),
    "paper": Size(1, 1_000_000, 30, 30, 0.5, 512, 256),
}


@dataclass(frozen=True)
class Run:
    """With no `folder`, nothing is kept."""

    folder: Path | None = None
    seed: int = 0
    size: Size = SIZES["cpu"]
    progress: StageProgress = lambda stage, share: None
    team: Team = Team()  # noqa: RUF009

    def checkpoint(self, name: str, suffix: str = "") -> Path | None:
        return self.folder and self.folder / f"{name}.checkpoint{suffix}"

    def steps(self, usual: int) -> int:
        return max(round(usual * self.size.effort), 1)
