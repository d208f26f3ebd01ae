"""The one training loop: seeded step by step, so that a run that is stopped and resumed ends as a whole one does."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from rondel.files import write_bytes
from rondel.models.torch_model import device
from rondel.training.precision import mixed_precision
from rondel.training.run import Run

SAVE_EVERY = 20.0  # seconds at the least, and never more than a fiftieth of the time

Network = TypeVar("Network", bound=nn.Module)
Collate = Callable[[list[int]], Sequence[Tensor]]


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """PyTorch's random numbers from `seed`, leaving the caller's own as they were."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield


def scheduled_rate(peak: float, step: int, steps: int) -> float:
    """The learning rate rises over the first twentieth of the steps, and then falls in a line to almost 0."""
    return peak * min((step + 1) / (1 + steps / 20), 1.02 - step / steps)


def fit(
    model: Network,
    collate: Collate,
    count: int,
    run: Run,
    name: str,
    *,
    steps: int,
    batch: int,
    rate: float,
    decay: float = 0.01,
    mixed: bool = False,
) -> Network:
    """Minimise `model(*collate(indices))` over `count` examples, going on from a checkpoint if the run has one.

    `mixed` precision pays only for a large network.
    """
    model.to(device()).train()
    learning = {key: value for key, value in model.named_parameters() if value.requires_grad}
    optimizer = torch.optim.AdamW(learning.values(), rate, betas=(0.9, 0.98), weight_decay=decay, fused=True)
    path = run.checkpoint(name)
    first = _restore(saved, learning, optimizer) if (saved := read_checkpoint(path)) else 0
    due = time.monotonic() + SAVE_EVERY
    for step in range(first, steps):
        optimizer.param_groups[0]["lr"] = scheduled_rate(rate, step, steps)
        own, weight = run.team.share(_deal(count, batch, step, run.seed))
        with seeded(run.seed * 1_000_003 + step + (run.team.rank << 40)):
            with mixed_precision() if mixed else nullcontext():
                loss = model(*(item.to(device()) for item in collate(list(own))))
            (weight * loss).backward()
        run.team.average_gradients(learning.values())
        nn.utils.clip_grad_norm_(learning.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if path and (now := time.monotonic()) > due:
            _save(path, learning, optimizer, step + 1)
            due = now + max(SAVE_EVERY, 50 * (time.monotonic() - now))
        run.progress(f"Training {name}", (step + 1) / steps)
    return model.eval()


def _deal(count: int, batch: int, step: int, seed: int) -> list[int]:
    """Every example comes once before any comes again."""
    epoch, turn = divmod(step, -(-count // batch))
    order = np.random.default_rng([seed, epoch]).permutation(count)
    return list(np.array_split(order, -(-count // batch))[turn].tolist())


def _save(path: Path, learning: dict[str, nn.Parameter], optimizer: torch.optim.Optimizer, step: int) -> None:
    tensors = {"step": torch.tensor(step)}
    for key, value in learning.items():
        tensors |= {key: value.data} | {f"{key}/{kind}": state for kind, state in optimizer.state[value].items()}
    write_bytes(path, save({key: value.contiguous() for key, value in tensors.items()}))


def read_checkpoint(path: Path | None) -> dict[str, Tensor]:
    """Empty if there is none, or it is damaged."""
    with suppress(FileNotFoundError, SafetensorError):
        return load_file(path) if path else {}
    return {}


def _restore(tensors: dict[str, Tensor], learning: dict[str, nn.Parameter], optimizer: torch.optim.Optimizer) -> int:
    for key, value in learning.items():
        value.data.copy_(tensors[key])
        kinds = (kind for kind in ("step", "exp_avg", "exp_avg_sq") if f"{key}/{kind}" in tensors)
        optimizer.state[value] = {kind: tensors[f"{key}/{kind}"].to(value.device, copy=True) for kind in kinds}
    return int(tensors["step"])


def collate_pairs(examples: Sequence[tuple[Tensor, Tensor]], padding: int) -> tuple[Tensor, Tensor]:
    """Inputs padded with 0, and their targets with `padding`."""
    rows, targets = map(list, zip(*examples))
    return pad_sequence(rows, batch_first=True), pad_sequence(targets, batch_first=True, padding_value=padding)


def save_network(model: nn.Module, path: Path, **shape: object) -> None:
    """`shape` is what the network's constructor takes."""
    tensors = {key: value.half().contiguous() for key, value in model.state_dict().items()}
    write_bytes(path, save(tensors, {"shape": json.dumps(shape)}))


def load_network(kind: Callable[..., Network], path: Path) -> Network:
    with safe_open(path, "pt") as file:
        shape: dict[str, Any] = json.loads(file.metadata()["shape"])
    model = kind(**shape)
    model.load_state_dict(load_file(path))
    return model.to(device()).eval().requires_grad_(False)
