"""A poem being written, a word or a mark at a time: what may come next, and at what price. Knows no tokens."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from math import exp
from typing import NamedTuple

import numpy as np

from rondel.decoding.interface import Floats
from rondel.form import HOLDS
from rondel.languages.en.known_lines import is_known
from rondel.languages.en.lexicon import Lexicon
from rondel.languages.en.lexicon.sound import is_vowel
from rondel.languages.en.scansion.judge import line_limit, read_as, spoken_syllables
from rondel.languages.line import Line
from rondel.verse.domain import RELATIONS
from rondel.verse.writer.diction import COPIED, LIGHT, REPEAT, Said, stem
from rondel.verse.writer.endings import LEANING, Endings, Written
from rondel.verse.writer.gaps import Frame
from rondel.verse.writer.inclusion import Inclusion
from rondel.verse.writer.plan import LinePlan
from rondel.verse.writer.punctuation import STOPS, inner_marks, line_marks
from rondel.verse.writer.rhythm import INVERTING, KEPT, Cursor, Rhythm, Way, settle
from rondel.verse.writer.spelling import INSIDE, LINE, SENTENCE, Entries, spell
from rondel.verse.writer.tacked import ADJECTIVES, HUNG, TACKED_ON, may_be_noun
from rondel.verse.writer.vocabulary import Vocabulary

ENDED: Cursor = (Way(""),)
EASY = 0.25  # nats of strain a syllable that cost a line nothing
STRAIN = 1.0  # the price of each nat beyond that
ROOM = 2  # syllables

Prices = frozenset[tuple[str, float]]  # words, each with a difference in nats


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

    @property
    def setting(self) -> int:
        return LINE if not self.keys else SENTENCE if self.text.rstrip("\"'”’").endswith(STOPS) else INSIDE

    @property
    def after_mark(self) -> bool:
        return bool(self.keys) and self.entry < 0 and not self.text[-1].isalpha()

    @property
    def after_noun(self) -> bool:
        return bool(self.keys) and may_be_noun(self.keys[-1])

    @property
    def identity(self) -> tuple[object, ...]:
        """What tells apart the spots that the same tokens lead to."""
        ends = (self.done[-1].entry if self.done else -1, self.entry if self.cursor == ENDED else -1)
        return len(self.done), self.cursor, self.segments, ends


class Move(NamedTuple):
    """Text that is not a word of the writer's choosing. Few are taken, so `then` makes the spot that it leads to."""

    text: str
    weight: float
    progress: int
    then: Callable[[], Spot]

    @classmethod
    def to(cls, spot: Spot, text: str, weight: float) -> "Move":
        return cls(text, weight, spot.progress, lambda: spot)


class Composition:
    def __init__(
        self, endings: Endings, vocabulary: Vocabulary, lexicon: Lexicon, inclusion: Inclusion,
        prototypes: Mapping[str, str], prompt: str, title: str,
    ) -> None:  # fmt: skip
        self.vocabulary = vocabulary
        self.rhythm = Rhythm(vocabulary.shapes.tolist())
        self._endings, self._lexicon, self._inclusion = endings, lexicon, inclusion
        self._plans = endings.plans
        self._after_noun = np.exp(-HUNG * vocabulary.entries(ADJECTIVES), dtype=np.float32)
        self._recent = lru_cache(maxsize=64)(self._repeats)
        self._prototypes = {name: Line(text, lexicon) for name, text in prototypes.items()}
        self._offsets = list(accumulate((self._length(plan) + 1 for plan in self._plans), initial=0))
        quoted = [Line(row, lexicon).keys for row in prompt.splitlines()]
        self._quoted = {
            keys[at : at + COPIED]
            for keys in quoted
            for at in range(len(keys) - COPIED + 1)
            if not LIGHT.issuperset(keys[at : at + COPIED])
        } | set(quoted)
        self._title = Line(title, lexicon).keys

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

    def left(self, spot: Spot) -> int:
        """The syllables to come, up to the line's last beat.

        Told that a stanza is over, a model puts a full stop after anything. So it is told that there is room to go on,
        and the stop is then likely only where the sentence is whole.
        """
        if spot.cursor == ENDED and self.plan(spot).closes_stanza:
            return ROOM
        if not spot.cursor:
            return len(self.plan(spot).meter.patterns()[0].rstrip("0"))
        return len(min(spot.cursor, key=lambda way: (way.cost, -len(way.rest))).rest.rstrip("0"))

    def bound_ends(self) -> list[int]:
        """The progress at the end of each line whose last word is to be found, and must answer another."""
        return [
            self._offsets[at + 1] - 1
            for at, plan in enumerate(self._plans)
            if not plan.kept and plan.copy_of is None
            if plan.rhyme_class < at or plan.given_word or plan.given_rhymes or plan.near
        ]

    def takes_word(self, spot: Spot) -> bool:
        return any(way.rest[:1] not in ("", KEPT) for way in spot.cursor)

    def end_weights(self, spot: Spot, entries: Entries) -> Floats:
        weights = self._endings.weights(spot.done, entries)
        if spot.after_mark:
            return weights * np.float32(exp(-TACKED_ON))
        return weights * self._after_noun[entries] if spot.after_noun else weights

    def ending_key(self, spot: Spot) -> Hashable:
        """Spots with the same key have the same `end_weights`."""
        return spot.after_mark, spot.after_noun, self._endings.key(spot.done)

    def foreseen(self, spot: Spot) -> Iterator[Prices]:
        """Words whose price at this spot is not their usual one, in sets that many spots share."""
        plan = self.plan(spot)
        if plan.word_class == len(spot.done) and not plan.given_word:
            yield (recent := self._recent(spot.done[-12:], spot.owed))
            own = ((key, -REPEAT) for key in spot.keys if key not in LIGHT)
            yield from (frozenset([price]) for price in own if price not in recent)
        if spot.owed:
            yield frozenset(self._inclusion.wishes[key] for key in spot.owed)

    @staticmethod
    def _repeats(done: tuple[Written, ...], owed: frozenset[str]) -> Prices:
        return frozenset((key, -REPEAT) for key in {key for one in done for key in one.line.keys} - LIGHT - owed)

    def after_word(self, spot: Spot, entry: int) -> Iterator[tuple[float, Spot]]:
        """Where the entry leads, with its price there apart from its own weight."""
        vocabulary, plan = self.vocabulary, self.plan(spot)
        word, key = str(vocabulary.word[vocabulary.of[entry]]), str(vocabulary.key[vocabulary.of[entry]])
        keys = (*spot.keys, key)
        before = spot.keys[-1] if spot.keys else ""
        if keys[-COPIED:] in self._quoted and len(keys) >= COPIED:
            return
        if before in ("a", "an") and (before == "an") != vocabulary.opens_with_vowel[entry]:
            return
        shape = int(vocabulary.shape[entry])
        onward, ending = self.rhythm.follow(spot.cursor, shape, plan.meter.triple)
        nats = (self._inclusion.wishes[key][1] if key in spot.owed else 0) - spot.said.cost(spot.keys, key)
        if not (onward or ending) or nats == -np.inf:
            return
        spaced = " " * bool(spot.keys and not spot.text.endswith(("—", "-", "(", "“")))
        after = spot._replace(
            said=spot.said.after(spot.keys, key),
            owed=spot.owed - {key},
            text=spot.text + spaced + spell(word, spot.setting).lstrip(),
            keys=keys,
            entry=entry,
        )
        if onward:
            yield exp(nats - onward[0]), self._moved(after, onward[1])
        if ending:
            if plan.given_word or plan.word_class < len(spot.done):  # this repeat is the form's own
                nats = max(nats, 0)
            if weight := float(self.end_weights(spot, np.array([entry]))[0]):
                yield weight * exp(nats - min(ending)), self._moved(after, ENDED)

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
                    then = partial(spot._replace, text=spot.text + mark, cursor=open_ways, entry=-1)
                    yield Move(mark, exp(nats), spot.progress, then)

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
            yield Move.to(self._moved(self._given(spot, text), ENDED), text, 1.0)
            return
        frame: Frame = self._inclusion.frame(len(spot.done), spot.owed) or plan.frame(self._lexicon)
        ways = tuple(way for way in frame.cursor if not (plan.steady and way.last == INVERTING)) or frame.cursor
        if cursor := self._endings.open_ways(spot.done, ways):
            yield Move.to(spot._replace(text=frame.lead, cursor=cursor, segments=frame.segments), frame.lead, 1.0)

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
        if self.plan(spot).draft is None:  # a word that had to be included
            text = spell(text.strip(), spot.setting)
        after = self._given(spot, text)._replace(segments=spot.segments[1:])
        following = after.keys[len(spot.keys) :]
        if spot.entry >= 0 and following and spot.keys[-1] in ("a", "an"):
            if (spot.keys[-1] == "an") != is_vowel(self._lexicon.plain(following[0])[0][0]):
                return
        if spot.entry >= 0 and (following[:1] == spot.keys[-1:] or (text[0] in ",;:.!?" and spot.keys[-1] in LEANING)):
            return
        for group in ([way for way in ways if way.rest], [way for way in ways if not way.rest]):
            if group:
                cost, cursor = settle(group)
                yield Move.to(self._moved(after, cursor), text, exp(-cost))

    def _close(self, spot: Spot) -> Iterator[Move]:
        at, plan = len(spot.done), self.plan(spot)
        tail = plan.frame(self._lexicon).tail if plan.draft and not plan.kept else ""
        if not plan.kept and not self._links_hold(spot, Line(spot.text, self._lexicon)):
            return
        if plan.free and (spot.keys == self._title or spot.keys in self._quoted or is_known(spot.keys)):
            return
        ease = self._ease(plan, spot.keys) if plan.free else 1.0
        if not ease:
            return
        last = at + 1 == len(self._plans)
        settled = plan.kept or tail or (plan.draft and spot.entry < 0 and not (last and spot.text[-1].isalpha()))
        marks = [(tail, 0.0)] if settled else line_marks(last, plan.closes_stanza, plan.refrain, spot.running)
        if plan.copy_of is not None and not last and self._plans[at + 1].copy_of == plan.copy_of + 1:
            marks = [(spot.done[plan.copy_of].line.text[len(spot.text) :], 0.0)]  # inside a chorus, as it was before
        for mark, nats in marks:
            # Shown a blank line between stanzas, a model is apt to begin a new poem or a commentary.
            text = mark + "\n" * (1 + last)
            yield Move(text, ease * exp(nats), self._offsets[at + 1], partial(self._next_line, spot, mark))

    def _next_line(self, spot: Spot, mark: str) -> Spot:
        plan, text, said, owed = self.plan(spot), spot.text + mark, spot.said, spot.owed
        entry = spot.done[plan.copy_of].entry if plan.copy_of is not None else spot.entry
        done = (*spot.done, Written(Line(text, self._lexicon), entry))
        if len(done) in self._inclusion.returns:
            owed |= self._inclusion.named
            said = said._replace(stems=said.stems - set(map(stem, self._inclusion.named)))
        return Spot(done, said, owed, 0 if text.endswith(STOPS) else spot.running + 1, self._offsets[len(done)])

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
