"""Allison Parrish's Gutenberg Poetry Corpus, which has a row for each line and does not say where poems end."""

from collections.abc import Iterable, Iterator
from typing import Any

from rondel.verse.poem import MAX_LINE

FEWEST, MOST = 8, 20  # lines in a passage


def is_gutenberg(row: Any) -> bool:
    return _line(row) is not None


def passages(rows: Iterable[Any]) -> Iterator[list[str]]:
    """Runs of lines from one book, each from the end of a sentence to the end of a later one."""
    book, lines, begun = "", list[str](), True
    for found in map(_line, rows):
        if found is None or found[0] != book:
            book, lines, begun = found[0] if found else "", [], True
        if found:
            lines.append(found[1])
            ends = found[1].rstrip("\"'”’) ").endswith((".", "!", "?"))
            if ends and begun and len(lines) >= FEWEST:
                yield lines
            if (ends and (len(lines) >= FEWEST or not begun)) or len(lines) == MOST:
                lines, begun = [], ends


def _line(row: Any) -> tuple[str, str] | None:
    try:
        book, text = str(row["gid"]), row["s"].strip()
    except (TypeError, KeyError, AttributeError):
        return None
    return (book, text) if 0 < len(text) <= MAX_LINE else None
