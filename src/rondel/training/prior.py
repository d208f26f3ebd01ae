"""Fit a prior over forms: the paper's LSTM-VAE, or its feed-forward window model."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, embedding_bag, relu

from rondel.errors import unknown
from rondel.form import Form
from rondel.models.torch_model import device
from rondel.prior import KINDS, Encoded, Prior, encode
from rondel.prior.codebook import Codebook
from rondel.prior.readers import LATENT, LAYERS, Recurrent, Window
from rondel.training.gaussian import divergence, draw
from rondel.training.loop import collate_pairs, fit, seeded
from rondel.training.run import Run

WIDTH = 96
HEAD = 64
FREE_NATS = 3.0  # that the latent may hold at no cost; without them a decoder this able ignores it
BATCH = 32


class Head(nn.Module):
    """A step's fields, each given those before it, so that relations that exclude each other are not drawn together."""

    def __init__(self, book: Codebook) -> None:
        super().__init__()
        sizes = torch.tensor([len(values) for values in book.fields])
        self.chosen = nn.Embedding(book.offsets[-1], HEAD)
        nn.init.normal_(self.chosen.weight, std=0.1)
        self.out = nn.Parameter(torch.randn(len(sizes), int(sizes.max()), HEAD) * 0.05)
        self.bias = nn.Parameter(torch.zeros(self.out.shape[:2]))
        self.unused = nn.Buffer(torch.arange(int(sizes.max())) >= sizes[:, None], persistent=False)
        self.offsets = nn.Buffer(torch.tensor(book.offsets[:-1]), persistent=False)

    def forward(self, hidden: Tensor, codes: Tensor) -> Tensor:
        """Each form's cost in nats. Codes past a form's end are negative."""
        real = codes[..., 0] >= 0
        chosen = self.chosen(codes[real] + self.offsets)
        states = relu(hidden[real][:, None] + chosen.cumsum(1) - chosen)
        logits = (torch.einsum("nfh,fvh->nfv", states, self.out) + self.bias).masked_fill(self.unused, -1e4)
        costs = cross_entropy(logits.flatten(0, 1), codes[real].flatten(), reduction="none").view(len(states), -1)
        return hidden.new_zeros(real.shape).masked_scatter(real, costs.sum(1)).sum(1)


class PriorNetwork(nn.Module):
    window: int

    def __init__(self, book: Codebook) -> None:
        super().__init__()
        self.context = nn.Embedding(book.size(self.window), WIDTH)
        nn.init.normal_(self.context.weight, std=0.05)
        self.head = Head(book)

    def embed(self, rows: Tensor) -> Tensor:
        summed = embedding_bag(rows.flatten(0, 1), self.context.weight, mode="sum", padding_idx=0)
        return summed.view(*rows.shape[:2], -1)

    def nats(self, rows: Tensor, codes: Tensor) -> Tensor:
        """Each form's negative log-likelihood given its outline, or a bound on that."""
        raise NotImplementedError

    def forward(self, rows: Tensor, codes: Tensor) -> Tensor:
        return self.nats(rows, codes).mean()


class WindowNetwork(PriorNetwork):
    window = Window.window

    def __init__(self, book: Codebook) -> None:
        super().__init__(book)
        self.middle, self.last = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, HEAD)

    def nats(self, rows: Tensor, codes: Tensor) -> Tensor:
        hidden = relu(self.middle(dropout(relu(self.embed(rows)), 0.05, self.training)))
        return torch.as_tensor(self.head(self.last(hidden), codes))


class LstmVae(PriorNetwork):
    window = Recurrent.window

    def __init__(self, book: Codebook) -> None:
        super().__init__(book)
        self.steps = nn.Embedding(book.offsets[-1], WIDTH)
        self.encoder, self.decoder = (nn.LSTM(WIDTH, WIDTH, LAYERS, batch_first=True) for _ in range(2))
        self.to_latent, self.from_latent = nn.Linear(WIDTH, 2 * LATENT), nn.Linear(LATENT, WIDTH)
        self.last = nn.Linear(2 * WIDTH, HEAD)

    def posterior(self, codes: Tensor) -> Tensor:
        real = codes[..., :1] >= 0
        embedded = self.steps(codes.clamp(0) + self.head.offsets).mean(2)
        states = self.encoder(embedded)[0] + embedded
        return torch.as_tensor(self.to_latent((states * real).sum(1) / real.sum(1)))

    def given(self, latent: Tensor, rows: Tensor, codes: Tensor) -> Tensor:
        embedded = self.embed(rows) + self.from_latent(latent)[:, None]
        return torch.as_tensor(self.head(self.last(torch.cat([self.decoder(embedded)[0], embedded], 2)), codes))

    def nats(self, rows: Tensor, codes: Tensor) -> Tensor:
        posterior = self.posterior(codes)
        return self.given(draw(posterior), rows, codes) + divergence(posterior)

    def forward(self, rows: Tensor, codes: Tensor) -> Tensor:
        posterior = self.posterior(codes)
        return self.given(draw(posterior), rows, codes).mean() + divergence(posterior).mean().clamp(min=FREE_NATS)


NETWORKS: dict[str, type[PriorNetwork]] = {"lstm-vae": LstmVae, "window": WindowNetwork}


def example(book: Codebook, form: Encoded, window: int) -> tuple[Tensor, Tensor]:
    codes = [book.code(step) for step in form.steps]
    contexts = [book.context(book.outline(form), codes[:at], window) for at in range(len(codes))]
    width = 5 + max(len(outline.traits) for outline in book.outlines) + (window + 1) * len(book.fields)
    rows = np.fromiter(chain.from_iterable(row + [0] * (width - len(row)) for row in contexts), np.int32)
    return torch.from_numpy(rows).view(len(codes), width), torch.tensor(codes)


collate = partial(collate_pairs, padding=-1)


def fit_prior(forms: Sequence[Form], kind: str = "lstm-vae", run: Run | None = None, name: str = "prior") -> Prior:
    """Learn from forms with one link a slot at most, such as `analyze` and `infer_program` give."""
    if kind not in KINDS:
        raise unknown("prior", kind, KINDS)
    run = run or Run()
    encoded = list(map(encode, forms))
    book = Codebook.of(encoded)
    if kind not in NETWORKS:
        return Prior(kind, book)
    with seeded(run.seed):
        model = NETWORKS[kind](book)
    examples = [example(book, form, model.window) for form in encoded]
    steps = run.steps(min(max(len(forms) * 50 // BATCH, 500), 4000))
    fit(
        model, lambda chosen: collate([examples[at] for at in chosen]), len(forms), run, name,
        steps=steps, batch=BATCH, rate=4e-3,
    )  # fmt: skip
    return Prior(kind, book, {key: value.cpu().numpy() for key, value in model.state_dict().items()})


@torch.no_grad()
def measure(prior: Prior, forms: Sequence[Form]) -> dict[str, float]:
    """Mean nats a form, its outline aside, over the forms whose every value the prior has met.

    For the LSTM-VAE that is a bound, and comes with what the latent holds: its divergence, and the cost of a
    form given its own latent and given another form's.
    """
    book = prior.codebook
    model = NETWORKS[prior.kind](book)
    model.load_state_dict({key: torch.from_numpy(value) for key, value in prior.weights.items()})
    model.to(device()).eval()
    known = []
    for form in map(encode, forms):
        try:
            known.append(example(book, form, model.window))
        except ValueError:
            continue
    if not known:
        return {"forms": 0}
    rows, codes = (item.to(device()) for item in collate(known))
    with seeded(0):
        figures = {"nats": model.nats(rows, codes)}
        if isinstance(model, LstmVae):
            posterior = model.posterior(codes)
            latent = draw(posterior)
            figures["divergence"] = divergence(posterior)
            figures["own_latent"] = model.given(latent, rows, codes)
            figures["other_latent"] = model.given(latent[torch.randperm(len(latent))], rows, codes)
    return {"forms": len(known)} | {key: float(value.mean()) for key, value in figures.items()}
