"""Words that must appear. Each is encouraged everywhere, and has a line that takes it if it is still missing."""

from collections.abc import Sequence

from rondel.errors import RondelError
from rondel.languages import Line
from rondel.verse.request import PoemRequest
from rondel.verse.writer.gaps import Frame, frame
from rondel.verse.writer.plan import LinePlan
from rondel.verse.writer.rhythm import KEPT, settle

RETURN = 12  # lines, at most, after which the topic's words are sought again


class Inclusion:
    """`wishes` has the spelling and the bonus of each word that is sought, by key.

    Those `named` in the topic are sought afresh from each of the lines in `returns`, as a poem is apt to stray.
    """

    def __init__(
        self, words: Sequence[str], topic: Sequence[str], plans: Sequence[LinePlan], request: PoemRequest
    ) -> None:
        lexicon, diction, taste = request.lexicon, request.language.diction, request.taste
        self._plans, self._lexicon, self._taste = plans, lexicon, taste
        present = {key for plan in plans for key in Line(plan.draft or "", lexicon).keys}
        self._spelling = {key: word for word in words if (key := Line(word, lexicon).keys[0]) not in present}
        named = {Line(word, lexicon).keys[0]: word for word in topic if not word.endswith("'s")}
        unsought = present | diction.SMALL_WORDS | diction.EVERYDAY_WORDS
        bonus = taste.title_word_bonus if request.briefed else taste.missing_topic_word_bonus
        self.wishes = {key: (word, bonus) for key, word in named.items() if key not in unsought}
        self.named = frozenset(() if request.briefed else self.wishes.keys() - self._spelling.keys())
        self._names = (
            request.language.facts.names(request.title) & (self.wishes.keys() - self._spelling.keys())
            if request.facts
            else set()
        )
        self.wishes |= {key: (named[key], taste.name_bonus) for key in self._names}
        self.returns = range(0, len(plans) - 2, min((len(plans) + 1) // 2, RETURN)) if len(plans) > 5 else range(0)
        self.wishes |= {key: (word, taste.missing_included_word_bonus) for key, word in self._spelling.items()}
        self._due: dict[int, list[str]] = {}
        writable = [at for at, plan in enumerate(plans) if not plan.given]
        for key in sorted(self._spelling, key=lambda key: (-len(key), key)):
            # The last line has enough to do; otherwise the later the better, and the less crowded.
            order = sorted(writable, key=lambda at: (len(self._due.get(at, ())), at == len(plans) - 1, -at))
            at = next((at for at in order if self._frame(at, [*self._due.get(at, ()), key])), None)
            if at is None:
                raise RondelError(
                    f"there is no room for '{self._spelling[key]}' in any whole line that is to be written"
                )
            self._due.setdefault(at, []).append(key)

    def wish_of(self, key: str) -> str:
        """In a brief, "Ana's" names Ana."""
        return bare if (bare := key.removesuffix("'s")) in self._names else key

    def frame(self, at: int, missing: frozenset[str]) -> Frame | None:
        """The line's frame with the words that fall due in it; None if there are none."""
        keys = [key for key in self._due.get(at, ()) if key in missing]
        return self._frame(at, keys) or self._frame(at, self._due[at]) if keys else None

    def _frame(self, at: int, keys: list[str]) -> Frame | None:
        plan = self._plans[at]
        if not plan.free or any(
            plan.linked(name) is not None for name in ("same-opening", "same-closing", "rhyme-before")
        ):
            return None
        spaced = " ___ ".join(self._spelling[key] for key in keys)
        joined = " ".join(self._spelling[key] for key in keys)
        rhymed = plan.near or plan.given_rhymes or sum(p.rhyme_class == plan.rhyme_class for p in self._plans) > 1
        tails = [" ___"] if rhymed else [" ___", ""]
        leads = ["___ "] if "initial" in plan.traits else ["___ ", ""]
        for words in (spaced, joined):
            drafts = [lead + words + tail for lead in leads for tail in tails if lead or tail or "_" in words]
            frames = [frame(draft, plan.meter, plan.ending, self._lexicon, self._taste) for draft in drafts]
            ways = [way for found in frames if not found.overfull for way in found.cursor]
            if ways := [
                way for way in ways if len(way.rest) in map(len, plan.meter.patterns(plan.ending)) and KEPT in way.rest
            ]:
                return Frame("", tuple(words.split(" ___ ")), "", settle(ways)[1])
        return None
