"""Train the network that sounds out unknown words, and score it on words held out.

python -m tools.letter_to_sound
"""

import argparse
import random
import zlib
from collections import defaultdict

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rondel.languages.en.lexicon.guess import LAYERS, LETTERS, PHONES, WEIGHTS, WIDTH, letter_ids, sound_out
from rondel.languages.en.tables import table

CHANNELS = 128
BATCH = 128


class Network(nn.Module):
    """Two outputs a letter, aligned to the phones by connectionist temporal classification."""

    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(LETTERS), CHANNELS)
        self.layers = nn.ModuleList(nn.Linear(WIDTH * CHANNELS, CHANNELS) for _ in range(LAYERS))
        self.head = nn.Linear(CHANNELS, 2 * len(PHONES), bias=False)

    def forward(self, letters: Tensor) -> Tensor:
        hidden = self.embedding(letters)
        length = letters.shape[1]
        for layer in self.layers:
            padded = functional.pad(functional.layer_norm(hidden, (CHANNELS,)), (0, 0, WIDTH // 2, WIDTH // 2))
            windows = torch.cat([padded[:, shift : shift + length] for shift in range(WIDTH)], -1)
            hidden = hidden + layer(windows).relu()
        logits: Tensor = self.head(hidden).reshape(len(letters), -1, len(PHONES))
        return logits.log_softmax(-1)

    def save(self) -> None:
        state = self.state_dict()
        arrays = {"embedding": state["embedding.weight"], "head": state["head.weight"].T}
        for layer in range(LAYERS):
            arrays[f"kernel{layer}"] = state[f"layers.{layer}.weight"].T
            arrays[f"bias{layer}"] = state[f"layers.{layer}.bias"]
        np.savez_compressed(WEIGHTS, **{name: array.half().numpy() for name, array in arrays.items()})


def held_out(word: str) -> bool:
    """One word in fifty, chosen by its first letters so that inflections go with their stem."""
    return zlib.crc32(word[:5].encode()) % 50 == 0


def batches(words: list[str], rng: random.Random) -> list[list[str]]:
    by_length = defaultdict(list)
    for word in rng.sample(words, len(words)):
        by_length[len(word)].append(word)
    cut = [same[at : at + BATCH] for same in by_length.values() for at in range(0, len(same), BATCH)]
    return rng.sample(cut, len(cut))


def train(epochs: int) -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    phones = {word: entry.split("|")[0].split() for word, entry in table("pronunciations").items()}
    # The dictionary is half surnames; ordinary words are what a poem's unknown words resemble.
    words = [word for word in phones if not held_out(word)]
    words += [word for word in words if word in table("words")]
    plan = [batch for _ in range(epochs) for batch in batches(words, rng)]
    network = Network()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, total_steps=len(plan), pct_start=0.1)
    for step, batch in enumerate(plan):
        scores = network(torch.tensor([letter_ids(word) for word in batch]))
        targets = torch.tensor([PHONES.index(phone) for word in batch for phone in phones[word]])
        lengths = torch.tensor([len(phones[word]) for word in batch])
        frames = torch.full_like(lengths, scores.shape[1])
        loss = functional.ctc_loss(scores.transpose(0, 1), targets, frames, lengths, zero_infinity=True)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step} of {len(plan)}: loss {loss.item():.3f}", flush=True)
    network.save()


def score() -> None:
    tests = {word: entry for word, entry in table("pronunciations").items() if held_out(word)}
    exact = counted = 0
    for word, entry in tests.items():
        guess = " ".join(sound_out(word))
        exact += guess in entry.split("|")
        counted += sum(map(str.isdigit, guess)) in {sum(map(str.isdigit, way)) for way in entry.split("|")}
    print(f"{len(tests)} words: exact {exact / len(tests):.1%}, syllables right {counted / len(tests):.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=6)
    train(parser.parse_args().epochs)
    score()
