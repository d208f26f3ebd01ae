"""What the search asks of a model and of a constraint."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

Context = TypeVar("Context")
State = TypeVar("State")

Floats = NDArray[np.float32]
Integers = NDArray[np.integer]


class Model(Protocol[Context]):
    """A next-token model. A context stands for the tokens so far, and may be extended more than once."""

    def start(self, prompt: Sequence[int]) -> tuple[Context, Floats]:
        """Forget all contexts. Return the prompt's, and the logits of what follows it."""

    def extend(self, contexts: Sequence[Context], tokens: Sequence[int]) -> tuple[list[Context], Floats]:
        """Add a token to each context. Return the new contexts, and a row of logits for each."""

    def retain(self, contexts: Iterable[Context]) -> None:
        """Promise that only these contexts will be extended, so that the memory of others can be reused."""


class Options(NamedTuple):
    """For every token of the vocabulary, a factor on its probability (0 forbids it) and where it leads.

    Progress is any measure of how much of the piece is written, such as syllables. Particles compete only
    with those that have made the same progress.
    """

    weights: Floats
    progress: Integers


class Constraint(Protocol[State]):
    """States are immutable: particles share them."""

    def start(self) -> State: ...

    def options(self, state: State) -> Options: ...

    def advance(self, state: State, token: int) -> State: ...

    def complete(self, state: State) -> bool: ...
