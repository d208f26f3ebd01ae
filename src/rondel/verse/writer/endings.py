"""Which words may end each line: a fast mask for the rhyme relations, and the taste's weights for a last word."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from math import exp
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rondel.decoding.interface import Floats
from rondel.errors import RondelError
from rondel.languages import Line
from rondel.languages.syllables import fits
from rondel.verse.relations import near_rhyme, rhyme, rhyme_kind
from rondel.verse.request import PoemRequest
from rondel.verse.writer.plan import LinePlan
from rondel.verse.writer.rhythm import FURTHER, KEPT, Cursor
from rondel.verse.writer.spelling import Entries
from rondel.verse.writer.vocabulary import Vocabulary

COMMON = 40  # occurrences in the corpus that make a word a common one
SPARE = 3  # common partners that a rhyme must have beyond those it needs
PLENTY, PLENTY_A_LINE = 12, 3  # the partners that a rhyme should have, and more for each line that ends on it
# Uses in plain verse: of the partners of an easy rhyme, and what a common word and a word of a fact count for.
EASY, COMMON_USES, FACT_USES = 300, 0.3, 150
REMEMBERED = 60  # lines after which a rhyme may serve another letter


class FinishedLine(NamedTuple):
    """A finished line. `entry` is its last word's, or -1 where that word was given."""

    line: Line
    entry: int


class Endings:
    def __init__(self, plans: Sequence[LinePlan], vocabulary: Vocabulary, request: PoemRequest) -> None:
        self._vocabulary, self._lexicon, self._taste = vocabulary, request.lexicon, request.taste
        self._strict = request.strict
        diction, self._ending = request.language.diction, request.language.ending
        self._rime_ids = {text: at for at, text in enumerate(vocabulary.rimes.tolist())}
        self._near_sounds = np.unique(list(map(diction.near_sound, self._rime_ids)), return_inverse=True)[1]
        self._able = ~vocabulary.entries(request.avoided | diction.NEVER_LAST)
        self._weak = vocabulary.entries(diction.FUNCTION_WORDS)
        usual = np.zeros(len(vocabulary.word), np.int32)
        usual[vocabulary.of[::-1]] = vocabulary.rime[::-1]  # that of each word's first pronunciation
        self._doubtful = vocabulary.entries(diction.HOMOGRAPHS) | (vocabulary.rime != usual[vocabulary.of])
        self._common = ((vocabulary.count >= COMMON) & ~vocabulary.named)[vocabulary.of]
        self._fitting = cache(self._fitting_entries)
        self._opening = cache(self._opening_weights)
        self._answering = cache(self._answering_weights)
        self.plans = [self._with_weak_ending(plan) for plan in plans]
        self._fixed = [self._fixed_weights(at) for at in range(len(plans))]
        for at in {plan.rhyme_class for plan in plans} if request.facts else ():
            self._fixed[at] = self._fixed[at] * self._ease(at, request)
        if request.facts and plans[0].free and not plans[0].given_word:  # poems to one brief are apt to open alike
            fresh = self._fixed[0] * ~vocabulary.entries(
                poem.parts(self._lexicon)[0][0].end_word for poem in request.unlike
            )
            self._fixed[0] = fresh if fresh.any() else self._fixed[0]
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

    def key(self, done: tuple[FinishedLine, ...]) -> Hashable:
        """All that `weights` heeds of `done`."""
        heeded = (done[other] for other in self._heeded[len(done)])
        return len(done), *((written.entry, self._ending(written.line)) for written in heeded)

    def weights(self, done: tuple[FinishedLine, ...], entries: Entries) -> Floats:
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
                inside = np.strings.endswith(others, key) | np.strings.endswith(key, others)
                weights[echo] *= np.where(inside, 0, exp(-self._taste.rhyme_on_same_syllable))
        elif not (self._partners[at] or plan.given_rhymes or plan.near):
            weights = weights * ~self._taken(done[-REMEMBERED:])[rimes]
        for target in (done[other] for other in plan.near if isinstance(other, int)):
            sounds = self._rimes_of(target.line) if target.entry < 0 else [vocabulary.rime[target.entry]]
            alike = np.isin(self._near_sounds[rimes], [one for one in self._near_sounds[sounds] if one])
            near = exp(-self._taste.imperfect_rhyme) * alike
            weights = weights * np.where(np.isin(rimes, sounds), 1, near).astype(np.float32)
        return weights

    def open_ways(self, done: tuple[FinishedLine, ...], cursor: Cursor) -> Cursor:
        """The ways of the next line that some word can end: after a masculine rhyme, only the masculine ones."""
        tails = {len(way.rest) - len(way.rest.rstrip("0")) for way in cursor}
        plan = self.plans[len(done)]
        if len(tails) == 1 or not (plan.rhyme_class < len(done) or plan.given_rhymes) or not self._last_beats(plan):
            return cursor
        entries = np.flatnonzero(self._fixed[len(done)])
        possible = self._vocabulary.tail[entries[self.weights(done, entries) > 0]]
        return tuple(way for way in cursor if len(way.rest) - len(way.rest.rstrip("0")) in possible) or cursor

    def openers(self, beats: str, partners: int) -> Floats:
        """The weight of each entry as a rhyme that ends these beats, and is to be answered so many times."""
        return self._opening(frozenset([(beats,)]), True, partners + 1, False)

    def rhyming(self, words: Sequence[str]) -> NDArray[np.bool_]:
        """The entries that rhyme with the first of these words, and are none of them."""
        rimes = self._rimes_of(Line(words[0], self._lexicon))[:1]
        return np.asarray(np.isin(self._vocabulary.rime, rimes) & ~self._vocabulary.entries(words) & ~self._doubtful)

    def _rimes_of(self, line: Line) -> list[int]:
        found = self._ending(line)
        sounds = found.rimes + found.joined + found.finals * (found.weak > 1)
        return [self._rime_ids[sound] for sound in sounds if sound in self._rime_ids]

    def _taken_rimes(self, done: tuple[FinishedLine, ...]) -> NDArray[np.bool_]:
        taken = np.zeros(len(self._rime_ids), bool)
        for line in (*(written.line for written in done), *self._reserved):
            taken[self._rimes_of(line)] = True
        return taken

    def _last_beats(self, plan: LinePlan) -> tuple[str, ...]:
        """The patterns that the line's last gap may have; none if the line ends in words that are given."""
        if plan.given:
            return ()
        cursor = plan.frame(self._lexicon, self._taste).cursor
        return tuple(sorted({way.rest.split(KEPT)[-1].lstrip(FURTHER) for way in cursor} - {""}))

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
        given = [self._ending(line) for line in plan.given_rhymes]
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

    def _ease(self, at: int, request: PoemRequest) -> Floats | float:
        """For each entry that could open a rhyme, how easily the lines that must answer it could use a partner."""
        vocabulary, plan = self._vocabulary, self.plans[at]
        answers = [n for n, other in enumerate(self.plans) if other.rhyme_class == at and other.word_class == n > at]
        if not answers or plan.given or plan.given_word or plan.given_rhymes:
            return 1.0
        counts = request.language.diction.rhyme_counts()
        due = (text for text, span in zip(request.facts, request.spans) if set(span) & set(answers))
        told = vocabulary.entries(key for text in due for key in request.language.facts.telling_words(text))
        uses = np.array([counts.get(key, 0) for key in vocabulary.key.tolist()])[vocabulary.of]
        uses = (uses + COMMON_USES * self._common + FACT_USES * told) * (self._fixed[answers[0]] > 0) * ~self._doubtful
        _, same = np.unique(vocabulary.rime * len(vocabulary.onsets) + vocabulary.onset, return_inverse=True)
        partners = np.bincount(vocabulary.rime, uses)[vocabulary.rime] - np.bincount(same, uses)[same]
        return np.asarray(np.minimum((partners + 1) / (EASY * len(answers)), 1) ** self._taste.hard_rhyme, np.float32)

    def _opening_weights(self, shared: frozenset[tuple[str, ...]], rhymed: bool, needed: int, repeated: bool) -> Floats:
        """Words that can end every line of a class, and whose rhyme has `needed` common words and some to spare."""
        vocabulary = self._vocabulary
        able = np.all([self._fitting(patterns, rhymed) for patterns in shared], axis=0)
        taste = self._taste
        costs = taste.function_word_last * self._weak + taste.rhyme_on_homograph * (self._doubtful & rhymed)
        costs += taste.rare_word_last * ~self._common
        if repeated and needed:
            costs += taste.rare_recurring_word * (self._weak | ~self._common)
        weights: Floats = (able * np.exp(-costs)).astype(np.float32)
        if needed > 1:
            good = able & self._common & ~self._weak & ~self._doubtful
            pairs = np.unique(np.stack([vocabulary.rime[good], vocabulary.of[good]]), axis=1)
            partners = np.bincount(pairs[0], minlength=len(self._rime_ids))[vocabulary.rime]
            plenty = np.minimum(partners / (PLENTY + PLENTY_A_LINE * needed), 1) ** taste.scarce_rhyme
            weights *= (plenty * (partners >= needed + SPARE)).astype(np.float32)
        return weights

    def _answering_weights(self, patterns: tuple[str, ...], given: tuple[Line, ...], near: bool) -> Floats:
        """Words that rhyme with given lines: perfectly if any do, and otherwise as poets have rhymed them."""
        vocabulary = self._vocabulary
        able = self._fitting(patterns, True) & ~vocabulary.entries(line.end_word for line in given)
        sounds = self._rimes_of(given[0])
        weights = np.zeros(len(vocabulary), np.float32)
        alike = np.isin(self._near_sounds[vocabulary.rime], self._near_sounds[sounds])
        for candidates in (
            np.isin(vocabulary.rime, sounds) | (alike & self._common & near),
            alike & self._common,
        ):
            for entry in np.flatnonzero(candidates & able):
                word = Line(str(vocabulary.key[vocabulary.of[entry]]), self._lexicon)
                if (near_rhyme if near else rhyme)(word, given[0]):
                    weights[entry] = exp(-self._taste.imperfect_rhyme * (rhyme_kind(word, given[0]) != "perfect"))
            if ((weights == 1).any() or self._strict) and not near:
                weights[weights < 1] = 0
            if weights.any():
                break
        return weights * np.asarray(np.exp(-self._taste.rhyme_on_homograph * self._doubtful), np.float32)
