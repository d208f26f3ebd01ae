"""BERT alone: a beam search that fills a line of gaps from left to right."""

from collections.abc import Sequence

import numpy as np
import torch

from rondel.form import Form
from rondel.research.verse.masked import BertSystem, Tokens
from rondel.research.verse.words import assembled
from rondel.training.loop import seeded
from rondel.verse.poem import Poem

BEAMS = 2


class Bert(BertSystem):
    def write(self, forms: Sequence[Form], seed: int) -> list[Poem]:
        rng, longest = np.random.default_rng(seed), max(map(len, forms))
        poems: list[list[Tokens]] = [[[]] for _ in forms]
        with seeded(seed):
            for at in range(longest):
                going = [poem for poem, form in zip(poems, forms) if at < len(form)]
                lengths = [len(self.lines[rng.integers(len(self.lines))].keys) for _ in going]
                for poem, line in zip(going, self._search([poem[-1] for poem in going], lengths)):
                    poem.append(line)
                self.run.progress("Writing", (at + 1) / longest)
        return [assembled(list(map(self.bert.text, poem[1:])), form, seed) for poem, form in zip(poems, forms)]

    def _search(self, before: list[Tokens], lengths: list[int]) -> list[Tokens]:
        """Each beam's next words are drawn, not the likeliest taken, or every poem would be the same one."""
        beams = [[(0.0, [self.bert.gap] * length + self.bert.encode(","))] for length in lengths]
        for at in range(max(lengths)):
            due = [(n, score, line) for n, own in enumerate(beams) if at < lengths[n] for score, line in own]
            guesses = self.bert.guess([(before[n], line, at) for n, _, line in due])
            for n, _, _ in due:
                beams[n] = []
            for (n, score, line), row in zip(due, guesses):
                allowed = self.words.any & ~self.words.mask(line[:at])
                for token in torch.multinomial(row.masked_fill(~allowed, -torch.inf).softmax(0), BEAMS).tolist():
                    beams[n].append((score + float(row[token]), [*line[:at], token, *line[at + 1 :]]))
            beams = [sorted(own, reverse=True)[:BEAMS] for own in beams]
        return [own[0][1] for own in beams]
