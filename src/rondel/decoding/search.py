"""Sequential Monte Carlo without duplicates, in step by progress. docs/decoding.md explains the method."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Generic, NamedTuple

import numpy as np

from rondel.decoding.interface import Constraint, Context, Floats, Model, State

OF_A_KIND = 0.25  # the largest share of a stage's particles
OF_A_PARENT = 0.5  # the same, where particles are kept apart by kind

Kinds = Sequence[Hashable]


@dataclass(frozen=True)
class Particle(Generic[State]):
    """`score` is the log of the sequence's own probability under the target, up to a constant.

    `log_weight` is its importance weight, which also stands for the sequences that were dropped for it. `surprises` are
    the model's own, in nats, at each token, and `verdicts` a judge's.
    """

    state: State
    tokens: tuple[int, ...]
    score: float
    log_weight: float
    surprises: tuple[float, ...] = ()
    verdicts: tuple[float, ...] = ()

    def judged(self, verdict: float, temperature: float) -> "Particle[State]":
        gain = (verdict - (self.verdicts or (0.0,))[-1]) / temperature
        score, log_weight = self.score + gain, self.log_weight + gain
        return Particle(self.state, self.tokens, score, log_weight, self.surprises, (*self.verdicts, verdict))


class _Candidate(NamedTuple, Generic[State, Context]):
    """A particle's next token, drawn but not yet shown to the model. `serial` settles ties."""

    priority: float
    serial: int
    progress: int
    parent: Particle[State]
    context: Context
    token: int
    gain: float
    surprise: float


@dataclass
class _Stage(Generic[State, Context]):
    """A heap of the best candidates that wait at one progress, and the priorities and kinds of those that got past."""

    waiting: list[_Candidate[State, Context]] = field(default_factory=list)
    passed: list[tuple[float, Kinds]] = field(default_factory=list)

    def admit(
        self, count: int, kinds: Callable[[_Candidate[State, Context]], Kinds]
    ) -> list[tuple[_Candidate[State, Context], float]]:
        """Priority sampling: the best `count` go on, each weighing at least the next priority.

        One is passed over if enough of the better ones are of its kind.
        """
        rivals: list[tuple[float, Kinds, _Candidate[State, Context] | None]] = [(*one, None) for one in self.passed]
        rivals += [(one.priority, (), one) for one in self.waiting]
        taken, chosen, threshold = Counter[Hashable](), list[_Candidate[State, Context] | None](), -np.inf
        for priority, own, candidate in sorted(rivals, key=lambda rival: -rival[0]):
            if len(chosen) == count:
                threshold = priority
                break
            own = kinds(candidate) if candidate else own
            if all(taken[kind] < max(count * OF_A_KIND, 2) for kind in own):
                taken.update(own)
                chosen.append(candidate)
        self.waiting = []
        admitted = sorted(filter(None, chosen), key=lambda one: one.serial)
        return [(one, max(one.parent.log_weight + one.gain, threshold)) for one in admitted]


def search(
    model: Model[Context],
    prompt: list[int],
    constraint: Constraint[State],
    rng: np.random.Generator,
    *,
    particles: int = 16,
    sharpness: float = 1.0,
    temperature: float = 1.0,
    wider: Mapping[int, float] = {},
    sharper: Mapping[int, float] = {},
    cutoff: float = 0.0,
    show: Callable[[State, int], int] = lambda state, token: token,
    veto: Callable[[State, Particle[State]], bool] = lambda before, particle: False,
    kinds: Callable[[State, int, int], Kinds] | None = None,
    judge: Callable[[Particle[State], Context, Context], float] | None = None,
    on_step: Callable[[int, Iterable[State]], None] | None = None,
) -> list[Particle[State]]:
    """Complete sequences, heaviest first; none if every particle met a dead end.

    The target is the product, over a sequence's tokens, of the model's probability to the power `sharpness` and the
    constraint's weight, all to the power 1 / `temperature`. At a progress that decides much, `wider` multiplies the
    particles, and `sharper` the power of the tokens that reach it. A token is not tried if it has under `cutoff` times
    the mass of the particle's best. `show` gives what the model is fed for a token, from the state after it. `veto` may
    drop a particle, given the state before its last token. `kinds` names what a state, a token and the progress that
    it reaches have settled, so that particles can be kept apart by that; the weights are then no longer unbiased.
    `judge` is given a particle, with the contexts before and after its last token, and returns the log of a further
    factor on the whole sequence so far. After each call of the model, `on_step` is told the progress and the states
    that are still alive.
    """
    stages: dict[int, _Stage[State, Context]] = defaultdict(_Stage)
    widths = defaultdict(lambda: particles, {place: round(particles * factor) for place, factor in wider.items()})
    finished: list[Particle[State]] = []

    def kinds_of(candidate: _Candidate[State, Context]) -> Kinds:
        return kinds(candidate.parent.state, candidate.token, candidate.progress) if kinds else ()

    def passes(candidate: _Candidate[State, Context]) -> None:
        stages[candidate.progress].passed.append((candidate.priority, kinds_of(candidate)))

    def propose(particle: Particle[State], context: Context, logits: Floats) -> int:
        """Queue the particle's children, and return the progress of the likeliest; -1 if it has none."""
        weights, progress = constraint.options(particle.state)
        np.subtract(logits, logits.max(), out=shifted)
        log_total = np.log(np.exp(shifted, out=mass).sum())
        # The floor keeps a forced token from rounding to nothing.
        np.exp(np.maximum(np.multiply(shifted, sharpness, out=mass), -60, out=mass), out=mass)
        tokens = np.flatnonzero(np.multiply(mass, weights, out=mass) > cutoff * mass.max())
        reached, surprises = progress[tokens], log_total - shifted[tokens].astype(np.float64)
        likelihoods = -sharpness * surprises
        open_places = set(reached.tolist())
        for place in open_places & sharper.keys():
            likelihoods[reached == place] *= sharper[place]
        gains = (likelihoods + np.log(weights[tokens])) / temperature
        priorities = particle.log_weight + gains + rng.standard_exponential(len(tokens))
        order = np.argsort(-priorities)
        columns = (column[order].tolist() for column in (priorities, reached, tokens, gains, surprises))
        children = Counter[int]()
        for priority, place, token, gain, surprise in zip(*columns):
            waiting = stages[place].waiting
            # With kinds, the best may all be passed over, so every particle has some children waiting.
            room = children[place] < max(widths[place] * OF_A_PARENT, 2) if kinds else len(waiting) <= widths[place]
            if room or (not kinds and priority > waiting[0].priority):
                push = heapq.heappush if room else heapq.heappushpop
                push(waiting, _Candidate(priority, next(serials), place, particle, context, token, gain, surprise))
                children[place] += 1
            else:  # the rest are lower still
                open_places.discard(place)
                if not open_places:
                    break
        return int(reached[gains.argmax()]) if len(tokens) else -1

    context, logits = model.start(prompt)
    shifted, mass, serials = np.empty_like(logits), np.empty_like(logits), count()
    propose(Particle(constraint.start(), (), 0.0, 0.0), context, logits)
    while pending := sorted(place for place, stage in stages.items() if stage.waiting):
        now = pending[0]
        if pending[-1] <= now + 1 and not finished:  # whatever got past the last stage has since died
            stages[pending[-1]].passed.clear()
        admitted = stages[now].admit(widths[now], kinds_of)
        if len(admitted) < particles // 2:  # a few stragglers do not earn a call of the model alone
            admitted += stages[now + 1].admit(widths[now + 1], kinds_of)
        moving = []
        for candidate, log_weight in admitted:
            parent, token = candidate.parent, candidate.token
            state, score = constraint.advance(parent.state, token), parent.score + candidate.gain
            surprises = (*parent.surprises, candidate.surprise)
            particle = Particle(state, (*parent.tokens, token), score, log_weight, surprises, parent.verdicts)
            if veto(parent.state, particle):
                continue
            if constraint.complete(state) and not judge:  # the model need not read its last token
                finished.append(particle)
                passes(candidate)
            else:
                moving.append((particle, candidate))
        if not moving:
            continue
        parents = [candidate.context for _, candidate in moving]
        waiting = {id(c.context): c.context for place in pending for c in stages[place].waiting}
        model.retain([*parents, *waiting.values()])
        contexts, rows = model.extend(parents, [show(particle.state, c.token) for particle, c in moving])
        for (particle, candidate), context, logits in zip(moving, contexts, rows):
            if judge:
                particle = particle.judged(judge(particle, candidate.context, context), temperature)
            if complete := constraint.complete(particle.state):
                finished.append(particle)
            # One that is still in mid-word, or at a dead end, leaves its place at this stage to others.
            if complete or propose(particle, context, logits) > candidate.progress:
                passes(candidate)
        if on_step:
            alive = chain(finished, (one.parent for stage in stages.values() for one in stage.waiting))
            on_step(now, (particle.state for particle in alive))
    return sorted(finished, key=lambda particle: -particle.log_weight)
