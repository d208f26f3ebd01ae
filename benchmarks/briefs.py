"""Poems to briefs: write them, make a blind sheet of several writers' poems, and tally the raters' answers.

python benchmarks/briefs.py write development|final POEMS.jsonl [--effort E] [--in-topic] [--every N] [--seed N]
python benchmarks/briefs.py sheet SHEET POEMS.jsonl...
python benchmarks/briefs.py tally SHEET ANSWERS...

Tune only on the development briefs. A row of POEMS.jsonl has `topic`, `facts` and `lines`. If it also has the numbers
of its `faulty` lines, the tally says how well the raters agree with those.
"""

import argparse
import json
import random
import re
import time
from collections import Counter, defaultdict
from pathlib import Path

import rondel

RUBRIC = """Each poem was written to a brief: a topic and some lettered facts. It is to be read out as it stands.
Answer with a row for each poem, in three fields, any of which may be empty:

    12: 3 4 | b | tone

1. The faulty lines. A line is faulty if it is ungrammatical where it stands, makes no sense there, is in a word order
   that nobody would speak, or ends on a word that is there only for the rhyme. Be strict: would the person who asked
   for the poem have to change the line? Being plain or dull is no fault.
2. The facts that the poem does not say truly: left out, changed or reversed. Other words for the same thing are fine.
3. "tone", if the tone does not fit the occasion, or the poem invents a death, an illness or a relative.

A poem with nothing wrong is "12: | |"."""


def write(args: argparse.Namespace) -> None:
    with args.poems.open("w", encoding="utf-8") as file:
        rows = (Path(__file__).parent / "data" / f"briefs-{args.briefs}.txt").read_text("utf-8").splitlines()
        for row in rows[:: args.every]:
            _, shape, topic, *facts = row.split(" | ")
            form, _, meter = shape.partition("; ")
            brief = {"topic": f"{topic}. {' '.join(facts)}"} if args.in_topic else {"topic": topic, "say": facts}
            start = time.perf_counter()
            poem = rondel.poem(**brief, form=form, meter=meter or None, effort=args.effort, seed=args.seed)
            seconds, kept = time.perf_counter() - start, bool(rondel.check(poem, form, meter=meter or None))
            found = {"topic": topic, "facts": facts, "lines": poem.lines, "seconds": seconds, "kept": kept}
            print(json.dumps(found | {"said": poem.to_dict().get("said")}), file=file, flush=True)


def sheet(args: argparse.Namespace) -> None:
    poems = [json.loads(row) | {"system": path.stem} for path in args.poems for row in path.read_bytes().splitlines()]
    random.Random(0).shuffle(poems)
    rows = [RUBRIC]
    for number, poem in enumerate(poems, 1):
        if isinstance(poem["facts"], str):
            poem["facts"] = re.split(r"(?<=\.) ", poem["facts"])
        rows.append(f"\n# {number}. {poem['topic']}")
        rows += [f"({chr(ord('a') + at)}) {fact}" for at, fact in enumerate(poem["facts"])]
        rows += [f"{at:2} {line}" for at, line in enumerate(poem["lines"], 1)]
    args.sheet.write_text("\n".join(rows) + "\n", encoding="utf-8")
    args.sheet.with_suffix(".key.json").write_text(json.dumps(poems), encoding="utf-8")


def tally(args: argparse.Namespace) -> None:
    votes, totals = defaultdict(Counter), defaultdict(Counter)
    for path in args.answers:
        for number, answer in re.findall(r"(?m)^(\d+):(.*)$", path.read_text(encoding="utf-8")):
            votes[int(number)].update({"rated", *answer.replace("|", " ").split()})
    for number, poem in enumerate(json.loads(args.sheet.with_suffix(".key.json").read_bytes()), 1):
        if votes[number].pop("rated", 0) != len(args.answers):
            raise SystemExit(f"poem {number} was not rated once by each rater")
        marks = {mark for mark, count in votes[number].items() if 2 * count > len(args.answers)}
        faulty, total = {int(mark) for mark in marks if mark.isdecimal()}, totals[poem["system"]]
        untrue = [chr(ord("a") + at) in marks for at in range(len(poem["facts"]))]
        total.update(poems=1, usable=not marks, tone="tone" in marks, facts=len(untrue), untrue=sum(untrue))
        total.update(lines=len(poem["lines"]), faulty=len(faulty), last=len(poem["lines"]) in faulty)
        if "faulty" in poem:
            total.update(labelled=len(poem["faulty"]), both=len(faulty & set(poem["faulty"])))
        for said, wrong in zip(poem.get("said") or (), untrue):
            total.update(reported=1, unnoticed=wrong and bool(said["lines"]), alarms=not wrong and not said["lines"])
    for system, n in sorted(totals.items()):
        print(f"{system}: {n['usable']} of {n['poems']} usable; {n['tone']} in the wrong tone")
        print(f"  {n['faulty']} of {n['lines']} lines faulty ({n['faulty'] / n['lines']:.1%}); {n['last']} last lines")
        print(f"  {n['facts'] - n['untrue']} of {n['facts']} facts said truly")
        if n["labelled"]:
            print(f"  of {n['labelled']} lines that were labelled faulty before, the raters listed {n['both']}")
        if n["reported"]:
            print(f"  `said` gave lines for {n['unnoticed']} facts that were not, and none for {n['alarms']} that were")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    one = commands.add_parser("write")
    one.add_argument("briefs", choices=("development", "final"))
    one.add_argument("poems", type=Path)
    one.add_argument("--effort", default="normal")
    one.add_argument("--every", type=int, default=1, help="take one brief in so many")
    one.add_argument("--seed", type=int, default=0)
    one.add_argument("--in-topic", action="store_true", help="put the facts in the topic, as any release takes them")
    one.set_defaults(run=write)
    for run, files in ((sheet, "poems"), (tally, "answers")):
        one = commands.add_parser(run.__name__)
        one.add_argument("sheet", type=Path)
        one.add_argument(files, type=Path, nargs="+")
        one.set_defaults(run=run)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
