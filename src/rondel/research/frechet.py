"""The Fréchet distance between two sets of pieces, and the embeddings that it is measured on."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoModel

from rondel.models.torch_model import device
from rondel.music.tune import Tune
from rondel.research.networks.grid import to_grids
from rondel.research.networks.vae import TuneVae
from rondel.research.programs import PARTS, Matrix
from rondel.training.gaussian import centre
from rondel.training.loop import load_network
from rondel.training.pretrained import load_pretrained, padded
from rondel.verse.poem import Poem

SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
LONGEST = 256  # tokens
BATCH = 64


class Embedded(NamedTuple):
    whole: Matrix
    parts: Matrix


def frechet_distance(a: Matrix, b: Matrix) -> float:
    """Between the Gaussians fitted to the rows of each.

    The trace of the root of the covariances' product is the sum of the singular values of one centred set times the
    other, which stays exact with fewer rows than columns.
    """
    x, y = ((rows - rows.mean(0)) / np.sqrt(len(rows) - 1) for rows in (a.astype(np.float64), b.astype(np.float64)))
    shared = np.linalg.norm(x @ y.T, "nuc")
    return float(np.square(a.mean(0) - b.mean(0)).sum() + np.square(x).sum() + np.square(y).sum() - 2 * shared)


@cache
def sentence_model() -> tuple[Any, Any]:
    return load_pretrained(AutoModel, SENTENCE_MODEL)


@torch.no_grad()
def embed_texts(texts: Sequence[str]) -> Matrix:
    """Unit vectors."""
    network, tokenizer = sentence_model()
    vectors = []
    for at in range(0, len(texts), BATCH):
        tokens = padded([found.ids[:LONGEST] for found in tokenizer.encode_batch(texts[at : at + BATCH])])
        states = network(tokens, attention_mask=tokens > 0).last_hidden_state
        vectors.append(torch.nn.functional.normalize((states * (tokens > 0)[..., None]).sum(1)))
    return torch.cat(vectors).cpu().numpy()


def embed_poems(poems: Sequence[Poem]) -> list[Embedded]:
    openings = [poem.lines[:PARTS] for poem in poems]
    lines = embed_texts([line for opening in openings for line in opening])
    parts = np.split(lines, np.cumsum(list(map(len, openings))))
    return list(map(Embedded, embed_texts(list(map("\n".join, openings))), parts))


@torch.no_grad()
def embed_tunes(tunes: Sequence[Tune], weights: Path) -> list[Embedded]:
    model, found = load_network(TuneVae, weights), list[Embedded]()
    for at in range(0, len(tunes), BATCH):
        grids, kinds = to_grids([tune.bars[:PARTS] for tune in tunes[at : at + BATCH]])
        posterior, bars = model.encode(grids.to(device()), kinds.to(device()))
        found += map(Embedded, centre(posterior).cpu().numpy(), bars.cpu().numpy())
    return found
