"""Estimate how often plain, present-day Spanish and German verse would rhyme on each word.

The unlabelled verse is old, and a list of present-day words knows nothing of rhyme. So a word gets the geometric mean
of how often it ends both a line and a sentence of the one, and how often it occurs in the other.

python -m tools.plain_rhymes --data DIR
"""

import argparse
from collections import Counter
from math import sqrt
from pathlib import Path

from rondel.languages.de.diction import diction as german
from rondel.languages.es.diction import diction as spanish
from rondel.languages.listed.diction import ListedDiction
from rondel.verse.writer.punctuation import STOPS
from tools.corpora import unlabelled

TOTAL = 20_000  # rhymes that the counts are of
COMMONEST = 5000  # occurrences, beyond which a word is a small one, and no likelier to be rhymed on


def rows(diction: ListedDiction, data: Path) -> dict[str, int]:
    lines = (
        line for poem in unlabelled(data, diction.code) for stanza in poem for line in stanza if line.endswith(STOPS)
    )
    ends = Counter(word.key for line in lines for word in diction.language.split_words(line)[-1:])
    fit = {key: one.uses for key, one in diction.by_key.items() if one.rime and key not in diction.NEVER_LAST}
    shares = {key: sqrt(ends[key] * min(uses, COMMONEST)) for key, uses in fit.items()}
    scale = TOTAL / sum(shares.values())
    return {key: count for key, share in shares.items() if (count := round(share * scale))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    args = parser.parse_args()
    for diction in (spanish, german):
        diction.TABLES.save_table("plain_rhymes", rows(diction, args.data))


if __name__ == "__main__":
    main()
