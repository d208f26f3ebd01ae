"""A poem's form as a constraint on tokens.

The tokens so far may be read in several ways: " light" may be a word, or the start of "lighthouse", and
"flower" may have been one syllable or two. A state holds a thread for each reading. A token's weight is an
estimate of what its words will cost; each thread carries the difference until the word is known.
"""

from collections.abc import Hashable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from math import exp
from typing import NamedTuple

import numpy as np

from rondel.decoding import Options
from rondel.decoding.interface import Floats, Integers
from rondel.verse.writer.composition import Composition, Move, Prices, Spot
from rondel.verse.writer.rhythm import Cursor
from rondel.verse.writer.spelling import LINE, Entries, Node, Speller, Trie, spell

REMEMBERED = 64  # sets of weights for the ends of lines


class InWord(NamedTuple):
    """Spelling a word that begins at `spot`. `node` is None before its first token."""

    weight: float
    spot: Spot
    node: Node | None = None


class InText(NamedTuple):
    """Spelling punctuation or given words, from one progress to that of the move."""

    weight: float
    move: Move
    tokens: tuple[int, ...]
    progress: float


@dataclass(slots=True)
class State:
    threads: list[InWord | InText]
    spot: Spot  # the last that was reached, in the likeliest reading
    finished: Spot | None = None
    charged: Floats | None = None  # the weights last offered


class VerseConstraint:
    def __init__(self, composition: Composition, tries: list[Trie], speller: Speller, weights: Floats) -> None:
        self._poem, self._tries, self._speller, self._weights = composition, tries, speller, weights
        self._size = len(tries[0].syllables)
        self._inner = lru_cache(maxsize=256)(self._inner_weights)
        self._charges = lru_cache(maxsize=1024)(self._first_charges)
        self._reach = lru_cache(maxsize=16)(self._reach_from)
        self._ending: dict[Hashable, Floats] = {}
        self._from, self._until = composition.start(), composition.lines

    def passage(self, start: Spot, until: int) -> "VerseConstraint":
        """The same constraint from `start` on, complete when the poem has `until` lines."""
        part = copy(self)
        part._from, part._until = start, until
        return part

    def start(self) -> State:
        return self._state([(1.0, self._from)], [], self._from)

    def complete(self, state: State) -> bool:
        return state.finished is not None

    def place(self, state: State) -> tuple[int, int]:
        """The line that is being written, and about how many syllables it has left up to its last beat."""
        spot, first = state.spot, state.threads[0] if state.threads else None
        if isinstance(first, InText) and first.progress > spot.progress:  # in the middle of given words
            return len(spot.done), round(self._poem.line_end(spot) - first.progress)
        return len(spot.done), self._poem.left(spot)

    def options(self, state: State) -> Options:
        dense = [thread for thread in state.threads if isinstance(thread, InWord) and thread.node is None]
        if dense:
            weights, progress = self._first_weights(dense[0]), self._first_progress(dense[0].spot).copy()
        else:
            weights, progress = np.zeros(self._size, np.float32), np.zeros(self._size, np.int32)
        for thread in dense[1:]:
            offered = self._first_weights(thread)
            np.copyto(progress, self._first_progress(thread.spot), where=offered > weights)
            np.maximum(weights, offered, out=weights)
        for other in state.threads:
            if isinstance(other, InText):
                if other.weight > weights[token := other.tokens[0]]:
                    weights[token], progress[token] = other.weight, round(self._stride(other))
            elif other.node is not None:
                tokens, offered, least = self._onward(other.spot, other.node)
                offered = offered * np.float32(other.weight)
                tokens = tokens[better := offered > weights[tokens]]
                weights[tokens] = offered[better]
                progress[tokens] = min(other.spot.progress + least, self._poem.line_end(other.spot))
        state.charged = weights
        return Options(weights, progress)

    def advance(self, state: State, token: int) -> State:
        charged = float((self.options(state).weights if state.charged is None else state.charged)[token])
        arrived: list[tuple[float, Spot]] = []
        threads: list[InWord | InText] = []
        for thread in state.threads:
            weight = thread.weight / charged
            if isinstance(thread, InText):
                if thread.tokens[0] == token and len(thread.tokens) == 1:
                    arrived.append((weight, thread.move.then()))
                elif thread.tokens[0] == token:
                    threads.append(InText(weight, thread.move, thread.tokens[1:], self._stride(thread)))
                continue
            if thread.node and token not in thread.node.tokens:
                continue
            node = self._tries[thread.spot.setting].child(thread.node, token)
            if len(node.longer):
                threads.append(InWord(weight, thread.spot, node))
            for entry in node.whole:
                if self._weights[entry]:
                    after = self._poem.after_word(thread.spot, entry)
                    arrived += [(weight * float(self._weights[entry]) * factor, spot) for factor, spot in after]
        return self._state(arrived, threads, state.spot)

    def _state(self, arrived: list[tuple[float, Spot]], threads: list[InWord | InText], last: Spot) -> State:
        best: dict[tuple[object, ...], tuple[float, Spot]] = {}
        for weight, spot in sorted(arrived, key=lambda item: item[0]):
            best[spot.identity], last = (weight, spot), spot
        for weight, spot in best.values():
            if len(spot.done) == self._until:
                return State([], spot, spot)
            threads += self._threads(weight, spot)
        return State(threads, last)

    def _threads(self, weight: float, spot: Spot) -> Iterator[InWord | InText]:
        if self._poem.takes_word(spot):
            yield InWord(weight, spot)
        for move in self._poem.moves(spot):
            yield from self._spelled(weight, spot, move)

    def _spelled(self, weight: float, spot: Spot, move: Move) -> Iterator[InWord | InText]:
        if move.text:
            yield InText(weight * move.weight, move, self._speller.tokens(move.text, not spot.text), spot.progress)
        else:
            yield from self._threads(weight * move.weight, move.then())

    @staticmethod
    def _stride(thread: InText) -> float:
        return thread.progress + (thread.move.progress - thread.progress) / len(thread.tokens)

    def _onward(self, spot: Spot, node: Node) -> tuple[Entries, Floats, int]:
        """The tokens that can go on with a word, their weights, and the fewest syllables that it could then have."""
        by_shape = self._poem.rhythm.weights(spot.cursor, self._poem.plan(spot).meter.triple)
        inner, last = by_shape[:, self._poem.vocabulary.shape[node.longer]]
        if last.any():
            inner = np.maximum(inner, last * self._poem.end_weights(spot, node.longer))
        least = self._tries[spot.setting].lengths[node.longer[inner > 0]].min(initial=99)
        return node.tokens, node.next_weights(self._weights[node.longer] * inner), int(least)

    def _inner_weights(self, cursor: Cursor, triple: bool, setting: int) -> tuple[Floats, Entries, Floats]:
        """The tokens' weights for words inside the line; and the entries that could end it, with theirs."""
        inner, last = self._poem.rhythm.weights(cursor, triple)[:, self._poem.vocabulary.shape] * self._weights
        enders = np.flatnonzero(last)
        return self._tries[setting].first_weights(slice(None), inner), enders, last[enders]

    def _first_weights(self, thread: InWord) -> Floats:
        spot, setting = thread.spot, thread.spot.setting
        weights, enders, last = self._inner(spot.cursor, self._poem.plan(spot).meter.triple, setting)
        if len(enders):
            key = spot.cursor, setting, self._poem.ending_key(spot)
            if (known := self._ending.get(key)) is None:
                if len(self._ending) > REMEMBERED:
                    self._ending.clear()
                ends = last * self._poem.end_weights(spot, enders)
                ending = self._tries[setting].first_weights(enders[ends > 0], ends[ends > 0])
                known = self._ending[key] = weights + ending
            weights = known
        weights = weights * np.float32(thread.weight)
        # Charging now for what `after_word` will charge keeps particles from being spent on repeats.
        for words in self._poem.foreseen(spot):
            tokens, factors = self._charges(words, setting)
            weights[tokens] *= factors
        return weights

    def _first_charges(self, words: Prices, setting: int) -> tuple[Entries, Floats]:
        spelled = ((self._speller.tokens(spell(word, setting), setting == LINE), nats) for word, nats in words)
        ranked = sorted(spelled, key=lambda pair: pair[1] / len(pair[0]))  # of two on one token, the higher counts
        factors = {tokens[0]: exp(nats / len(tokens)) for tokens, nats in ranked if len(tokens) == 1 or nats > 0}
        return np.array(list(factors), np.intp), np.array(list(factors.values()), np.float32)

    def _first_progress(self, spot: Spot) -> Integers:
        return self._reach(spot.setting, spot.progress, self._poem.line_end(spot))

    def _reach_from(self, setting: int, progress: int, limit: int) -> Integers:
        return np.asarray(np.minimum(self._tries[setting].syllables.astype(np.int32) + progress, limit))
