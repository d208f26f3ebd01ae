"""Find where a form's links contradict each other, and name the links that the user could remove."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from rondel.errors import RondelError
from rondel.form.domain import Domain, Part
from rondel.form.model import COPY, Edge, Form, components, describe_link


def refuse_contradictions(form: Form, domain: Domain[Part]) -> None:
    """Refuse a link that forbids what other links give, or that requires what they exclude."""
    copies, size = form.requiring({COPY}), len(form) + len(form.prototypes)
    original = components(size, (edge[:2] for edge in copies))

    @cache
    def giving(name: str) -> tuple[list[Edge], list[int]]:
        edges = form.requiring(domain.giving(name) | {COPY})
        return edges, components(size, (edge[:2] for edge in edges))

    def cause(name: str, at: int, to: int) -> list[Edge]:
        """The links that give the relation to the two; none if they need not have it."""
        edges, joined = giving(name)
        if joined[at] != joined[to] or (original[at] == original[to] and COPY not in domain.giving(name)):
            return []
        if not domain.relations[name].transitive:  # it can still reach them through their copies
            pair = {original[at], original[to]}
            edges = [edge for edge in edges if {original[edge[0]], original[edge[1]]} <= pair]
        return chain(edges, at, to)

    for at, to, link in form.edges:
        pair = f"{domain.part}s {to + 1} and {at + 1}" if to < at else f"{domain.part} {at + 1} and prototype {link.to}"
        for name in link.must_not:
            if links := cause(name, at, to):
                reason = f"{pair} must not have '{name}', but the links give it to them"
                raise contradiction(reason, [*links, (at, to, link)])
        for other, relation in domain.relations.items():
            for name in (name for name in link.must if name in relation.excludes):
                if links := cause(other, at, to):
                    raise contradiction(f"{pair} cannot have both '{name}' and '{other}'", [*links, (at, to, link)])


def chain(edges: Iterable[Edge], start: int, end: int) -> list[Edge]:
    """The fewest of `edges` that lead from one slot to another; none if they do not."""
    neighbours = defaultdict(list)
    for edge in edges:
        neighbours[edge[0]].append((edge[1], edge))
        neighbours[edge[1]].append((edge[0], edge))
    paths: dict[int, list[Edge]] = {start: []}
    queue = [start]
    for at in queue:
        for other, edge in neighbours[at]:
            if other not in paths:
                paths[other] = [*paths[at], edge]
                queue.append(other)
    return paths.get(end, [])


def contradiction(reason: str, links: Sequence[Edge]) -> RondelError:
    return RondelError(f"the form contradicts itself: {reason}. {advice(links)}")


def advice(links: Sequence[Edge]) -> str:
    """Each link as `rondel forms` shows it, after the number of its slot."""
    named = dict.fromkeys(f"{at + 1} {describe_link(link)}" for at, _, link in sorted(links, key=lambda edge: edge[:2]))
    return f"Change or remove {'one of these links' if len(named) > 1 else 'this link'}: {'; '.join(named)}."
