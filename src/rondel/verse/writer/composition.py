"""A poem being written, a word or a mark at a time: what may come next, and at what price. Knows no tokens."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from math import exp
from typing import NamedTuple

import numpy as np

from rondel.decoding.interface import Floats
from rondel.form import HOLDS
from rondel.verse.domain import RELATIONS
from rondel.verse.lexicon import Lexicon
from rondel.verse.lexicon.sound import is_vowel
from rondel.verse.line import Line
from rondel.verse.scansion.judge import line_limit, read_as, spoken_syllables
from rondel.verse.writer.diction import COPIED, LIGHT, REPEAT, Said, stem
from rondel.verse.writer.endings import LEANING, Endings, Written
from rondel.verse.writer.gaps import Frame
from rondel.verse.writer.inclusion import Inclusion
from rondel.verse.writer.known import is_known
from rondel.verse.writer.plan import LinePlan
from rondel.verse.writer.punctuation import STOPS, TACKED_ON, inner_marks, line_marks
from rondel.verse.writer.rhythm import KEPT, Cursor, Rhythm, Way, choose, reserve, settle
from rondel.verse.writer.spelling import INSIDE, LINE, SENTENCE, Entries, spell
from rondel.verse.writer.vocabulary import Vocabulary

ENDED: Cursor = (Way(""),)
EASY = 0.25  # nats of strain a syllable that cost a line nothing
STRAIN = 1.0  # the price of each nat beyond that


Prices = frozenset[tuple[str, float]]  # words, each with a difference in nats


class Aim(NamedTuple):
    """A line's last word, chosen ahead of it: its syllables up to the line's last beat, and those after that."""

    entry: int = -1
    syllables: int = 0
    weak: int = 0


class Place(NamedTuple):
    """A line, its syllables left up to the last beat, how many of those are its aim's, and if that is to be chosen."""

    line: int
    left: int
    aim: int = 0
    ask: bool = False


class Spot(NamedTuple):
    """A place between words. `cursor` is empty until the line is begun, and ENDED once its words are all there."""

    done: tuple[Written, ...] = ()
    said: Said = Said()
    owed: frozenset[str] = frozenset()
    running: int = 0  # lines since a sentence ended
    progress: int = 0
    text: str = ""
    keys: tuple[str, ...] = ()
    cursor: Cursor = ()
    segments: tuple[str, ...] = ()
    entry: int = -1  # the word just written, if the writer chose it and no mark has followed
    asking: bool = False  # for the line's last word
    aim: Aim = Aim()

    @property
    def setting(self) -> int:
        if not self.keys:
            return INSIDE if self.asking else LINE
        return SENTENCE if self.text.rstrip("\"'”’").endswith(STOPS) else INSIDE

    @property
    def after_mark(self) -> bool:
        return bool(self.keys) and self.entry < 0 and not self.text[-1].isalpha()

    @property
    def identity(self) -> tuple[object, ...]:
        """What tells apart the spots that the same tokens lead to."""
        ends = (self.done[-1].entry if self.done else -1, self.entry if self.cursor == ENDED else -1)
        return len(self.done), self.cursor, self.segments, self.aim, ends


class Move(NamedTuple):
    """Text that is not a word of the writer's choosing."""

    text: str
    weight: float
    then: Spot


class Composition:
    def __init__(
        self, endings: Endings, vocabulary: Vocabulary, lexicon: Lexicon, inclusion: Inclusion,
        prototypes: Mapping[str, str], prompt: str, title: str, guided: bool,
    ) -> None:  # fmt: skip
        self.vocabulary = vocabulary
        self.rhythm = Rhythm(vocabulary.shapes.tolist())
        self._endings, self._lexicon, self._inclusion = endings, lexicon, inclusion
        self._plans = endings.plans
        self._recent = lru_cache(maxsize=64)(self._repeats)
        self._prototypes = {name: Line(text, lexicon) for name, text in prototypes.items()}
        self._aimed = [guided and self._can_aim(at) for at in range(len(self._plans))]
        lengths = (self._length(plan) + 1 + aimed for plan, aimed in zip(self._plans, self._aimed))
        self._offsets = list(accumulate(lengths, initial=0))
        quoted = [Line(row, lexicon).keys for row in prompt.splitlines()]
        self._quoted = {
            keys[at : at + COPIED]
            for keys in quoted
            for at in range(len(keys) - COPIED + 1)
            if not LIGHT.issuperset(keys[at : at + COPIED])
        } | {*quoted, Line(title, lexicon).keys}

    @property
    def total(self) -> int:
        """The progress of a finished poem."""
        return self._offsets[-1]

    @property
    def lines(self) -> int:
        return len(self._plans)

    def start(self) -> Spot:
        said = Said(
            pairs=frozenset(pair for keys in self._quoted for pair in pairwise(keys) if not LIGHT.issuperset(pair))
        )
        for plan in self._plans:  # the poet's later words are as good as said
            for key in Line(plan.draft or "", self._lexicon).keys:
                said = said._replace(stems=said.after((), key).stems)
        return Spot(said=said, owed=frozenset(self._inclusion.wishes))

    def plan(self, spot: Spot) -> LinePlan:
        return self._plans[len(spot.done)]

    def line_end(self, spot: Spot) -> int:
        return self._offsets[len(spot.done) + 1] - 1

    def reach(self, spot: Spot) -> int:
        """The most progress that the next word can bring."""
        return spot.progress + 1 if spot.asking else self.line_end(spot)

    def place(self, spot: Spot) -> Place:
        at = len(spot.done)
        if not spot.cursor:
            return Place(at, len(self.plan(spot).meter.patterns()[0].rstrip("0")), ask=self._asks(spot))
        rest = min(spot.cursor, key=lambda way: (way.cost, -len(way.rest))).rest
        return Place(at, len(rest.rstrip("0")) - spot.aim.weak, spot.aim.syllables)

    def takes_word(self, spot: Spot) -> bool:
        return any(way.rest[:1] not in ("", KEPT) for way in spot.cursor)

    def shape_weights(self, cursor: Cursor, triple: bool, asking: bool) -> Floats:
        return (self.rhythm.ahead if asking else self.rhythm.weights)(cursor, triple)

    def end_weights(self, spot: Spot, entries: Entries) -> Floats:
        weights = self._endings.weights(spot.done, entries)
        return weights * np.float32(exp(-TACKED_ON)) if spot.after_mark else weights

    def foreseen(self, spot: Spot) -> Iterator[Prices]:
        """Words whose price at this spot is not their usual one, in sets that many spots share."""
        plan = self.plan(spot)
        if spot.aim.entry >= 0 or (plan.word_class == len(spot.done) and not plan.given_word):
            recent = self._recent(spot.done[-12:], spot.owed)
            yield recent
            yield frozenset((key, -REPEAT) for key in spot.keys if key not in LIGHT) - recent
        yield frozenset(self._inclusion.wishes[key] for key in spot.owed)

    @staticmethod
    def _repeats(done: tuple[Written, ...], owed: frozenset[str]) -> Prices:
        return frozenset((key, -REPEAT) for key in {key for one in done for key in one.line.keys} - LIGHT - owed)

    def after_word(self, spot: Spot, entry: int) -> Iterator[tuple[float, Spot]]:
        """Where the entry leads, with its price there apart from its own weight."""
        vocabulary, plan = self.vocabulary, self.plan(spot)
        word, key = str(vocabulary.word[vocabulary.of[entry]]), str(vocabulary.key[vocabulary.of[entry]])
        if spot.asking:
            yield from self._aim(spot, entry, word, key)
            return
        keys = (*spot.keys, key)
        before = spot.keys[-1] if spot.keys else ""
        if keys[-COPIED:] in self._quoted and len(keys) >= COPIED:
            return
        if before in ("a", "an") and (before == "an") != vocabulary.opens_with_vowel[entry]:
            return
        shape = self.rhythm.shapes[vocabulary.shape[entry]]
        ways = list(filter(None, (choose(shape, way, plan.meter.triple) for way in spot.cursor)))
        nats = self._wish(spot, key) - spot.said.cost(spot.keys, key)
        if not ways or nats == -np.inf:
            return
        spaced = " " * bool(spot.keys and not spot.text.endswith(("—", "-", "(", "“")))
        after = spot._replace(
            said=spot.said.after(spot.keys, key),
            owed=spot.owed - {key},
            text=spot.text + spaced + spell(word, spot.setting).lstrip(),
            keys=keys,
            entry=entry,
        )
        if going := [way for way in ways if way.rest]:
            cost, cursor = settle(going)
            yield exp(nats - cost), self._moved(after, cursor)
        if ending := [way.cost for way in ways if not way.rest]:
            if weight := self._as_ending(spot, entry, (max(nats, 0) if self._repeats_word(spot) else nats) - min(ending)):
                yield weight, self._moved(after, ENDED)

    def _wish(self, spot: Spot, key: str) -> float:
        return self._inclusion.wishes[key][1] if key in spot.owed else 0

    def _as_ending(self, spot: Spot, entry: int, nats: float) -> float:
        return float(self.end_weights(spot, np.array([entry]))[0]) * exp(nats)

    def _can_aim(self, at: int) -> bool:
        import os
        plan = self._plans[at]
        mode = os.environ.get("AIM", "answer")
        bound = plan.rhyme_class < at or plan.given_word or plan.given_rhymes or plan.near
        if mode == "all":
            bound = bound or any(other.rhyme_class == at for other in self._plans[at + 1 :])
        return mode != "none" and plan.free and bool(bound) and self._length(plan) > 3

    def _asks(self, spot: Spot) -> bool:
        return self._aimed[len(spot.done)] and not self._inclusion.frame(len(spot.done), spot.owed)

    def _aim(self, spot: Spot, entry: int, word: str, key: str) -> Iterator[tuple[float, Spot]]:
        """From here on the line is a draft that ends on the word."""
        shape, triple = self.rhythm.shapes[self.vocabulary.shape[entry]], self.plan(spot).meter.triple
        weaks = {
            after: len(way.rest) - len(way.rest.rstrip("0"))
            for way in spot.cursor
            if (after := reserve(shape, way, triple))
        }
        if not weaks:
            return
        weak = weaks[min(weaks, key=lambda way: way.cost)]
        cost, cursor = settle([way for way in weaks if weaks[way] == weak])
        nats = self._wish(spot, key) - REPEAT * (stem(key) in spot.said.stems and not self._repeats_word(spot))
        if weight := self._as_ending(spot, entry, nats - cost):
            yield weight, spot._replace(
                said=spot.said._replace(stems=spot.said.after((), key).stems), owed=spot.owed - {key},
                progress=spot.progress + 1, cursor=cursor, segments=(word,), asking=False,
                aim=Aim(entry, len(shape) - weak, weak),
            )  # fmt: skip

    def _repeats_word(self, spot: Spot) -> bool:
        """Whether the form itself has the line end on a word that was said before."""
        return bool(self.plan(spot).given_word) or self.plan(spot).word_class < len(spot.done)

    def moves(self, spot: Spot) -> Iterator[Move]:
        if not spot.cursor:
            yield from self._begin(spot)
        elif spot.cursor == ENDED:
            yield from self._close(spot)
        else:
            yield from self._keep(spot)
            open_ways = tuple(way for way in spot.cursor if way.rest[0] != KEPT)
            if open_ways and spot.entry >= 0 and spot.keys[-1] not in LEANING:
                for mark, nats in inner_marks(spot.text):
                    yield Move(mark, exp(nats), spot._replace(text=spot.text + mark, cursor=open_ways, entry=-1))

    def _length(self, plan: LinePlan) -> int:
        if plan.kept:
            return max(spoken_syllables(Line(plan.draft or "", self._lexicon)), 1)
        return max(len(way.rest) for way in plan.frame(self._lexicon).cursor)

    def _moved(self, spot: Spot, cursor: Cursor) -> Spot:
        left = len(min(cursor, key=lambda way: way.cost).rest)
        return spot._replace(cursor=cursor, progress=max(self.line_end(spot) - left, spot.progress))

    def _begin(self, spot: Spot) -> Iterator[Move]:
        plan = self.plan(spot)
        if plan.copy_of is not None or plan.kept:
            text = plan.draft or ""
            if plan.copy_of is not None:  # a refrain keeps its words, and is punctuated for its new place
                text = re.sub(r"[\s,;:.!?—]+$", "", spot.done[plan.copy_of].line.text)
            yield Move(text, 1.0, self._moved(self._given(spot, text), ENDED))
            return
        frame: Frame = self._inclusion.frame(len(spot.done), spot.owed) or plan.frame(self._lexicon)
        if cursor := self._endings.open_ways(spot.done, frame.cursor):
            begun = spot._replace(text=frame.lead, cursor=cursor, segments=frame.segments, asking=self._asks(spot))
            yield Move(frame.lead, 1.0, begun)

    def _given(self, spot: Spot, text: str) -> Spot:
        said, keys = spot.said, spot.keys
        for key in Line(text, self._lexicon).keys:
            said, keys = said.after(keys, key), (*keys, key)
        return spot._replace(said=said, owed=spot.owed - set(keys), text=spot.text + text, keys=keys, entry=-1)

    def _keep(self, spot: Spot) -> Iterator[Move]:
        """Go on with the poet's words, where a gap can end here."""
        ways = [way._replace(rest=way.rest[1:].lstrip("."), last="") for way in spot.cursor if way.rest[0] == KEPT]
        if not ways:
            return
        text = spot.segments[0]
        if self.plan(spot).draft is None:  # a word that had to be included, or the line's aim
            text = spell(text.strip(), spot.setting)
        after = self._given(spot, text)._replace(segments=spot.segments[1:])
        if spot.aim.entry >= 0:
            after = after._replace(entry=spot.aim.entry)
        following = after.keys[len(spot.keys) :]
        if spot.entry >= 0 and following and spot.keys[-1] in ("a", "an"):
            if (spot.keys[-1] == "an") != is_vowel(self._lexicon.plain(following[0])[0][0]):
                return
        if spot.entry >= 0 and (following[:1] == spot.keys[-1:] or (text[0] in ",;:.!?" and spot.keys[-1] in LEANING)):
            return
        for group in ([way for way in ways if way.rest], [way for way in ways if not way.rest]):
            if group:
                cost, cursor = settle(group)
                yield Move(text, exp(-cost), self._moved(after, cursor))

    def _close(self, spot: Spot) -> Iterator[Move]:
        at, plan = len(spot.done), self.plan(spot)
        tail = plan.frame(self._lexicon).tail if plan.draft and not plan.kept else ""
        if not plan.kept and not self._links_hold(spot, Line(spot.text, self._lexicon)):
            return
        if plan.free and (spot.keys in self._quoted or is_known(spot.keys)):
            return
        ease = self._ease(plan, spot.keys) if plan.free else 1.0
        if not ease:
            return
        last = at + 1 == len(self._plans)
        settled = plan.kept or tail or (plan.draft and spot.entry < 0 and not (last and spot.text[-1].isalpha()))
        marks = [(tail, 0.0)] if settled else line_marks(last, plan.closes_stanza, plan.refrain, spot.running)
        entry = spot.done[plan.copy_of].entry if plan.copy_of is not None else spot.entry
        said, owed = spot.said, spot.owed
        if at + 1 in self._inclusion.returns:
            owed |= self._inclusion.named
            said = said._replace(stems=said.stems - set(map(stem, self._inclusion.named)))
        for mark, nats in marks:
            text = spot.text + mark
            done = (*spot.done, Written(Line(text, self._lexicon), entry))
            running = 0 if text.endswith(STOPS) else spot.running + 1
            then = Spot(done, said, owed, running, self._offsets[at + 1])
            # Shown a blank line between stanzas, a model is apt to begin a new poem or a commentary.
            yield Move(mark + "\n" * (1 + last), ease * exp(nats), then)

    def _ease(self, plan: LinePlan, keys: tuple[str, ...]) -> float:
        """A weight for how easily a reader, who hears the whole line and not a word at a time, finds its beat."""
        if not plan.meter.foot:
            return 1.0
        path = read_as(Line(" ".join(keys), self._lexicon), plan.meter, False)
        if path is None or path.strain > line_limit(len(path.stress)) - 3:
            return 0.0
        return exp(-STRAIN * max(path.strain - EASY * len(path.stress), 0))

    def _links_hold(self, spot: Spot, line: Line) -> bool:
        """The masks are only fast forms: the relations themselves have the last word on what the writer chose."""
        plan = self.plan(spot)
        if plan.copy_of is None and any(line.keys == written.line.keys for written in spot.done) and not plan.refrain:
            return False
        for link in plan.links if plan.draft is None or spot.entry >= 0 else ():
            other = self._prototypes[link.to] if isinstance(link.to, str) else spot.done[link.to].line
            if any(RELATIONS[name].degree(line, other) >= HOLDS for name in link.must_not):
                return False
            if not plan.given_rhymes and any(RELATIONS[name].degree(line, other) < 1 for name in link.must):
                return False
        return True


def lines_of(spot: Spot) -> Sequence[str]:
    return [written.line.text for written in spot.done]
