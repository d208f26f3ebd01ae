"""A poem's form as a constraint on tokens.

The tokens so far may be read in several ways: " light" may be a word, or the start of "lighthouse", and
"flower" may have been one syllable or two. A state holds a branch for each reading. A token's weight is an
estimate of what its words will cost; each branch carries the difference until the word is known.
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
from rondel.verse.writer.composition import Composition, Move, Position, Prices
from rondel.verse.writer.insides import Rule
from rondel.verse.writer.rhythm import Cursor
from rondel.verse.writer.spelling import LINE, Entries, Node, Speller, Trie, spell

REMEMBERED = 64  # sets of weights for the ends of lines


class InWord(NamedTuple):
    """Spelling a word that begins at `position`. `node` is None before its first token."""

    weight: float
    position: Position
    node: Node | None = None


class InText(NamedTuple):
    """Spelling punctuation or given words, from one progress to that of the move."""

    weight: float
    move: Move
    tokens: tuple[int, ...]
    progress: float


@dataclass(slots=True)
class VerseState:
    branches: list[InWord | InText]
    position: Position  # the last that was reached, in the likeliest reading
    finished: bool = False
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

    def passage(self, start: Position, until: int) -> "VerseConstraint":
        """The same constraint from `start` on, complete when the poem has `until` lines."""
        part = copy(self)
        part._from, part._until = start, until
        return part

    def going_back(self, end: VerseState, weak: int) -> "VerseConstraint":
        """The same, but that line `weak` must have another rhyme than it has at `end`."""
        return self.passage(self._poem.going_back(self._from, end.position, weak), self._until)

    def start(self) -> VerseState:
        return self._state([(1.0, self._from)], [], self._from)

    def complete(self, state: VerseState) -> bool:
        return state.finished

    def place(self, state: VerseState) -> tuple[int, int]:
        """The line that is being written, and about how many syllables it has left up to its last beat."""
        position, first = state.position, state.branches[0] if state.branches else None
        if len(position.done) == self._poem.lines:
            return len(position.done) - 1, 0
        if isinstance(first, InText) and first.progress > position.progress:  # in the middle of given words
            return len(position.done), round(self._poem.line_end(position) - first.progress)
        return len(position.done), self._poem.left(position)

    def options(self, state: VerseState) -> Options:
        dense = [branch for branch in state.branches if isinstance(branch, InWord) and branch.node is None]
        if dense:
            weights, progress = self._first_weights(dense[0]), self._first_progress(dense[0].position).copy()
        else:
            weights, progress = np.zeros(self._size, np.float32), np.zeros(self._size, np.int32)
        for branch in dense[1:]:
            offered = self._first_weights(branch)
            np.copyto(progress, self._first_progress(branch.position), where=offered > weights)
            np.maximum(weights, offered, out=weights)
        for other in state.branches:
            if isinstance(other, InText):
                if other.weight > weights[token := other.tokens[0]]:
                    weights[token], progress[token] = other.weight, round(self._stride(other))
            elif other.node is not None:
                tokens, offered, least = self._onward(other.position, other.node)
                offered = offered * np.float32(other.weight)
                tokens = tokens[better := offered > weights[tokens]]
                weights[tokens] = offered[better]
                progress[tokens] = min(other.position.progress + least, self._poem.line_end(other.position))
        state.charged = weights
        return Options(weights, progress)

    def advance(self, state: VerseState, token: int) -> VerseState:
        charged = float((self.options(state).weights if state.charged is None else state.charged)[token])
        arrived: list[tuple[float, Position]] = []
        branches: list[InWord | InText] = []
        for branch in state.branches:
            weight = branch.weight / charged
            if isinstance(branch, InText):
                if branch.tokens[0] == token and len(branch.tokens) == 1:
                    arrived.append((weight, branch.move.then()))
                elif branch.tokens[0] == token:
                    branches.append(InText(weight, branch.move, branch.tokens[1:], self._stride(branch)))
                continue
            if branch.node and token not in branch.node.tokens:
                continue
            node = self._tries[branch.position.casing].child(branch.node, token)
            if len(node.longer):
                branches.append(InWord(weight, branch.position, node))
            for entry in node.whole:
                if self._weights[entry]:
                    after = self._poem.after_word(branch.position, entry)
                    arrived += [(weight * float(self._weights[entry]) * factor, position) for factor, position in after]
        return self._state(arrived, branches, state.position)

    def _state(
        self, arrived: list[tuple[float, Position]], branches: list[InWord | InText], last: Position
    ) -> VerseState:
        best: dict[tuple[object, ...], tuple[float, Position]] = {}
        for weight, position in sorted(arrived, key=lambda item: item[0]):
            best[position.identity], last = (weight, position), position
        for weight, position in best.values():
            if len(position.done) == self._until:
                return VerseState([], position, True)
            branches += self._branches(weight, position)
        return VerseState(branches, last)

    def _branches(self, weight: float, position: Position) -> Iterator[InWord | InText]:
        if self._poem.takes_word(position):
            yield InWord(weight, position)
        for move in self._poem.moves(position):
            yield from self._spelled(weight, position, move)

    def _spelled(self, weight: float, position: Position, move: Move) -> Iterator[InWord | InText]:
        if move.text:
            yield InText(
                weight * move.weight, move, self._speller.tokens(move.text, not position.text), position.progress
            )
        else:
            yield from self._branches(weight * move.weight, move.then())

    @staticmethod
    def _stride(branch: InText) -> float:
        return branch.progress + (branch.move.progress - branch.progress) / len(branch.tokens)

    def _onward(self, position: Position, node: Node) -> tuple[Entries, Floats, int]:
        """The tokens that can go on with a word, their weights, and the fewest syllables that it could then have."""
        by_shape = self._poem.rhythm.weights(position.cursor, self._poem.plan(position).meter.triple)
        both = by_shape[:, self._poem.vocabulary.shape[node.longer]]
        inner, last = (
            both * self._poem.insides.weights(rule)[:, node.longer] if (rule := self._poem.rule(position)) else both
        )
        if last.any():
            inner = np.maximum(inner, last * self._poem.end_weights(position, node.longer))
        least = self._tries[position.casing].lengths[node.longer[inner > 0]].min(initial=99)
        return node.tokens, node.next_weights(self._weights[node.longer] * inner), int(least)

    def _inner_weights(
        self, cursor: Cursor, triple: bool, casing: int, rule: Rule | None
    ) -> tuple[Floats, Entries, Floats]:
        """The tokens' weights for words inside the line; and the entries that could end it, with theirs."""
        both = self._poem.rhythm.weights(cursor, triple)[:, self._poem.vocabulary.shape] * self._weights
        inner, last = both * self._poem.insides.weights(rule) if rule else both
        enders = np.flatnonzero(last)
        return self._tries[casing].first_weights(slice(None), inner), enders, last[enders]

    def _first_weights(self, branch: InWord) -> Floats:
        position, casing = branch.position, branch.position.casing
        rule = self._poem.rule(position)
        weights, enders, last = self._inner(position.cursor, self._poem.plan(position).meter.triple, casing, rule)
        if len(enders):
            key = position.cursor, casing, rule, self._poem.ending_key(position)
            if (known := self._ending.get(key)) is None:
                if len(self._ending) > REMEMBERED:
                    self._ending.clear()
                ends = last * self._poem.end_weights(position, enders)
                ending = self._tries[casing].first_weights(enders[ends > 0], ends[ends > 0])
                known = self._ending[key] = weights + ending
            weights = known
        weights = weights * np.float32(branch.weight)
        # Charging now for what `after_word` will charge keeps particles from being spent on repeats.
        for words in self._poem.foreseen(position):
            tokens, factors = self._charges(words, casing)
            weights[tokens] *= factors
        return weights

    def _first_charges(self, words: Prices, casing: int) -> tuple[Entries, Floats]:
        spelled = ((self._speller.tokens(spell(word, casing), casing == LINE), nats) for word, nats in words)
        ranked = sorted(spelled, key=lambda pair: pair[1] / len(pair[0]))  # of two on one token, the higher counts
        factors = {tokens[0]: exp(nats / len(tokens)) for tokens, nats in ranked if len(tokens) == 1 or nats > 0}
        return np.array(list(factors), np.intp), np.array(list(factors.values()), np.float32)

    def _first_progress(self, position: Position) -> Integers:
        return self._reach(position.casing, position.progress, self._poem.line_end(position))

    def _reach_from(self, casing: int, progress: int, limit: int) -> Integers:
        return np.asarray(np.minimum(self._tries[casing].syllables.astype(np.int32) + progress, limit))
