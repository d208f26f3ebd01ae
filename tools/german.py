"""Learn from unlabelled German verse how poets place each common word against the beat, and their schemes.

python -m tools.german --data DIR
"""

import argparse
from pathlib import Path

from rondel.languages.de import standard_lexicon
from rondel.languages.de.rhymes import EAR
from rondel.languages.de.tables import TABLES
from rondel.languages.schemes import hear_schemes
from tools.beats import learn_beats
from tools.corpora import as_lines, scheme_rows, unlabelled

LEAST = 25  # sightings of a word for it to get a row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    poems = list(unlabelled(args.data, "de"))
    learn_beats(poems, "de", args.rounds, LEAST)
    TABLES.save_table("schemes", {})
    schemes = [hear_schemes(as_lines(poem, standard_lexicon()), EAR) for poem in poems]
    TABLES.save_table("schemes", scheme_rows(schemes, 12))


if __name__ == "__main__":
    main()
