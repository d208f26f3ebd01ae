"""Two hundred tunes beside held-out human ones: form, copying, and how they move. Then speed against a sonnet.

python benchmarks/tunes.py --data DIR
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

import rondel
from rondel.music.time import EIGHTH, QUARTER, Time
from rondel.research.tune_corpus import corpus, held_out

# The named forms, and the human tunes that each is set beside.
KINDS = {
    "jig": lambda tune: tune.time == Time(6, 8) and tune.pace == "quick",
    "reel": lambda tune: tune.time.length == 4 * QUARTER and tune.pace == "quick",
    "hymn": lambda tune: tune.time == Time(4, 4) and tune.pace == "slow",
    "waltz": lambda tune: tune.time == Time(3, 4) and tune.pace == "moderate",
}


def runs(tune: rondel.Tune) -> set[tuple]:
    """Every four bars in a row, as rhythm and intervals."""
    found = set()
    for at in range(len(tune.bars) - 3):
        notes = [(n, note) for n, bar in enumerate(tune.bars[at : at + 4]) for note in bar.notes]
        found.add(tuple((n, note.start, note.pitch - notes[0][1].pitch) for n, note in notes))
    return found


def traits(tune: rondel.Tune) -> dict[str, float]:
    pitches = np.array([note.pitch for note in tune.notes])
    intervals, bars = np.abs(np.diff(pitches)), tune.bars
    return {
        "Repeated notes, %": 100 * np.mean(intervals == 0),
        "Steps, %": 100 * np.mean((intervals > 0) & (intervals <= 2)),
        "Leaps over a third, %": 100 * np.mean(intervals > 4),
        "Notes a bar": len(pitches) / len(bars),
        "Eighths, %": 100 * np.mean([note.length == EIGHTH for note in tune.notes]),
        "Rhythms in a tune": len({bar.lengths for bar in bars}),
        "Range, semitones": np.ptp(pitches),
        "Distinct bars, %": 100 * len({bar.notes for bar in bars}) / len(bars),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    human = list(corpus(parser.parse_args().data))
    learned = {run for tune in human if not held_out(tune) for run in runs(tune)}
    unseen = [tune for tune in human if held_out(tune)]
    names = [name for name, form in rondel.forms().items() if form.domain == "melody"]
    written = defaultdict(list)
    for seed in range(1000, 1200):
        written[names[seed % len(names)]].append(rondel.tune(form=names[seed % len(names)], seed=seed))
    ours = [(name, tune) for name, tunes in written.items() for tune in tunes]
    print(f"Pass check --strict: {sum(rondel.check(tune, name, strict=True).ok for name, tune in ours)} of {len(ours)}")
    for label, tunes in (("Rondel's", [tune for _, tune in ours]), ("Held-out human", unseen)):
        print(f"{label} sharing four bars with training: {sum(bool(runs(t) & learned) for t in tunes)} of {len(tunes)}")
    sets = {name: (written[name], list(filter(test, unseen))) for name, test in KINDS.items()}
    print("| Rondel / human |", " | ".join(f"{name} ({len(a)} / {len(b)})" for name, (a, b) in sets.items()), "|")
    for trait in traits(unseen[0]):
        cells = (
            " / ".join(f"{np.mean([traits(t)[trait] for t in side]):.1f}" for side in sides) for sides in sets.values()
        )
        print(f"| {trait} |", " | ".join(cells), "|")

    rondel.poem("rain", form="haiku", seed=0)  # so that both models are loaded
    clock = [time.perf_counter()]
    rondel.poem("a lighthouse in winter", form="sonnet", seed=0)
    for name in ("jig", "reel", "waltz"):
        clock.append(time.perf_counter())
        rondel.tune(form=name, seed=0, n=5)
    sonnet, *tunes = np.diff([*clock, time.perf_counter()])
    print(
        f"A sonnet: {sonnet:.1f} s. A jig, reel and waltz of 32 bars:",
        *(f"{t / 5:.2f} s ({t / 5 / sonnet:.1%})" for t in tunes),
    )


if __name__ == "__main__":
    main()
