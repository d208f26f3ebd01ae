"""New tunes beside held-out human ones of their kind: form, copying, how they move, and the paper's discriminators.

python benchmarks/tunes.py --data DIR [--tuning] [--count N] [--sheet FILE]

`--tuning` takes the training tunes in place of those held out. The sheet is for `blind.py`, whose challenger is the
human tune. Last come the Nottingham collection's dances, checked as they are and with their bars shuffled.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
from blind import write_sheet

import rondel
from rondel.form import Form, Group, Slot
from rondel.music.abc.writer import to_abc
from rondel.music.chords import with_chords
from rondel.music.sampling import from_bars
from rondel.music.time import EIGHTH, QUARTER, Time
from rondel.music.tune import Note
from rondel.research.tune_corpus import corpus, held_out, tunes_in

KINDS = ("jig", "reel", "hornpipe")  # of which there are enough
PAIRS = 20  # of each kind, on the sheet


def runs(tune: rondel.Tune) -> set[tuple]:
    """Every four bars in a row, as rhythm and intervals."""
    found = set()
    for at in range(len(tune.bars) - 3):
        notes = [(n, note) for n, bar in enumerate(tune.bars[at : at + 4]) for note in bar.notes]
        found.add(tuple((n, note.start, note.pitch - notes[0][1].pitch) for n, note in notes))
    return found


def traits(tune: rondel.Tune) -> dict[str, float]:
    pitches, bars = np.array([note.pitch for note in tune.notes]), tune.bars
    intervals = np.abs(np.diff(pitches))
    first, second = (fmean(pitch for bar in bars[at : at + 8] for pitch in bar.pitches) for at in (0, 16))
    return {
        "With an upbeat, %": 100 * bool(tune.upbeat),
        "Second strain higher, %": 100 * (second > first),
        "Distinct bars, %": 100 * len({bar.notes for bar in bars}) / len(bars),
        "Steps, %": 100 * np.mean((intervals > 0) & (intervals <= 2)),
        "Leaps over a third, %": 100 * np.mean(intervals > 4),
        "Range, semitones": np.ptp(pitches),
    }


def spread(values: list[float]) -> str:
    """The mean and, unless it is a share of the tunes, the tenth and ninetieth percentiles."""
    return f"{np.mean(values):.0f}" + " ({:.0f}-{:.0f})".format(*np.percentile(values, [10, 90])) * (
        len(set(values)) > 2
    )


def bare(tune: rondel.Tune) -> str:
    """Only the notes, laid out alike whoever wrote them. A hornpipe is dotted, as it is played."""
    if tune.kind == "hornpipe":
        starts = {note.start for note in tune.notes}

        def late(tick: int) -> int:
            return tick + EIGHTH // 2 * ((tick - tune.upbeat) % QUARTER == EIGHTH and tick + EIGHTH // 2 not in starts)

        notes = tuple(Note(note.pitch, late(note.start), late(note.end) - late(note.start)) for note in tune.notes)
        tune = replace(tune, notes=notes, spans=tuple(span._replace(time=Time()) for span in tune.spans))
    strains = Form("melody", (Group((Slot(),) * 8),) * 4)
    rows = to_abc(rondel.Tune(tune.notes, tune.spans, form=strains)).splitlines()
    return "\n".join(row for row in rows if not row.startswith(("X:", "T:", "Q:", "%")))


def has_seventh(tunes: list[rondel.Tune]) -> str:
    return f"{fmean(any('7' in name for _, name in tune.chords) for tune in tunes):.0%}"


def nottingham(data: Path, tuning: bool) -> None:
    rng = random.Random(0)
    for name in ("jig", "reel"):
        paths = sorted((data / "music" / "corpora" / "nottingham").glob(f"{name}s*.abc"))
        tunes = [tune for path in paths for tune in tunes_in(path)][not tuning :: 2]
        whole = [tune for tune in tunes if len(tune.bars) == 32]
        passed, shuffled = (
            sum(rondel.check(one, name).ok for one in some)
            for some in (whole, [from_bars(rng.sample(tune.bars, 32)) for tune in whole])
        )
        print(f"Nottingham's {len(whole)} {name}s of 32 bars: {passed} pass, and {shuffled} when shuffled")
        faulted = sum(not rondel.check(tune) for tune in tunes)
        print(f"  of all {len(tunes)}, {has_seventh(tunes)} have a seventh, and {faulted} are faulted with no form")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--count", type=int, default=60, help="of each kind")
    parser.add_argument("--sheet", type=Path)
    args = parser.parse_args()
    human, seed = list(corpus(args.data)), 0 if args.tuning else 5000
    learned = {run for tune in human if not held_out(tune) for run in runs(tune)}
    unseen = [tune for tune in human if held_out(tune) != args.tuning and len(tune.bars) == 32]
    theirs = {name: [tune for tune in unseen if tune.kind == name][: 3 * args.count] for name in KINDS}
    names = [name for name, form in rondel.forms().items() if form.domain == "melody"]
    ours = {name: rondel.tune(form=name, seed=seed, n=args.count if name in KINDS else 3) for name in names}
    everything = [(name, tune) for name, tunes in ours.items() for tune in tunes]
    strict = sum(rondel.check(tune, name, strict=True).ok for name, tune in everything)
    print(f"Pass check --strict: {strict} of {len(everything)}")
    for label, tunes in (("Rondel's", [tune for _, tune in everything]), ("Human", unseen)):
        print(f"{label} sharing four bars with training: {sum(bool(runs(t) & learned) for t in tunes)} of {len(tunes)}")
    print("| Rondel / human |", " | ".join(f"{name} ({len(ours[name])} / {len(theirs[name])})" for name in KINDS), "|")
    for trait in traits(unseen[0]):
        cells = (
            " / ".join(spread([traits(t)[trait] for t in side[name]]) for side in (ours, theirs)) for name in KINDS
        )
        print(f"| {trait} |", " | ".join(cells), "|")
    print("With a seventh:", *(f"{name} {has_seventh(list(map(with_chords, ours[name])))}" for name in KINDS))
    for row in rondel.evaluate(ours["jig"], theirs["jig"]):  # the others are printed in too many ways to be compared so
        print(row)
    if args.sheet:
        alike = [
            (n, a, b)
            for n in KINDS
            for a, b in zip([t for t in theirs[n] if t.time.length == ours[n][0].time.length][:PAIRS], ours[n])
        ]
        write_sheet([(name, bare(a), bare(b)) for name, a, b in alike], args.sheet, 0)
    nottingham(args.data, args.tuning)


if __name__ == "__main__":
    main()
