"""Read whatever a source holds: poems or tunes, one or many."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import Any, TypeVar, overload

from rondel.errors import RondelError, Skip, require, tried
from rondel.files import printable
from rondel.formats import abc
from rondel.formats.rows import from_row
from rondel.formats.source import Input, Pending, Piece
from rondel.formats.table import ABC, BY_SUFFIX, JSON, READABLE, TEXT
from rondel.formats.text.page import parse_poem
from rondel.music.tune import Tune
from rondel.parallel import Progress
from rondel.songs.song import Song
from rondel.style import CONTENTS, MANIFEST
from rondel.verse.poem import Poem

# A piece itself, a poem's stanzas, a text, or a file. A `str` is never a file, so a visitor's text cannot name one.
PieceSource = Poem | Tune | Song | Sequence[Sequence[str]] | str | os.PathLike[str]
Found = tuple[str, Piece]  # a piece, after the words that place it in a message
Kind = TypeVar("Kind", bound=Piece)

TOLD = 8  # of the rows that are set aside
NOT_PIECES = re.compile(rf"(?i)\.|(readme|licen[cs]e|copying|sources)(\.\w+)?$|({CONTENTS.pattern}|{MANIFEST})$")
BETWEEN_POEMS = re.compile(r"\n[^\S\n]*\n\* \* \*[^\S\n]*\n[^\S\n]*\n")  # as `rondel poem -n` prints them


def pieces(
    source: PieceSource, *, track: str | int | None = None, skip: Skip | None = None, progress: Progress | None = None
) -> Iterator[Found]:
    """Each poem or tune of a collection, after the words that place it in a message. A file is given as a `Path`.

    `skip` is told of each broken piece, which otherwise raises. JSON Lines are read as they are wanted, and `progress`
    is told the share that has been.
    """
    return _read(_pending(source, track=track, progress=progress), skip)


@overload
def one_piece(source: PieceSource, kind: None = None, track: str | int | None = None, gaps: bool = False) -> Found: ...
@overload
def one_piece(
    source: PieceSource, kind: type[Kind], track: str | int | None = None, gaps: bool = False
) -> tuple[str, Kind]: ...
def one_piece(
    source: PieceSource, kind: type | None = None, track: str | int | None = None, gaps: bool = False
) -> Found:
    """The one piece in `source`, which must be of that `kind`. A draft may have `gaps`."""
    pending = _pending(source, kind=kind, track=track, gaps=gaps)
    ((place, piece),) = tried(*next(pending), None)
    name = source if isinstance(source, os.PathLike) else "this"
    require(not next(pending, None), f"{name} holds several pieces, and only one can be used here; copy it to a file")
    if kind and not isinstance(piece, kind):
        raise RondelError(f"{name} is a {type(piece).__name__.lower()}, where a {kind.__name__.lower()} is needed")
    if not isinstance(source, Poem | Tune):
        tell_set_aside(place, piece)
    return place, piece


def tell_set_aside(place: str, piece: Piece) -> None:
    """What was not taken for verse, or what had to be guessed of a tune."""
    if isinstance(piece, Tune):
        if piece.score and piece.score.guessed:
            logging.getLogger(__name__).info("%sGuessed: %s.", place, printable("; ".join(piece.score.guessed[:TOLD])))
        return
    for what, found in (("Set aside, as not verse", piece.set_aside), ("Joined to the line above", piece.turned)):
        if rows := list(dict.fromkeys(found)):
            listed = "; ".join(shorten(row, 40, placeholder="...") for row in rows[:TOLD])
            more = f"; and {len(rows) - TOLD} more" * (len(rows) > TOLD)
            logging.getLogger(__name__).info("%s%s: %s%s", place, what, listed, more)


def in_path(
    path: Path, skip: Skip, track: str | int | None = None, progress: Progress | None = None
) -> Iterator[Found]:
    """The pieces of a file, or of a folder's files. A text may have several poems, as `rondel poem -n` prints them."""
    if not os.path.isdir(path):
        yield from _read(_of_input(Input(path, track=track, progress=progress), several=True), skip)
        return
    paths = files_in(path, (*READABLE, ""))
    require(bool(paths), f"there are no poems or tunes in {path}")
    for number, one in enumerate(paths):
        if progress:
            progress(number / len(paths))
        try:
            yield from in_path(one, skip, track)
        except RondelError as error:
            skip(error)


def files_in(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    """Those that look as if they hold pieces."""
    found = (path for path in sorted(folder.rglob("*")) if path.suffix.lower() in suffixes and path.is_file())
    return [path for path in found if not any(map(NOT_PIECES.match, path.relative_to(folder).parts))]


def _read(pending: Pending, skip: Skip | None) -> Iterator[Found]:
    return (found for place, read in pending for found in tried(place, read, skip))


def _pending(source: PieceSource, **options: Any) -> Pending:
    if isinstance(source, Poem | Tune | Song):
        piece = source if not isinstance(source, Song) else source.poem if options.get("kind") is Poem else source.tune
        return iter([("", lambda: piece)])
    if isinstance(source, os.PathLike):
        return _of_input(Input(Path(source), **options))
    if not isinstance(source, str):
        return iter([("", partial(from_row, {"stanzas": [s if isinstance(s, str) else list(s) for s in source]}))])
    if "\n" not in source and source.lower().endswith(READABLE):
        logging.getLogger(__name__).warning("%r is read as text. To read the file, pass a Path.", source[-80:])
    return _of_input(Input(source, **options))


def _of_input(source: Input, several: bool = False) -> Pending:
    """The suffix tells the format. A text, or a file whose suffix says no more than that, is told by its content."""
    found = BY_SUFFIX.get(source.content.suffix.lower(), TEXT) if isinstance(source.content, Path) else TEXT
    if found is TEXT or not found.read:
        text = source.text
        found = (
            JSON
            if re.match(r'\s*(\[\s*)?\{\s*"', text)
            else ABC
            if source.kind is Tune or abc.looks_like(text)
            else TEXT
        )
        if found is TEXT and several and len(texts := BETWEEN_POEMS.split(text)) > 1:
            return ((source.place(f"poem {n}"), partial(parse_poem, one)) for n, one in enumerate(texts, 1))
    assert found.read
    return found.read(source)
