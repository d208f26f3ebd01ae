"""The notes that can come next in a bar, so that it can still be finished as its links and cadence ask.

Rhythms are taken whole from the corpus's book. For each, the relations leave some clauses on the pitches,
and a pass backwards over each clause finds the pitches from which it can be met. Sets of pitches and of
rhythms are the bits of integers.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, islice, product
from pathlib import Path
from typing import NamedTuple

from rondel.music.cadence import breathes
from rondel.music.rhythms import DATA, DURATIONS, Rhythm, rhythm_book
from rondel.music.time import QUARTER
from rondel.music.tune import Bar, Note
from rondel.music.writer.clauses import OF_RHYTHM, Clause, Clauses, Condition, forbidding, requiring
from rondel.music.writer.features import LOWEST, PITCHES, TuneSettings, duration_index
from rondel.music.writer.upbeats import shortest_close

MOST = 300  # combinations of clauses that are tried for one rhythm


class Demand(NamedTuple):
    relation: str
    other: Bar
    wanted: bool


class Branch(NamedTuple):
    """One clause, with the rhythms that it goes with.

    `pitches[k]` are those that note k may have, and `after[k][p]` those among them that may follow pitch p.
    `lengths[k]` has, for each duration, the rhythms that give it to note k.
    """

    rhythms: int
    pitches: tuple[int, ...]
    after: tuple[tuple[int, ...] | None, ...]
    lengths: tuple[dict[int, int], ...]


class Masks:
    def __init__(self, settings: TuneSettings, low: int, high: int, folder: Path = DATA, upbeat: int = 0) -> None:
        """A cadence leaves room for an `upbeat` of that length, if its links allow."""
        self._settings, self._room = settings, shortest_close(upbeat, settings.time)
        self._books = [rhythm_book(settings.time, folder, kind) for kind in ("", settings.kind)]
        self._base = settings.tonic + LOWEST
        self._range = [at for at in range(PITCHES) if low <= self._base + at <= high]
        self._all = sum(1 << at for at in self._range)
        self.branches = lru_cache(maxsize=2**12)(self._branches)
        self._shape = cache(self._bare_bar)
        self._bits = cache(self._condition_bits)
        self._solved = lru_cache(maxsize=2**14)(self._solve)
        self._fit = cache(self._fitting_rhythms)

    def _branches(self, demands: tuple[Demand, ...], cadence: str, settled: Rhythm = ()) -> tuple[Branch, ...]:
        """None at all if no bar can meet the demands. Its rhythm may be `settled`."""
        time = self._settings.time
        # A linked bar of the user's may have a rhythm that the book lacks.
        theirs = [
            d.other.lengths
            for d in demands
            if sum(d.other.lengths) == time.length and set(d.other.lengths) <= set(DURATIONS)
        ]
        # Among quarter notes it takes a longer one to breathe on, unless the links have their say in the rhythm.
        leisurely = self._settings.pace in ("slow", "moderate") and time.length > 2 * QUARTER
        free = not any(demand.wanted for demand in demands)
        least = QUARTER * 3 // 2 if leisurely and free else QUARTER
        usual = [*self._fit(cadence, least, free), *(r for r in theirs if not free and self._suits(r, cadence, least))]
        rhythms = [settled] if settled else dict.fromkeys(usual)
        ordered = sorted(demands, key=lambda demand: (demand.relation not in OF_RHYTHM, not demand.wanted))
        groups: dict[tuple[int, tuple[Clauses, ...]], list[Rhythm]] = defaultdict(list)
        for rhythm in rhythms:
            asked = []
            for relation, other, wanted in ordered:
                asked.append((requiring if wanted else forbidding)(relation, self._shape(rhythm), other))
                if not asked[-1]:
                    break
            else:
                groups[len(rhythm), tuple(asked)].append(rhythm)
        branches = []
        for (count, choices), members in groups.items():
            lengths: tuple[dict[int, int], ...] = tuple(defaultdict(int) for _ in range(count))
            for number, rhythm in enumerate(members):
                for table, length in zip(lengths, rhythm):
                    table[duration_index(length)] |= 1 << number
            tonic = self._settings.key.tonic
            closing = (Condition(count - 1, "class", tonic, tonic),) * (cadence == "closed")
            solved = (self._solved(count, clause) for clause in self._combined(count, closing, choices))
            branches += [Branch((1 << len(members)) - 1, *found, lengths) for found in dict.fromkeys(solved) if found]
        return tuple(branches)

    def can_open(self, notes: Sequence[Note], cadence: str) -> bool:
        """Whether a bar with no links could begin with exactly these notes."""
        branches, before, now = self.branches((), cadence), 0, 0
        for at, note in enumerate(notes):
            token = self._settings.token(note)
            if self._settings.note(token, now) != note:
                return False
            branches = narrowed(
                [t for t in branches if len(t.pitches) > at], at, before, *divmod(token, len(DURATIONS))
            )
            before, now = token // len(DURATIONS), note.end
        return bool(branches)

    def _combined(self, count: int, start: Clause, choices: Sequence[Clauses]) -> list[Clause]:
        """One clause from each of `choices`, in the ways that can be met."""
        clauses = [start]
        for options in sorted(choices, key=len):
            joined = (tuple(sorted({*a, *b})) for a, b in product(clauses, options))
            clauses = list(islice((c for c in joined if len(options) == 1 or self._solved(count, c)), MOST))
        return clauses

    def _solve(self, count: int, clause: Clause) -> tuple[tuple[int, ...], tuple[tuple[int, ...] | None, ...]] | None:
        pitches = [self._all] * count
        after: list[tuple[int, ...] | None] = [None] * count
        for condition in clause:
            bits = self._bits(condition._replace(at=0))
            if isinstance(bits, int):
                pitches[condition.at] &= bits
            else:
                after[condition.at] = tuple(a & b for a, b in zip(after[condition.at] or bits, bits))
        for at in reversed(range(1, count)):
            if moves := after[at]:
                pitches[at - 1] &= sum(1 << before for before in self._range if moves[before] & pitches[at])
        return (tuple(pitches), tuple(after)) if all(pitches) else None

    def _condition_bits(self, condition: Condition) -> int | tuple[int, ...]:
        """The pitches that meet it or, if it looks back, those that do after each pitch."""

        def meeting(before: int) -> int:
            key, base = self._settings.key, self._base
            return sum(1 << at for at in self._range if condition.holds(base + before, base + at, key))

        return tuple(map(meeting, range(PITCHES))) if condition.measure in ("step", "degree") else meeting(0)

    def _bare_bar(self, rhythm: Rhythm) -> Bar:
        notes = tuple(Note(0, start, length) for start, length in zip(accumulate(rhythm, initial=0), rhythm))
        return Bar(notes, self._settings.time, self._settings.key)

    def _fitting_rhythms(self, cadence: str, least: int, free: bool) -> list[Rhythm]:
        """A bar that is `free` of links has one of its kind's."""
        room = self._room * bool(cadence and free)
        own = [rhythm for rhythm in self._books[free] if self._suits(rhythm, cadence, least) and rhythm[-1] >= room]
        return own or [rhythm for rhythm in self._books[0] if self._suits(rhythm, cadence, least)]

    def _suits(self, rhythm: Rhythm, cadence: str, least: int) -> bool:
        return not cadence or (breathes(self._shape(rhythm), least) and (cadence == "open" or rhythm[-1] >= least))


def allowed(branches: Sequence[Branch], at: int, before: int) -> dict[int, int]:
    """For each duration, the pitches that note `at` may have with it, after the pitch `before`."""
    found: dict[int, int] = defaultdict(int)
    for branch in branches:
        moves = branch.after[at]
        pitches = branch.pitches[at] & moves[before] if moves else branch.pitches[at]
        for duration, rhythms in branch.lengths[at].items():
            if rhythms & branch.rhythms:
                found[duration] |= pitches
    return found


def narrowed(branches: Sequence[Branch], at: int, before: int, pitch: int, duration: int) -> tuple[Branch, ...]:
    """The branches that are left after that note."""
    left = []
    for rhythms, pitches, after, lengths in branches:
        moves = after[at]
        if (pitches[at] & moves[before] if moves else pitches[at]) >> pitch & 1:
            if rhythms := rhythms & lengths[at].get(duration, 0):
                left.append(Branch(rhythms, pitches, after, lengths))
    return tuple(left)
