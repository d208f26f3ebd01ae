"""Hash the lines of the corpora and the anthology, which the writer may not copy.

python -m tools.known_lines --data DIR
"""

import argparse
from itertools import chain
from pathlib import Path

from rondel.languages.en.anthology import anthology
from rondel.languages.en.known_lines import save_known
from rondel.languages.en.prompts import VOICES
from rondel.languages.en.tables import table
from rondel.languages.en.words import split_words
from rondel.research.poem_corpus import VERSE, records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    theirs = (record["stanzas"] for record in records(parser.parse_args().data, *VERSE, "forms"))
    ours = (stanzas for voice in VOICES for _, stanzas in anthology(voice))
    lines = ([word.key for word in split_words(line)] for poem in chain(theirs, ours) for line in chain(*poem))
    writable = {word.lower() for word in table("words")}
    save_known(keys for keys in lines if len(keys) > 1 and writable.issuperset(keys))


if __name__ == "__main__":
    main()
