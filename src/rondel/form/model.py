"""A form: slots in groups, each with traits of its own and links to what came before."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import TypeVar

from rondel.display import picture
from rondel.errors import RondelError

MAX_SLOTS = 20_000
COPY = "identical"  # in any domain, the relation that makes one part a copy of another

TraitValue = str | int | bool
T = TypeVar("T")


@dataclass(frozen=True)
class Link:
    """Relations with an earlier slot (its index, from 0) or with a given prototype (its name)."""

    to: int | str
    must: tuple[str, ...] = ()
    must_not: tuple[str, ...] = ()


# A link, after the indices of its slot and its target. Prototypes are numbered on from the last slot.
Edge = tuple[int, int, Link]


@dataclass(frozen=True)
class Slot:
    traits: Mapping[str, TraitValue] = field(default_factory=dict)
    links: tuple[Link, ...] = ()


@dataclass(frozen=True)
class Group:
    slots: tuple[Slot, ...]
    label: str = ""


@dataclass(frozen=True)
class Form:
    """What a piece must keep.

    `period` is set where the length is open: a piece may then have any multiple of that many slots.
    `variants` are other schemes that a piece may follow and still count as this form.
    """

    domain: str
    groups: tuple[Group, ...]
    name: str = ""
    about: str = ""
    prototypes: Mapping[str, str] = field(default_factory=dict)
    period: int = 0
    variants: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.groups or not all(group.slots for group in self.groups):
            raise RondelError("a form needs at least one group, and each group at least one slot")
        if len(self) > MAX_SLOTS:
            raise RondelError(f"a form may have at most {MAX_SLOTS:,} slots")
        if self.period < 0 or (self.period and len(self) % self.period):
            raise RondelError(f"a period of {self.period} does not divide the form's {len(self)} slots")
        for index, slot in enumerate(self.slots):
            for link in slot.links:
                if isinstance(link.to, int) and not 0 <= link.to < index:
                    raise RondelError(f"slot {index + 1} links to slot {link.to + 1}, which is not before it")
                if isinstance(link.to, str) and link.to not in self.prototypes:
                    raise RondelError(f"slot {index + 1} links to {link.to!r}, which is not a prototype")

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(slot for group in self.groups for slot in group.slots)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(group.slots) for group in self.groups)

    def __len__(self) -> int:
        return len(self.slots)

    def __str__(self) -> str:
        rows = [": ".join(filter(None, (self.name, self.about)))]
        rows += [f"{name} = {text}" for name, text in self.prototypes.items()]
        for group, numbers in zip(self.groups, cut(range(1, len(self) + 1), self.shape)):
            rows += ["", f"[{group.label}]"] if group.label else [""]
            rows += [f"{number:>3}  {describe(slot)}".rstrip() for number, slot in zip(numbers, group.slots)]
        return "\n".join(rows).strip("\n")

    def _repr_svg_(self) -> str:
        return picture(self)

    def with_slots(self, slots: Iterable[Slot]) -> "Form":
        """The same groups, holding other slots."""
        pieces = cut(list(slots), self.shape)
        return replace(self, groups=tuple(replace(g, slots=new) for g, new in zip(self.groups, pieces)))

    def with_traits(self, traits: Mapping[str, TraitValue]) -> "Form":
        """With those traits on every slot."""
        return self.with_slots(replace(slot, traits={**slot.traits, **traits}) for slot in self.slots)

    def with_length(self, length: int) -> "Form":
        """An open form cut or continued to `length` slots. Any other form, or length, changes nothing."""
        if not self.period or not length or length % self.period or length == len(self):
            return self
        slots = list(self.slots[:length])
        while len(slots) < length:
            model = slots[-self.period]
            moved = (replace(k, to=k.to + self.period) if isinstance(k.to, int) else k for k in model.links)
            slots.append(replace(model, links=tuple(moved)))
        shape = (length,) if self.period == 1 else (self.period,) * (length // self.period)
        return replace(self, groups=tuple(map(Group, cut(slots, shape))))

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        named = {name: len(self) + number for number, name in enumerate(self.prototypes)}
        return tuple(
            (at, link.to if isinstance(link.to, int) else named[link.to], link)
            for at, slot in enumerate(self.slots)
            for link in slot.links
        )

    def requiring(self, relations: Collection[str]) -> list[Edge]:
        """The links that require any of `relations`."""
        return [edge for edge in self.edges if any(name in relations for name in edge[2].must)]

    def classes(self, relations: Collection[str]) -> list[int]:
        """For each slot, the first slot that it is tied to through links that require any of `relations`."""
        ties = (edge[:2] for edge in self.requiring(relations))
        return components(len(self) + len(self.prototypes), ties)[: len(self)]


def describe(slot: Slot) -> str:
    words = [name if value is True else f"{name}: {value}" for name, value in slot.traits.items()]
    return ", ".join([*words, *map(describe_link, slot.links)])


def describe_link(link: Link) -> str:
    relations = [*link.must, *(f"not {relation}" for relation in link.must_not)]
    return f"{' + '.join(relations)} -> {link.to + 1 if isinstance(link.to, int) else link.to}"


def cut(items: Sequence[T], shape: Iterable[int]) -> tuple[tuple[T, ...], ...]:
    """Consecutive runs of `items`, as long as the numbers in `shape`."""
    ends = list(accumulate(shape, initial=0))
    return tuple(tuple(items[start:end]) for start, end in pairwise(ends))


def components(size: int, ties: Iterable[tuple[int, int]]) -> list[int]:
    """For each of `size` items, the lowest item that a chain of ties joins it to."""
    parent = list(range(size))

    def root(item: int) -> int:
        while parent[item] != item:
            parent[item] = parent[parent[item]]
            item = parent[item]
        return item

    for a, b in ties:
        low, high = sorted((root(a), root(b)))
        parent[high] = low
    return [root(item) for item in range(size)]
