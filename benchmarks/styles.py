"""Train a style on limericks and one on jigs, and count how often each gives such a piece back unasked.

python benchmarks/styles.py --data DIR --work DIR
"""

import argparse
from itertools import islice
from pathlib import Path

import rondel
from rondel.research.poem_corpus import records
from rondel.research.tune_corpus import book

TOPICS = ("a cat", "a baker", "rain", "a bicycle", "my uncle", "the moon", "a goat", "tea", "a sailor", "a piano")


def is_jig(tune: rondel.Tune) -> bool:
    letters = "".join(phrase[0] for phrase in rondel.analyze(tune).phrases)
    return (str(tune.time), tune.pace, letters) == ("6/8", "quick", "AABB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    args = parser.parse_args()

    tunes = (tune for path in book("oneills1850") for _, tune in rondel.pieces(path, skip=lambda error: None))
    style = rondel.train(list(islice(filter(is_jig, tunes), 30)), args.work / "jigs")
    for name, chosen in (("A style of 30 jigs", style), ("No style", None)):
        print(f"{name}: {sum(map(is_jig, rondel.tune(style=chosen, n=40, seed=0)))} of 40 tunes are jigs", flush=True)

    limericks = [
        rondel.Poem(row["stanzas"], row["title"]) for row in records(args.data, "forms") if row["form"] == "limerick"
    ]
    style = rondel.train(limericks[:100], args.work / "limericks")
    poems = [rondel.poem(topic, style=style, seed=seed) for seed, topic in enumerate(TOPICS * 2)]
    print(*poems, sep="\n\n")
    kept = sum(rondel.check(poem, "limerick").ok for poem in poems)
    print(f"\nA style of 100 limericks: {kept} of {len(poems)} poems pass `check --form limerick`")


if __name__ == "__main__":
    main()
