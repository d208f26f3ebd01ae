"""Approach 2: a GCN conditional VAE writes the embeddings of all the bars at once, given a program."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from rondel.errors import require
from rondel.form import Form
from rondel.models.torch_model import device
from rondel.music.relations import IMPLIES
from rondel.music.sampling import from_bars
from rondel.music.tune import Bar, Tune
from rondel.music.writer.features import TuneSettings
from rondel.prior import load_prior
from rondel.research.music.assembly import TuneSystem, assembled, given_prototypes
from rondel.research.music.bar_space import BAR_VAE, CLASSIFIER, BarSpace, train_bar_vae, train_classifier
from rondel.research.networks.graph import bipartite
from rondel.research.networks.graph_vae import GraphVae, RelationClassifier
from rondel.research.networks.grid import BARS, from_grid, kind_of, to_grid
from rondel.research.programs import RELATIONS, PaperProgram, program_form, programs
from rondel.research.system import PROGRAMS
from rondel.training.gaussian import divergence, draw
from rondel.training.loop import fit, load_network, save_network, seeded
from rondel.training.prior import measure
from rondel.training.run import Run

NAMES = RELATIONS["melody"]
PROTOTYPES = 6
COLD = 0.05  # an embedding stands for one bar
LIKENESS, LEVELS = "likeness", 5  # the trait in which a prior learns relation 21, and its steps from 0 to 1


class TuneGraph(NamedTuple):
    prototypes: Tensor
    edges: Tensor
    kind: Tensor


def sixteen(tunes: Sequence[Tune]) -> list[Tune]:
    """A shorter tune is played again to fill sixteen bars."""
    return [from_bars([tune.bars[at % len(tune.bars)] for at in range(BARS)]) for tune in tunes]


def wanted(must: Sequence[str]) -> list[float]:
    names = {*must, *(weaker for name in must for weaker in IMPLIES.get(name, ()))}
    return [float(name in names or (name == "scale" and "identical" in must)) for name in NAMES]


def anchoring(form: Form) -> tuple[list[int | str], list[list[float]]]:
    """Each bar's prototype and its relations to it. A bar that follows none before it is a prototype itself."""
    owners: list[int | str] = []
    rows: list[list[float]] = []
    owner: int | str
    for at, slot in enumerate(form.slots):
        link = next((link for link in slot.links if link.must or isinstance(link.to, str)), None)
        if link is None:
            owner, row = at, wanted(["identical"])
        elif isinstance(link.to, int):
            owner, row = owners[link.to], rows[link.to] if "identical" in link.must else wanted(link.must)
        else:
            owner, row = link.to, wanted(link.must)
        owners.append(owner)
        rows.append(row)
    return owners, rows


class Embedding(TuneSystem):
    prior = PROGRAMS
    name = "embedding"
    attributes = 1 + len(NAMES)

    def train(self, pieces: Sequence[Tune]) -> None:
        tunes = sixteen(pieces)
        self.once(BAR_VAE, lambda path: train_bar_vae(tunes, path, self.run))
        self.once(CLASSIFIER, lambda path: train_classifier(tunes, path, self.run))
        super().train(tunes)
        self.once(f"{self.name}.safetensors", lambda path: self._train_graph_vae(tunes, path))

    @cached_property
    def space(self) -> BarSpace:
        return BarSpace(self.path(BAR_VAE).parent)

    @cached_property
    def network(self) -> GraphVae:
        return load_network(GraphVae, self.path(f"{self.name}.safetensors"))

    def find_programs(self, tunes: Sequence[Tune], run: Run) -> list[PaperProgram]:
        return programs(tunes, run, "sixteen")

    def forms_of(self, tunes: Sequence[Tune], found: Sequence[PaperProgram]) -> list[Form]:
        return list(map(program_form, found, tunes))

    def training_forms(self, pieces: Sequence[Tune]) -> list[Form]:
        return self.forms_of(pieces, self.find_programs(pieces, self.run))

    def graphs(self, tunes: Sequence[Tune], vectors: Tensor) -> list[TuneGraph]:
        found = self.find_programs(tunes, self.run)
        return [
            self.graph(form, own[program.prototypes], tune.bars[0])
            for tune, program, form, own in zip(tunes, found, self.forms_of(tunes, found), vectors)
        ]

    def graph(self, form: Form, prototypes: Tensor, setting: TuneSettings | Bar) -> TuneGraph:
        """`prototypes` are in the order in which the form comes to them."""
        owners, rows = anchoring(form)
        if self.attributes > 1 + len(NAMES):  # relation 21, which a form of the user's leaves to be guessed
            guesses = (LEVELS * sum(row) / (len(NAMES) - 1) for row in rows)
            levels = (float(slot.traits.get(LIKENESS, guess)) for slot, guess in zip(form.slots, guesses))
            rows = [[*row, level / LEVELS] for row, level in zip(rows, levels)]
        order = list(dict.fromkeys(owners))
        filled = torch.cat([prototypes, prototypes.new_zeros(max(PROTOTYPES - len(order), 0), prototypes.shape[1])])
        nodes = torch.tensor([len(form) + order.index(owner) for owner in owners])
        return TuneGraph(
            filled, bipartite(nodes, torch.tensor(rows), len(form) + len(filled)), torch.tensor(kind_of(setting))
        )

    def _train_graph_vae(self, tunes: Sequence[Tune], path: Path) -> None:
        run, vectors = self.run, torch.stack([self.space.embed(tune.bars) for tune in tunes])
        columns = [vectors, *map(torch.stack, zip(*self.graphs(tunes, vectors)))]
        classifier = load_network(RelationClassifier, self.path(CLASSIFIER))
        shape = {"latent": vectors.shape[2], "hidden": run.size.hidden, "attributes": self.attributes}
        with seeded(run.seed):
            model = GraphVae(**shape, relations=len(NAMES))
        model.classifier.load_state_dict(classifier.state_dict())
        steps = run.steps(min(max(len(tunes), 300), 2000))
        fit(model, lambda at: [c[at] for c in columns], len(tunes), run, self.name, steps=steps, batch=16, rate=3e-3)
        save_network(model, path, **shape, relations=len(NAMES))

    def decode(self, vectors: Tensor, setting: TuneSettings, temperature: float = COLD) -> list[Bar]:
        kinds = torch.full((len(vectors),), kind_of(setting), device=device())
        return from_grid(self.space.vae.decoder.write(vectors.to(device()), kinds, temperature), setting)

    def draw_bars(self, graph: TuneGraph, count: int, setting: TuneSettings) -> list[Bar]:
        noise = torch.randn(1, count, self.network.noise)
        given = (item.to(device()) for item in (noise, *(item[None] for item in graph)))
        return self.decode(self.network.decode(*given)[0], setting)

    def write_one(self, form: Form, setting: TuneSettings, rng: np.random.Generator) -> Tune:
        require(len(form) <= 8 * BARS, f"this writer takes at most {8 * BARS} bars")
        order = list(dict.fromkeys(anchoring(form)[0]))
        given = given_prototypes(form)
        drawn = self.decode(torch.randn(len(order), self.space.vae.latent), setting, 0.5)
        prototypes = [given.get(str(owner), bar) for owner, bar in zip(order, drawn)]
        bars = self.draw_bars(self.graph(form, self.space.embed(prototypes), setting), len(form), setting)
        slots = (replace(s, traits={k: v for k, v in s.traits.items() if k != LIKENESS}) for s in form.slots)
        return assembled(bars, form.with_slots(slots), dict(zip(map(str, order), prototypes)))

    def nats(self, pieces: Sequence[Tune]) -> float | None:
        """A bound: the cost of the program, of its prototypes, of the latent, and of the bars given all those."""
        tunes, vae = sixteen(pieces), self.space.vae
        found = self.find_programs(tunes, Run())
        forms = self.forms_of(tunes, found)
        total = 0.0
        with seeded(0):
            for tune, program, form in zip(tunes, found, forms):
                vectors = self.space.embed(tune.bars)
                graph = [
                    item[None].to(device()) for item in self.graph(form, vectors[program.prototypes], tune.bars[0])
                ]
                grid, kinds = to_grid(tune.bars).to(device()), graph[2].expand(BARS)
                alone = vae.posterior(grid, kinds)
                total += float((vae.decoder(draw(alone), grid, kinds) + divergence(alone))[program.prototypes].sum())
                posterior = self.network.posterior(vectors[None].to(device()), *graph)
                decoded = self.network.decode(draw(posterior), *graph)[0]
                total += float(vae.decoder(decoded, grid, kinds).sum() + divergence(posterior).sum())
        known = measure(load_prior(self.path(self.prior)), forms)
        # The prior gives no chance at all to a value that it has never met.
        return total / len(tunes) + known["nats"] if known["forms"] >= 0.98 * len(tunes) else None


class Greedy(Embedding):
    """The ablation whose programs are found greedily."""

    prior, name = "programs-greedy.safetensors", "embedding-greedy"

    def find_programs(self, tunes: Sequence[Tune], run: Run) -> list[PaperProgram]:
        return programs(tunes, run, "greedy", "greedy")


class Continuous(Embedding):
    """With relation 21 in the distances, in the prior and on the edges."""

    prior, name = "programs-continuous.safetensors", "embedding-continuous"
    attributes = 2 + len(NAMES)

    def find_programs(self, tunes: Sequence[Tune], run: Run) -> list[PaperProgram]:
        likeness = [self.space.likeness(tune.bars).double().numpy() for tune in tunes]
        return programs(tunes, run, "continuous", further=[(each + each.T) / 2 for each in likeness])

    def forms_of(self, tunes: Sequence[Tune], found: Sequence[PaperProgram]) -> list[Form]:
        forms = []
        for tune, program, form in zip(tunes, found, super().forms_of(tunes, found)):
            levels = (LEVELS * self.space.likeness(tune.bars)[program.prototype_of, range(BARS)]).round().int().tolist()
            forms.append(
                form.with_slots(replace(s, traits={**s.traits, LIKENESS: n}) for s, n in zip(form.slots, levels))
            )
        return forms
