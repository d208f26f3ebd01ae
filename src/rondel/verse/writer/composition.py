"""A poem being written, a word or a mark at a time: what may come next, and with what weight. Knows no tokens."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from math import exp
from typing import NamedTuple

import numpy as np

from rondel.decoding.interface import Floats
from rondel.form import HOLDS
from rondel.languages import Line
from rondel.verse.relations import RELATIONS
from rondel.verse.request import PoemRequest
from rondel.verse.writer.briefing import Briefing
from rondel.verse.writer.diction import UsedWords
from rondel.verse.writer.endings import Endings, FinishedLine
from rondel.verse.writer.gaps import vowels_at_ends
from rondel.verse.writer.inclusion import Inclusion
from rondel.verse.writer.insides import Insides, Rule
from rondel.verse.writer.plan import LinePlan
from rondel.verse.writer.prompt import Prompt
from rondel.verse.writer.punctuation import STOPS, inner_marks, line_marks
from rondel.verse.writer.rhythm import CROWDED, FURTHER, INVERTING, KEPT, VOWEL, BeatsLeft, Cursor, Rhythm, settle
from rondel.verse.writer.spelling import INSIDE, LINE, SENTENCE, Entries, spell
from rondel.verse.writer.vocabulary import Vocabulary

ENDED: Cursor = (BeatsLeft(""),)
USUAL_STRAIN = 0.25  # nats a syllable
ROOM = 2  # syllables that the model is told remain at the end of a stanza
QUOTATION = 3  # words in a row, unless all are small ones, that may not be taken from the prompt
RECENT_LINES = 12  # whose words are discouraged from their first token on

Prices = frozenset[tuple[str, float]]  # words, each with a difference in nats


class Position(NamedTuple):
    """A place between words. `cursor` is empty until the line is begun, and ENDED once its words are all there."""

    used: UsedWords
    done: tuple[FinishedLine, ...] = ()
    missing: frozenset[str] = frozenset()  # words that are sought and have not come yet
    running: int = 0  # lines since a sentence ended
    progress: int = 0
    text: str = ""
    keys: tuple[str, ...] = ()
    cursor: Cursor = ()
    segments: tuple[str, ...] = ()
    entry: int = -1  # the last word, if the writer chose it and no mark has followed
    owed: frozenset[str] = frozenset()  # the roots of what the line is to say, that have not come yet
    spent: frozenset[tuple[int, str]] = frozenset()  # lines, each with a last word that was tried and led nowhere good
    middle: str = ""  # the word at the line's stop, if it has one

    @property
    def casing(self) -> int:
        return LINE if not self.keys else SENTENCE if self.text.rstrip("\"'”’").endswith(STOPS) else INSIDE

    @property
    def after_mark(self) -> bool:
        return bool(self.keys) and self.entry < 0 and not self.text[-1].isalpha()

    @property
    def clause_begun(self) -> bool:
        """Whether all that it has since a mark is a word such as "and"."""
        return bool(re.search(r"[,;:.!?] \w+$", self.text)) and self.keys[-1] in self.used.diction.NEVER_LAST

    @property
    def after_noun(self) -> bool:
        return bool(self.keys) and self.used.diction.may_be_noun(self.keys[-1])

    @property
    def identity(self) -> tuple[object, ...]:
        """What tells apart the positions that the same tokens lead to."""
        ends = (self.done[-1].entry if self.done else -1, self.entry if self.cursor == ENDED else -1)
        return len(self.done), self.cursor, self.segments, ends


class Move(NamedTuple):
    """Text that is not a word of the writer's choosing. Few are taken, so the position after it is made by `then`."""

    text: str
    weight: float
    progress: int
    then: Callable[[], Position]

    @classmethod
    def to(cls, position: Position, text: str, weight: float) -> "Move":
        return cls(text, weight, position.progress, lambda: position)


class Composition:
    def __init__(
        self, endings: Endings, vocabulary: Vocabulary, inclusion: Inclusion, prompt: Prompt, request: PoemRequest
    ) -> None:
        assert request.form
        lexicon, diction, taste = request.lexicon, request.language.diction, request.taste
        self.vocabulary, self.rhythm = vocabulary, Rhythm(vocabulary.shapes.tolist(), taste)
        self._endings, self._inclusion, self._plans = endings, inclusion, endings.plans
        self._lexicon, self._diction, self._taste = lexicon, diction, taste
        self._after_noun = np.exp(
            -taste.adjective_after_noun * vocabulary.entries(diction.ADJECTIVES), dtype=np.float32
        )
        self._recent = lru_cache(maxsize=64)(self._repeats)
        self._prototypes = {name: Line(text, lexicon) for name, text in request.form.prototypes.items()}
        self._offsets = list(accumulate((self._length(plan) + 1 for plan in self._plans), initial=0))
        quoted = [Line(row, lexicon).keys for row in prompt.lead.splitlines()]
        runs = (keys[at : at + QUOTATION] for keys in quoted for at in range(len(keys) - QUOTATION + 1))
        self._quoted = {run for run in runs if not diction.SMALL_WORDS.issuperset(run)} | set(quoted)
        self._title = Line(prompt.title, lexicon).keys
        self.briefing, self.insides = Briefing(request, self._plans), Insides(endings, vocabulary, request)
        self._answered = {plan.rhyme_class: at for at, plan in enumerate(self._plans)}  # by the last line of each class

    @property
    def total(self) -> int:
        """The progress of a finished poem."""
        return self._offsets[-1]

    @property
    def lines(self) -> int:
        return len(self._plans)

    def start(self) -> Position:
        pairs = (pair for keys in self._quoted for pair in pairwise(keys))
        borrowed = frozenset(pair for pair in pairs if not self._diction.SMALL_WORDS.issuperset(pair))
        used = UsedWords(self._diction, self._taste, pairs=borrowed)
        for plan in self._plans:  # the poet's later words count as used already
            for key in Line(plan.draft or "", self._lexicon).keys:
                used = used._replace(stems=used.after((), key).stems)
        return Position(used=used, missing=frozenset(self._inclusion.wishes), owed=self.briefing.owed(0, frozenset()))

    def plan(self, position: Position) -> LinePlan:
        return self._plans[len(position.done)]

    def line_end(self, position: Position) -> int:
        return self._offsets[len(position.done) + 1] - 1

    def left(self, position: Position) -> int:
        """The syllables to come, up to the line's last beat.

        Told that a stanza is over, a model puts a full stop after anything. So it is told that there is room to go on,
        and the stop is then likely only where the sentence is whole. With a brief, that goes for every line.
        """
        if position.cursor == ENDED and (self.plan(position).closes_stanza or self.briefing.notes):
            return ROOM
        if not position.cursor:
            return len(self.plan(position).meter.patterns()[0].rstrip("0"))
        return len(min(position.cursor, key=lambda way: (way.cost, -len(way.rest))).rest.rstrip("0"))

    def bound_ends(self) -> list[int]:
        """The progress at the end of each line whose last word is to be found, and must answer another."""
        return [
            self._offsets[at + 1] - 1
            for at, plan in enumerate(self._plans)
            if not plan.given
            if plan.rhyme_class < at or plan.given_word or plan.given_rhymes or plan.near
        ]

    def open_rhymes(self, position: Position, token: int, progress: int) -> list[Hashable]:
        """The end words that are still to be answered, with the one that `token` begins, if it does."""
        at = len(position.done)
        opening = [n for n in range(max(at - RECENT_LINES, 0), at + 1) if self._answered.get(n, 0) >= max(at, n + 1)]
        words: list[Hashable] = [
            (n, position.done[n].line.end_word) for n in opening if n < at and not self._plans[n].given
        ]
        if at in opening and not self.plan(position).given and progress >= self.line_end(position):
            words.append((at, position.keys[-1] if position.cursor == ENDED and position.keys else token))
        return words

    def closures(self) -> list[int]:
        """The numbers of lines after which no rhyme is open, and no fact is half said."""
        reaches = (
            max(self._answered[plan.rhyme_class], self.briefing.last_line(at)) for at, plan in enumerate(self._plans)
        )
        return [at + 1 for at, reach in enumerate(accumulate(reaches, max)) if reach == at]

    def going_back(self, start: Position, end: Position, weak: int) -> Position:
        """`start`, from which line `weak` cannot come to the rhyme that it has at `end`."""
        at = first if (first := self._plans[weak].rhyme_class) >= len(start.done) else weak
        chosen = self._plans[at].free and not self._plans[at].given_word
        return start._replace(spent=start.spent | {(at, end.done[at].line.end_word)}) if chosen else start

    def takes_word(self, position: Position) -> bool:
        return any(way.rest[:1] not in ("", KEPT) for way in position.cursor)

    def rule(self, position: Position) -> Rule | None:
        rest = min(position.cursor, key=lambda way: (way.cost, -len(way.rest))).rest
        rule, plan = self.insides.rule(position.done, position.keys, rest, position.middle), self.plan(position)
        due = position.done[plan.word_class].entry if plan.free and plan.word_class < len(position.done) else -1
        if due >= 0 and (length := len(self.rhythm.shapes[self.vocabulary.shape[due]])) > 1:  # leave room for it
            return (rule or Rule())._replace(spare=max(len(way.rest) for way in position.cursor) - length)
        return rule

    def end_weights(self, position: Position, entries: Entries) -> Floats:
        weights = self._endings.weights(position.done, entries)
        if spent := [key for at, key in position.spent if at == len(position.done)]:
            weights = weights * ~np.isin(self.vocabulary.key[self.vocabulary.of[entries]], spent)
        if self._tacked_on(position):
            return weights * np.float32(exp(-self._taste.last_word_after_mark))
        return weights * self._after_noun[entries] if position.after_noun else weights

    def _tacked_on(self, position: Position) -> bool:
        padded = not self._diction.PADDING.isdisjoint(position.keys[-1:])
        return padded or position.after_mark or (bool(self.briefing.notes) and position.clause_begun)

    def ending_key(self, position: Position) -> Hashable:
        """Positions with the same key have the same `end_weights`."""
        return self._tacked_on(position), position.after_noun, position.spent, self._endings.key(position.done)

    def foreseen(self, position: Position) -> Iterator[Prices]:
        """Words whose weight at this position is not their usual one, in sets that many positions share."""
        plan = self.plan(position)
        if plan.word_class == len(position.done) and not plan.given_word:
            yield (recent := self._recent(position.done[-RECENT_LINES:], position.missing))
            own = ((key, -self._taste.repeated_word) for key in position.keys if key not in self._diction.SMALL_WORDS)
            yield from (frozenset([price]) for price in own if price not in recent)
        if position.missing:
            yield frozenset(self._inclusion.wishes[key] for key in position.missing)
        if position.owed:
            yield self.briefing.prices(len(position.done), position.owed)

    def _repeats(self, done: tuple[FinishedLine, ...], missing: frozenset[str]) -> Prices:
        keys = {key for one in done for key in one.line.keys} - self._diction.SMALL_WORDS - missing
        return frozenset((key, -self._taste.repeated_word) for key in keys)

    def after_word(self, position: Position, entry: int) -> Iterator[tuple[float, Position]]:
        """Where the entry leads, with a factor on its own weight."""
        vocabulary, plan = self.vocabulary, self.plan(position)
        word, key = str(vocabulary.word[vocabulary.of[entry]]), str(vocabulary.key[vocabulary.of[entry]])
        keys = (*position.keys, key)
        before = position.keys[-1] if position.keys else ""
        if keys[-QUOTATION:] in self._quoted and len(keys) >= QUOTATION:
            return
        if not self._diction.may_precede(before, bool(vocabulary.opens_with_vowel[entry])):
            return
        shape = int(vocabulary.shape[entry])
        onward, ending = self.rhythm.follow(position.cursor, shape, plan.meter.triple)
        earned, owed = self.briefing.settles(len(position.done), key, position.owed)
        wished = self._inclusion.wish_of(key)
        nats = max(self._inclusion.wishes[wished][1] if wished in position.missing else 0, earned)
        nats -= position.used.cost(position.keys, key)
        if not (onward or ending) or nats == -np.inf:
            return
        inner, last = self.insides.weights(rule)[:, entry].tolist() if (rule := self.rule(position)) else (1, 1)
        spaced = " " * bool(position.keys and not position.text.endswith(("—", "-", "(", "“")))
        after = position._replace(
            used=position.used.after(position.keys, key),
            missing=position.missing - {wished},
            owed=owed,
            text=position.text + spaced + spell(word, position.casing).lstrip(),
            keys=keys,
            entry=entry,
            middle=key if rule and rule.room == len(self.rhythm.shapes[shape]) else position.middle,
        )
        if onward and inner:
            yield inner * exp(nats - onward[0]), self._moved(after, onward[1])
        if ending and last:
            if plan.given_word or plan.word_class < len(position.done):  # this repeat is the form's own
                nats = max(nats, 0)
            if weight := float(self.end_weights(position, np.array([entry]))[0]):
                yield last * weight * exp(nats - min(ending)), self._moved(after, ENDED)

    def moves(self, position: Position) -> Iterator[Move]:
        if not position.cursor:
            yield from self._begin(position)
        elif position.cursor == ENDED:
            yield from self._close(position)
        else:
            yield from self._keep(position)
            open_ways = tuple(way for way in position.cursor if way.rest[0] != KEPT)
            if open_ways and position.entry >= 0 and position.keys[-1] not in self._diction.NEVER_LAST:
                for mark, cost in inner_marks(position.text, self._diction.MARKS, self._taste).items():
                    then = partial(position._replace, text=position.text + mark, cursor=open_ways, entry=-1)
                    yield Move(mark, exp(-cost), position.progress, then)

    def _length(self, plan: LinePlan) -> int:
        if plan.kept:
            line = Line(plan.draft or "", self._lexicon)
            return max(line.language.spoken_syllables(line), 1)
        return max(len(way.rest) for way in plan.frame(self._lexicon, self._taste).cursor)

    def _moved(self, position: Position, cursor: Cursor) -> Position:
        left = len(min(cursor, key=lambda way: way.cost).rest)
        return position._replace(cursor=cursor, progress=max(self.line_end(position) - left, position.progress))

    def _begin(self, position: Position) -> Iterator[Move]:
        plan = self.plan(position)
        if plan.given:
            text = plan.draft or ""
            if not plan.kept:  # a refrain keeps its words, and is punctuated for its new place
                text = (
                    self.insides.opening(position.done)
                    if plan.copy_of is None
                    else position.done[plan.copy_of].line.text
                )
                text = re.sub(r"[\s,;:.!?—]+$", "", text)
            yield Move.to(self._moved(self._given(position, text), ENDED), text, 1.0)
            return
        frame = self.insides.frame(position.done) or self._inclusion.frame(len(position.done), position.missing)
        frame = frame or plan.frame(self._lexicon, self._taste)
        ways = tuple(way for way in frame.cursor if not (plan.steady and way.last == INVERTING)) or frame.cursor
        if cursor := self._endings.open_ways(position.done, ways):
            yield Move.to(position._replace(text=frame.lead, cursor=cursor, segments=frame.segments), frame.lead, 1.0)

    def _given(self, position: Position, text: str) -> Position:
        used, keys, owed = position.used, position.keys, position.owed
        for key in Line(text, self._lexicon).keys:
            used, keys = used.after(keys, key), (*keys, key)
            _, owed = self.briefing.settles(len(position.done), key, owed)
        missing, text = position.missing - set(keys), position.text + text
        return position._replace(used=used, missing=missing, text=text, keys=keys, entry=-1, owed=owed)

    def _keep(self, position: Position) -> Iterator[Move]:
        """Go on with the poet's words, where a gap can end here."""
        if not (ways := [way for way in position.cursor if way.rest[0] == KEPT]):
            return
        opens, closes = vowels_at_ends(Line(text := position.segments[0], self._lexicon))
        ways = [way for way in ways if (way.rest[1:2] == FURTHER[True]) == (opens and way.last in (VOWEL, CROWDED))]
        rests = ((way.rest[1:].lstrip(FURTHER), way.cost) for way in ways)
        ways = [BeatsLeft(rest, cost, VOWEL * (closes and bool(rest))) for rest, cost in rests]
        if self.plan(position).draft is None:  # a word that had to be included
            text = spell(text.strip(), position.casing)
        after = self._given(position, text)._replace(segments=position.segments[1:])
        following = after.keys[len(position.keys) :]
        if position.entry >= 0 and following:
            vowel = self._lexicon.plain(following[0])[0][0][-1].isdigit()
            if not self._diction.may_precede(position.keys[-1], vowel):
                return
        if position.entry >= 0 and (
            following[:1] == position.keys[-1:]
            or (text[0] in ",;:.!?" and position.keys[-1] in self._diction.NEVER_LAST)
        ):
            return
        for group in ([way for way in ways if way.rest], [way for way in ways if not way.rest]):
            if group:
                cost, cursor = settle(group)
                yield Move.to(self._moved(after, cursor), text, exp(-cost))

    def _close(self, position: Position) -> Iterator[Move]:
        at, plan = len(position.done), self.plan(position)
        tail = plan.frame(self._lexicon, self._taste).tail if plan.draft and not plan.kept else ""
        if not plan.kept and not self._links_hold(position, Line(position.text, self._lexicon)):
            return
        if plan.free and (
            position.keys == self._title or position.keys in self._quoted or self._diction.is_known(position.keys)
        ):
            return
        ease = self._ease(plan, position.keys) if plan.free else 1.0
        if not ease:
            return
        if self.briefing.has_errand(at):
            ease *= exp(-self.briefing.cost([*(one.line for one in position.done), Line(position.text, self._lexicon)]))
        last = at + 1 == len(self._plans)
        settled = (
            plan.kept or tail or (plan.draft and position.entry < 0 and not (last and position.text[-1].isalpha()))
        )
        if plan.copy_of is not None and not last and self._plans[at + 1].copy_of == plan.copy_of + 1:
            marks = {position.done[plan.copy_of].line.text[len(position.text) :]: 0.0}  # in a chorus, as it was before
        elif settled:
            marks = {tail: 0.0}
        else:
            closes = plan.closes_stanza or self.briefing.opens_fact(at + 1)
            usual = line_marks(last, closes, plan.refrain, position.running, self._diction.MARKS, self._taste)
            marks = dict(self.briefing.own_mark(at, usual))
        for mark, cost in marks.items():
            # Shown a blank line between stanzas, a model is apt to begin a new poem or a commentary.
            text = mark + "\n" * (1 + last)
            yield Move(text, ease * exp(-cost), self._offsets[at + 1], partial(self._next_line, position, mark))

    def _next_line(self, position: Position, mark: str) -> Position:
        plan, text, used, missing = self.plan(position), position.text + mark, position.used, position.missing
        entry = position.done[plan.copy_of].entry if plan.copy_of is not None else position.entry
        done = (*position.done, FinishedLine(Line(text, self._lexicon), entry))
        if len(done) in self._inclusion.returns:
            missing |= self._inclusion.named
            used = used._replace(stems=used.stems - set(map(self._diction.stem, self._inclusion.named)))
        running, owed = (
            0 if text.endswith(STOPS) else position.running + 1,
            self.briefing.owed(len(done), position.owed),
        )
        return Position(used, done, missing, running, self._offsets[len(done)], owed=owed, spent=position.spent)

    def _ease(self, plan: LinePlan, keys: tuple[str, ...]) -> float:
        """A weight for how easily a reader, who hears the whole line and not a word at a time, finds its beat."""
        if (found := self._diction.strain(Line(" ".join(keys), self._lexicon), plan.meter)) is None:
            return 0.0
        nats, syllables = found
        return exp(-self._taste.strain * max(nats - USUAL_STRAIN * syllables, 0))

    def _links_hold(self, position: Position, line: Line) -> bool:
        """The masks only approximate the relations, so each line that the writer chose is judged by those too."""
        plan = self.plan(position)
        if not plan.given and any(line.keys == written.line.keys for written in position.done) and not plan.refrain:
            return False
        if plan.free and not self.insides.keeps(len(position.done), line):
            return False
        for link in plan.links if plan.draft is None or position.entry >= 0 else ():
            other = self._prototypes[link.to] if isinstance(link.to, str) else position.done[link.to].line
            if any(RELATIONS[name].degree(line, other) >= HOLDS for name in link.must_not):
                return False
            if not plan.given_rhymes and any(RELATIONS[name].degree(line, other) < 1 for name in link.must):
                return False
        return True


def lines_of(position: Position) -> Sequence[str]:
    return [written.line.text for written in position.done]
