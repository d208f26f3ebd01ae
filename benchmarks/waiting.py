"""How long a user waits for the command: start-up, a sonnet at each effort, a long poem, and eight poems at once.

python benchmarks/waiting.py [--efforts fast best]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import rondel

# The command, noting when the search takes its first step and its last.
TIMED = """
import json, sys, time
import rondel
from rondel.cli import main

poem, clock = rondel.poem, []
rondel.poem = lambda *args, **options: poem(*args, **options | {"progress": lambda share: clock.append(time.time())})
main(sys.argv[1:])
print(json.dumps([clock[0], clock[-1]]))
"""
SEEDS = 3


def timed(*options: object) -> tuple[float, float, float]:
    """Seconds to the end of the first step, from there to the last, and in all."""
    start = time.time()
    command = [sys.executable, "-c", TIMED, "poem", "a lighthouse in winter", *map(str, options)]
    first, last = json.loads(subprocess.check_output(command).splitlines()[-1])
    return first - start, last - first, time.time() - start


def ten_sonnets() -> rondel.Form:
    """As one poem of 140 lines."""

    def moved(slot: rondel.Slot, by: int) -> rondel.Slot:
        return replace(slot, links=tuple(replace(link, to=link.to + by) for link in slot.links))

    groups = rondel.forms("sonnet").groups
    slots = (tuple(moved(slot, 14 * turn) for slot in group.slots) for turn in range(10) for group in groups)
    return rondel.Form("verse", tuple(map(rondel.Group, slots)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--efforts", nargs="*", default=["fast", "best"], help="besides normal")
    efforts = parser.parse_args().efforts
    for effort in ("normal", *efforts):  # so that the caches are warm
        timed("--form", "A", "--effort", effort, "--seed", 0)
    first, writing, whole = map(fmean, zip(*(timed("--form", "sonnet", "--seed", seed) for seed in range(SEEDS))))
    print(f"A sonnet: {whole:.1f} s, of which {first:.2f} s ({first / whole:.0%}) is start-up", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        rondel.save_form(ten_sonnets(), path := Path(folder, "long.toml"))
        long = timed("--form", path, "--seed", 0)[1]
    print(f"A line of 140 takes {long / 10 / writing:.2f} times a sonnet's", flush=True)
    eight = timed("--form", "sonnet", "--seed", 0, "-n", 8)[2]
    print(f"Eight sonnets: {eight:.1f} s, {eight / whole:.1f} times one", flush=True)
    for effort in efforts:
        print(
            f"A sonnet at {effort}: {timed('--form', 'sonnet', '--effort', effort, '--seed', 0)[2]:.1f} s", flush=True
        )


if __name__ == "__main__":
    main()
