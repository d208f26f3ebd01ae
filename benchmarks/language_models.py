"""How well some models know Spanish and German: bits a letter on today's prose, and on verse.

python benchmarks/language_models.py --data DIR MODEL...
"""

import argparse
import gzip
import json
from math import log
from pathlib import Path

from rondel.models.chances import log_chances
from rondel.models.load import load_model

STANZAS = 16


def texts(data: Path, code: str) -> dict[str, list[str]]:
    briefs = (Path(__file__).parent / "data" / f"briefs-{code}-development.txt").read_text("utf-8").splitlines()
    with gzip.open(data / "languages" / code / "corpus.jsonl.gz") as file:
        poems = [json.loads(row)["lines"] for row in file]
    verse = ["\n".join(lines[:4]) for lines in poems[:: len(poems) // STANZAS][:STANZAS]]
    return {"prose": [" ".join(row.split(" | ")[3:]) for row in briefs], "verse": verse}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("models", nargs="+")
    args = parser.parse_args()
    sets = {f"{code} {kind}": own for code in ("es", "de") for kind, own in texts(args.data, code).items()}
    for name in args.models:
        model = load_model(name)
        bits = {
            key: -sum(log_chances(model, "* * *\n\n", own)) / log(2) / len("".join(own)) for key, own in sets.items()
        }
        print(name, ", ".join(f"{key} {value:.2f}" for key, value in bits.items()), flush=True)


if __name__ == "__main__":
    main()
