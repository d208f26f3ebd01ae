"""A quatrain on each of 30 famous titles, for a reader to look for lines that are recited.

python benchmarks/recital.py [--effort E]
"""

import argparse

from topics import FAMOUS, topics

import rondel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--effort", default="normal")
    effort = parser.parse_args().effort
    for seed, title in enumerate(topics(FAMOUS)):
        meter = ("iambic-tetrameter", "iambic-pentameter")[seed % 2]
        print(
            f"# {title}", rondel.poem(title, form="ABAB", meter=meter, effort=effort, seed=seed), sep="\n", flush=True
        )


if __name__ == "__main__":
    main()
