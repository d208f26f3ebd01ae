"""What each line is to say: a fact of the brief, or what the poet's own line said before it was mended."""

from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from rondel.languages import Line
from rondel.verse.facts import SAID, Fact
from rondel.verse.request import PoemRequest
from rondel.verse.writer.plan import LinePlan


class Errand(NamedTuple):
    """`note` is shown to the model before the first of the `lines`. `bonuses` are in nats, by root."""

    fact: Fact
    lines: Sequence[int]
    note: str
    bonuses: dict[str, float]


class Briefing:
    def __init__(self, request: PoemRequest, plans: Sequence[LinePlan]) -> None:
        self._taste, self._facts = taste, facts = request.taste, request.language.facts
        prompts, errands = request.language.prompts, []
        for text, lines in filter(itemgetter(1), zip(request.facts, request.spans)):
            fact = Fact(text, request.lexicon)
            note = prompts.fact_note([facts.as_sentence(text)], len(lines))
            errands.append(Errand(fact, lines, note, {r: taste.fact_word_bonus * w for r, w in fact.roots.items()}))
        for at, text in request.mended.items():
            if plans[at].free:
                fact, roots = Fact(text, request.lexicon), map(facts.root, Line(text, request.lexicon).keys)
                bonuses = {
                    r: max(taste.kept_word_bonus * fact.roots.get(r, 0), taste.kept_small_word_bonus) for r in roots
                }
                errands.append(Errand(fact, [at], prompts.mending_note(text), bonuses))
        self._errands = {at: errand for errand in errands for at in errand.lines}
        self.notes = {at: errand.note for at, errand in self._errands.items() if at == errand.lines[0]}
        self._mended = request.mended
        texts = (errand.fact.text for errand in errands)
        self._spellings = {
            facts.root(Line(word, request.lexicon).keys[0]): word for word in reversed(facts.spellings(texts))
        }

    def has_errand(self, at: int) -> bool:
        return at in self._errands

    def last_line(self, at: int) -> int:
        """Of the errand that line `at` is on, or else that line."""
        return self._errands[at].lines[-1] if at in self._errands else at

    def opens_fact(self, at: int) -> bool:
        return at in self.notes and at not in self._mended

    def own_mark(self, at: int, marks: Mapping[str, float]) -> Mapping[str, float]:
        """Of the marks that may end the line, the one that it had before it was mended, or else all."""
        if at not in self._mended:
            return marks
        text = self._mended[at].rstrip()
        mark = "" if text[-1].isalnum() else text[-1]
        return {mark: 0.0} if mark in marks else marks

    def owed(self, at: int, before: frozenset[str]) -> frozenset[str]:
        """The roots that are sought as line `at` begins, given those that were when the last one ended."""
        errand = self._errands.get(at)
        return frozenset() if errand is None else frozenset(errand.bonuses) if at in self.notes else before

    def settles(self, at: int, key: str, owed: frozenset[str]) -> tuple[float, frozenset[str]]:
        """What the word earns in line `at`, and what is owed after it."""
        if owed and (root := self._facts.root(key)) in owed:
            return self._errands[at].bonuses[root], owed - {root}
        return 0.0, owed

    def prices(self, at: int, owed: Iterable[str]) -> frozenset[tuple[str, float]]:
        return frozenset((self._spellings[r], self._errands[at].bonuses[r]) for r in owed if r in self._spellings)

    def cost(self, poem: Sequence[Line]) -> float:
        """Of the poem's last line, if an errand ends with it: for a fact that is lost, or is denied."""
        errand = self._errands.get(len(poem) - 1)
        if errand is None or errand.lines[-1] != len(poem) - 1 or not errand.fact.roots:
            return 0.0
        lines = [poem[at] for at in errand.lines]
        denied = self._facts.NEGATION in (self._facts.root(key) for line in lines for key in line.keys)
        lost = errand.fact.share(lines, poem) < SAID
        return self._taste.lost_fact * lost + self._taste.denied_fact * (denied and not errand.fact.denies)
