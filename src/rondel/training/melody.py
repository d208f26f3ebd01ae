"""Count the corpus's rhythms, and train the melody transformer and export it as ONNX.

python -m rondel.training.melody --data DIR --work DIR

The work folder keeps a checkpoint after each epoch, from which a stopped run goes on.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import LlamaConfig, LlamaForCausalLM

from rondel.melody.cadence import judge_cadence
from rondel.melody.domain import MELODY, affinity
from rondel.melody.key import FOLK_MODES, hear_key
from rondel.melody.relations import IMPLIES, RELATIONS
from rondel.melody.rhythms import DATA, DURATIONS, STEP, TIMES
from rondel.melody.time import Time
from rondel.melody.tune import Bar, Note, Tune, pace_of
from rondel.melody.writer.features import ROWS, TOKENS, Setting, bar_rows, note_rows
from rondel.runtime.convert import convert
from rondel.runtime.llama import Llama
from rondel.training.tunes import corpus, held_out

SHAPE: dict[str, Any] = {"hidden_size": 128, "intermediate_size": 256, "num_hidden_layers": 4, "num_attention_heads": 4}
BOOK = 400  # rhythms kept for each time signature
LONGEST = 40  # bars of a tune that are learned from
BATCH = 8
DROPOUT = 0.1
UNSCORED = -100

Example = tuple[Tensor, Tensor]


def settings(tune: Tune) -> Iterator[tuple[Bar, ...]]:
    """The tune's bars, with no rests and in the mode that it ends in; and a reel again in longer notes."""
    if tune.time not in TIMES or len({(span.time, span.key) for span in tune.spans}) > 1:
        return
    key = hear_key([(note.pitch, note.length) for note in tune.notes], tune.key.fifths)
    bars = []
    for bar in tune.bars:
        spans = pairwise([*bar.onsets, tune.time.length])
        notes = tuple(Note(pitch, start, end - start) for pitch, (start, end) in zip(bar.pitches, spans) if end > start)
        bars.append(Bar(notes, tune.time, key if key.mode in FOLK_MODES else tune.key))
    yield tuple(bars)
    if tune.time == Time(2, 4) and tune.pace == "running":  # Ryan's reels and hornpipes
        time = Time(2 * (1 + len(tune.notes) % 2), 2 * (1 + len(tune.notes) % 2))
        yield tuple(Bar(tuple(Note(p, 2 * s, 2 * n) for p, s, n in bar.notes), time, bar.key) for bar in bars)


def count_rhythms(pieces: list[tuple[Bar, ...]]) -> None:
    counts: dict[Time, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for bars in pieces:
        full = (bar for bar in bars if bar.onsets[:1] == (0,) and sum(bar.lengths) == bar.time.length)
        whole = {bar.lengths for bar in full if set(bar.lengths) <= set(DURATIONS)}
        counts[bars[0].time].update(sorted(whole))
    counts[Time(4, 4)] = counts[Time(2, 2)] = counts[Time(4, 4)] + counts[Time(2, 2)]
    books = {
        str(time): {" ".join(str(n // STEP) for n in rhythm): count for rhythm, count in counts[time].most_common(BOOK)}
        for time in TIMES
    }
    (DATA / "rhythms.json").write_text(json.dumps(books, indent=0) + "\n", encoding="utf-8")


def example(whole: tuple[Bar, ...], rng: random.Random) -> Example:
    """Most phrases that only repeat are left out, as there is little to learn from them."""
    phrases = [whole[at : at + 8] for at in range(0, len(whole), 8)]
    kept = [
        p for before, p in pairwise([(), *phrases]) if p[:6] != before[:6] or p is phrases[-1] or rng.random() < 0.2
    ]
    bars = [bar for phrase in kept for bar in phrase]
    centre = median_low([pitch for bar in bars for pitch in bar.pitches]) + rng.randint(-1, 1)
    setting = Setting(bars[0].key, bars[0].time, pace_of(whole), centre)
    rows, targets, last = [], [], None
    for at, bar in enumerate(bars[:LONGEST]):
        value, other = max(((_affinity(bar, bars[n]), n) for n in range(at)), default=(0.0, 0))
        # A user's form may link any two bars, and may name only some of what they share.
        other = other if value > MELODY.centre else rng.randrange(at) if at and rng.random() < 0.1 else at
        holding = [name for name, relation in RELATIONS.items() if other < at and relation.degree(bar, bars[other])]
        implied = {weaker for name in holding for weaker in IMPLIES.get(name, ())}
        named = tuple(name for name in holding if name not in implied and (name == "identical" or rng.random() < 0.8))
        ends = at % 4 == 3 or at == len(bars) - 1
        cadence = next(
            (c for c in ("closed", "open") if ends and rng.random() < 0.8 and judge_cadence(bar, c).degree == 1), ""
        )
        shared = bar_rows(setting, at, at % 8, len(bars) - 1 - at, cadence, at - other, named)
        for note in bar.notes:
            rows.append(shared + note_rows(setting, last, note.start, bars[other] if other < at else None))
            last = setting.token(note)
            targets.append(last if setting.note(last, note.start) == note else UNSCORED)
    return torch.tensor(rows), torch.tensor(targets)


_affinity = cache(affinity)


def loss_of(model: Any, batch: list[Example]) -> Tensor:
    rows = pad_sequence([rows for rows, _ in batch], batch_first=True)
    targets = pad_sequence([targets for _, targets in batch], batch_first=True, padding_value=UNSCORED)
    embedded = torch.nn.functional.embedding_bag(
        rows.flatten(0, 1), model.model.embed_tokens.weight, mode="sum", padding_idx=0
    )
    embedded = torch.nn.functional.dropout(embedded.unflatten(0, rows.shape[:2]), DROPOUT, model.training)
    logits = model(inputs_embeds=embedded, use_cache=False).logits
    return torch.nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten())


def batches(examples: list[Example], rng: random.Random) -> list[list[Example]]:
    ordered = sorted(examples, key=lambda item: len(item[1]) + rng.random() * 12)
    cut = [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]
    return rng.sample(cut, len(cut))


def train(pieces: list[tuple[Bar, ...]], unseen: list[tuple[Bar, ...]], epochs: int, work: Path) -> None:
    torch.manual_seed(0)
    config = LlamaConfig(
        **SHAPE, vocab_size=ROWS, pad_token_id=0, tie_word_embeddings=False, max_position_embeddings=8192
    )
    model: Any = LlamaForCausalLM(config)
    model.lm_head = torch.nn.Linear(SHAPE["hidden_size"], TOKENS, bias=False)
    done = max((int(path.stem) for path in work.glob("*.safetensors")), default=0)
    if done:
        model.load_state_dict(load_file(work / f"{done}.safetensors"))
    optimizer = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), weight_decay=0.1)
    checks = batches([example(bars, random.Random(0)) for bars in unseen], random.Random(0))
    for epoch in range(done, epochs):
        rng = random.Random(epoch)
        plan = batches([example(bars, rng) for bars in pieces], rng)
        model.train()
        for step, batch in enumerate(plan):
            share = (epoch + step / len(plan)) / epochs
            optimizer.param_groups[0]["lr"] = 3e-3 * min(share * 30 + 0.01, 1.02 - share)
            optimizer.zero_grad()
            loss_of(model, batch).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
        with torch.no_grad():
            loss = sum(loss_of(model.eval(), batch).item() for batch in checks) / len(checks)
        save_file(model.state_dict(), work / f"{epoch + 1}.safetensors")
        print(f"epoch {epoch + 1} of {epochs}: {loss:.3f} nats a note on held-out tunes", flush=True)
        folder = DATA / "model"
        folder.mkdir(exist_ok=True)
        described = SHAPE | {"vocab_size": TOKENS, "max_position_embeddings": 8192}
        (folder / "config.json").write_text(json.dumps(described) + "\n", encoding="utf-8")
        convert(Llama.from_config(described), [work / f"{epoch + 1}.safetensors"], folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--epochs", type=int, default=12)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    tunes = [replace(tune, chords=(), lyrics=()) for tune in corpus(args.data)]
    pieces, unseen = (
        [bars for tune in tunes if held_out(tune) == side for bars in settings(tune)] for side in (False, True)
    )
    print(f"{len(tunes)} tunes: {len(pieces)} settings to learn from, {len(unseen)} held out", flush=True)
    count_rhythms(pieces)
    train(pieces, unseen, args.epochs, args.work)


if __name__ == "__main__":
    main()
