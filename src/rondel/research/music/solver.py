"""Approach 3: Z3 chooses each bar's pitches and lengths, with the relations and the paper's heuristics all soft."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
import z3

from rondel.form import Form
from rondel.music.relations import RELATIONS
from rondel.music.tune import Bar, Note, Tune
from rondel.music.writer.features import TuneSettings
from rondel.music.writer.masks import Demand
from rondel.research.music.assembly import assembled, drawn_bars, given_prototypes
from rondel.research.music.formulas import COMPASS, formula
from rondel.research.music.transformer import Transformer
from rondel.research.networks.grid import step_of, steps_in
from rondel.research.system import PROGRAMS

RELATION, HEURISTIC = 3, 1  # weights
EFFORT = 2_000_000  # in Z3's own units, which unlike seconds give the same bar on every run
LENGTHS = (1, 2, 3, 4, 6, 8, 12, 16)  # steps
# Relations that only bars with as many notes can have.
COUNTED = {"pitch-classes", "similar-intervals", "rhythm", "contour", "identical", "transposed"}


def _meets(bar: Bar, demands: Sequence[Demand]) -> bool:
    return all(RELATIONS[name].degree(bar, other) == wanted for name, other, wanted in demands)


def solve_bar(demands: Sequence[Demand], sketch: Bar, before: int | None) -> Bar:
    """`sketch` gives the number of notes where the relations leave that open. `before` is the last pitch so far."""
    copies = any(name in ("identical", "pitch-classes") and wanted for name, _, wanted in demands)
    for _, other, _ in demands:
        if copies and _meets(other, demands):
            return other
    unit, steps = step_of(sketch.time), steps_in(sketch.time)
    model = next((other for name, other, wanted in demands if wanted and name in COUNTED), sketch)
    count = min(max(len(model.notes), 1 + (steps not in LENGTHS)), steps)
    pitches, lengths = ([z3.BitVec(f"{kind}{at}", 8) for at in range(count)] for kind in "pd")
    problem = z3.Optimize()
    problem.set("rlimit", EFFORT)
    scale = [pitch for pitch in COMPASS if pitch % 12 in sketch.key.scale]
    problem.add(*(z3.Or(*(pitch == value for value in scale)) for pitch in pitches))
    problem.add(*(z3.Or(*(length == value for value in LENGTHS if value <= steps + 1 - count)) for length in lengths))
    problem.add(z3.Sum(lengths) == steps)
    for name, other, wanted in demands:
        problem.add_soft(formula(name, pitches, lengths, other, unit) == wanted, RELATION)
    moves = [b - a for a, b in pairwise([before, *pitches] if before else pitches)]
    leaps = [z3.Or(move >= 5, move <= -5) for move in moves]
    for rule in (
        *(z3.And(move < 4, move > -4) for move in moves),
        *(z3.And(move != 6, move != -6) for move in moves),
        *(z3.Not(z3.And(a, b)) for a, b in pairwise(leaps)),
    ):
        problem.add_soft(rule, HEURISTIC)
    problem.check()
    found = [[problem.model().eval(term, True).as_long() for term in terms] for terms in (pitches, lengths)]
    if sum(found[1]) != steps or not all(found[1]):  # Z3 ran out of effort before it had any bar
        return sketch
    notes = zip(found[0], accumulate(found[1], initial=0), found[1])
    return Bar(
        tuple(Note(pitch, start * unit, length * unit) for pitch, start, length in notes), sketch.time, sketch.key
    )


class Solver(Transformer):
    """Prototypes, and bars with no links, come from the melody transformer."""

    prior = PROGRAMS

    def write_one(self, form: Form, setting: TuneSettings, rng: np.random.Generator) -> Tune:
        drawn = drawn_bars(len(form) + len(form.prototypes), setting, self.folder, rng)
        prototypes = dict(zip(form.prototypes, drawn[len(form) :])) | given_prototypes(form)
        bars: list[Bar] = []
        for slot, sketch in zip(form.slots, drawn):
            demands = [
                Demand(name, bars[link.to] if isinstance(link.to, int) else prototypes[link.to], name in link.must)
                for link in slot.links
                for name in link.must + link.must_not
            ]
            before = bars[-1].pitches[-1] if bars and bars[-1].notes else None
            bars.append(sketch if _meets(sketch, demands) else solve_bar(demands, sketch, before))
        return assembled(bars, form, prototypes)

    def nats(self, pieces: Sequence[Tune]) -> None:
        """The solver's choices have no likelihood."""
