"""Read poems from a text file, from JSON Lines, or from a string."""

import json
import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from rondel.errors import RondelError, Skip, tried
from rondel.files import StrPath, read_text
from rondel.form.file import form_of_row
from rondel.formats.text import parse_poem
from rondel.verse.poem import Poem

# A poem, its stanzas, its text (a string with a line break in it), or the path of its file.
PoemSource = Poem | Sequence[Sequence[str]] | StrPath


def read_poems(
    source: PoemSource, gaps: bool = False, skip: Skip | None = None, text: str = ""
) -> Iterator[tuple[str, Poem]]:
    """Each poem, after the words that place it in a message. `skip` is told of bad rows, which otherwise raise.

    `text` is the content of the file, if that has been read already.
    """
    if isinstance(source, Poem):
        yield "", source
    elif not isinstance(source, str | os.PathLike):
        yield "", _from_row({"stanzas": [s if isinstance(s, str) else list(s) for s in source]})
    elif isinstance(source, str) and ("\n" in source or (gaps and "___" in source.split())):
        yield "", parse_poem(source, gaps)
    else:
        text = text or read_text(source)
        rows = Path(source).suffix.lower() in (".jsonl", ".json") or text.lstrip().startswith('{"')
        if not rows:
            yield from tried(f"{source}: ", partial(parse_poem, text, gaps), skip)
        for number, row in enumerate(text.split("\n"), 1) if rows else ():
            yield from tried(f"{source}, row {number}: ", partial(from_json, row), skip) if row.strip() else ()


def read_poem(source: PoemSource, gaps: bool = False) -> tuple[str, Poem]:
    """The one poem in `source`."""
    first, *others = read_poems(source, gaps)
    if others:
        raise RondelError(f"{source} holds {len(others) + 1} poems, and only one can be used here")
    return first


def from_json(text: str) -> Poem:
    try:
        row = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise RondelError("not valid JSON; JSON Lines has one object to a line") from error
    return _from_row(row)


def _from_row(row: object) -> Poem:
    stanzas = row.get("stanzas") if isinstance(row, dict) else None
    if not isinstance(row, dict) or not isinstance(stanzas, list) or not all(map(_strings, stanzas)):
        raise RondelError('a poem must be given as {"stanzas": [["a line", ...], ...]}')
    title, labels = row.get("title"), row.get("labels", [])
    kept = [stanza for stanza in stanzas if stanza]
    labelled = _strings(labels) and len(labels) == len(kept)
    return Poem(kept, title if isinstance(title, str) else "", tuple(labels) if labelled else (), form_of_row(row))


def _strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
