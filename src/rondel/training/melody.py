"""Train or fine-tune the melody transformer, and count a corpus's rhythms."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import Any

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, embedding_bag
from transformers import LlamaConfig, LlamaForCausalLM

from rondel.files import write_bytes, write_text
from rondel.models.torch_model import device
from rondel.music.cadence import judge_cadence
from rondel.music.domain import MELODY, affinity
from rondel.music.kinds import KINDS
from rondel.music.relations import strongest_relations
from rondel.music.rhythms import DATA, DURATIONS, STEP, TIMES, Rhythm, rhythm_book
from rondel.music.time import Time
from rondel.music.tune import Bar, Tune, pace_of
from rondel.music.writer.features import ROWS, TOKENS, TuneSettings, bar_rows, note_rows
from rondel.music.writer.network import SHAPE
from rondel.style import MELODY_WEIGHTS
from rondel.training.loop import collate_pairs, fit, seeded
from rondel.training.pretrained import UNSCORED
from rondel.training.run import Run

BOOK = 400  # rhythms kept for each time signature
LONGEST = 40  # bars of a tune that are learned from
BATCH = 8
DROPOUT = 0.1
UNNAMED = 0.3  # the share of the time that the network is not told a tune's kind

Bars = tuple[Bar, ...]
Example = tuple[Tensor, Tensor]


def count_rhythms(pieces: Sequence[Bars], kinds: Sequence[str], folder: Path) -> None:
    """A style has the shipped rhythms too, after its own. A kind's book has those that two of its tunes have."""
    counts: dict[Time, Counter[Rhythm]] = defaultdict(Counter)
    by_kind: dict[str, Counter[Rhythm]] = defaultdict(Counter)
    for bars, kind in zip(pieces, kinds):
        full = (bar for bar in bars if bar.onsets[:1] == (0,) and sum(bar.lengths) == bar.time.length)
        whole = sorted({bar.lengths for bar in full if set(bar.lengths) <= set(DURATIONS)})
        counts[bars[0].time].update(whole)
        if kind in KINDS and KINDS[kind].time == bars[0].time and not KINDS[kind].figures:
            by_kind[f"{kind} {bars[0].time}"].update(whole)
    counts[Time(4, 4)] = counts[Time(2, 2)] = counts[Time(4, 4)] + counts[Time(2, 2)]
    books = {name: [item for item in own.most_common(BOOK) if item[1] > 1] for name, own in by_kind.items()}
    for time in TIMES:
        own = dict(counts[time].most_common(BOOK))
        shipped = [item for item in rhythm_book(time).items() if item[0] not in own] if folder != DATA else []
        books[str(time)] = [*own.items(), *shipped][:BOOK]
    rows = {name: {" ".join(str(n // STEP) for n in one): count for one, count in book} for name, book in books.items()}
    write_text(folder / "rhythms.json", json.dumps(rows, indent=0) + "\n")


def example(whole: Bars, rng: random.Random, linked: bool = True, kind: str = "") -> Example:
    """Most phrases that only repeat are left out, as there is little to learn from them.

    Without `linked`, the network is told nothing of the form, and has to find the repeats itself.
    """
    phrases = [whole[at : at + 8] for at in range(0, len(whole), 8)]
    kept = [
        p
        for before, p in pairwise([(), *phrases])
        if not linked or p[:6] != before[:6] or p is phrases[-1] or rng.random() < 0.2
    ]
    bars = [bar for phrase in kept for bar in phrase]
    centre = median_low([pitch for bar in whole for pitch in bar.pitches]) + rng.randint(-1, 1)
    setting = TuneSettings(
        bars[0].key, bars[0].time, pace_of(whole), centre, kind if kind and rng.random() > UNNAMED else ""
    )
    rows, targets, last = [], [], None
    for at, bar in enumerate(bars[:LONGEST]):
        value, other = max(((_affinity(bar, bars[n]), n) for n in range(at * linked)), default=(0.0, 0))
        # A user's form may link any two bars, and may name only some of what they share.
        other = other if value > MELODY.centre else rng.randrange(at) if linked and at and rng.random() < 0.1 else at
        holding = strongest_relations(bar, bars[other]) if other < at else ()
        named = tuple(name for name in holding if name == "identical" or rng.random() < 0.8)
        ends = linked and (at % 4 == 3 or at == len(bars) - 1)
        cadence = next(
            (c for c in ("closed", "open") if ends and rng.random() < 0.8 and judge_cadence(bar, c).degree == 1), ""
        )
        shared = bar_rows(setting, at, at % 8, len(bars) - 1 - at, cadence, at - other, named)
        for note in bar.notes:
            rows.append(shared + note_rows(setting, last, note.start, bars[other] if other < at else None))
            last = setting.token(note)
            targets.append(last if setting.note(last, note.start) == note else UNSCORED)
    return torch.tensor(rows), torch.tensor(targets)


_affinity = lru_cache(maxsize=2**20)(affinity)


class MelodyNetwork(nn.Module):
    def __init__(self, weights: Path | None = None) -> None:
        super().__init__()
        state = load_file(weights) if weights else {}
        rows = len(state.get("model.embed_tokens.weight", range(ROWS)))
        self.llama: Any = LlamaForCausalLM(
            LlamaConfig(**SHAPE, vocab_size=rows, pad_token_id=0, tie_word_embeddings=False)
        )
        self.llama.lm_head = nn.Linear(SHAPE["hidden_size"], TOKENS, bias=False)
        if weights:
            self.llama.load_state_dict(state)

    def forward(self, rows: Tensor, targets: Tensor, reduction: str = "mean") -> Tensor:
        embedded = embedding_bag(rows.flatten(0, 1), self.llama.model.embed_tokens.weight, mode="sum", padding_idx=0)
        embedded = dropout(embedded.unflatten(0, rows.shape[:2]), DROPOUT, self.training)
        logits = self.llama(inputs_embeds=embedded, use_cache=False).logits
        return cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction=reduction)


def learn(
    pieces: Sequence[Bars],
    folder: Path,
    run: Run,
    steps: int,
    start: Path | None,
    linked: bool = True,
    kinds: Sequence[str] = (),
) -> None:
    """Save a network and its rhythms in `folder`. `start` is the weights to go on from. `kinds` has each piece's."""
    kinds = kinds or [""] * len(pieces)

    def batch(chosen: list[int]) -> Example:
        rng = random.Random(torch.initial_seed())
        return collate_pairs([example(pieces[at], rng, linked, kinds[at]) for at in chosen], UNSCORED)

    with seeded(run.seed):
        model = MelodyNetwork(start)
    name = "melody" if linked else "transformer"
    fit(model, batch, len(pieces), run, name, steps=steps, batch=BATCH, rate=1e-3 if start else 3e-3, decay=0.1)
    folder.mkdir(exist_ok=True)
    count_rhythms(pieces, kinds, folder)
    write_bytes(folder / MELODY_WEIGHTS, save({key: value.half() for key, value in model.llama.state_dict().items()}))


def fine_tune(tunes: Sequence[Tune], folder: Path, run: Run, steps: int | None = None, linked: bool = True) -> None:
    """A few tunes are gone over only a few times, or the network would learn them by heart."""
    usual = run.steps(min(max(6 * len(tunes) // BATCH, 30), 1200))
    learn([tune.bars for tune in tunes], folder, run, steps or usual, DATA / MELODY_WEIGHTS, linked)


@torch.no_grad()
def nats(weights: Path, pieces: Sequence[Bars], linked: bool) -> tuple[float, int]:
    """The cost of all the notes of `pieces`, and their number."""
    model, rng = MelodyNetwork(weights).to(device()).eval(), random.Random(0)
    examples = [example(bars, rng, linked) for bars in pieces]
    batches = (collate_pairs(examples[at : at + BATCH], UNSCORED) for at in range(0, len(examples), BATCH))
    total = sum(float(model(rows.to(device()), targets.to(device()), "sum")) for rows, targets in batches)
    return total, sum(int((targets != UNSCORED).sum()) for _, targets in examples)
