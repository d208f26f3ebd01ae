"""The sizes of the networks, and the settings of each phase. This module needs no PyTorch."""

from dataclasses import dataclass, replace
from typing import NamedTuple

ENCODERS = ("awd-lstm", "transformer-xl")
METHODS = ("mle", "gumbel-gan", "creative-gan")
CORPORA = ("poems", "metaphors", "lyrics")


class Recipe(NamedTuple):
    """How a style's generator is to be trained. With no `prose`, it starts from one that ships."""

    method: str
    encoder: str
    prose: tuple[str, ...] = ()


class Shape(NamedTuple):
    """`span` is how many tokens are trained on at once, and remembered. `drop` multiplies all regularisation."""

    embedding: int
    hidden: int
    layers: int
    span: int
    drop: float
    heads: int = 1


class Schedule(NamedTuple):
    epochs: float
    rate: float


@dataclass(frozen=True)
class Preset:
    """`tuning` and `adversarial` are by corpus; a user's corpus is trained as the poems are.

    An adversarial batch has `sample` tokens to a row, and rolls out from every `stride`th.
    Where there are `turns`, an adversarial phase takes that many steps of the generator, whatever its epochs.
    """

    shapes: dict[str, Shape]
    vocabulary: int
    batch: int
    betas: tuple[float, float]
    pretraining: Schedule
    tuning: dict[str, Schedule]
    adversarial: dict[str, Schedule]
    rollouts: int
    stride: int
    warm_up: int  # the discriminator's steps before the generator's first
    judge_rate: float
    lstm_pace: float = 1  # multiplies its rates of pre-training and fine-tuning: a small one needs higher
    sample: int | None = None
    turns: int | None = None
    slices: int = 1  # that the generator's adversarial batch is cut into, so that its gradient fits in memory

    def sample_length(self, span: int) -> int:
        """With a context half as long it fills the span, beyond which sampling would forget what scoring sees."""
        return self.sample or span * 2 // 3


_CPU = Preset(
    shapes={"awd-lstm": Shape(128, 256, 2, 48, 0.1), "transformer-xl": Shape(128, 256, 3, 48, 0.5, 4)},
    vocabulary=4096,
    batch=32,
    betas=(0.8, 0.99),
    pretraining=Schedule(4, 6e-3),
    tuning=dict.fromkeys(CORPORA, Schedule(4, 3e-3)),
    adversarial=dict.fromkeys(CORPORA, Schedule(0, 3e-4)),
    rollouts=2,
    stride=4,
    warm_up=60,
    judge_rate=1e-3,
    lstm_pace=2.5,
    sample=24,
    turns=100,
)
PRESETS = {
    "smoke": replace(
        _CPU,
        shapes={"awd-lstm": Shape(16, 24, 2, 16, 0.25), "transformer-xl": Shape(16, 24, 2, 16, 0.5, 2)},
        vocabulary=512,
        batch=8,
        pretraining=Schedule(0.5, 1e-2),
        tuning=dict.fromkeys(CORPORA, Schedule(0.5, 1e-2)),
        warm_up=2,
        sample=8,
        turns=2,
    ),
    "cpu": _CPU,
    "paper": Preset(
        shapes={"awd-lstm": Shape(400, 1150, 3, 70, 1), "transformer-xl": Shape(410, 1024, 12, 150, 1, 10)},
        vocabulary=16_384,
        batch=50,
        betas=(0.7, 0.8),
        pretraining=Schedule(20, 3e-3),
        tuning={"poems": Schedule(8, 3e-3), "metaphors": Schedule(8, 3e-4), "lyrics": Schedule(15, 3e-4)},
        adversarial={"poems": Schedule(10, 3e-4), "metaphors": Schedule(10, 3e-4), "lyrics": Schedule(12, 3e-4)},
        rollouts=16,
        stride=1,
        warm_up=200,
        judge_rate=3e-4,
        slices=5,
    ),
}
