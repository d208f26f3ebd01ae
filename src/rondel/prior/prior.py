"""A distribution over forms, and its file."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from rondel.errors import RondelError
from rondel.files import write_bytes
from rondel.form import Form
from rondel.prior.codebook import Code, Codebook, Outline
from rondel.prior.encoding import Encoded, decode
from rondel.prior.readers import LATENT, Array, Recurrent, Weights, Window

READERS: dict[str, type[Recurrent] | type[Window]] = {"lstm-vae": Recurrent, "window": Window}
KINDS = (*READERS, "uniform")


@dataclass(frozen=True)
class Prior:
    """A "uniform" one has no weights, and gives every value that the corpus has the same chance."""

    kind: str
    codebook: Codebook
    weights: Weights = field(default_factory=dict, repr=False)

    def forms(
        self, rng: np.random.Generator, suits: Callable[[Outline], bool] = lambda outline: True, sharpness: float = 1.0
    ) -> Iterator[Form]:
        """Forms without end; or none, if no outline suits. `sharpness` over 1 favours the likelier steps."""
        book = self.codebook
        outlines = list(filter(suits, book.outlines))
        counts = np.array([book.outlines[outline] for outline in outlines])
        while outlines:
            outline = outlines[rng.choice(len(outlines), p=counts / counts.sum())]
            codes = self.walk(
                outline,
                rng.standard_normal(LATENT, np.float32),
                lambda logits: int(np.argmax(sharpness * logits + rng.gumbel(size=len(logits)))),
            )
            steps = tuple(book.step(code, outline) for code in codes)
            yield decode(Encoded(book.domain, outline.shape, steps, book.anchored))

    def walk(self, outline: Outline, latent: Array, choose: Callable[[Array], int]) -> list[Code]:
        """Each field in turn is chosen from its logits, which depend on the fields of the step before it too."""
        book, weights = self.codebook, self.weights
        reader = READERS[self.kind](weights, latent) if self.kind in READERS else None
        codes: list[Code] = []
        for at in range(sum(outline.shape)):
            if reader:
                hidden = reader.read(weights["context.weight"][book.context(outline, codes, reader.window)].sum(0))
            code: list[int] = []
            for number, (values, offset) in enumerate(zip(book.fields, book.offsets)):
                logits = np.zeros(len(values), np.float32)
                if reader:
                    own = number, slice(len(values))
                    logits += weights["head.out"][own] @ np.maximum(hidden, 0) + weights["head.bias"][own]
                if not number:
                    logits[np.array(book.backs) > at] = -np.inf
                code.append(choose(logits))
                if reader:
                    hidden = hidden + weights["head.chosen.weight"][offset + code[-1]]
            codes.append(code)
        return codes

    def save(self, path: Path) -> None:
        described = json.dumps({"kind": self.kind, "codebook": self.codebook.to_dict()})
        halved = {name: array.astype(np.float16) for name, array in self.weights.items()}
        write_bytes(path, save(halved, {"prior": described}))


def load_prior(path: Path) -> Prior:
    try:
        with safe_open(path, "np") as file:
            described = json.loads(file.metadata()["prior"])
            weights = {name: file.get_tensor(name).astype(np.float32) for name in list(file.keys())}
        prior = Prior(described["kind"], Codebook.from_dict(described["codebook"]), weights)
        next(prior.forms(np.random.default_rng(0)))
    except (SafetensorError, OSError, ValueError, TypeError, LookupError, AttributeError, StopIteration) as error:
        raise RondelError(f"the prior in {path} is missing or damaged") from error
    return prior
