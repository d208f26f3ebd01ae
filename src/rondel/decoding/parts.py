"""Write in a form of any domain whose parts can be listed, straight from the relations' definitions."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic

import numpy as np

from rondel.decoding.interface import Floats, Options
from rondel.decoding.search import search
from rondel.errors import RondelError
from rondel.form import HOLDS, Domain, Form, validate
from rondel.form.domain import Part
from rondel.form.model import cut

Chosen = tuple[int, ...]


class _Keeping(Generic[Part]):
    """The form as a constraint in which a token is a whole part."""

    def __init__(self, form: Form, domain: Domain[Part], parts: Sequence[Part]) -> None:
        self._form, self._domain, self._parts = form, domain, parts
        self._prototypes = {name: domain.parse(text) for name, text in form.prototypes.items()}

    def start(self) -> Chosen:
        return ()

    def options(self, state: Chosen) -> Options:
        weights = np.array([self._fits(part, state) for part in self._parts], np.float32)
        return Options(weights, np.full(len(weights), len(state) + 1))

    def advance(self, state: Chosen, token: int) -> Chosen:
        return (*state, token)

    def complete(self, state: Chosen) -> bool:
        return len(state) == len(self._form)

    def _fits(self, part: Part, state: Chosen) -> bool:
        slot, relations = self._form.slots[len(state)], self._domain.relations
        for link in slot.links:
            other = self._parts[state[link.to]] if isinstance(link.to, int) else self._prototypes[link.to]
            if any(relations[name].degree(part, other) < 1 for name in link.must):
                return False
            if any(relations[name].degree(part, other) >= HOLDS for name in link.must_not):
                return False
        judges = (self._domain.traits[name].judge for name in slot.traits)
        return all(judge(part, slot.traits).degree == 1 for judge in judges if judge)


class _Weighing:
    def __init__(self, weigh: Callable[[Chosen], Sequence[float]]) -> None:
        self._weigh = weigh

    def start(self, prompt: Sequence[int]) -> tuple[Chosen, Floats]:
        return (), self._logits([()])[0]

    def extend(self, contexts: Sequence[Chosen], tokens: Sequence[int]) -> tuple[list[Chosen], Floats]:
        longer = [(*context, token) for context, token in zip(contexts, tokens)]
        return longer, self._logits(longer)

    def retain(self, contexts: Iterable[Chosen]) -> None:
        """A context is only its tokens."""

    def _logits(self, contexts: Sequence[Chosen]) -> Floats:
        return np.log(np.maximum(np.array(list(map(self._weigh, contexts)), np.float32), 1e-20))


def write_parts(
    form: Form,
    domain: Domain[Part],
    parts: Sequence[Part],
    weight: Callable[[Sequence[Part], Part], float],
    rng: np.random.Generator,
    particles: int = 32,
) -> list[list[Part]]:
    """A piece that keeps `form`, as groups of `parts`. `weight(before, part)` is how likely a part is to come next."""
    validate(form, domain)

    def weigh(chosen: Chosen) -> list[float]:
        before = [parts[at] for at in chosen]
        return [weight(before, part) for part in parts]

    found = search(_Weighing(weigh), [], _Keeping(form, domain, parts), rng, particles=particles)
    if not found:
        raise RondelError("the search found no piece in this form")
    best = max(found, key=lambda particle: particle.log_weight + rng.gumbel())
    return [list(group) for group in cut([parts[at] for at in best.state], form.shape)]
