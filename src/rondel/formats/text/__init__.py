"""Poems as plain text: among titles, names, numbers, labels and Markdown, as people type them."""

from collections.abc import Sequence
from functools import partial

from rondel.files import without_controls
from rondel.formats.source import Input, Pending
from rondel.formats.text.page import parse_poem
from rondel.verse.poem import Poem


def read(source: Input) -> Pending:
    yield source.place(), partial(parse_poem, source.text, source.gaps)


def write(poems: Sequence[Poem]) -> str:
    """Metaphors are a list, with one to a line."""
    listed = all(poem.form and poem.form.name == "metaphor" for poem in poems)
    return without_controls(("\n" if listed else "\n\n* * *\n\n").join(one.page or str(one) for one in poems) + "\n")
