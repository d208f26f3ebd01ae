"""Words that must appear. Each is encouraged everywhere, and has a line that takes it if it is still missing."""

from collections.abc import Sequence

from rondel.errors import RondelError
from rondel.verse.lexicon import Lexicon
from rondel.verse.line import Line
from rondel.verse.writer.gaps import Frame, frame
from rondel.verse.writer.plan import LinePlan
from rondel.verse.writer.rhythm import KEPT, settle


class Inclusion:
    def __init__(self, words: Sequence[str], plans: Sequence[LinePlan], lexicon: Lexicon) -> None:
        self._plans, self._lexicon = plans, lexicon
        present = {key for plan in plans for key in Line(plan.draft or "", lexicon).keys}
        self.spelling = {key: word for word in words if (key := Line(word, lexicon).keys[0]) not in present}
        self.owed = frozenset(self.spelling)
        self._due: dict[int, list[str]] = {}
        writable = [at for at, plan in enumerate(plans) if not plan.kept and plan.copy_of is None]
        for key in sorted(self.owed, key=lambda key: (-len(key), key)):
            # The last line has enough to do; otherwise the later the better, and the less crowded.
            order = sorted(writable, key=lambda at: (len(self._due.get(at, ())), at == len(plans) - 1, -at))
            at = next((at for at in order if self._frame(at, [*self._due.get(at, ()), key])), None)
            if at is None:
                raise RondelError(
                    f"there is no room for '{self.spelling[key]}' in any whole line that is to be written"
                )
            self._due.setdefault(at, []).append(key)

    def frame(self, at: int, owed: frozenset[str]) -> Frame | None:
        """The line's frame with the words that fall due in it; None if there are none."""
        keys = [key for key in self._due.get(at, ()) if key in owed]
        return self._frame(at, keys) or self._frame(at, self._due[at]) if keys else None

    def _frame(self, at: int, keys: list[str]) -> Frame | None:
        plan = self._plans[at]
        if not plan.free:
            return None
        spaced = " ___ ".join(self.spelling[key] for key in keys)
        joined = " ".join(self.spelling[key] for key in keys)
        rhymed = plan.near or plan.given_rhymes or sum(p.rhyme_class == plan.rhyme_class for p in self._plans) > 1
        tails = [" ___"] if rhymed else [" ___", ""]
        for words in (spaced, joined):
            drafts = [lead + words + tail for lead in ("___ ", "") for tail in tails if lead or tail or "_" in words]
            frames = [frame(draft, plan.meter, plan.ending, self._lexicon) for draft in drafts]
            ways = [way for found in frames if not found.overfull for way in found.cursor]
            if ways := [
                way for way in ways if len(way.rest) in map(len, plan.meter.patterns(plan.ending)) and KEPT in way.rest
            ]:
                return Frame("", tuple(words.split(" ___ ")), "", settle(ways)[1])
        return None
