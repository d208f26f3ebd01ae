"""Train the melody transformer that ships, and count its corpus's rhythms.

python -m tools.melody --data DIR --work DIR
"""

import argparse
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rondel.errors import RondelError
from rondel.models.convert import convert
from rondel.music.rhythms import DATA, TIMES
from rondel.music.sampling import plain
from rondel.music.time import Time
from rondel.music.tune import Bar, Note, Tune
from rondel.music.writer.network import LLAMA
from rondel.research.tune_corpus import corpus, held_out
from rondel.style import MELODY_WEIGHTS
from rondel.training.melody import BATCH, Bars, learn, nats
from rondel.training.run import Run


def settings(tune: Tune) -> Iterator[Bars]:
    """The tune's bars as the writer could have written them; and a reel again in longer notes."""
    with suppress(RondelError):
        if tune.time in TIMES and len({span.key for span in tune.spans}) == 1:
            yield (bars := plain(tune).bars)
            if tune.time == Time(2, 4) and tune.pace == "running":  # Ryan's reels and hornpipes
                time = Time(2 * (1 + len(tune.notes) % 2), 2 * (1 + len(tune.notes) % 2))
                yield tuple(Bar(tuple(Note(p, 2 * s, 2 * n) for p, s, n in bar.notes), time, bar.key) for bar in bars)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--epochs", type=int, default=14)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    tunes = list(corpus(args.data))
    pieces, unseen = (
        [bars for tune in tunes if held_out(tune) == side for bars in settings(tune)] for side in (False, True)
    )
    print(f"{len(tunes)} tunes: {len(pieces)} settings to learn from, {len(unseen)} held out", flush=True)
    learn(pieces, DATA, Run(args.work), args.epochs * len(pieces) // BATCH, None)
    convert(LLAMA, [DATA / MELODY_WEIGHTS], DATA / "model")
    total, notes = nats(DATA / MELODY_WEIGHTS, unseen, linked=True)
    print(f"{total / notes:.3f} nats a note on held-out tunes")


if __name__ == "__main__":
    main()
