"""Search a poem a passage at a time, so that a late line costs what an early one does, and a dead end costs little."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import Any

import numpy as np

from rondel.decoding import Model, Particle, search
from rondel.verse.writer.composition import lines_of
from rondel.verse.writer.constraint import State, VerseConstraint

SHARPNESS = 1.5
TEMPERATURE = 0.55
CUTOFF = 1e-3
ATTEMPTS = 4
SHUNNED = 0.5  # of poems, in which "The" is a dear way to begin: it would begin a third of them
# A rhyme comes naturally after few of the ways to reach it, so many are tried, and a forced one is dearer than any
# other unlikely word.
APPROACH = (4.0, 2.5, 1.5)  # times the particles, at one syllable from the rhyme, at two and at three
LAST_APPROACH = (6.0, 5.0, 4.0, 3.0, 2.0, 2.0)
AT_RHYME = 1.5  # times the sharpness
WHOLE, PASSAGE, RECALLED = 20, 14, 4  # lines: of a poem that is one passage, of any other's, and shown before the next


def passage_ends(shape: Sequence[int]) -> list[int]:
    """They fall at the end of a stanza, where there is one near."""
    ends, stanzas = [0], list(accumulate(shape))
    while stanzas[-1] - ends[-1] > WHOLE:
        latest = ends[-1] + PASSAGE
        ends.append(max((end for end in stanzas if latest - PASSAGE / 2 < end <= latest), default=latest))
    return [*ends[1:], stanzas[-1]]


def settled(states: Iterable[State]) -> list[str]:
    """The opening lines that all the states have."""
    rows = zip(*(state.spot.done for state in states))
    return [row[0].line.text for row in takewhile(lambda row: all(one is row[0] for one in row), rows)]


@dataclass(frozen=True)
class Passages:
    """`show` gives what the network is fed for a token, from the state after it.

    `ends` are the lines at which passages end, and `rhymes` the progress at each rhyme that is to be answered.
    """

    network: Model[Any]
    prompt: Sequence[int]
    constraint: VerseConstraint
    show: Callable[[State, int], int]
    ends: Sequence[int]
    rhymes: Sequence[int]

    def candidates(
        self, seed: int, particles: int, on_step: Callable[[int, Iterable[State]], None]
    ) -> Iterator[tuple[Sequence[str], float]]:
        """The lines and score of whole poems, the best of each search first. Each further search is wider."""
        rng, network = np.random.default_rng(seed), copy(self.network)  # with a cache of its own
        wider = {end - left: factor for end in self.rhymes for left, factor in enumerate(APPROACH, 1)}
        if self.rhymes:  # no later line can undo the last rhyme, and it has a sentence to finish too
            wider |= {self.rhymes[-1] - left: factor for left, factor in enumerate(LAST_APPROACH, 1)}
        sharper = dict.fromkeys(self.rhymes, AT_RHYME)

        def searches(passage: VerseConstraint, past: list[tuple[State, int]]) -> Iterator[list[Particle[State]]]:
            states, tokens = [*(state for state, _ in past), passage.start()], [token for _, token in past]
            prompt = [*self.prompt[:-1], *map(self.show, states, [self.prompt[-1], *tokens])]
            for attempt in range(ATTEMPTS):
                found = search(
                    network, prompt, passage, rng, particles=particles * (1 + attempt), sharpness=SHARPNESS,
                    temperature=TEMPERATURE, wider=wider, sharper=sharper, cutoff=CUTOFF * (attempt < 2),
                    show=self.show, on_step=on_step,
                )  # fmt: skip
                yield sorted(found, key=lambda particle: -particle.score)

        spot, past, score = self.constraint.start().spot, list[tuple[State, int]](), 0.0
        if rng.random() < SHUNNED:
            spot = spot._replace(said=spot.said._replace(openings=("the",)))
        for end in self.ends[:-1]:
            passage = self.constraint.passage(spot, end)
            if not (found := next(filter(None, searches(passage, past)), None)):
                return
            spot, score = found[0].state.spot, score + found[0].score
            states = accumulate(found[0].tokens, passage.advance, initial=passage.start())
            past = [pair for pair in zip(states, found[0].tokens) if len(pair[0].spot.done) >= end - RECALLED]
        for found in searches(self.constraint.passage(spot, self.ends[-1]), past):
            yield from ((lines_of(particle.state.spot), score + particle.score) for particle in found)
