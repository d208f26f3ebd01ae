"""Search a poem a passage at a time, so that a late line costs what an early one does, and a dead end costs little."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, chain, islice, pairwise, takewhile
from math import ceil
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from rondel.decoding import Model, Particle, search
from rondel.decoding.search import Kinds
from rondel.verse.writer.composition import lines_of
from rondel.verse.writer.constraint import VerseConstraint, VerseState
from rondel.verse.writer.judge import Judge

SHARPNESS = 1.5
TEMPERATURE = 0.55
CUTOFF = 1e-3
ATTEMPTS = 4
SHUNNED = 0.5  # the share of poems in which the commonest opening word is penalised: it would open a third of them
# Few lines lead naturally to a rhyme, so more are tried as one comes near.
APPROACH = (4.0, 2.5, 1.5)  # times the particles, at one syllable from the rhyme, at two and at three
LAST_APPROACH = (3.0, 6.0, 5.0, 4.0, 3.0, 2.0, 2.0)  # from the rhyme itself, as only a full stop can follow it
OFFERED = 2.0  # the same at the rhyme, for a judge to choose among
WIDEST = 256  # particles, beyond which an approach is not widened
AT_RHYME = 1.5  # times the sharpness, so that an unlikely rhyme word is penalised more than other unlikely words
WHOLE, PASSAGE, RECALLED = 20, 14, 4  # lines: of a poem that is one passage, of any other's, and shown before the next
DOUBTFUL = 0.2  # the chance of a fault in a line, from which its passage is searched again

Past = list[tuple[VerseState, int]]  # tokens, each with the state before it
Found = Iterator[Particle[VerseState]]
SCORE = attrgetter("score")
OnStep = Callable[[int, Iterable[VerseState]], None]


class Candidate(NamedTuple):
    """A whole poem. `doubts` has the chance that each line is faulty, if there is a judge."""

    lines: Sequence[str]
    score: float
    doubts: Sequence[float]


def passage_ends(shape: Sequence[int], given: Sequence[bool]) -> list[int]:
    """They fall at the end of a stanza, where there is one near. `given` marks the lines that are the poet's.

    A written line is judged by the poet's next one, so none falls between the two. Candidates differ in the last
    passage, so that has something to write.
    """
    ends, stanzas = [0], list(accumulate(shape))
    while stanzas[-1] - ends[-1] > WHOLE:
        latest = ends[-1] + PASSAGE
        end = max((end for end in stanzas if latest - PASSAGE / 2 < end <= latest), default=latest)
        ends.append(end + (given[end] and not given[end - 1]))
    return [*(end for end in ends[1:] if not all(given[end:])), stanzas[-1]]


def settled(states: Iterable[VerseState]) -> list[str]:
    """The opening lines that all the states have."""
    rows = zip(*(state.position.done for state in states))
    return [row[0].line.text for row in takewhile(lambda row: all(one is row[0] for one in row), rows)]


def _unsettled(on_step: OnStep, start: VerseState, progress: int, states: Iterable[VerseState]) -> None:
    """A passage that may be searched again is alive at its start too."""
    on_step(progress, chain([start], states))


@dataclass(frozen=True)
class Passages:
    """`show` gives what the network is fed for a token, from the state after it.

    `ends` are the lines at which passages end, and `rhymes` the progress at each rhyme that is to be answered. Each
    passage is shown the `recalled` lines before it. While the `judge` doubts a line, its passage is searched again, as
    long as the lines that are searched in all stay within the `budget`.
    """

    network: Model[Any]
    prompt: Sequence[int]
    constraint: VerseConstraint
    show: Callable[[VerseState, int], int]
    ends: Sequence[int]
    rhymes: Sequence[int]
    veto: Callable[[VerseState, Particle[VerseState]], bool]
    commonest_opening: str
    temperature: float = TEMPERATURE
    kinds: Callable[[VerseState, int, int], Kinds] | None = None
    recalled: int = RECALLED
    judge: Judge | None = None
    budget: int = 0

    def candidates(self, seed: int, particles: int, on_step: OnStep) -> Iterator[Candidate]:
        """The best of each search first. Each further search is wider."""
        rng, own = np.random.default_rng(seed), replace(self, network=copy(self.network))  # with a cache of its own
        # A passage cannot mend the ones before it, so a long poem gets a second start, with other choices.
        for start in range(min(len(self.ends), 2)):
            position, past, score, budget = self.constraint.start().position, Past(), 0.0, self.budget
            doubts: list[float] = []
            if rng.random() < SHUNNED:
                position = position._replace(used=position.used._replace(openings=(self.commonest_opening,)))
            for begin, end in pairwise([0, *self.ends]):
                passage = self.constraint.passage(position, end)
                allowed = min(ceil(budget / (self.ends[-1] - begin)), (budget - self.ends[-1] + end) // (end - begin))
                told = partial(_unsettled, on_step, passage.start()) if allowed > 1 else on_step
                attempt = partial(own._search, past=past, rng=rng, particles=particles, on_step=told)
                found, searches = self._reconsidered(passage, attempt, allowed)
                budget -= searches * (end - begin)
                if end == self.ends[-1]:
                    for one in found:
                        yield Candidate(lines_of(one.state.position), score + one.score, doubts + self._doubts(one))
                elif leaders := list(islice(found, 1 + start)):
                    best = leaders[-1]
                    position, score, doubts = best.state.position, score + best.score, doubts + self._doubts(best)
                    steps = [
                        *past,
                        *zip(accumulate(best.tokens, passage.advance, initial=passage.start()), best.tokens),
                    ]
                    past = [(state, token) for state, token in steps if len(state.position.done) >= end - self.recalled]
                else:
                    break

    def _doubts(self, particle: Particle[VerseState]) -> list[float]:
        return self.judge.doubts(particle) if self.judge else []

    def _reconsidered(
        self, passage: VerseConstraint, attempt: Callable[[VerseConstraint], Found], allowed: int
    ) -> tuple[Found, int]:
        """The best of so many searches first, and how many it took. Each goes back on a rhyme of the one before."""
        found = attempt(passage)
        leaders, searches = list(islice(found, 1)), 1
        while self.judge and leaders and searches < allowed:
            if max(self.judge.doubts(max(leaders, key=SCORE))) < DOUBTFUL:
                break
            doubts, last = self.judge.doubts(leaders[-1]), leaders[-1].state
            passage = passage.going_back(last, len(last.position.done) - len(doubts) + int(np.argmax(doubts)))
            leaders, searches = [*leaders, *islice(attempt(passage), 1)], searches + 1
        return chain(sorted(leaders, key=SCORE, reverse=True), found), searches

    def _search(
        self, passage: VerseConstraint, past: Past, rng: np.random.Generator, particles: int, on_step: OnStep
    ) -> Found:
        states, tokens = [*(state for state, _ in past), passage.start()], [token for _, token in past]
        prompt = [*self.prompt[:-1], *map(self.show, states, [self.prompt[-1], *tokens])]
        approaches = {end - left: factor for end in self.rhymes for left, factor in enumerate(APPROACH, 1)}
        approaches |= {end + after: OFFERED for end in self.rhymes for after in (0, 1) if self.judge}
        for end in self.rhymes[-1:]:  # no later line can undo the last rhyme, and it has a sentence to finish too
            approaches |= {end - left: factor for left, factor in enumerate(LAST_APPROACH)}
        for attempt in range(ATTEMPTS):
            width = max(particles * (1 + attempt), 4 * attempt)
            found = search(
                self.network, prompt, passage, rng, particles=width, sharpness=SHARPNESS,
                temperature=self.temperature,
                wider={place: min(factor, max(WIDEST / width, 1)) for place, factor in approaches.items()},
                sharper=dict.fromkeys(self.rhymes, AT_RHYME), cutoff=CUTOFF * (attempt < 2), show=self.show,
                veto=self.veto, kinds=self.kinds, on_step=on_step,
                judge=partial(self.judge.verdict, self.network) if self.judge else None,
            )  # fmt: skip
            yield from sorted(found, key=SCORE, reverse=True)
