"""The verb that finds the form of a poem or a tune: `analyze`."""

from dataclasses import replace
from typing import overload

from rondel.api.options import files_among
from rondel.errors import located
from rondel.files import StrPath
from rondel.form import Form
from rondel.formats import Output, Piece, PieceSource, one_piece
from rondel.languages import Lexicons
from rondel.music.analysis import TuneAnalysis, analyze_tune
from rondel.music.tune import Tune
from rondel.verse.analysis import Analysis, analyze_poem
from rondel.verse.poem import Poem


@overload
def analyze(
    piece: Tune,
    *,
    solver: str = ...,
    track: str | int | None = ...,
    output: StrPath | None = ...,
    prototypes: bool = ...,
) -> TuneAnalysis: ...
@overload
def analyze(
    piece: Poem, *, solver: str = ..., language: str | None = ..., accent: str | None = ...,
    pronunciations: StrPath | None = ..., output: StrPath | None = ...,
) -> Analysis: ...  # fmt: skip
@overload
def analyze(
    piece: PieceSource, *, solver: str = ..., track: str | int | None = ..., pronunciations: StrPath | None = ...,
    language: str | None = ..., accent: str | None = ..., output: StrPath | None = ..., prototypes: bool = ...,
) -> Analysis | TuneAnalysis: ...  # fmt: skip
def analyze(
    piece: PieceSource,
    *,
    solver: str = "auto",
    track: str | int | None = None,
    language: str | None = None,
    accent: str | None = None,
    pronunciations: StrPath | None = None,
    output: StrPath | None = None,
    prototypes: bool = False,
) -> Analysis | TuneAnalysis:
    """Find the form of a poem or a tune: a text, the `Path` of a file, a list of stanzas, a Poem or a Tune.

    `output` saves the form file or, if its name ends in .svg, a drawing. A tune can be saved in any of its formats,
    and its form with its `prototypes`. A poem's `language` is "en", "es" or "de", and by default is detected.
    """
    if output is not None:
        Output(output, TuneAnalysis, Analysis, Form, inputs=(*files_among(piece), pronunciations))  # before any reading
    place, found = one_piece(piece, None, track)
    saved = None if output is None else Output(output, TuneAnalysis if isinstance(found, Tune) else Analysis, Form)
    analysis = analyze_piece(place, found, Lexicons.asked(language, accent, pronunciations), solver)
    if saved:
        saved.save([_as(saved.kind, analysis, prototypes)])
    return analysis


def analyze_piece(place: str, piece: Piece, lexicons: Lexicons, solver: str) -> Analysis | TuneAnalysis:
    with located(place):
        if isinstance(piece, Tune):
            return analyze_tune(piece, solver)
        return analyze_poem(piece, piece.lexicon(lexicons), solver)


def _as(kind: type, analysis: Analysis | TuneAnalysis, prototypes: bool) -> Analysis | TuneAnalysis | Form:
    if isinstance(analysis, Analysis):
        return analysis.form if kind is Form else analysis
    from rondel.music.writer.loosen import loosened

    form = loosened(analysis.form_with_prototypes()) if prototypes else analysis.form
    return replace(analysis, form=form) if kind is TuneAnalysis else form
