"""Score `analyze` against people's labels, on the poets that nothing was tuned on.

python benchmarks/analysis.py --data DIR [--tuning]

Poets are split in two by a hash of their surname. `--tuning` scores the half that thresholds may be set on.
"""

import argparse
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import rondel
from rondel.research.poem_corpus import records


def half(data: Path, name: str, tuning: bool) -> Iterator[dict[str, Any]]:
    for poem in records(data, name):
        surname = (poem["author"] or poem["id"]).split()[-1].lower()
        if (zlib.crc32(surname.encode()) % 2 == 0) == tuning:
            yield poem


def scansion(data: Path, tuning: bool) -> None:
    for name, label in (("litlab", "stress"), ("epg64", "stress"), ("4b4v", "meter")):
        right: Counter[str] = Counter()
        total: Counter[str] = Counter()
        for poem in half(data, f"gold_meter_{name}", tuning):
            for ours, theirs in zip(rondel.analyze(poem["stanzas"]).stress, poem[label]):
                for key in {"all", poem.get("foot", "all")}:
                    right[key] += sum(a == b for a, b in zip(ours, theirs))
                    total[key] += len(theirs)
        print(name, *(f"{key}: {right[key] / total[key]:.1%} of {total[key]}" for key in sorted(total)), sep=" | ")


def pairs(scheme: str) -> set[tuple[int, int]]:
    return {(i, j) for i, j in combinations(range(len(scheme)), 2) if scheme[i] == scheme[j]}


def rhyme(data: Path, tuning: bool) -> None:
    poems = list(half(data, "gold_rhyme_chicago", tuning))
    for alone in (False, True):
        both = found = labelled = count = 0
        for poem in poems:
            stanzas = poem["stanzas"]
            pieces = [[stanza] for stanza in stanzas] if alone else [stanzas]
            schemes = [scheme for piece in pieces for scheme in rondel.analyze(piece).schemes]
            for ours, theirs in zip(map(pairs, schemes), map(pairs, poem["schemes"])):
                both, found, labelled = both + len(ours & theirs), found + len(ours), labelled + len(theirs)
            count += len(stanzas)
        print(
            f"chicago, {'each stanza alone' if alone else 'whole poems'} | {count} stanzas",
            f"{len({poem['author'] for poem in poems})} poets | precision {both / found:.3f}",
            f"recall {both / labelled:.3f} | F1 {2 * both / (found + labelled):.3f}",
            sep=" | ",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--tuning", action="store_true")
    args = parser.parse_args()
    scansion(args.data, args.tuning)
    rhyme(args.data, args.tuning)


if __name__ == "__main__":
    main()
