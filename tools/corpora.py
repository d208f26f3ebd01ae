"""What the builders of the Spanish and German tables share."""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from rondel.form.model import cut
from rondel.languages import Lexicon, Line
from rondel.languages.schemes import STEPS, contexts


def unlabelled(data: Path, code: str) -> Iterator[list[list[str]]]:
    """The stanzas of each poem of a language's corpus that shares no lines with the gold."""
    with gzip.open(data / "languages" / code / "corpus.jsonl.gz") as file:
        for row in map(json.loads, file):
            if not row.get("overlaps_gold"):
                yield [list(stanza) for stanza in cut(row["lines"], row["stanza_lengths"]) if stanza]


def as_lines(stanzas: list[list[str]], lexicon: Lexicon) -> list[list[Line]]:
    return [[Line(text, lexicon) for text in stanza] for stanza in stanzas]


def scheme_rows(poems: Iterable[list[str]], least: int) -> dict[str, str]:
    """A language's "schemes" table, from the schemes of each poem's stanzas. A context must be seen `least` times."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for schemes in poems:
        # One long poem in an odd stanza should not make that stanza look common.
        for scheme in (scheme for scheme, times in Counter(schemes).items() for _ in range(min(times, 5))):
            for place, step in enumerate(scheme):
                for context in contexts(len(scheme), scheme[:place]):
                    counts[context][step] += 1
    return {key: " ".join(str(row[step]) for step in STEPS) for key, row in counts.items() if row.total() >= least}
