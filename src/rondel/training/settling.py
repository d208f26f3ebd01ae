"""Train until the loss on held-out examples stops falling, so that no network loses for want of training."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save
from torch import Tensor, nn
from torch.utils.data import default_collate

from rondel.files import write_bytes
from rondel.models.torch_model import device
from rondel.training.loop import Collate, fit, read_checkpoint, save_network, seeded
from rondel.training.run import Run

HELD = 20  # one example in so many, from the end, so that those of one piece stay together
GAIN = 0.002  # the share by which a round must lower the loss
SLOWER = 4  # times, after a round that did not
PATIENCE = 2  # such rounds

log = logging.getLogger(__name__)


@torch.no_grad()
def _held_out_loss(model: nn.Module, collate: Collate, held: range, batch: int) -> float:
    with seeded(0):
        parts = [list(held[at : at + batch]) for at in range(0, len(held), batch)]
        total = sum(len(part) * float(model(*(item.to(device()) for item in collate(part)))) for part in parts)
    return total / len(held)


def settle(
    model: nn.Module, collate: Collate, count: int, run: Run, name: str, *, steps: int, batch: int, rate: float,
    rounds: int, decay: float = 0.01, mixed: bool = False,
) -> None:  # fmt: skip
    """As `fit`, in rounds of `steps`, for so many `rounds` at most. A round that does harm is undone."""
    learning = {key: value for key, value in model.to(device()).named_parameters() if value.requires_grad}
    held, path = range(count - max(count // HELD, 1), count), run.checkpoint(f"{name}-best")
    best = read_checkpoint(path) or {key: value.data.clone() for key, value in learning.items()}
    losses: list[float] = best.pop("losses").tolist() if "losses" in best else []
    while True:
        for key, value in learning.items():
            value.data.copy_(best[key])
        idle = sum(not loss < min(losses[:at]) * (1 - GAIN) for at, loss in enumerate(losses) if at)
        if idle == PATIENCE or len(losses) == rounds:
            break
        own, turn = replace(run, seed=run.seed * 1000 + len(losses)), f"{name}-round-{len(losses) + 1}"
        pace = rate / SLOWER**idle
        fit(model, collate, held.start, own, turn, steps=steps, batch=batch, rate=pace, decay=decay, mixed=mixed)
        loss = run.team.from_first(_held_out_loss(model, collate, held, batch))
        if loss < min(losses, default=math.inf):
            best = {key: value.data.clone() for key, value in learning.items()}
        losses.append(loss)
        if path and (finished := run.checkpoint(turn)):
            write_bytes(path, save(best | {"losses": torch.tensor(losses, dtype=torch.float64)}))
            finished.unlink(missing_ok=True)
    model.eval()
    how = "stopped improving" if idle == PATIENCE else "reached its limit"
    log.info("%s %s at round %d, with a held-out loss of %.3f.", name, how, len(losses), min(losses))


def train_network(
    kind: Callable[..., nn.Module],
    shape: dict[str, int],
    examples: Sequence[tuple[Tensor, ...]],
    run: Run,
    path: Path,
    *,
    steps: int,
    batch: int,
    rate: float,
    collate: Callable[[list[Any]], Sequence[Tensor]] = default_collate,
) -> None:
    """Settle a new `kind(**shape)`, and save it at `path`. `steps` are those of one round."""

    def gather(chosen: list[int]) -> Sequence[Tensor]:
        return collate([examples[at] for at in chosen])

    with seeded(run.seed):
        model = kind(**shape)
    steps, rate = run.steps(steps), rate * run.size.pace
    settle(model, gather, len(examples), run, path.stem, steps=steps, batch=batch, rate=rate, rounds=run.size.rounds)
    save_network(model, path, **shape)
