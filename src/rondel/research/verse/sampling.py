"""Approach 1: each line is its prototype with every word drawn anew by BERT, from the last to the first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from rondel.form import Form, Slot
from rondel.languages import Line
from rondel.languages.beats.judge import judge_meter, shared_meter
from rondel.languages.en.lexicon import standard_lexicon
from rondel.languages.en.words import FUNCTION_WORDS
from rondel.prior import Prior, load_prior
from rondel.research.frechet import sentence_model
from rondel.research.system import PROGRAMS
from rondel.research.verse.masked import BertSystem, Tokens, choose
from rondel.research.verse.words import assembled, stress_of
from rondel.training.loop import seeded
from rondel.verse.poem import Poem

TEMPERATURE = 0.8
TOO_SIMILAR = 0.6  # the cosine between a word and the prototype's, from which it may not replace that
UNLIKELY = -5.0  # nats a word, below which a line is drawn again
TRIES = 2
LOOKS = 200  # lines of the corpus that are looked at for one that suits


@dataclass
class LineDraft:
    """`allowed` has, for the place of each word in `tokens`, the words that may stand there."""

    before: Tokens
    tokens: Tokens
    allowed: dict[int, Tensor]
    scores: dict[int, float] = field(default_factory=dict)

    @property
    def score(self) -> float:
        return sum(self.scores.values()) / len(self.scores)


class Sampling(BertSystem):
    """Prototypes are lines of the corpus. A word's likeness to another is from the sentence embedder's own table."""

    prior = PROGRAMS

    @cached_property
    def _vectors(self) -> Tensor:
        network, tokenizer = sentence_model()
        rows = [tokenizer.token_to_id(self.words.spelled.get(token, "")) or 0 for token in range(self.words.size)]
        return torch.nn.functional.normalize(network.get_input_embeddings().weight.detach().cpu()[rows])

    def write(self, forms: Sequence[Form], seed: int) -> list[Poem]:
        rng = np.random.default_rng(seed)
        prototypes = [
            {
                name: Line(text, standard_lexicon()) if text else self._draw(rng, Slot())
                for name, text in form.prototypes.items()
            }
            for form in forms
        ]
        poems: list[list[Line]] = [[] for _ in forms]
        with seeded(seed):
            for at in range(max(map(len, forms))):
                going = []
                for form, poem, own in zip(forms, poems, prototypes):
                    if at < len(form):
                        links = form.slots[at].links
                        related = {
                            name: poem[link.to] if isinstance(link.to, int) else own[link.to]
                            for link in links
                            for name in link.must
                        }
                        if copied := related.get("identical"):
                            poem.append(copied)
                        else:
                            going.append((poem, self._draft(form.slots[at], related, poem, rng)))
                for (poem, _), draft in zip(going, self._best([draft for _, draft in going], rng)):
                    poem.append(Line(self.bert.text(draft.tokens), standard_lexicon()))
                self.run.progress("Writing", (at + 1) / max(map(len, forms)))
        texts = ({name: line.text for name, line in own.items()} for own in prototypes)
        return [assembled([line.text for line in p], form, seed, own) for p, form, own in zip(poems, forms, texts)]

    def _draw(self, rng: np.random.Generator, slot: Slot, unlike: Line | None = None) -> Line:
        """A line of the corpus, in the slot's meter and not in that of `unlike` if one turns up."""
        for at in rng.integers(len(self.lines), size=LOOKS):
            line = self.lines[int(at)]
            keeps = "meter" not in slot.traits or judge_meter(line, slot.traits).degree == 1
            if keeps and not (unlike and shared_meter(line, unlike)):
                break
        return line

    def _draft(self, slot: Slot, related: dict[str, Line], poem: list[Line], rng: np.random.Generator) -> LineDraft:
        words, bert = self.words, self.bert
        rhyme = related.get("rhyme") or related.get("near-rhyme")
        apart = rhyme if any("meter" in link.must_not for link in slot.links) else None
        pattern = related.get("meter") or self._draw(rng, slot, apart)
        draft = LineDraft(bert.encode(poem[-1].text) if poem else [], [], {})
        for word in pattern.words:
            token = bert.tokenizer.token_to_id(word.key)
            alike = words.by_stress.get(stress_of(word.key), words.any)
            draft.allowed[len(draft.tokens)] = alike
            if token and word.key not in FUNCTION_WORDS:
                draft.allowed[len(draft.tokens)] = _narrowed(alike, self._vectors @ self._vectors[token] < TOO_SIMILAR)
            draft.tokens += [token or bert.gap, *bert.encode("," * (word.pause and word is not pattern.words[-1]))]
        last = max(draft.allowed)
        draft.tokens += bert.encode("".join(re.findall(r"([,;:.!?])\W*$", pattern.text)))
        if same := related.get("same-end-word"):
            draft.allowed[last] = _narrowed(words.any, words.mask(bert.encode(same.end_word)[:1]))
        elif rhyme:
            used = words.mask([token for line in poem for token in bert.encode(line.end_word)])
            draft.allowed[last] = _narrowed(_narrowed(_narrowed(words.any, words.rhyming(rhyme)), ~used), alike)
        return draft

    def _best(self, drafts: list[LineDraft], rng: np.random.Generator) -> list[LineDraft]:
        best: dict[int, LineDraft] = {}
        for _ in range(TRIES):
            again = [at for at in range(len(drafts)) if at not in best or best[at].score < UNLIKELY]
            fresh = [LineDraft(drafts[at].before, list(drafts[at].tokens), drafts[at].allowed) for at in again]
            self._fill(fresh, rng)
            best |= {at: new for at, new in zip(again, fresh) if at not in best or new.score > best[at].score}
        return [best[at] for at in range(len(drafts))]

    def _fill(self, drafts: list[LineDraft], rng: np.random.Generator) -> None:
        """The last word; the others backwards; and those again in a random order."""
        orders = [[*reversed(d.allowed), *rng.permutation(list(d.allowed)[:-1]).tolist()] for d in drafts]
        for turn in range(max(map(len, orders), default=0)):
            due = [(draft, order[turn]) for draft, order in zip(drafts, orders) if turn < len(order)]
            scores = self.bert.guess([(draft.before, draft.tokens, at) for draft, at in due])
            fresh = [_narrowed(d.allowed[at], ~self.words.mask(d.tokens[max(at - 1, 0) : at + 2 : 2])) for d, at in due]
            for (draft, at), token, row in zip(due, choose(scores, torch.stack(fresh), TEMPERATURE).tolist(), scores):
                draft.tokens[at], draft.scores[at] = token, float(row[token])


def _narrowed(allowed: Tensor, further: Tensor) -> Tensor:
    """A rule that would leave no word is given up."""
    both = allowed & further
    return both if both.any() else allowed


class UniformSampling(Sampling):
    """The ablation whose programs are drawn uniformly."""

    prior = "programs-uniform.safetensors"

    def train_prior(self, pieces: Sequence[Poem], path: Path) -> None:
        self.once(PROGRAMS, lambda learned: Sampling(self.run).train_prior(pieces, learned))
        Prior("uniform", load_prior(self.path(PROGRAMS)).codebook).save(path)
