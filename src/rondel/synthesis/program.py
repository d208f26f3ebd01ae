"""From a piece to its form, letting the piece decide how many prototypes it has."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from rondel.errors import unknown
from rondel.form import HOLDS, Domain, Form, Group, Link, Slot
from rondel.form.domain import Part
from rondel.form.model import components, cut
from rondel.synthesis.objective import Matrix
from rondel.synthesis.solve import SOLVERS, synthesize

# The paper's third term rewards every extra prototype, and would split a couplet.
WEIGHTS = (1, 5, 0)
QUICK = 16  # parts in a cluster that is solved exactly unasked

Degrees = Mapping[tuple[int, int], Mapping[str, float]]


@dataclass(frozen=True)
class Program:
    form: Form
    prototype_of: tuple[int, ...]
    optimal: bool


def infer_program(
    piece: Sequence[Sequence[Part]], domain: Domain[Part], solver: str = "auto", heard: Degrees | None = None
) -> Program:
    """Group the parts around prototypes, and link each to the earlier one of its group that is most like it.

    `heard` gives the relations of each pair `(earlier, later)` that has any, for a domain in which
    context decides which relations count. Without it, every relation is measured on every pair.
    """
    if solver not in SOLVERS:
        raise unknown("solver", solver, SOLVERS)
    parts = [part for group in piece for part in group]
    if heard is None:
        heard = {
            (i, j): {name: relation.degree(parts[j], parts[i]) for name, relation in domain.relations.items()}
            for i, j in combinations(range(len(parts)), 2)
        }
    affinity = {
        pair: sum(domain.relations[name].weight * degree for name, degree in degrees.items())
        for pair, degrees in heard.items()
    }
    # Nothing is gained by joining parts that no negative distance connects, so clusters are solved apart.
    clusters = defaultdict(list)
    close = (pair for pair, value in affinity.items() if value > domain.centre)
    for index, first in enumerate(components(len(parts), close)):
        clusters[first].append(index)
    prototype_of = list(range(len(parts)))
    optimal = True
    for members in clusters.values():
        distances = domain.centre - np.array(
            [[affinity.get((min(i, j), max(i, j)), 0) for j in members] for i in members]
        )
        chosen, proved = _solve(distances, solver)
        optimal &= proved
        for member, local in zip(members, chosen):
            prototype_of[member] = members[local]

    earlier: dict[int, list[int]] = defaultdict(list)
    slots = []
    for j, prototype in enumerate(prototype_of):
        links: tuple[Link, ...] = ()
        if peers := [i for i in earlier[prototype] if (i, j) in affinity]:
            i = max(reversed(peers), key=lambda i: affinity[i, j])
            holding = [name for name, degree in heard[i, j].items() if degree >= HOLDS]
            implied = {weaker for name in holding for weaker in domain.relations[name].implies}
            links = (Link(i, tuple(name for name in holding if name not in implied)),) if holding else ()
        earlier[prototype].append(j)
        slots.append(Slot(links=links))
    form = Form(domain.name, tuple(map(Group, cut(slots, map(len, piece)))))
    return Program(form, tuple(prototype_of), optimal)


def _solve(distances: Matrix, solver: str) -> tuple[Sequence[int], bool]:
    np.fill_diagonal(distances, 0)
    if solver == "auto" and (distances <= 0).all():  # any split would only give up negative terms
        return [int(distances.sum(0).argmin())] * len(distances), True
    method = "local" if solver == "auto" and len(distances) > QUICK else solver
    solution = synthesize(distances, WEIGHTS, (1, len(distances)), solver=method)
    return solution.prototype_of, solution.optimal
