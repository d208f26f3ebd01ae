"""What the core knows of a kind of piece: its parts, their traits, and the relations between them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from rondel.errors import RondelError, unknown
from rondel.form.model import Form, Slot, TraitValue

# A degree of 1 is exact. From here up to 1 a relation or trait still holds, by licence.
HOLDS = 0.5

Part = TypeVar("Part")
# A piece, as groups of parts. None stands for a part that is not written yet.
Groups = Sequence[Sequence[Part | None]]


class Verdict(NamedTuple):
    degree: float
    reason: str = ""


@dataclass(frozen=True)
class Relation(Generic[Part]):
    """`degree(a, b)` is in [0, 1]. `explain` says in words how far the relation holds between the two.

    Two parts that have it also have the relations that it `implies`, and a form cannot ask them for one that it
    `excludes`. It is `transitive` if two parts that have it with a third have it with each other.
    """

    degree: Callable[[Part, Part], float]
    weight: float = 1.0
    explain: Callable[[Part, Part], str] | None = None
    implies: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    transitive: bool = False


@dataclass(frozen=True)
class Trait(Generic[Part]):
    """`parse` raises a RondelError for a value that means nothing. `judge` sees all the slot's traits."""

    parse: Callable[[TraitValue], object]
    judge: Callable[[Part, Mapping[str, TraitValue]], Verdict] | None = None


@dataclass(frozen=True)
class Domain(Generic[Part]):
    """A kind of piece.

    `parse` makes a part from a prototype's text. Parts belong together when the weighted sum of their
    relations passes `centre`. `review` judges what shows only in the piece as a whole, and may give
    the number of a part. `readings` gives the ways to take a piece and a form that a fair judge would try, in order.
    """

    name: str
    relations: Mapping[str, Relation[Part]]
    parse: Callable[[str], Part]
    traits: Mapping[str, Trait[Part]] = field(default_factory=dict)
    centre: float = 0.5
    part: str = "part"
    group: str = "group"
    review: Callable[[Sequence[Part | None], Sequence[Slot]], list[tuple[int | None, Verdict]]] | None = None
    readings: Callable[[Groups[Part], Form], Iterable[tuple[Groups[Part], Form]]] | None = None

    def giving(self, name: str) -> set[str]:
        """The relation of that name, and those that imply it."""
        return {other for other, relation in self.relations.items() if other == name or name in relation.implies}


def switch(value: TraitValue) -> None:
    """The `parse` of a trait that is true or false."""
    if not isinstance(value, bool):
        raise RondelError(f"expected true or false, not {value!r}")


def one_of(kind: str, choices: Sequence[str]) -> Callable[[TraitValue], None]:
    """The `parse` of a trait that has one of a few names."""

    def parse(value: TraitValue) -> None:
        if value not in choices:
            raise unknown(kind, str(value), choices)

    return parse
