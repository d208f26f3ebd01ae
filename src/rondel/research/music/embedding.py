"""Approach 2: a GCN conditional VAE writes the embeddings of all the bars at once, given a program."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import default_collate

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
from rondel.research.networks.prototypes import PrototypeWriter
from rondel.research.programs import RELATIONS, PaperProgram, program_form, programs
from rondel.research.system import OUTLINES, PROGRAMS
from rondel.training.gaussian import divergence, draw
from rondel.training.loop import load_network, seeded
from rondel.training.prior import measure
from rondel.training.run import Run
from rondel.training.settling import train_network

NAMES = RELATIONS["melody"]
PROTOTYPES = 6
COLD = 0.05  # an embedding stands for one bar
WARM = 0.8  # for a prototype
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
        if self.prior != OUTLINES:
            self.once(self._prototypes_file, lambda path: self._train_prototypes(tunes, path))

    @property
    def _prototypes_file(self) -> str:
        return f"{self.name}-prototypes.safetensors"

    @cached_property
    def prototype_writer(self) -> PrototypeWriter | None:
        """A style from commit 29065e3 has none, and draws each prototype by itself from the one-bar VAE."""
        path = self.path(self._prototypes_file)
        return load_network(PrototypeWriter, path) if path.exists() else None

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
        vectors = torch.stack([self.space.embed(tune.bars) for tune in tunes])
        examples = [(own, *graph) for own, graph in zip(vectors, self.graphs(tunes, vectors))]

        def start(**shape: int) -> GraphVae:
            model = GraphVae(**shape)
            model.classifier.load_state_dict(load_network(RelationClassifier, self.path(CLASSIFIER)).state_dict())
            return model

        shape, steps = self._shape | {"relations": len(NAMES)}, min(max(len(tunes) // 2, 150), 650)
        train_network(start, shape, examples, self.run, path, steps=steps, batch=16, rate=3e-3)

    @property
    def _shape(self) -> dict[str, int]:
        return {"latent": self.space.vae.latent, "hidden": self.run.size.hidden, "attributes": self.attributes}

    def _prototype_examples(self, tune: Tune, program: PaperProgram, graph: TuneGraph) -> list[tuple[Tensor, ...]]:
        return [(*graph, torch.tensor(at), bar) for at, bar in enumerate(to_grid(tune.bars)[program.prototypes])]

    def _train_prototypes(self, tunes: Sequence[Tune], path: Path) -> None:
        graphs = self.graphs(tunes, torch.stack([self.space.embed(tune.bars) for tune in tunes]))
        each = map(self._prototype_examples, tunes, self.find_programs(tunes, self.run), graphs)

        def start(**shape: int) -> PrototypeWriter:
            model = PrototypeWriter(**shape)
            model.decoder.load_state_dict(self.space.vae.decoder.state_dict())
            return model

        steps = min(max(len(tunes) // 2, 100), 650)
        train_network(start, self._shape, list(chain(*each)), self.run, path, steps=steps, batch=32, rate=3e-3)

    def decode(self, vectors: Tensor, setting: TuneSettings, temperature: float = COLD) -> list[Bar]:
        kinds = torch.full((len(vectors),), kind_of(setting), device=device())
        return from_grid(self.space.vae.decoder.write(vectors.to(device()), kinds, temperature), setting)

    def draw_bars(self, graph: TuneGraph, count: int, setting: TuneSettings) -> list[Bar]:
        noise = torch.randn(1, count, self.network.noise)
        given = (item.to(device()) for item in (noise, *(item[None] for item in graph)))
        return self.decode(self.network.decode(*given)[0], setting)

    def draw_prototypes(self, form: Form, setting: TuneSettings) -> dict[str, Bar]:
        """In the order in which the form comes to them. Those that it has already are kept."""
        order, given = list(map(str, dict.fromkeys(anchoring(form)[0]))), given_prototypes(form)
        blank = torch.zeros(len(order), self.space.vae.latent)
        if not (writer := self.prototype_writer):
            drawn = self.decode(torch.randn_like(blank), setting, 0.5)
            return {name: given.get(name, bar) for name, bar in zip(order, drawn)}
        vectors, edges, kinds = (item[None].to(device()) for item in self.graph(form, blank, setting))
        prototypes = {}
        for at, name in enumerate(order):
            plan = writer.plan(vectors, edges, kinds, torch.full_like(kinds, at))
            prototypes[name] = given.get(name) or from_grid(writer.decoder.write(plan, kinds, WARM), setting)[0]
            vectors[0, at] = self.space.embed([prototypes[name]], setting.centre)[0]
        return prototypes

    def write_one(self, form: Form, setting: TuneSettings, rng: np.random.Generator) -> Tune:
        require(len(form) <= 8 * BARS, f"this writer takes at most {8 * BARS} bars")
        prototypes = self.draw_prototypes(form, setting)
        graph = self.graph(form, self.space.embed(list(prototypes.values()), setting.centre), setting)
        bars = self.draw_bars(graph, len(form), setting)
        slots = (replace(s, traits={k: v for k, v in s.traits.items() if k != LIKENESS}) for s in form.slots)
        return assembled(bars, form.with_slots(slots), prototypes)

    def costs(self, pieces: Sequence[Tune]) -> dict[str, float]:
        """The parts of a bound, in nats a tune. The program's is left out if its prior gives too many no chance."""
        tunes, vae, total = sixteen(pieces), self.space.vae, Counter[str]()
        found = self.find_programs(tunes, Run())
        forms = self.forms_of(tunes, found)
        with seeded(0):
            for tune, program, form in zip(tunes, found, forms):
                vectors = self.space.embed(tune.bars)
                own = self.graph(form, vectors[program.prototypes], tune.bars[0])
                graph = [item[None].to(device()) for item in own]
                grid, kinds = to_grid(tune.bars).to(device()), graph[2].expand(BARS)
                if writer := self.prototype_writer:
                    rows = default_collate(self._prototype_examples(tune, program, own))
                    prototypes = writer(*(item.to(device()) for item in rows)) * len(program.prototypes)
                else:
                    alone = vae.posterior(grid, kinds)
                    prototypes = (vae.decoder(draw(alone), grid, kinds) + divergence(alone))[program.prototypes].sum()
                posterior = self.network.posterior(vectors[None].to(device()), *graph)
                bars = vae.decoder(self.network.decode(draw(posterior), *graph)[0], grid, kinds).sum()
                total.update({"prototypes": float(prototypes), "bars": float(bars + divergence(posterior).sum())})
        known = measure(load_prior(self.path(self.prior)), forms)
        means = {part: nats / len(tunes) for part, nats in total.items()}
        return means | ({"program": known["nats"]} if known["forms"] >= 0.98 * len(tunes) else {})

    def nats(self, pieces: Sequence[Tune]) -> float | None:
        return sum(parts.values()) if "program" in (parts := self.costs(pieces)) else None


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
