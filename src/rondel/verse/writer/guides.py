"""Where a token stands in the form, as rows that are added to its embedding. They cost the model no tokens."""

from collections.abc import Iterable, Sequence
from copy import copy
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from rondel.decoding import Model
from rondel.decoding.interface import Floats
from rondel.form import Form
from rondel.languages.meter import Meter
from rondel.verse.relations import ECHOES

LONGEST, FARTHEST = 15, 4
# Row 0 is blank. Then: syllables left; the place in the foot; the line's place; how far back its rhyme is.
LEFT, BEAT, PLACE, ANSWER, ROWS = accumulate((1, LONGEST + 1, 6, 6, FARTHEST + 2))
KINDS = 4
BLANK = (0,) * KINDS


class LineGuide(NamedTuple):
    """`period` is the syllables in a foot, or 0."""

    period: int
    place: int
    answer: int

    def rows(self, left: int) -> tuple[int, ...]:
        """`left` counts the syllables up to the line's last beat."""
        left = max(left, 0)
        beat = {0: 0, 2: 1, 3: 3}[self.period] + (left % self.period if self.period else 0)
        return LEFT + min(left, LONGEST), BEAT + beat, PLACE + self.place, ANSWER + self.answer


def line_guides(form: Form, meters: Iterable[Meter | None]) -> list[LineGuide]:
    ends, classes, guides = set(accumulate(form.shape)), form.classes(ECHOES), []
    for at, meter in enumerate(meters):
        period = (3 if meter.triple else 2) if meter and meter.foot else 0
        kinds = (at + 1 == len(form), at + 2 == len(form), at + 1 in ends, at == 0, at in ends, True)
        partner = max((other for other in range(at) if classes[other] == classes[at]), default=None)
        # After the distances comes the row of a line that opens a rhyme.
        answer = (FARTHEST + 1) * (classes.count(classes[at]) > 1) if partner is None else min(at - partner, FARTHEST)
        guides.append(LineGuide(period, kinds.index(True), answer))
    return guides


class Guided:
    """A model whose embedding has the guides' rows after its `size` tokens. It takes tokens that `pack` has made."""

    def __init__(self, network: Model[Any], size: int) -> None:
        self._network: Any = network
        self._size = size

    def __copy__(self) -> "Guided":
        return Guided(copy(self._network), self._size)

    def pack(self, token: int, rows: Sequence[int]) -> int:
        return token + self._size * sum(row * ROWS**kind for kind, row in enumerate(rows))

    def start(self, prompt: Sequence[int]) -> tuple[Any, Floats]:
        context, logits = self._network.start(list(map(self._unpack, prompt)))
        return context, logits

    def extend(self, contexts: Sequence[Any], tokens: Sequence[int]) -> tuple[list[Any], Floats]:
        extended, logits = self._network.extend(contexts, list(map(self._unpack, tokens)))
        return extended, logits

    def follow(self, contexts: Sequence[Any], runs: Sequence[Sequence[int]]) -> tuple[list[Any], Floats]:
        extended, logits = self._network.follow(contexts, [list(map(self._unpack, run)) for run in runs])
        return extended, logits

    def retain(self, contexts: Iterable[Any]) -> None:
        self._network.retain(contexts)

    def states(self, context: Any) -> Floats:
        return np.asarray(self._network.states(context))

    def _unpack(self, packed: int) -> tuple[int, ...]:
        rows, token = divmod(packed, self._size)
        return token, *(self._size + rows // ROWS**kind % ROWS for kind in range(KINDS))
