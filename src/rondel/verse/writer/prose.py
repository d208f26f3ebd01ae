"""A judge of sense: the model also reads the poem as prose under its brief, where no rhyme excuses a word."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from rondel.decoding import Model
from rondel.decoding.interface import Floats
from rondel.models.load import LanguageModel

HEARD = 2  # syllables before a line's last beat, from which the prose has a say
VERSE, PROSE = 0.55, 0.9  # the weights there of the two log probabilities


class Tokens(NamedTuple):
    """`inline` has each token as it would stand after a space: with its capital, and without. `idle` spells nothing."""

    inline: NDArray[np.intp]
    breaks: NDArray[np.bool_]
    idle: int


class Step(NamedTuple):
    """A token, what the verse is `shown` for it, and whether the prose is `heard` on the next."""

    token: int
    shown: int
    heard: bool


class Reading(NamedTuple):
    """A context for each of the two, the prose's logits, and whether a line is about to begin."""

    verse: Any
    prose: Any
    expected: Floats
    opening: bool


@lru_cache(maxsize=2)
def _tokens(tokenizer: Tokenizer, size: int) -> Tokens:
    texts = tokenizer.decode_batch([[token] for token in range(size)])
    inline = np.tile(np.arange(size), (2, 1))
    capitals = [token for token, text in enumerate(texts) if text[:1].isupper()]
    for row, lower in zip(inline, (False, True)):
        words = [f"a {texts[token].lower() if lower else texts[token]}" for token in capitals]
        row[capitals] = [one.ids[:2][-1] for one in tokenizer.encode_batch(words, add_special_tokens=False)]
    return Tokens(inline, np.array(["\n" in text for text in texts]), [*texts, ""].index("") % size)


class WithProse:
    """A model of verse whose line endings must satisfy the prose too. It takes tokens that `pack` has made."""

    def __init__(
        self, verse: Model[Any], model: LanguageModel, brief: str, steps: dict[int, Step] | None = None
    ) -> None:
        self._verse, self._prose, self._model, self._brief = verse, copy(model.network), model, brief
        self._inline, self._breaks, self._idle = _tokens(model.tokenizer, model.size)
        self._steps = {} if steps is None else steps

    def __copy__(self) -> "WithProse":
        return WithProse(copy(self._verse), self._model, self._brief, self._steps)

    def pack(self, token: int, shown: int, left: int) -> int:
        """`left` counts the syllables up to the line's last beat."""
        step = Step(token, shown, left <= HEARD)
        mark = ~((2 * abs(shown) + (shown < 0)) * 2 * self._model.size + 2 * token + step.heard)
        self._steps[mark] = step
        return mark

    def start(self, prompt: Sequence[int]) -> tuple[Reading, Floats]:
        verse, logits = self._verse.start([self._steps[mark].shown if mark < 0 else mark for mark in prompt])
        past = pairwise(self._steps[mark].token for mark in prompt if mark < 0)
        words = [int(self._inline[0, b]) if self._breaks[a] else b for a, b in past if not self._breaks[b]]
        return Reading(verse, *self._prose.start([*self._model.encode(self._brief), *words]), True), logits

    def extend(self, contexts: Sequence[Reading], tokens: Sequence[int]) -> tuple[list[Reading], Floats]:
        steps = [self._steps[mark] for mark in tokens]
        verses, logits = self._verse.extend([one.verse for one in contexts], [step.shown for step in steps])
        readings = [one._replace(verse=verse, opening=True) for one, verse in zip(contexts, verses)]
        if rows := [row for row, step in enumerate(steps) if not self._breaks[step.token]]:
            words = [self._as_prose(contexts[row], steps[row].token) for row in rows]
            for row, prose, expected in zip(rows, *self._prose.extend([contexts[row].prose for row in rows], words)):
                readings[row] = Reading(verses[row], prose, expected.copy(), False)
                if steps[row].heard:
                    logits[row] = self._both(logits[row], expected)
        return readings, logits

    def retain(self, contexts: Iterable[Reading]) -> None:
        readings = list(contexts)
        self._verse.retain([one.verse for one in readings])
        self._prose.retain([one.prose for one in readings])

    def _as_prose(self, before: Reading, token: int) -> int:
        return int(max(self._inline[:, token], key=before.expected.__getitem__)) if before.opening else token

    def _both(self, verse: Floats, prose: Floats) -> Floats:
        """What the two disagree on goes to a token that is never chosen, so a word that only one likes is costly."""
        verse, prose = _normalised(verse), _normalised(prose)
        both: Floats = np.where(self._breaks, verse, VERSE * verse + PROSE * prose)
        both[self._idle] = np.log(max(1 - np.exp(both).sum(), 1e-6))
        return both


def _normalised(logits: Floats) -> Floats:
    shifted = logits - logits.max()
    return np.asarray(shifted - np.log(np.exp(shifted).sum()))
