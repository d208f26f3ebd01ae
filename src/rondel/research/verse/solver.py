"""Approach 3: GPT-2 writes each line but for its last word, and Z3 chooses those words together."""

from collections import defaultdict
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
import z3
from torch import Tensor

from rondel.errors import require
from rondel.form import Form, Slot
from rondel.languages import Line
from rondel.languages.beats.judge import spoken_syllables
from rondel.languages.en.diction import NEVER_LAST
from rondel.languages.en.lexicon import standard_lexicon
from rondel.languages.meter import parse_meter
from rondel.prior.encoding import link_to
from rondel.research.system import PROGRAMS
from rondel.research.verse.gpt2 import MOST_LINES, TOP, Gpt2
from rondel.research.verse.words import LINES, assembled, load_lines, save_lines
from rondel.training.loop import seeded
from rondel.verse.poem import Poem
from rondel.verse.relations import ECHOES, SAME_WORD

WORTH = 12  # nats that the solver gives up to keep one relation
RIMES = 5  # that a set of rhyming lines chooses among
MARKS = (",", ".", ";", "!", "?", ":")


class Stem(NamedTuple):
    """A line without its last word, the log probability of each word there, and the mark that follows."""

    text: str
    scores: Tensor
    mark: str


def unanchored(form: Form) -> Form:
    """Prototypes that are never written only tie lines together: each line is linked to the last with its ties."""
    if not form.prototypes or all(form.prototypes.values()):
        return form
    last: dict[tuple[int | str, str], int] = {}
    slots = []
    for at, slot in enumerate(form.slots):
        wanted: dict[int, dict[str, bool]] = defaultdict(dict)
        for link in slot.links:
            for name in link.must + link.must_not:
                if (link.to, name) in last:
                    wanted[last[link.to, name]][name] = name in link.must
                if name in link.must:
                    last[link.to, name] = at
        slots.append(Slot(slot.traits, tuple(link_to(*item) for item in wanted.items())))
    return replace(form.with_slots(slots), prototypes={})


class Solver(Gpt2):
    prior = PROGRAMS

    def train(self, pieces: Sequence[Poem]) -> None:
        super().train(pieces)
        self.once(LINES, lambda path: save_lines(pieces, path))

    def write(self, forms: Sequence[Form], seed: int) -> list[Poem]:
        require(max(map(len, forms)) <= MOST_LINES, f"this writer takes at most {MOST_LINES} lines")
        rng, corpus = np.random.default_rng(seed), load_lines(self.path(LINES))
        forms = list(map(unanchored, forms))
        stems: list[list[Stem]] = [[] for _ in forms]
        writers = [self._stems(_lengths(form, corpus, rng), own) for form, own in zip(forms, stems)]
        tokens = [next(writer) for writer in writers]
        with seeded(seed):
            scores, past = self.step(len(forms), None)
            while any(len(own) < len(form) for own, form in zip(stems, forms)):
                for at, writer in enumerate(writers):
                    with suppress(StopIteration):
                        tokens[at] = writer.send(scores[at])
                scores, past = self.step(tokens, past)
                self.run.progress("Writing", sum(map(len, stems)) / sum(map(len, forms)))
        return [assembled(self._ended(own, form), form, seed) for own, form in zip(stems, forms)]

    def _stems(self, lengths: Sequence[int], stems: list[Stem]) -> Generator[int, Tensor, None]:
        """Yields a token for each row of scores that it is sent. A line's last word is drawn too, to go on from."""
        words, newline = self.words, self.texts.index("\n")
        spaced = torch.tensor([text.startswith(" ") for text in self.texts])
        marks = words.mask([self.texts.index(mark) for mark in MARKS])
        leaning = words.mask([token for token, word in words.spelled.items() if word.lower() in NEVER_LAST])

        def draw(scores: Tensor, allowed: Tensor) -> int:
            top = scores.masked_fill(~allowed, -torch.inf).topk(TOP)
            return int(top.indices[torch.multinomial(top.values.softmax(0), 1)])

        scores = yield newline
        for left in lengths:
            text = ""
            while left:
                fitting = words.any & (spaced == bool(text)) & (words.syllables <= left)
                token = draw(scores, fitting | (marks & text[-1:].isalpha()))
                if words.syllables[token] == left:
                    last = scores.masked_fill(~fitting | leaning | (words.syllables != left), -torch.inf)
                else:
                    text += self.texts[token]
                left -= int(words.syllables[token])
                scores = yield token
            token = draw(scores, marks | words.mask([newline]))
            if token != newline:
                scores = yield token
            stems.append(Stem(text, last, self.texts[token].strip()))
            scores = yield newline

    def _ended(self, stems: Sequence[Stem], form: Form) -> list[str]:
        words = self.words
        classes = form.classes(ECHOES)
        options: list[list[int]] = [stem.scores.topk(2).indices.tolist() for stem in stems]
        for first in set(classes):
            members = [at for at, other in enumerate(classes) if other == first]
            for rime in self._likely_rimes([stems[at] for at in members]) if len(members) > 1 else ():
                tokens = torch.tensor(words.by_rime[rime])
                for at in members:
                    options[at] += tokens[
                        stems[at].scores[tokens].topk(min(len(members), len(tokens))).indices
                    ].tolist()
        for at, slot in enumerate(form.slots):
            for link in (link for link in slot.links if isinstance(link.to, str) and "rhyme" in link.must):
                rhyming = words.rhyming(Line(form.prototypes[str(link.to)], standard_lexicon()))
                options[at] = [int(stems[at].scores.masked_fill(~rhyming, -1e4).argmax())]
        options = [[t for t in dict.fromkeys(own) if stem.scores[t].isfinite()] for own, stem in zip(options, stems)]
        chosen = self._solve(stems, form, [own or [int(stem.scores.argmax())] for own, stem in zip(options, stems)])
        lines = [stem.text + self.texts[token] + stem.mark for stem, token in zip(stems, chosen)]
        return [lines[first] for first in form.classes(["identical"])]

    def _likely_rimes(self, stems: Sequence[Stem]) -> list[str]:
        rimes = [rime for rime, tokens in self.words.by_rime.items() if len(tokens) >= 4 * len(stems)]
        scores = torch.stack([stem.scores for stem in stems]).clamp(min=-40)
        totals = torch.stack([scores[:, self.words.by_rime[rime]].topk(2).values.sum() for rime in rimes])
        return [rimes[at] for at in totals.topk(min(RIMES, len(rimes))).indices]

    def _solve(self, stems: Sequence[Stem], form: Form, options: Sequence[Sequence[int]]) -> list[int]:
        words, problem = self.words, z3.Optimize()
        problem.set("rlimit", 5_000_000)
        taken = [{token: z3.Bool(f"{at}:{token}") for token in own} for at, own in enumerate(options)]
        uses: dict[str, list[z3.BoolRef]] = defaultdict(list)
        for stem, own, same in zip(stems, taken, form.classes(SAME_WORD)):
            problem.add(z3.PbEq([(flag, 1) for flag in own.values()], 1))
            for token, flag in own.items():
                problem.add_soft(z3.Not(flag), 1 + round(float(stem.scores.max() - stem.scores[token])))
                uses[words.spelled[token].lower()] += [flag] * (own is taken[same])
        for flags in (flags for flags in uses.values() if len(flags) > 1):
            problem.add_soft(z3.AtMost(*flags, 1), 2 * WORTH)
        for own, slot in zip(taken, form.slots):
            for link in slot.links:
                for name in (name for name in link.must + link.must_not if name in ECHOES and isinstance(link.to, int)):
                    other = taken[int(link.to)]
                    sound = words.rimes if "rhyme" in name else words.spelled
                    pairs = (z3.And(own[a], other[b]) for a in own for b in other if sound[a] == sound[b])
                    problem.add_soft(z3.Or(*pairs) == (name in link.must), WORTH)
        problem.check()
        model = problem.model()
        return [max(own, key=lambda token: z3.is_true(model.eval(own[token], True))) for own in taken]

    def nats(self, pieces: Sequence[Poem]) -> None:
        """The solver's choices have no likelihood."""


def _lengths(form: Form, corpus: Sequence[Line], rng: np.random.Generator) -> list[int]:
    """Each line's syllables. Lines that are to share a meter have as many as each other."""
    same = form.classes(["meter", "identical"])
    drawn = [spoken_syllables(corpus[at]) for at in rng.integers(len(corpus), size=len(form))]
    own = (
        len(parse_meter(str(slot.traits["meter"])).patterns(str(slot.traits.get("ending", "")))[0])
        if "meter" in slot.traits
        else drawn[first]
        for slot, first in zip(form.slots, same)
    )
    return [min(max(length, 2), 16) for length in own]
