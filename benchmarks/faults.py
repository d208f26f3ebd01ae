"""Blind labels of faulty lines: a sheet of several writers' poems, shuffled, and the tally of the judges' answers.

python benchmarks/faults.py sheet SHEET POEMS.jsonl... [--count N]
python benchmarks/faults.py tally SHEET ANSWERS...

An answers file has a row for each poem, with its faulty lines: "12: 3 8", or "13:" if it has none.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from pathlib import Path

TASK = """List each line that is ungrammatical where it stands, or whose last word is tacked on for the rhyme and
makes no sense there. Do not list a line merely for being dull, odd, old-fashioned or off the topic."""


def sheet(args: argparse.Namespace) -> None:
    """A line that comes again is labelled once."""
    poems = [
        (path.stem, json.loads(row)) for path in args.poems for row in path.read_bytes().splitlines()[: args.count]
    ]
    random.Random(0).shuffle(poems)
    rows, key = [TASK], []
    for number, (system, poem) in enumerate(poems, 1):
        rows.append(f"\n# {number}")
        seen = set()
        for line in (line for stanza in poem["stanzas"] for line in stanza):
            words = line.rstrip(",;:.!?—")
            rows.append(f"   {line}" if words in seen else f"{len(seen) + 1:2} {line}")
            seen.add(words)
        key.append([system, len(seen)])
    args.sheet.write_text("\n".join(rows) + "\n", encoding="utf-8")
    args.sheet.with_suffix(".key.json").write_text(json.dumps(key), encoding="utf-8")


def tally(args: argparse.Namespace) -> None:
    key, votes = json.loads(args.sheet.with_suffix(".key.json").read_bytes()), defaultdict(Counter)
    for path in args.answers:
        answers = dict(row.split(":") for row in path.read_text(encoding="utf-8").splitlines() if row.strip())
        for number in range(1, len(key) + 1):
            votes[number].update(set(answers[str(number)].split()))
    faulty, lines = Counter(), Counter()
    for number, (system, count) in enumerate(key, 1):
        faulty[system] += sum(2 * listed > len(args.answers) for listed in votes[number].values())
        lines[system] += count
    for system, count in sorted(lines.items()):
        print(f"{system}: a majority listed {faulty[system]} of {count} lines, {faulty[system] / count:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for run, files in ((sheet, "poems"), (tally, "answers")):
        one = commands.add_parser(run.__name__)
        one.add_argument("sheet", type=Path)
        one.add_argument(files, type=Path, nargs="+")
        one.set_defaults(run=run)
    commands.choices["sheet"].add_argument("--count", type=int, help="of each writer's poems")
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
