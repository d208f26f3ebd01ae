"""Learn which endings poets rhyme, and in which schemes, from verse that nobody has labelled.

Each round reads the corpus with the last round's model and counts the rhymes it heard. The network is
taught by position alone: where a poem's other stanzas all rhyme two places, so does this one, however
it sounds.

python -m tools.rhymes --data DIR
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from rondel.form.model import components
from rondel.languages import Line
from rondel.languages.en.lexicon import standard_lexicon
from rondel.languages.en.rhymes import EAR
from rondel.languages.en.rhymes.ending import ending
from rondel.languages.en.rhymes.score import (
    VIEWS,
    WEIGHTS,
    Array,
    Codes,
    Counts,
    encode,
    features,
    matches,
    pair_keys,
)
from rondel.languages.en.tables import save_table
from rondel.languages.schemes import Places, hear_schemes, ties
from rondel.research.poem_corpus import training_poems
from tools.corpora import as_lines, scheme_rows

FOLDS = 8
HIDDEN = 24


class Heard(NamedTuple):
    """A poem's schemes, and [pair, 2, code] endings: those heard to rhyme, and those that its pattern labels."""

    schemes: list[str]
    rhymes: Codes
    expected: Codes
    unexpected: Codes


def by_sound(lines: Sequence[Line], later: Places, earlier: Places) -> Array:
    """The first round's score, before anything is learned."""
    codes = encode(list(map(ending, lines)))
    a, b = codes[later], codes[earlier]
    rime, final, _ = matches(a, b).T
    return np.select([rime, final | (a[:, 3] == b[:, 3]), a[:, 5] == b[:, 5]], [5.0, 2.0, -1.0], -5.0)


def hear(stanzas: list[list[str]], first_round: bool) -> Heard:
    lines = as_lines(stanzas, standard_lexicon())
    schemes = hear_schemes(lines, EAR._replace(score=by_sound) if first_round else EAR)
    codes = encode([ending(line) for stanza in lines for line in stanza])
    paired = []
    for scheme in schemes:
        classes = components(len(scheme), ties(scheme))
        paired.append({(i, j) for i, j in combinations(range(min(len(scheme), 14)), 2) if classes[i] == classes[j]})
    lengths = Counter(map(len, schemes))
    votes = Counter((len(scheme), pair) for scheme, pairs in zip(schemes, paired) for pair in pairs)
    rhymes, expected, unexpected = [], [], []
    start = 0
    for scheme, own in zip(schemes, paired):
        rhymes += [(start + i, start + j) for i, j in ties(scheme)]
        others = lengths[len(scheme)] - 1
        for i, j in combinations(range(len(scheme)), 2) if others >= 3 and len(scheme) <= 14 else ():
            share = (votes[len(scheme), (i, j)] - ((i, j) in own)) / others
            if share >= 0.85:
                expected.append((start + i, start + j))
            elif share == 0 and j - i <= 4:
                unexpected.append((start + i, start + j))
        start += len(scheme)
    return Heard(schemes, *(codes[np.array(p, int).reshape(-1, 2)] for p in (rhymes, expected, unexpected)))


def count(heard: list[Heard]) -> Counts:
    pairs = np.concatenate([poem.rhymes for poem in heard])
    seen = np.concatenate([pair_keys(pairs[:, 0], pairs[:, 1]).ravel(), pairs[..., :VIEWS].ravel()])
    keys, counts = np.unique(seen, return_counts=True)
    return Counts(keys[counts > 1], counts[counts > 1].astype(np.int32), len(pairs))


def fit(heard: list[Heard]) -> tuple[Array, Array]:
    """Features come from counts that leave the pair's own poem out, as they will for a new poem."""
    rows, labels = [], []
    folds = np.arange(len(heard)) * FOLDS // len(heard)
    for fold in range(FOLDS):
        counts = count([poem for poem, at in zip(heard, folds) if at != fold])
        own = [poem for poem, at in zip(heard, folds) if at == fold]
        for label, found in ((1, [poem.expected for poem in own]), (0, [poem.unexpected for poem in own])):
            pairs = np.concatenate(found)
            rows.append(features(pairs[:, 0], pairs[:, 1], counts).astype(np.float32))
            labels += [label] * len(pairs)
    inputs, targets = torch.from_numpy(np.concatenate(rows)), torch.tensor(labels).float()
    torch.manual_seed(0)
    hidden, output = nn.Linear(inputs.shape[1], HIDDEN), nn.Linear(HIDDEN, 1)
    network = nn.Sequential(hidden, nn.ReLU(), output)
    steps = 6000
    optimizer = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=steps)
    offset = targets.mean().logit()  # so that the network's own output is a likelihood ratio
    for _ in range(steps):
        batch = torch.randint(len(inputs), (1024,))
        loss = nn.functional.binary_cross_entropy_with_logits(network(inputs[batch])[:, 0] + offset, targets[batch])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    print(f"{int(targets.sum())} rhymes among {len(targets)} labelled pairs", flush=True)
    first, second = (torch.cat([layer.weight.T, layer.bias[None]]).detach().numpy() for layer in (hidden, output))
    return first, second[:, 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    poems = list(training_poems(args.data))
    save_table("schemes", {})
    for done in range(args.rounds):
        with ProcessPoolExecutor() as pool:
            heard = list(pool.map(partial(hear, first_round=not done), poems, chunksize=100))
        counts = count(heard)
        hidden, output = fit(heard)
        np.savez_compressed(
            WEIGHTS, keys=counts.keys, counts=counts.counts, total=counts.total, hidden=hidden, output=output
        )
        save_table("schemes", scheme_rows((poem.schemes for poem in heard), 5))


if __name__ == "__main__":
    main()
