"""The time and peak memory of `rondel analyze` on every poem of the corpora, and on every tenth.

python benchmarks/corpus.py --data DIR
"""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
import time
from itertools import chain, islice
from pathlib import Path

NAMES = ("poems_gutenberg", "poems_standard_ebooks")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    folder = parser.parse_args().data / "poetry"
    print("| Poems | Skipped | Seconds | Largest process, MB |")
    for step in (10, 1):
        with tempfile.TemporaryDirectory() as work:
            corpus, said = Path(work, "poems.jsonl"), Path(work, "said")
            rows = chain.from_iterable(gzip.open(folder / f"{name}.jsonl.gz") for name in NAMES)  # noqa: SIM115
            with corpus.open("wb") as file:
                file.writelines(islice(rows, 0, None, step))
            start, command = time.perf_counter(), [sys.executable, "-m", "rondel", "analyze", corpus, "--json"]
            with said.open("w") as messages:
                process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=messages)
                done, usage = sum(1 for _ in process.stdout), os.wait4(process.pid, 0)[2]
            skipped = said.read_text().count("rondel: ")
            print(f"| {done + skipped:,} | {skipped} | {time.perf_counter() - start:.0f} | {usage.ru_maxrss // 1000} |")


if __name__ == "__main__":
    main()
