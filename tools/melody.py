"""Train the melody transformer that ships, and count its corpus's rhythms and upbeats.

python -m tools.melody --data DIR --work DIR
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rondel.errors import RondelError
from rondel.models.convert import convert
from rondel.music.kinds import KINDS
from rondel.music.rhythms import DATA, TIMES
from rondel.music.sampling import plain
from rondel.music.time import EIGHTH, QUARTER, WHOLE, Time
from rondel.music.tune import Bar, Note, Tune
from rondel.music.writer.network import LLAMA
from rondel.music.writer.upbeats import UPBEATS, goal
from rondel.research.tune_corpus import corpus, held_out
from rondel.style import MELODY_WEIGHTS
from rondel.training.melody import BATCH, Bars, learn, nats
from rondel.training.run import Run


def settings(tune: Tune) -> Iterator[tuple[Bars, str]]:
    """The tune's bars as the writer could have written them, with its kind. A reel in 2/4 is given again in 2/2."""
    with suppress(RondelError):
        if tune.time in TIMES and len({span.key for span in tune.spans}) == 1:
            bars, own = plain(tune).bars, KINDS[tune.kind].time if tune.kind in KINDS else Time()
            doubled = tune.time == Time(2, 4) and tune.pace == "running"  # Ryan's reels and hornpipes
            recast = doubled or (tune.kind in ("reel", "hornpipe", "strathspey") and tune.time.length == WHOLE)
            if doubled or not recast:
                yield bars, tune.kind * (not doubled)
            if recast and own.length == WHOLE:
                scale = 1 + doubled
                bars = tuple(Bar(tuple(Note(p, scale * s, scale * n) for p, s, n in b.notes), own, b.key) for b in bars)
                yield tuple(map(dotted, bars)) if tune.kind == "hornpipe" else bars, tune.kind


def dotted(bar: Bar) -> Bar:
    """As a hornpipe is played, though it is often written in even eighths."""

    def late(tick: int) -> int:
        return tick + EIGHTH // 2 * (tick % QUARTER == EIGHTH and tick + EIGHTH // 2 not in bar.onsets)

    return replace(bar, notes=tuple(Note(n.pitch, late(n.start), late(n.end) - late(n.start)) for n in bar.notes))


def count_upbeats(tunes: Iterable[Tune]) -> None:
    """By the note that they lead to: the steps of the scale from that to each of theirs."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for tune in tunes:
        key, found = plain(tune).key, set()
        spans = [(0, tune.upbeat), *((s.start + s.length - s.upbeat, s.start + s.length) for s in tune.spans)]
        for start, end in spans:
            own = [note for note in tune.notes if start <= note.start <= end] if end > start else []
            if 2 <= len(own) <= 4 and own[-1].start == end:
                steps = (key.degree(note.pitch) - key.degree(own[-1].pitch) for note in own[:-1])
                found.add((goal(own[-1].pitch, key), " ".join(map(str, steps))))
        for name, text in sorted(found):
            counts[name][text] += 1
    rows = {name: {text: n for text, n in own.most_common() if n > 1} for name, own in sorted(counts.items())}
    UPBEATS.write_text(json.dumps(rows, indent=0) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--epochs", type=int, default=14)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    tunes = list(corpus(args.data))
    learned, unseen = (
        [one for tune in tunes if held_out(tune) == side for one in settings(tune)] for side in (False, True)
    )
    print(f"{len(tunes)} tunes: {len(learned)} settings to learn from, {len(unseen)} held out", flush=True)
    count_upbeats(tune for tune in tunes if not held_out(tune) and any(settings(tune)))
    pieces, kinds = zip(*learned)
    learn(pieces, DATA, Run(args.work), args.epochs * len(pieces) // BATCH, None, kinds=kinds)
    convert(LLAMA, [DATA / MELODY_WEIGHTS], DATA / "model")
    total, notes = nats(DATA / MELODY_WEIGHTS, [bars for bars, _ in unseen], linked=True)
    print(f"{total / notes:.3f} nats a note on held-out tunes")


if __name__ == "__main__":
    main()
