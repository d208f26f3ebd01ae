"""Write every named form in turn; count the poems that pass `check`, and their misplaced stresses.

python benchmarks/forms.py POEMS.jsonl --data DIR [--rounds N]

The poems are kept in POEMS.jsonl, and a run that is stopped goes on from there.
"""

import argparse
import json
import time
from itertools import cycle
from pathlib import Path

from topics import FINAL, topics

import rondel
from rondel.languages import Line
from rondel.languages.beats.exact import exact_reading, misplaced
from rondel.languages.en.lexicon import EnglishLexicon
from rondel.languages.meter import parse_meter
from rondel.research.poem_corpus import records
from rondel.verse.domain import forms_in

NAMES = list(forms_in())
LEXICON = EnglishLexicon()


def misplaced_stresses(text: str, meter: str) -> int | None:
    """None for a line that cannot be read exactly in the meter."""
    line = Line(text, LEXICON)
    readings = ((exact_reading(line, pattern), pattern) for pattern in parse_meter(meter).patterns())
    return min((misplaced(line, said, pattern) for said, pattern in readings if said), default=None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("poems", type=Path)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=1)
    args = parser.parse_args()
    path = args.poems
    rows = list(map(json.loads, path.read_text().splitlines())) if path.exists() else []
    tasks = zip(NAMES * args.rounds, cycle(topics(FINAL)))
    for seed, (name, topic) in list(enumerate(tasks))[len(rows) :]:
        start = time.perf_counter()
        poem = rondel.poem(topic, form=name, seed=seed)
        rows.append({"name": name, "title": topic, "stanzas": poem.stanzas, "seconds": time.perf_counter() - start})
        with path.open("a") as file:
            print(json.dumps(rows[-1]), file=file)

    print("| Form | Pass `check --strict` | Misplaced stresses a line |\n|---|---|---|")
    for name in (*NAMES, "all"):
        poems = [(row["stanzas"], rondel.forms(row["name"])) for row in rows if name in (row["name"], "all")]
        passed = sum(rondel.check(stanzas, form, strict=True).ok for stanzas, form in poems)
        counts = [
            misplaced_stresses(text, str(slot.traits["meter"]))
            for stanzas, form in poems
            for text, slot in zip(rondel.Poem(stanzas).lines, form.slots)
            if parse_meter(str(slot.traits["meter"])).foot
        ]
        print(f"| {name} | {passed} of {len(poems)} | {f'{sum(counts) / len(counts):.2f}' if counts else 'no beat'} |")
    print(f"{sum(counts)} in {len(counts)} lines")
    sonnets = (p for p in records(args.data, "poems_standard_ebooks") if p["title"].startswith("Sonnets:"))
    lines = (line for poem in sonnets if "Shakespeare" in poem["author"] for line in rondel.Poem(poem["stanzas"]).lines)
    human = [count for line in lines if (count := misplaced_stresses(line, "iambic-pentameter")) is not None]
    print(f"Shakespeare's sonnets: {sum(human) / len(human):.2f} in the {len(human)} lines that scan exactly")


if __name__ == "__main__":
    main()
