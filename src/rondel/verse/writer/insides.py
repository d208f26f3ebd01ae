"""Which words may come next, where the form asks something of a line's inside.

A line may have a *stop*: a place where a word must end, because that word is to rhyme, or ends a phrase that will come
again. The masks only approximate the form, and the judge has the last word.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import exp
from typing import NamedTuple

import numpy as np

from rondel.decoding.interface import Floats
from rondel.languages import Line
from rondel.verse.inside import INNER_TRAITS, PHRASE, alliterating, shared_close
from rondel.verse.request import PoemRequest
from rondel.verse.writer.endings import Endings, FinishedLine
from rondel.verse.writer.gaps import Frame, frame
from rondel.verse.writer.rhythm import KEPT
from rondel.verse.writer.vocabulary import Vocabulary

Done = tuple[FinishedLine, ...]


class Rule(NamedTuple):
    """For the next word. `room` is the syllables up to the stop, and `rhymes` the words that the one there must answer.

    With none of those, it is to be answered by so many `partners`. The line's last word must rhyme with `middle`. A
    word that does not begin with `sound` is discouraged, or barred if it has more syllables than `before_beat`.
    Unless it ends the line, it may have no more than `spare`.
    """

    initial: str = ""
    room: int = 0
    rhymes: tuple[str, ...] = ()
    partners: int = 0
    middle: str = ""
    sound: str | None = None
    before_beat: int = 99
    spare: int = 99


class Insides:
    def __init__(self, endings: Endings, vocabulary: Vocabulary, request: PoemRequest) -> None:
        assert request.form
        self._endings, self._plans, self._vocabulary, self._request = endings, endings.plans, vocabulary, request
        self._prototypes = {name: Line(text, request.lexicon) for name, text in request.form.prototypes.items()}
        self._ghazal = request.form.classes(["rhyme-before"])
        # For each line that lends its opening words, their syllables.
        self._lent = {p.opening_of: len(p.meter.patterns()[0]) for p in self._plans if p.opening_of is not None}
        self._asks = [
            at in self._lent or self._ghazal.count(self._ghazal[at]) > 1 or any(map(plan.traits.get, INNER_TRAITS))
            for at, plan in enumerate(self._plans)
        ]
        self.weights = lru_cache(maxsize=128)(self._weights)

    def opening(self, done: Done) -> str:
        """The words of the next line, which is the opening of another."""
        plan = self._plans[len(done)]
        assert plan.opening_of is not None
        words = done[plan.opening_of].line.text.split()
        return " ".join(words[: self._enough(words, self._lent[plan.opening_of])])

    def frame(self, done: Done) -> Frame | None:
        """For a line that opens or closes with the words of another."""
        plan, lead, tail = self._plans[len(done)], "", ""
        if plan.free and (to := plan.linked("same-opening")) is not None:
            lead = " ".join(self._line(done, to).text.split()[:PHRASE]) + " "
        if plan.free and (to := plan.linked("same-closing")) is not None:
            tail = " ".join(["", *self._line(done, to).text.split()[-PHRASE:]])
        elif plan.free and plan.linked("rhyme-before") is not None:
            tail = " ".join(["", *self._refrain(done)[0]])
        draft = f"{lead}___{tail.rstrip(',;:.!?—')}"
        return (
            frame(draft, plan.meter, plan.ending, self._request.lexicon, self._request.taste) if lead or tail else None
        )

    def rule(self, done: Done, keys: Sequence[str], rest: str, middle: str) -> Rule | None:
        """`rest` is the beats that the line has left, after the words `keys`. `middle` is the word at its stop."""
        if not self._asks[at := len(done)]:
            return None
        plan, left, rule = self._plans[at], len(rest.rstrip("0")), Rule()
        whole = plan.meter.patterns()[0].rstrip("0")
        beats = [len(whole) - place for place, beat in enumerate(whole, 1) if beat == "1"]  # the syllables after each
        if plan.traits.get("initial") and not keys:
            rule = rule._replace(initial=str(plan.traits["initial"]).lower())
        if plan.linked("rhyme-before") is not None and plan.free:
            rule = rule._replace(room=max(rest.find(KEPT), 0), rhymes=self._refrain(done)[1])
        elif (answers := self._ghazal.count(at) - 1) > 0 and len(beats) > 1:
            rule = rule._replace(room=max(left - beats[-2], 0), partners=answers)
        elif plan.traits.get("internal_rhyme") and middle:
            rule = rule._replace(middle=middle)
        elif plan.traits.get("internal_rhyme"):
            stop = beats[(len(beats) - 2) // 2] if len(beats) > 1 else len(whole) // 2
            given = [done[n].line for n in range(at) if self._plans[n].rhyme_class == plan.rhyme_class]
            rhymes = tuple(line.end_word for line in (*given, *plan.given_rhymes))
            rule = rule._replace(room=max(left - stop, 0), rhymes=rhymes, partners=2)
        elif at in self._lent:
            rule = rule._replace(room=max(left - len(whole) + self._lent[at], 0))
        if wanted := int(plan.traits.get("alliteration", 0)):
            rule = self._alliterating(rule, keys, rest, wanted, plan.rhyme_class < at)
        return rule if rule != Rule() else None

    def keeps(self, at: int, line: Line) -> bool:
        traits = self._plans[at].traits
        judges = (trait.judge for name, trait in INNER_TRAITS.items() if name in traits)
        return all(judge(line, traits).degree == 1 for judge in judges if judge)

    def _alliterating(self, rule: Rule, keys: Sequence[str], rest: str, wanted: int, rhymed: bool) -> Rule:
        lexicon, diction = self._request.lexicon, self._request.language.diction
        found = alliterating(Line(" ".join(keys), lexicon))
        if len(found) >= wanted:
            return rule
        sound = diction.first_sound(lexicon.plain(found[0])[0]) if found else ""
        beats = rest.replace("xx", "01")
        urgent = beats.count("1") - rhymed <= wanted - len(found)
        return rule._replace(sound=sound, before_beat=max(beats.find("1"), 0) if urgent else rule.before_beat)

    def _weights(self, rule: Rule) -> Floats:
        """[2, entry]: for a word inside the line, and for its last."""
        vocabulary, diction = self._vocabulary, self._request.language.diction
        lengths = (np.strings.count(vocabulary.shapes, " ") + 1)[vocabulary.shape]
        weights = np.ones((2, len(vocabulary)), np.float32)
        weights[0] = lengths <= rule.spare
        if rule.initial:
            weights *= np.strings.startswith(vocabulary.key, rule.initial)[vocabulary.of]
        if rule.room:
            at_stop: np.ndarray = ~vocabulary.entries(diction.NEVER_LAST)
            if rule.rhymes:
                at_stop = at_stop & self._endings.rhyming(rule.rhymes)
            elif rule.partners:
                at_stop = self._endings.openers("xxxx01", rule.partners)
            weights *= np.where(lengths == rule.room, at_stop, lengths < rule.room)
        if rule.middle:
            weights[1] *= self._endings.rhyming([rule.middle])
        if rule.sound is not None:
            small = vocabulary.entries(diction.SMALL_WORDS)
            begins = ~small & ((vocabulary.firsts == rule.sound)[vocabulary.first] | (not rule.sound))
            others = np.where(small, 1, exp(-self._request.taste.missed_alliteration)) * (lengths <= rule.before_beat)
            weights *= np.where(begins, 1, others)
        return weights

    def _line(self, done: Done, to: int | str) -> Line:
        return self._prototypes[to] if isinstance(to, str) else done[to].line

    def _refrain(self, done: Done) -> tuple[list[str], tuple[str, ...]]:
        """The words on which the next line of a ghazal closes, and those that have stood just before them."""
        plan, own = self._plans[len(done)], self._ghazal[len(done)]
        lines = [one.line for at, one in enumerate(done) if self._ghazal[at] == own]
        lines = lines or [self._line(done, plan.linked("rhyme-before") or 0)]
        later = (p for at, p in enumerate(self._plans) if p.kept and at > len(done) and self._ghazal[at] == own)
        lines += [Line(one.draft or "", self._request.lexicon) for one in later]
        words = lines[0].text.split()
        count = shared_close(lines[0], lines[1]) if lines[1:] else 0
        count = count or self._enough(words[::-1], 2 + plan.meter.triple)
        return words[-count:], tuple(key for line in lines for key in line.keys[-count - 1 : -count])

    def _enough(self, words: Sequence[str], syllables: int) -> int:
        """How many of the words it takes to make so many syllables."""
        lines = (Line(word, self._request.lexicon) for word in words)
        counts = accumulate(line.language.spoken_syllables(line) for line in lines)
        return next((at for at, count in enumerate(counts, 1) if count >= syllables), len(words))
