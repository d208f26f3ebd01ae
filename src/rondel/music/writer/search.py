"""The one melody writer: the network's notes, searched under a constraint. Tunes and songs differ only in that."""

from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path
from typing import Generic, NamedTuple, Protocol

import numpy as np

from rondel.decoding import Constraint, search
from rondel.decoding.interface import Floats, State
from rondel.models.onnx_model import OnnxModel, Slots
from rondel.music.rhythms import DATA
from rondel.music.writer.network import network

SHARPNESS = 1.15


class NoteConstraint(Constraint[State], Protocol):
    """A token is a note. The constraint knows where the next one falls, and so what the network must be told."""

    def rows(self, state: State) -> list[int]: ...


class Pass(NamedTuple):
    """The settings of one search, as `decoding.search` takes them."""

    particles: int
    sharpness: float = SHARPNESS
    cutoff: float = 0.0


def search_notes(
    constraint: NoteConstraint[State], passes: Iterable[Pass], rng: np.random.Generator, folder: Path = DATA
) -> State | None:
    """The last state of a melody from the first of `passes` that finds any. `folder` has the network."""
    if constraint.complete(constraint.start()):
        return constraint.start()
    for one in passes:
        model = _Model(copy(network(folder)), constraint)  # the copy has a cache of its own
        if found := search(model, [], constraint, rng, **one._asdict()):
            return max(found, key=lambda particle: particle.log_weight + rng.gumbel()).state
    return None


class _Model(Generic[State]):
    """The network as a model of tokens. A context is the network's own, with the constraint's state."""

    def __init__(self, network: OnnxModel, constraint: NoteConstraint[State]) -> None:
        self._network, self._constraint = network, constraint

    def start(self, prompt: Sequence[int]) -> tuple[tuple[Slots, State], Floats]:
        state = self._constraint.start()
        slots, logits = self._network.start([self._constraint.rows(state)])
        return (slots, state), logits

    def extend(
        self, contexts: Sequence[tuple[Slots, State]], tokens: Sequence[int]
    ) -> tuple[list[tuple[Slots, State]], Floats]:
        states = [self._constraint.advance(state, token) for (_, state), token in zip(contexts, tokens)]
        slots, logits = self._network.extend([slots for slots, _ in contexts], list(map(self._constraint.rows, states)))
        return list(zip(slots, states)), logits

    def retain(self, contexts: Iterable[tuple[Slots, State]]) -> None:
        self._network.retain(slots for slots, _ in contexts)
