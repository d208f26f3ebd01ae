"""The verbs that read poems and tunes alike: `analyze`, `check` and `forms`."""

from dataclasses import replace
from pathlib import Path
from typing import overload

from rondel.api.pieces import Piece, Source, one_piece
from rondel.api.tunes import save
from rondel.errors import located, require
from rondel.files import StrPath, refuse_overwriting, write_text
from rondel.form import Form, Report, load_form, named_forms, save_form
from rondel.form.check import check as check_parts
from rondel.form.model import cut
from rondel.form.named import looks_like_file, plain_name
from rondel.formats import READABLE, WRITABLE
from rondel.formats.svg_poem import to_svg
from rondel.languages.en.lexicon import Lexicon, load_lexicon
from rondel.music import domain as melody
from rondel.music.analysis import TuneAnalysis, analyze_tune
from rondel.music.phrases import melody_form
from rondel.music.tune import Tune
from rondel.verse import domain as verse
from rondel.verse.analysis import Analysis, analyze_poem
from rondel.verse.checking import check_poem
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
    piece: Poem, *, solver: str = ..., pronunciations: StrPath | None = ..., output: StrPath | None = ...
) -> Analysis: ...
@overload
def analyze(
    piece: Source, *, solver: str = ..., track: str | int | None = ..., pronunciations: StrPath | None = ...,
    output: StrPath | None = ..., prototypes: bool = ...,
) -> Analysis | TuneAnalysis: ...  # fmt: skip
def analyze(
    piece: Source,
    *,
    solver: str = "auto",
    track: str | int | None = None,
    pronunciations: StrPath | None = None,
    output: StrPath | None = None,
    prototypes: bool = False,
) -> Analysis | TuneAnalysis:
    """Find the form of a poem or a tune: a path, a text with line breaks, a list of stanzas, a Poem or a Tune.

    `output` saves the form file or, if its name ends in .svg, a drawing. A tune can be saved in any of its formats,
    and its form with its `prototypes`.
    """
    if output is not None:
        refuse_overwriting(output, piece, pronunciations)
    analysis = analyze_piece(*one_piece(piece, track), load_lexicon(pronunciations), solver)
    if output is not None:
        save_analysis(analysis, output, prototypes)
    return analysis


def analyze_piece(place: str, piece: Piece, lexicon: Lexicon, solver: str) -> Analysis | TuneAnalysis:
    with located(place):
        return analyze_tune(piece, solver) if isinstance(piece, Tune) else analyze_poem(piece, lexicon, solver)


def save_analysis(analysis: Analysis | TuneAnalysis, path: StrPath, prototypes: bool = False) -> None:
    suffix = Path(path).suffix.lower()
    if isinstance(analysis, Analysis):
        require(suffix not in READABLE, f"a poem cannot be saved as {suffix}; `rondel song --words` sets one to music")
        write_text(path, to_svg(analysis)) if suffix == ".svg" else save_form(analysis.form, path)
    elif suffix in WRITABLE:
        save([replace(analysis.tune, form=analysis.form)], path)
    else:
        from rondel.music.writer.loosen import loosened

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
    return check_piece(*one_piece(piece, track), form, meter, time, strict, load_lexicon(pronunciations))


def check_piece(
    place: str, piece: Piece, form: Form | StrPath, meter: str | None, time: str | None, strict: bool, lexicon: Lexicon
) -> Report:
    if isinstance(piece, Poem):
        require(time is None, "--time is for a tune; a poem has a --meter")
        wanted = verse.verse_form(form, meter)
        with located(place):
            return check_poem(piece, wanted, lexicon, strict)
    wanted = melody_form(form, time=meter or time)
    if len(piece.bars) % len(wanted.groups) == 0 and len(piece.bars) >= 2 * len(wanted.groups):
        wanted = melody_form(form, len(piece.bars), time=meter or time)  # phrases may be of any one length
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
