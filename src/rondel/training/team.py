"""Training by several processes, under Accelerate. Each works through the same job, on its share of every batch."""

import atexit
import os
from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

if TYPE_CHECKING:
    from accelerate import PartialState
    from torch import Tensor

PATIENCE = timedelta(days=1)  # the others wait while the first reads the corpus and finds its forms

T = TypeVar("T")


@cache
def _state() -> "PartialState":
    import torch
    from accelerate import PartialState

    state = PartialState(cpu=not torch.accelerator.is_available(), timeout=PATIENCE)
    atexit.register(state.destroy_process_group)  # a thread of the group's that outlives Python aborts the process
    return state


class Team(NamedTuple):
    """This process's place, from 0, and the number of them."""

    rank: int = 0
    size: int = 1

    @classmethod
    def joined(cls) -> "Team":
        """That of a launcher such as `accelerate launch` or `torchrun`, if one started this process."""
        if os.environ.get("WORLD_SIZE", "1") == "1" or "MASTER_ADDR" not in os.environ:
            return cls()
        return cls(_state().process_index, _state().num_processes)

    def share(self, batch: Sequence[T]) -> tuple[Sequence[T], float]:
        """This process's examples, and the weight of its loss. One that has none repeats another's, for nothing."""
        own = batch[self.rank :: self.size]
        return own or batch[:1], len(own) * self.size / len(batch)

    def average_gradients(self, weights: Iterable["Tensor"]) -> None:
        if self.size == 1:
            return
        import torch
        from accelerate.utils import reduce

        gradients = [weight.grad for weight in weights if weight.grad is not None]
        mean = reduce(torch.cat([gradient.flatten() for gradient in gradients]), "sum") / self.size
        for gradient, part in zip(gradients, mean.split([gradient.numel() for gradient in gradients])):
            gradient.copy_(part.view_as(gradient))

    def from_first(self, value: Any) -> Any:
        """The first process's `value`, in all of them."""
        if self.size == 1:
            return value
        from accelerate.utils import broadcast_object_list

        return broadcast_object_list([value])[0]
