"""What a fact comes down to, given a language's lemmas and a few of its words. `en/facts.py` says what each gives."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from math import log

from rondel.languages.listed.diction import ListedDiction

SHORTEST_FACT = 3  # words
_SENTENCE_END = re.compile(r"(?<=\w{3})(?<!\b(?:Sra|Dra))[.!?]+\s+")


@dataclass(frozen=True)
class ListedFacts:
    """`slight` words may be left out of a fact. `invented` and `death` are lemmas that a poem should not add to it."""

    diction: ListedDiction
    denials: frozenset[str]
    numbers: frozenset[str]
    slight: frozenset[str]
    invented: frozenset[str]
    death: frozenset[str]
    NEGATION: str = "-"

    def _keys(self, text: str) -> list[str]:
        return [word.key for word in self.diction.language.split_words(text)]

    def root(self, key: str) -> str:
        return self.NEGATION if key in self.denials else key if key in self.numbers else self.diction.stem(key)

    def names(self, text: str) -> set[str]:
        return {key for word in self.spellings([text]) if self.diction.is_name(word) for key in self._keys(word)}

    def spellings(self, texts: Iterable[str]) -> list[str]:
        return self.diction.own_words(texts)

    def telling_words(self, text: str) -> dict[str, float]:
        own, listed, weights = self.names(text), self.diction.by_key, {}
        for key in self._keys(text):
            if key in own or key in self.numbers or key in self.denials:
                weights[key] = 1.0
            elif key not in self.diction.SMALL_WORDS and self.root(key) not in self.slight:
                weights[key] = min(max(1.6 - log(listed[key].uses if key in listed else 1) / 8, 0.4), 0.9)
        return weights or dict.fromkeys(self._keys(text), 0.4)

    def essential(self, text: str) -> set[str]:
        return {self.root(key) for key in self._keys(text) if key in self.numbers or key in self.denials}

    def unasked(self, brief: str) -> frozenset[str]:
        roots = set(map(self.root, self._keys(brief)))
        lemmas = (self.invented if roots & self.death else self.invented | self.death) - roots
        return frozenset(self.diction.with_inflections(lemmas) | self.numbers) - {*roots, *self._keys(brief)}

    def in_topic(self, topic: str) -> tuple[str, list[str]]:
        title, *rest = (part.strip(" .") for part in _SENTENCE_END.split(topic.strip()))
        facts = [part for part in rest if len(part.split()) >= SHORTEST_FACT]
        return (
            (", ".join([title, *(part for part in rest if part and part not in facts)]), facts)
            if facts
            else (topic, [])
        )

    def as_sentence(self, fact: str) -> str:
        text = " ".join(self.diction.language.spelled_out(fact).split())
        return text[0].upper() + text[1:] + "." * text[-1].isalnum()
