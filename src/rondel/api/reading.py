"""The verbs that read: `analyze`, `check` and `forms`."""

from pathlib import Path
from typing import overload

from rondel.errors import located
from rondel.files import StrPath, refuse_overwriting, write_text
from rondel.form import Form, Report, named_forms, save_form
from rondel.verse.analysis import Analysis, analyze_poem
from rondel.verse.checking import check_poem
from rondel.verse.domain import FORMS, verse_form
from rondel.verse.drawing import to_svg
from rondel.verse.lexicon import load_lexicon
from rondel.verse.reading import PoemSource, read_poem


def analyze(
    piece: PoemSource,
    *,
    solver: str = "auto",
    pronunciations: StrPath | None = None,
    output: StrPath | None = None,
) -> Analysis:
    """Find the form of a poem: a path, a text with line breaks, a list of stanzas, or a Poem.

    `output` saves the form file or, if its name ends in .svg, a drawing.
    """
    lexicon = load_lexicon(pronunciations)
    place, poem = read_poem(piece)
    with located(place):
        analysis = analyze_poem(poem, lexicon, solver)
    if output is not None:
        refuse_overwriting(output, piece, pronunciations)
        save_analysis(analysis, output)
    return analysis


def save_analysis(analysis: Analysis, path: StrPath) -> None:
    if Path(path).suffix.lower() == ".svg":
        write_text(path, to_svg(analysis))
    else:
        save_form(analysis.form, path)


def check(
    piece: PoemSource,
    form: Form | StrPath,
    *,
    meter: str | None = None,
    strict: bool = False,
    pronunciations: StrPath | None = None,
) -> Report:
    """Judge a poem against a form: a name, a scheme, a file or a Form. The report is true if the form holds.

    With `strict`, the licences that poets take (an imperfect rhyme, an extra syllable) are faults too.
    """
    wanted, lexicon = verse_form(form, meter), load_lexicon(pronunciations)
    place, poem = read_poem(piece)
    with located(place):
        return check_poem(poem, wanted, lexicon, strict)


@overload
def forms(name: None = None) -> dict[str, Form]: ...
@overload
def forms(name: Form | StrPath) -> Form: ...
def forms(name: Form | StrPath | None = None) -> dict[str, Form] | Form:
    """All the named forms, or the one that a name, a scheme or a file stands for."""
    return dict(named_forms(FORMS)) if name is None else verse_form(name)
