"""The verbs that read: `analyze`, `check` and `forms`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import overload

from rondel.errors import RondelError
from rondel.files import StrPath, write_text
from rondel.form import Form, Report, named_forms, save_form
from rondel.verse.analysis import Analysis, analyze_poem
from rondel.verse.checking import check_poem
from rondel.verse.domain import FORMS, verse_form
from rondel.verse.drawing import to_svg
from rondel.verse.lexicon import load_lexicon
from rondel.verse.reading import PoemSource, read_poem


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put the name of the input before any error about it."""
    try:
        yield
    except RondelError as error:
        raise RondelError(f"{place}{error}") from error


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


def refuse_overwriting(output: StrPath, *inputs: object) -> None:
    """Fail before any work is done if `output` cannot be written, or is one of the inputs."""
    target = Path(output)
    try:
        if target.is_dir() or not target.parent.is_dir():
            raise RondelError(
                f"cannot write {output}: {'it is a' if target.is_dir() else 'there is no such'} folder"
            )
        names = [Path(name) for name in inputs if isinstance(name, str | Path) and "\n" not in str(name)]
        if target.is_file() and any(name.is_file() and name.samefile(target) for name in names):
            raise RondelError(f"{output} is also an input; choose another name for the output")
    except OSError as error:
        raise RondelError(f"cannot write {output}: {error.strerror}") from error
