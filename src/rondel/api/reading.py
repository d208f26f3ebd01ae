"""The verbs that read poems and tunes alike: `analyze`, `check` and `forms`."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import overload

from rondel.api.tunes import save
from rondel.errors import RondelError, Skip, located, require, tried
from rondel.files import StrPath, read_text, refuse_overwriting, stream_rows, write_text
from rondel.form import Form, Report, load_form, named_forms, save_form
from rondel.form.check import check as check_parts
from rondel.form.model import cut
from rondel.form.named import looks_like_file, plain_name
from rondel.melody import domain as melody
from rondel.melody.analysis import TuneAnalysis, analyze_tune
from rondel.melody.files import READABLE, WRITABLE, read_tunes
from rondel.melody.files.rows import from_row
from rondel.melody.phrases import melody_form
from rondel.melody.tune import Tune
from rondel.training.gutenberg import is_gutenberg, passages
from rondel.verse import domain as verse
from rondel.verse.analysis import Analysis, analyze_poem
from rondel.verse.checking import check_poem
from rondel.verse.drawing import to_svg
from rondel.verse.lexicon import Lexicon, load_lexicon
from rondel.verse.poem import Poem
from rondel.verse.reading import PoemSource, from_json, read_poems

Source = PoemSource | Tune
Piece = Poem | Tune
ROWS = (".jsonl", ".ndjson", ".json", ".gz")


def pieces(
    source: Source, *, track: str | int | None = None, skip: Skip | None = None, text: str = "",
    progress: Callable[[float], None] | None = None,
) -> Iterator[tuple[str, Piece]]:  # fmt: skip
    """Each poem or tune in a file, after the words that place it in a message. JSON Lines are read as they are wanted.

    `skip` is told of each broken piece of a collection, which otherwise raises. `text` is the file's content, if that
    has been read already. `progress` is told the share of a JSON Lines file that has been read.
    """
    if isinstance(source, Tune):
        return read_tunes(source)
    if not isinstance(source, str | os.PathLike):
        return read_poems(source, skip=skip)
    inline = isinstance(source, str) and "\n" in source
    if not inline and Path(source).suffix.lower() in READABLE:
        return read_tunes(source, track, skip=skip)
    if not inline and not text and Path(source).suffix.lower() in ROWS and os.path.isfile(source):  # noqa: PTH113
        return _rows(Path(source), skip, progress)
    text = str(source) if inline else text or read_text(source)  # only once, as it may be a pipe
    if is_music(text.lstrip()):
        return read_tunes(source, track, skip=skip, text=text)
    return read_poems(source, skip=skip, text=text)


def _rows(path: Path, skip: Skip | None, progress: Callable[[float], None] | None) -> Iterator[tuple[str, Piece]]:
    rows = ((number, row) for number, row in enumerate(stream_rows(path, progress), 1) if row.strip())
    if (first := next(rows, None)) is None:
        raise RondelError(f"{path} is empty")
    if is_gutenberg(first[1]):
        found = passages(row for _, row in chain([first], rows))
        yield from ((f"{path}, passage {number}: ", poem) for number, poem in enumerate(found, 1))
        return
    for number, row in chain([first], rows):
        yield from tried(f"{path}, row {number}: ", partial(_from_row, row), skip)


def _from_row(row: str) -> Piece:
    require(not re.search("[\udc80-\udcff]", row), "it is not in the encoding of the rows before it")
    return from_row(row) if is_music(row.lstrip()) else from_json(row)


def is_music(text: str) -> bool:
    if text.startswith("{"):
        return '"notes": [[' in text.partition("\n")[0].replace('":[[', '": [[')
    return "K:" in text and bool(
        re.search(r"(?m)^[ \t]*K: ?[A-G]", text) and re.search(r"(?m)^[ \t]*[XML]: ?[\dC]", text)
    )


def one_piece(source: Source, track: str | int | None) -> tuple[str, Piece]:
    found = pieces(source, track=track)
    first = next(found)
    require(next(found, None) is None, f"{source} holds several pieces, and only one can be used here")
    return first


@overload
def analyze(
    piece: Tune, *, solver: str = ..., track: str | int | None = ..., output: StrPath | None = ...
) -> TuneAnalysis: ...
@overload
def analyze(
    piece: Poem, *, solver: str = ..., pronunciations: StrPath | None = ..., output: StrPath | None = ...
) -> Analysis: ...
@overload
def analyze(
    piece: Source, *, solver: str = ..., track: str | int | None = ..., pronunciations: StrPath | None = ...,
    output: StrPath | None = ...,
) -> Analysis | TuneAnalysis: ...  # fmt: skip
def analyze(
    piece: Source,
    *,
    solver: str = "auto",
    track: str | int | None = None,
    pronunciations: StrPath | None = None,
    output: StrPath | None = None,
) -> Analysis | TuneAnalysis:
    """Find the form of a poem or a tune: a path, a text with line breaks, a list of stanzas, a Poem or a Tune.

    `output` saves the form file or, if its name ends in .svg, a drawing. A tune can be saved in any of its formats.
    """
    if output is not None:
        refuse_overwriting(output, piece, pronunciations)
    analysis = analyze_piece(*one_piece(piece, track), load_lexicon(pronunciations), solver)
    if output is not None:
        save_analysis(analysis, output)
    return analysis


def analyze_piece(place: str, piece: Piece, lexicon: Lexicon, solver: str) -> Analysis | TuneAnalysis:
    with located(place):
        return analyze_tune(piece, solver) if isinstance(piece, Tune) else analyze_poem(piece, lexicon, solver)


def save_analysis(analysis: Analysis | TuneAnalysis, path: StrPath, prototypes: bool = False) -> None:
    suffix = Path(path).suffix.lower()
    if isinstance(analysis, Analysis):
        write_text(path, to_svg(analysis)) if suffix == ".svg" else save_form(analysis.form, path)
    elif suffix in WRITABLE:
        save([replace(analysis.tune, form=analysis.form)], path)
    else:
        from rondel.melody.writer.loosen import loosened

        save_form(loosened(analysis.form_with_prototypes()) if prototypes else analysis.form, path)


def check(
    piece: Source,
    form: Form | StrPath,
    *,
    meter: str | None = None,
    time: str | None = None,
    strict: bool = False,
    track: str | int | None = None,
    pronunciations: StrPath | None = None,
) -> Report:
    """Judge a poem or a tune against a name, a scheme, a file or a Form. The report is true if the form holds.

    `meter` replaces a poem's meters, and `time` a tune's time. With `strict`, the licences that writers
    take (an imperfect rhyme, a phrase that runs on) are faults too.
    """
    return check_piece(*one_piece(piece, track), form, meter or time, strict, load_lexicon(pronunciations))


def check_piece(
    place: str, piece: Piece, form: Form | StrPath, meter: str | None, strict: bool, lexicon: Lexicon
) -> Report:
    if isinstance(piece, Poem):
        wanted = verse.verse_form(form, meter)
        with located(place):
            return check_poem(piece, wanted, lexicon, strict)
    wanted = melody_form(form, time=meter)
    if len(piece.bars) % len(wanted.groups) == 0 and len(piece.bars) >= 2 * len(wanted.groups):
        wanted = melody_form(form, len(piece.bars), time=meter)  # phrases may be of any one length
    phrases = cut(piece.bars, wanted.shape) if len(piece.bars) == len(wanted) else [piece.bars]
    return check_parts(phrases, wanted, melody.MELODY, strict)


@overload
def forms(name: None = None) -> dict[str, Form]: ...
@overload
def forms(name: Form | StrPath) -> Form: ...
def forms(name: Form | StrPath | None = None) -> dict[str, Form] | Form:
    """All the named forms, or the one that a name, a rhyme scheme or a file stands for."""
    if name is None:
        return {**named_forms(verse.FORMS), **named_forms(melody.FORMS)}
    if isinstance(name, str) and (plain_name(name) in named_forms(melody.FORMS) or "'" in name):
        return melody_form(name)
    if not isinstance(name, Form) and (not isinstance(name, str) or (looks_like_file(name) and name not in forms())):
        name = load_form(name)
    return melody_form(name) if isinstance(name, Form) and name.domain == "melody" else verse.verse_form(name)
