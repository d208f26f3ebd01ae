"""The verbs for forms themselves: `forms` and `save_form`."""

from typing import overload

from rondel.files import StrPath
from rondel.form import Form, load_form, named_forms
from rondel.form.named import looks_like_file, plain_name
from rondel.formats import Output
from rondel.languages import CODES
from rondel.music import domain as melody
from rondel.music.phrases import melody_form
from rondel.verse import domain as verse


@overload
def forms(name: None = None) -> dict[str, Form]: ...
@overload
def forms(name: Form | StrPath) -> Form: ...
def forms(name: Form | StrPath | None = None) -> dict[str, Form] | Form:
    """All the named forms, or the one that a name, a rhyme scheme or a file stands for."""
    if name is None:
        return {**verse.forms_in(), **verse.forms_in(*CODES), **named_forms(melody.FORMS)}
    if isinstance(name, str) and (plain_name(name) in named_forms(melody.FORMS) or "'" in name):
        return melody_form(name)
    if not isinstance(name, Form) and (not isinstance(name, str) or (looks_like_file(name) and name not in forms())):
        name = load_form(name)
    return melody_form(name) if isinstance(name, Form) and name.domain == "melody" else verse.verse_form(name)


def save_form(form: Form, path: StrPath) -> None:
    """Write a form file; or, if the name ends in .json or .svg, the same as JSON or a drawing."""
    Output(path, Form).save([form])
