"""The tokens of a pretrained model that are whole English words, with their sounds."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from rondel.files import write_text
from rondel.form import Form, check
from rondel.form.model import cut
from rondel.languages import Line
from rondel.languages.en.barred import barred
from rondel.languages.en.lexicon import standard_lexicon
from rondel.languages.en.rhymes.ending import ending
from rondel.languages.en.tables import table
from rondel.research.programs import PARTS
from rondel.verse.domain import verse_domain
from rondel.verse.poem import Poem

LINES = "lines.json"
MOST_LINES = 20_000


def stress_of(word: str) -> str:
    """Any word of one syllable may take the beat."""
    stress = standard_lexicon().pronunciations(word.lower())[0].stress.replace("2", "0")
    return stress if len(stress) > 1 else "1"


class Words:
    """`spelled` has each such token's word."""

    def __init__(self, tokens: Mapping[int, str], size: int) -> None:
        known = table("words")
        self.spelled = {
            token: word
            for token, word in sorted(tokens.items())
            if word.isalpha()
            and word.isascii()
            and int(known.get(word.lower(), known.get(word.capitalize(), 0))) >= 3
            and (len(word) > 1 or word.lower() in "aio")
            and not barred(word)
        }
        self.size = size
        self.any = self.mask(list(self.spelled))
        self.syllables = torch.zeros(size, dtype=torch.long)
        self.rimes: dict[int, tuple[str, ...]] = {}
        stresses, rhymes = defaultdict(list), defaultdict(list)
        for token, word in self.spelled.items():
            stresses[stress_of(word)].append(token)
            self.rimes[token] = ending(Line(word, standard_lexicon())).rimes[:1]
            for rime in self.rimes[token]:
                rhymes[rime].append(token)
        self.by_rime = dict(rhymes)
        self.by_stress = {stress: self.mask(found) for stress, found in stresses.items()}
        for stress, found in stresses.items():
            self.syllables[found] = len(stress)

    def mask(self, tokens: Sequence[int]) -> Tensor:
        return torch.zeros(self.size, dtype=torch.bool).index_fill(0, torch.tensor(tokens, dtype=torch.long), True)

    def rhyming(self, line: Line) -> Tensor:
        found = (token for rime in ending(line).rimes for token in self.by_rime.get(rime, ()))
        return self.mask([token for token in found if self.spelled[token].lower() != line.end_word])


def save_lines(poems: Sequence[Poem], path: Path) -> None:
    """The corpus's lines, which serve as prototypes and as patterns."""
    lines = (Line(text.strip(), standard_lexicon()) for poem in poems for text in poem.lines[:PARTS])
    write_text(path, json.dumps([line.text for line in lines if 2 <= len(line.keys) <= 16][:MOST_LINES]))


def load_lines(path: Path) -> list[Line]:
    return [Line(text, standard_lexicon()) for text in json.loads(path.read_bytes())]


def assembled(lines: Sequence[str], form: Form, seed: int, prototypes: Mapping[str, str] | None = None) -> Poem:
    """Its notes say where it breaks the form."""
    form = replace(form, prototypes={**form.prototypes, **(prototypes or {})})
    poem = Poem([list(stanza) for stanza in cut(lines, form.shape)], form=form, seed=seed, language="en")
    faults = check(poem.parts(standard_lexicon()), form, verse_domain(standard_lexicon())).faults
    return replace(poem, notes=tuple(fault.message for fault in faults))
