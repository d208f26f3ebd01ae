"""How well Rondel hears Spanish and German, against gold that is split by poet.

python benchmarks/languages.py --data DIR [--split test] [--only es] [--errors 20] [--jumper FOLDER]

A third of the poets, by a hash of the surname, are the test set. Settings are chosen on the others.
`--jumper` is a checkout of github.com/grmarco/jumper, which then scans the same Spanish poems.
"""

import argparse
import gzip
import json
import re
import runpy
import time
import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

from anyascii import anyascii

from rondel.form.model import components
from rondel.languages import language_of
from rondel.verse.echoes import echoes
from rondel.verse.poem import Poem

METER = ("es/gold-meter-sonnets", "es/gold-meter-lyric", "de/gold-meter")
RHYME = ("es/gold-rhyme-forms", "de/gold-meter", "de/gold-rhyme-dta", "de/gold-rhyme-two-annotators")


def side(author: str) -> str:
    """The files write names in several ways, so the surname is the word before a comma, or else the last."""
    surname = re.findall("[a-z]+", anyascii(author.partition(",")[0]).lower())[-1:]
    return "test" if zlib.crc32("".join(surname).encode()) % 3 == 0 else "dev"


def gold(data: Path, name: str, split: str) -> list[dict[str, Any]]:
    with gzip.open(data / "languages" / f"{name}.jsonl.gz") as file:
        return [row for row in map(json.loads, file) if side(row["author"]) == split]


def pairs(classes: Sequence[object]) -> set[tuple[int, int]]:
    return {(i, j) for i, j in combinations(range(len(classes)), 2) if classes[i] == classes[j]}


def own_stresses(code: str, lines: Sequence[str]) -> list[str]:
    language = language_of(code)
    return [path.stress for path in language.scan(Poem([lines]).parts(language.standard_lexicon())).paths]


def jumpers_stresses(jumper: Mapping[str, Any], lines: Sequence[str]) -> list[str]:
    rows = jumper["escandir_lista_versos"](list(lines))
    return ["".join("01"[at + 1 in stressed] for at in range(length)) for _, _, length, stressed, *_ in rows]


def meter(rows: Sequence[dict[str, Any]], stresses: Callable[[Sequence[str]], list[str]]) -> tuple[str, list[str]]:
    right, errors, spent = Counter[str](), [], 0.0
    stresses(rows[0]["lines"][:1])  # loading is not timed
    for row in rows:
        start = time.process_time()
        found = stresses(row["lines"])
        spent += time.process_time() - start
        for text, stress, marks in zip(row["lines"], found, row["stress"], strict=True):
            if wanted := (marks or "").replace("+", "1").replace("-", "0"):
                right.update(lines=1, whole=stress == wanted, length=len(stress) == len(wanted))
                errors += [f"{wanted} {stress} {text}"] * (stress != wanted)
    shares = (f"{name} {right[name] / right['lines']:.1%}" for name in ("whole", "length"))
    return f"{right['lines']} lines: {', '.join(shares)}, {right['lines'] / spent:,.0f} a CPU second", errors


def rhyme(rows: Sequence[dict[str, Any]], code: str) -> tuple[str, list[str]]:
    lexicon, counts, errors = language_of(code).standard_lexicon(), Counter[str](), []
    for row in (row for row in rows if row["rhyme"]):
        stanzas = Poem([row["lines"]]).parts(lexicon)
        found, wanted = pairs(components(len(row["lines"]), echoes(stanzas))), pairs(row["rhyme"])
        counts.update(both=len(found & wanted), found=len(found), wanted=len(wanted))
        ends = [line.end_word for line in stanzas[0]]
        wrong = [f"{'-+'[pair in found]}{ends[pair[0]]}/{ends[pair[1]]}" for pair in sorted(found ^ wanted)]
        errors += [f"{row['rhyme']} {' '.join(wrong)}"] * bool(wrong)
    both, found, wanted = counts["both"], counts["found"], counts["wanted"]
    return f"{wanted} pairs: F1 {2 * both / (found + wanted):.3f}, precision {both / found:.3f}", errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--only", default="", help="a pattern for the rows' names")
    parser.add_argument("--errors", type=int, default=0, help="how many to show of each")
    parser.add_argument("--jumper", type=Path)
    args = parser.parse_args()
    trials = [(f"meter {name}", partial(meter, stresses=partial(own_stresses, name[:2]))) for name in METER]
    trials += [(f"rhyme {name}", partial(rhyme, code=name[:2])) for name in RHYME]
    if args.jumper:
        peer = partial(jumpers_stresses, runpy.run_path(args.jumper / "jumper.py"))
        trials += [(f"Jumper's meter {name}", partial(meter, stresses=peer)) for name in METER if name[:2] == "es"]
    for name, measure in (trial for trial in trials if re.search(args.only, trial[0])):
        rows = gold(args.data, name.split()[-1], args.split)
        figures, errors = measure(rows)
        print(f"{name}, {len({row['author'] for row in rows})} poets, {figures}")
        for error in errors[:: max(len(errors) // args.errors, 1)] if args.errors else ():
            print("   ", error)


if __name__ == "__main__":
    main()
