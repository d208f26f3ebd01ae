"""Rows that the model reads between the lines of a poem, and that are no part of it."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np

from rondel.decoding import Model
from rondel.decoding.interface import Floats


class Noted:
    """A model that reads a line's note after each token that `before` has marked. The search never sees the notes."""

    def __init__(self, network: Model[Any], notes: Mapping[int, Sequence[int]]) -> None:
        self._network: Any = network
        self._notes = notes
        self._runs: dict[int, list[int]] = {}

    def __copy__(self) -> "Noted":
        twin = Noted(copy(self._network), self._notes)
        twin._runs = self._runs
        return twin

    def before(self, line: int, token: int, closing: int) -> int:
        """A mark that stands for the token, the line's note and the `closing` token."""
        mark = ~(token * (max(self._notes) + 1) + line)
        self._runs[mark] = [token, *self._notes[line], closing]
        return mark

    def start(self, prompt: Sequence[int]) -> tuple[Any, Floats]:
        context, logits = self._network.start([token for marked in prompt for token in self._expanded(marked)])
        return context, logits

    def extend(self, contexts: Sequence[Any], tokens: Sequence[int]) -> tuple[list[Any], Floats]:
        extended, logits = self._network.follow(contexts, list(map(self._expanded, tokens)))
        return extended, logits

    def retain(self, contexts: Iterable[Any]) -> None:
        self._network.retain(contexts)

    def states(self, context: Any) -> Floats:
        return np.asarray(self._network.states(context))

    def _expanded(self, marked: int) -> list[int]:
        return self._runs.get(marked, [marked])
