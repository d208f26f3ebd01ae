"""Which words may end each line: the fast form of the rhyme relations, and the writer's own rules for rhyme."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rondel.decoding.interface import Floats
from rondel.errors import RondelError
from rondel.languages.en.lexicon import Lexicon
from rondel.languages.en.rhyme import near_rhyme, rhyme, rhyme_kind
from rondel.languages.en.rhyme.ending import ending
from rondel.languages.en.scansion.exact import fits
from rondel.languages.en.words import ARTICLES, FUNCTION_WORDS, word_set
from rondel.languages.line import Line
from rondel.verse.writer.plan import LinePlan
from rondel.verse.writer.rhythm import KEPT, Cursor
from rondel.verse.writer.spelling import Entries
from rondel.verse.writer.vocabulary import Vocabulary

# Words that lean on the next, so that neither a line nor a phrase can end on them.
LEANING = ARTICLES | word_set(
    """and but or nor as if than of to at from with for into unto onto upon my your thy our their its whose every
    i i'm i'll i'd i've you're you'll you'd you've he's he'll he'd she's she'll she'd it's we're we'll we'd we've
    they're they'll they'd they've that's there's who's here's where's what's let's
    'tis 'twas 'twill because which whom when o'er o very"""
)
# Spelled alike and said in two ways: a reader might choose the one that does not rhyme.
HOMOGRAPHS = word_set(
    """wind winds live lives read reads lead leads tear tears bow bows bowed row rows sow sows wound dove close use
    bass does been again against route polish minute desert present object record refuse content excuse abuse house
    mouth dives our aye ay either neither ere"""
)
COMMON = 40  # occurrences in the corpus that make a word a common one
SPARE = 3  # common partners that a rhyme must have beyond those it needs
FEW = 12  # rhymes with fewer partners than this are opened less readily
NEAR = 0.1  # the weight of a near rhyme, where one is allowed, against a perfect one
DOUBTFUL = 1e-5  # the weight of a rhyme that depends on how the reader says a word
REMEMBERED = 60  # lines after which a rhyme may serve another letter


class Written(NamedTuple):
    """A finished line. `entry` is its last word's, or -1 where that word was given."""

    line: Line
    entry: int


class Endings:
    def __init__(
        self, plans: Sequence[LinePlan], vocabulary: Vocabulary, usable: NDArray[np.bool_], lexicon: Lexicon
    ) -> None:
        self._vocabulary, self._lexicon = vocabulary, lexicon
        self._rime_ids = {text: at for at, text in enumerate(vocabulary.rimes.tolist())}
        self._codas = np.unique([text.partition(" ")[2] for text in self._rime_ids], return_inverse=True)[1]
        self._able = usable & ~vocabulary.entries(LEANING)
        self._weak = vocabulary.entries(FUNCTION_WORDS)
        usual = np.zeros(len(vocabulary.word), np.int32)
        usual[vocabulary.of[::-1]] = vocabulary.rime[::-1]  # that of each word's first pronunciation
        self._doubtful = vocabulary.entries(HOMOGRAPHS) | (vocabulary.rime != usual[vocabulary.of])
        self._common = (vocabulary.count >= COMMON)[vocabulary.of] & np.strings.islower(vocabulary.word)[vocabulary.of]
        self._fitting = cache(self._fitting_entries)
        self._opening = cache(self._opening_weights)
        self._answering = cache(self._answering_weights)
        self.plans = [self._with_weak_ending(plan) for plan in plans]
        self._fixed = [self._fixed_weights(at) for at in range(len(plans))]
        self._partners = [
            [other for other in range(at) if plans[other].rhyme_class == plan.rhyme_class]
            for at, plan in enumerate(plans)
        ]
        self._heeded = [
            [*(partners or range(max(at - REMEMBERED, 0), at)), *(o for o in plans[at].near if isinstance(o, int))]
            for at, partners in enumerate(self._partners)
        ]
        self._taken = lru_cache(maxsize=256)(self._taken_rimes)
        self._reserved = [line for plan in plans for line in plan.given_rhymes]

    def key(self, done: tuple[Written, ...]) -> Hashable:
        """All that `weights` heeds of `done`."""
        heeded = (done[other] for other in self._heeded[len(done)])
        return len(done), *((written.entry, ending(written.line)) for written in heeded)

    def weights(self, done: tuple[Written, ...], entries: Entries) -> Floats:
        """The weight of each of `entries` as the last word of the line after `done`."""
        at, vocabulary = len(done), self._vocabulary
        plan = self.plans[at]
        weights: Floats = self._fixed[at][entries]
        if plan.given_word:
            return weights
        if plan.word_class < at:
            return np.where(vocabulary.of[entries] == vocabulary.of[done[plan.word_class].entry], weights, 0)
        rimes = vocabulary.rime[entries]
        chosen = [done[other].entry for other in self._partners[at] if done[other].entry >= 0]
        if chosen:
            weights = weights * ((rimes == vocabulary.rime[chosen[0]]) | bool(plan.given_rhymes))
            for entry in chosen:  # "light" and "delight" are one rhyme sound said twice
                weights[vocabulary.of[entries] == vocabulary.of[entry]] = 0
                echo = (vocabulary.onset[entries] == vocabulary.onset[entry]) & (weights > 0)
                # "Selves" inside "ourselves" is even the same word.
                key, others = vocabulary.key[vocabulary.of[entry]], vocabulary.key[vocabulary.of[entries[echo]]]
                weights[echo] *= np.where(np.strings.endswith(others, key) | np.strings.endswith(key, others), 0, 0.002)
        elif not (self._partners[at] or plan.given_rhymes or plan.near):
            weights = weights * ~self._taken(done[-REMEMBERED:])[rimes]
        for target in (done[other] for other in plan.near if isinstance(other, int)):
            sounds = self._rimes_of(target.line) if target.entry < 0 else [vocabulary.rime[target.entry]]
            consonant = np.isin(self._codas[rimes], [coda for coda in self._codas[sounds] if coda])
            weights = weights * np.where(np.isin(rimes, sounds), 1, NEAR * consonant).astype(np.float32)
        return weights

    def open_ways(self, done: tuple[Written, ...], cursor: Cursor) -> Cursor:
        """The ways of the next line that some word can end: after a masculine rhyme, only the masculine ones."""
        tails = {len(way.rest) - len(way.rest.rstrip("0")) for way in cursor}
        plan = self.plans[len(done)]
        if len(tails) == 1 or not (plan.rhyme_class < len(done) or plan.given_rhymes) or not self._last_beats(plan):
            return cursor
        entries = np.flatnonzero(self._fixed[len(done)])
        possible = self._vocabulary.tail[entries[self.weights(done, entries) > 0]]
        return tuple(way for way in cursor if len(way.rest) - len(way.rest.rstrip("0")) in possible) or cursor

    def _rimes_of(self, line: Line) -> list[int]:
        found = ending(line)
        sounds = found.rimes + found.joined + found.finals * (found.weak > 1)
        return [self._rime_ids[sound] for sound in sounds if sound in self._rime_ids]

    def _taken_rimes(self, done: tuple[Written, ...]) -> NDArray[np.bool_]:
        taken = np.zeros(len(self._rime_ids), bool)
        for line in (*(written.line for written in done), *self._reserved):
            taken[self._rimes_of(line)] = True
        return taken

    def _last_beats(self, plan: LinePlan) -> tuple[str, ...]:
        """The patterns that the line's last gap may have; none if the line ends in words that are given."""
        if plan.kept or plan.copy_of is not None:
            return ()
        return tuple(sorted({way.rest.split(KEPT)[-1].lstrip(".") for way in plan.frame(self._lexicon).cursor} - {""}))

    def _fitting_entries(self, patterns: tuple[str, ...], rhymed: bool) -> NDArray[np.bool_]:
        """The entries that can end one of the patterns; to be `rhymed`, with their last stress on its last beat."""
        vocabulary = self._vocabulary
        shapes = [shape.split() for shape in vocabulary.shapes.tolist()]
        result = np.zeros(len(vocabulary), bool)
        for pattern in patterns:
            fit = np.array([fits(shape, pattern[-len(shape) :]) for shape in shapes])[vocabulary.shape]
            if rhymed and "1" in pattern:
                fit &= vocabulary.tail == len(pattern) - 1 - pattern.rindex("1")
            result |= fit
        return result & self._able & ((vocabulary.rime > 0) if rhymed else ~vocabulary.elided)

    def _with_weak_ending(self, plan: LinePlan) -> LinePlan:
        """A line that must answer "flowing" needs a feminine ending, though its meter is a rising one."""
        given = [ending(line) for line in plan.given_rhymes]
        feminine = given and all(found.weak == 1 and not set(found.rimes) & set(found.finals) for found in given)
        return replace(plan, ending="feminine") if feminine and plan.meter.foot and not plan.ending else plan

    def _fixed_weights(self, at: int) -> Floats:
        """What is known of a line's last word before any is written."""
        plan, vocabulary = self.plans[at], self._vocabulary
        patterns = self._last_beats(plan)
        if not patterns:
            return np.zeros(len(vocabulary), np.float32)
        members = [n for n, other in enumerate(self.plans) if other.rhyme_class == plan.rhyme_class]
        words = len({self.plans[n].word_class for n in members})
        answered = any(n in other.near for n in members for other in self.plans)
        if plan.given_word:
            weights = (vocabulary.entries([plan.given_word]) & self._fitting(patterns, False)).astype(np.float32)
            problem = f"line {at + 1} cannot end on '{plan.given_word}' in {plan.meter}"
        elif given := plan.given_rhymes + tuple(line for line in plan.near if isinstance(line, Line)):
            weights = self._answering(patterns, given, not plan.given_rhymes)
            problem = (
                f"line {at + 1} must rhyme with '{given[0].end_word}', and no word that does can end it in {plan.meter}"
            )
        else:
            shared = frozenset(filter(None, (self._last_beats(self.plans[n]) for n in members)))
            needed = max(words, 2 * answered) if plan.rhyme_class == at else 0
            weights = self._opening(shared, words > 1 or answered or bool(plan.near), needed, len(members) > words == 1)
            listed = ", ".join(str(n + 1) for n in members[:8]) + ", ..." * (len(members) > 8)
            problem = f"no rhyme has enough common words that can end lines {listed} in their meters"
        if not weights.any():
            raise RondelError(f"the form cannot be met: {problem}")
        return weights

    def _opening_weights(self, shared: frozenset[tuple[str, ...]], rhymed: bool, needed: int, repeated: bool) -> Floats:
        """Words that can end every line of a class, and whose rhyme has `needed` common words and some to spare."""
        vocabulary = self._vocabulary
        able = np.all([self._fitting(patterns, rhymed) for patterns in shared], axis=0)
        weights: Floats = (
            able * np.where(self._weak, 0.15, 1) * np.where(self._doubtful & rhymed, DOUBTFUL, 1)
        ).astype(np.float32)
        if repeated and needed:  # a word that must end many lines had better be a versatile one
            weights *= np.where(self._common & ~self._weak, 1, 0.01).astype(np.float32)
        if needed > 1:
            good = able & self._common & ~self._weak & ~self._doubtful
            pairs = np.unique(np.stack([vocabulary.rime[good], vocabulary.of[good]]), axis=1)
            partners = np.bincount(pairs[0], minlength=len(self._rime_ids))[vocabulary.rime]
            plenty = np.minimum(partners / (FEW + 3 * needed), 1) ** 2
            weights *= (plenty * (partners >= needed + SPARE)).astype(np.float32)
        return weights

    def _answering_weights(self, patterns: tuple[str, ...], given: tuple[Line, ...], near: bool) -> Floats:
        """Words that rhyme with given lines: perfectly if any do, and otherwise as poets have rhymed them."""
        vocabulary = self._vocabulary
        able = self._fitting(patterns, True) & ~vocabulary.entries(line.end_word for line in given)
        sounds = self._rimes_of(given[0])
        weights = np.zeros(len(vocabulary), np.float32)
        alike = np.isin(self._codas[vocabulary.rime], self._codas[sounds])
        for candidates in (
            np.isin(vocabulary.rime, sounds) | (alike & self._common & near),
            alike & self._common,
        ):
            for entry in np.flatnonzero(candidates & able):
                word = Line(str(vocabulary.key[vocabulary.of[entry]]), self._lexicon)
                if (near_rhyme if near else rhyme)(word, given[0]):
                    weights[entry] = 1 if rhyme_kind(word, given[0]) == "perfect" else NEAR
            if (weights == 1).any() and not near:
                weights[weights < 1] = 0
            if weights.any():
                break
        return weights * np.where(self._doubtful, DOUBTFUL, 1).astype(np.float32)
