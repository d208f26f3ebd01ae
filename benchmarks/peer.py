"""Time `rondel analyze` and prosodic on the three gold meter sets, each as one process from its start.

python benchmarks/peer.py --data DIR --prosodic PYTHON

PYTHON is that of another environment, which has prosodic 3.10, eSpeak and NLTK's punkt.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rondel.research.poem_corpus import records

PROSODIC = """
import json, sys, prosodic
for row in open(sys.argv[1]):
    text = prosodic.Text("\\n\\n".join(map("\\n".join, json.loads(row)["stanzas"])))
    text.parse()
    print([line.best_parse and line.best_parse.meter_str for line in text.lines])
"""


def seconds(command: list[str], home: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"HOME": home})
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--prosodic", required=True)
    args = parser.parse_args()
    poems = list(records(args.data, "gold_meter_litlab", "gold_meter_epg64", "gold_meter_4b4v"))
    with tempfile.TemporaryDirectory() as home:  # so that prosodic has no results saved from an earlier run
        path = Path(home, "poems.jsonl")
        path.write_text("".join(json.dumps({"stanzas": poem["stanzas"]}) + "\n" for poem in poems))
        ours = seconds([sys.executable, "-m", "rondel", "analyze", str(path), "--json"], home)
        theirs = seconds([args.prosodic, "-c", PROSODIC, str(path)], home)
    lines = sum(len(stanza) for poem in poems for stanza in poem["stanzas"])
    print(f"{lines} lines: Rondel {ours:.2f} s, prosodic {theirs:.1f} s, {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    main()
