"""The rest of a sentence that begins "Memory is", as a constraint on tokens: a thing, and then why."""

from collections.abc import Sequence
from itertools import product
from math import exp
from typing import NamedTuple

import numpy as np

from rondel.decoding import Options
from rondel.decoding.interface import Floats
from rondel.languages.en.diction import NEVER_LAST, SMALL_WORDS, may_precede
from rondel.languages.sounds import word_set
from rondel.verse.writer.diction import UsedWords
from rondel.verse.writer.spelling import Node, Speller, Trie
from rondel.verse.writer.vocabulary import Vocabulary

# What may follow the thing, with a nudge for each in nats. Any other word might make it part of a compound.
JOINTS = {" that": -0.5, ",": 0.0, ":": 0.5, " whose": 0.5, " where": 0.5, " with": 0.0, " we": 1.0, " you": 0.0}
FEWEST, USUAL, MOST = 5, 10, 16  # words after the thing
LONG = 0.7  # nats against each word past the usual
UNFINISHED = NEVER_LAST | word_set("is are was were be been has have had can will would could may not so no more most")


class Opening(NamedTuple):
    """Such as " like a river that", with the tokens that are still to come."""

    thing: str
    text: str
    weight: float
    tokens: tuple[int, ...]


class Sentence(NamedTuple):
    """`openings` are those that are still possible. `keys` are the words after it, but for the one at `node`."""

    openings: tuple[Opening, ...]
    said: UsedWords
    thing: str = ""
    text: str = ""
    keys: tuple[str, ...] = ()
    node: Node | None = None


class SentenceConstraint:
    """Progress is 0 until the thing is named, and then counts words, so that things compete with each other."""

    def __init__(
        self,
        things: Sequence[str],
        said: UsedWords,
        vocabulary: Vocabulary,
        trie: Trie,
        speller: Speller,
        weights: Floats,
    ) -> None:
        self._vocabulary, self._trie, self._weights = vocabulary, trie, weights
        self._first = trie.first_weights(slice(None), weights)
        self._comma, self._stop = speller.tokens(",")[0], speller.tokens(".")[0]
        openings = []
        for thing, like, (joint, nats) in product(things, ("", " like"), JOINTS.items()):
            text = f"{like} {'an' if thing.startswith((*'aeiou', 'hour')) else 'a'} {thing}{joint}"
            openings.append(Opening(thing, text, exp(nats), speller.tokens(text)))
        self._start = Sentence(tuple(openings), said)

    def start(self) -> Sentence:
        return self._start

    def complete(self, state: Sentence) -> bool:
        return state.text.endswith(".")

    def options(self, state: Sentence) -> Options:
        weights = np.zeros_like(self._first)
        progress = np.full(len(weights), len(state.keys) + 1 + (state.node is not None), np.int32)
        for *_, weight, tokens in state.openings:
            weights[tokens[0]], progress[tokens[0]] = (weight, 1) if len(tokens) == 1 else (1, 0)
        if state.openings:
            return Options(weights, progress)
        price, after = self._with_word(state)
        count, last = len(after.keys), after.text.rsplit(maxsplit=1)[-1]
        if count < MOST:
            weights += price * exp(-LONG * (count >= USUAL)) * self._first
        if last[-1].isalpha() and last not in UNFINISHED and count:
            weights[self._comma] = price * exp(-1) * (count < MOST - 2 and after.text.count(",") < 2)
            weights[self._stop] = price * (count >= FEWEST)
        if state.node is not None:
            onward = state.node.tokens[state.node.next_weights(self._weights[state.node.longer]) > 0]
            # The first token was charged for the word, and the word goes on.
            weights[onward], progress[onward] = 1, len(state.keys) + 1
        return Options(weights, progress)

    def advance(self, state: Sentence, token: int) -> Sentence:
        if state.openings:
            left = tuple(one._replace(tokens=one.tokens[1:]) for one in state.openings if one.tokens[0] == token)
            return next((self._opened(one) for one in left if not one.tokens), state._replace(openings=left))
        if state.node is not None and token in state.node.tokens:
            return state._replace(node=self._trie.child(state.node, token))
        state = self._with_word(state)[1]
        if token in (self._comma, self._stop):
            return state._replace(text=state.text + ("," if token == self._comma else "."))
        return state._replace(node=self._trie.child(None, token))

    def _opened(self, opening: Opening) -> Sentence:
        said = self._start.said
        for key in opening.thing.split():
            said = said.after(("a",), key)
        return Sentence((), said, opening.thing, opening.text)

    def _with_word(self, state: Sentence) -> tuple[float, Sentence]:
        """The price of ending the word that is being spelled, which is 0 if it is no word, and the state after."""
        if state.node is None:
            return 1.0, state
        whole = [entry for entry in state.node.whole if self._weights[entry]]
        if not whole:
            return 0.0, state
        at = self._vocabulary.of[whole[0]]
        word, key = str(self._vocabulary.word[at]), str(self._vocabulary.key[at])
        before = state.keys[-1:] or (state.text.split()[-1],)
        if not may_precede(before[0], bool(self._vocabulary.opens_with_vowel[whole[0]])):
            return 0.0, state
        price = exp(-state.said.cost(before, key) * (1 if key in SMALL_WORDS else 2))
        after = Sentence((), state.said.after(before, key), state.thing, f"{state.text} {word}", (*state.keys, key))
        return price, after
