"""The public corpora, read from a folder that the caller names."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rondel.formats.json_lines import read_rows

VERSE = ("poems_gutenberg", "poems_standard_ebooks", "lyrics")


def records(data: Path, *names: str) -> Iterator[dict[str, Any]]:
    return (row for name in names for _, row in read_rows(data / "poetry" / f"{name}.jsonl.gz"))


def training_poems(data: Path) -> Iterator[list[list[str]]]:
    """The stanzas of each poem that may go into shipped weights and shares no lines with a gold set."""
    return (record["stanzas"] for record in records(data, *VERSE) if not record["overlaps_gold"])
