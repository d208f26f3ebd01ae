"""The public corpora, read from a folder that the caller names."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

VERSE = ("poems_gutenberg", "poems_standard_ebooks", "lyrics")


def records(data: Path, *names: str) -> Iterator[dict[str, Any]]:
    for name in names:
        with gzip.open(data / "poetry" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as rows:
            yield from map(json.loads, rows)


def training_poems(data: Path) -> Iterator[list[list[str]]]:
    """The stanzas of each poem that may go into shipped weights and shares no lines with a gold set."""
    return (record["stanzas"] for record in records(data, *VERSE) if not record["overlaps_gold"])
