"""Poems in a spreadsheet: a row for each, under a row of headings."""

import csv
from functools import partial
from io import StringIO

from rondel.errors import RondelError, require
from rondel.formats.rows import TEXT_FIELDS, from_row
from rondel.formats.source import Input, Pending


def read(source: Input) -> Pending:
    """The poems are in the column that is headed so, or else in the one whose cells have most lines."""
    delimiter = max(",;\t", key=source.text.partition("\n")[0].count)
    try:
        rows = [row for row in csv.reader(StringIO(source.text, newline=None), delimiter=delimiter) if any(row)]
    except csv.Error as error:
        raise RondelError(f"{source.name} cannot be read as a table: {error}") from error
    heads = [cell.strip().lower() for cell in rows[0]] if rows else []
    breaks = [sum(cell.count("\n") for row in rows for cell in row[at : at + 1]) for at in range(len(heads))]
    named = [heads.index(name) for name in TEXT_FIELDS if name in heads]
    column = max(named or range(len(heads)), key=breaks.__getitem__, default=0)
    problem = f"{source.name} has no column of poems: give each poem one cell, under a heading such as 'poem' or 'text'"
    require(any(breaks[column : column + 1]), problem)
    headed = not any("\n" in cell for cell in rows[0])
    for number, row in list(enumerate(rows, 1))[headed:]:
        found = {"title": dict(zip(heads, row)).get("title"), "text": "".join(row[column : column + 1])}
        yield source.place(f"row {number}"), partial(from_row, found)
