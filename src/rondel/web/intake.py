"""A draft from a topic and a form's name, which is never taken for a path."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from rondel.api.forms import forms
from rondel.api.poem import MAX_FACTS, MAX_TOPIC
from rondel.errors import require
from rondel.files import printable
from rondel.form import from_scheme
from rondel.languages.meter import DEFAULT_METER
from rondel.music.key import parse_key
from rondel.music.phrases import from_phrases, melody_form
from rondel.music.time import parse_time
from rondel.music.writer.figures import require_time
from rondel.verse.domain import verse_form
from rondel.web.draft import Draft, Kind, Strict, Voice


def _printable_rows(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


Short = Annotated[str, Field(max_length=MAX_TOPIC)]
Brief = Annotated[str, Field(max_length=MAX_FACTS * (MAX_TOPIC + 1)), AfterValidator(_printable_rows)]


class Start(Strict):
    """`form` is a name or a scheme; with none, one is drawn."""

    kind: Kind
    title: Short = ""
    brief: Brief = ""
    form: Short = ""
    voice: Voice | None = None
    key: Short = ""
    time: Short = ""

    def draft(self) -> Draft:
        key = str(parse_key(self.key)) if self.key.strip() else None
        time = parse_time(self.time) if self.time.strip() else None
        require_time(time if self.kind == "song" else None)
        draft = Draft(kind=self.kind, title=self.title.strip(), voice=self.voice, key=key, time=time and str(time))
        draft = draft if self.kind == "tune" else draft.but(brief=self.brief.strip())
        if not (name := self.form.strip()):
            return draft
        named = forms().get(name)
        require(bool(named or re.fullmatch("[A-Za-z][A-Za-z'’ ]*", name)), "a scheme is letters, like ABAB or AABA'")
        if self.kind == "tune":
            return draft.in_form(melody_form(named or from_phrases(name.replace("’", "'")), None, key, draft.time))
        if named:
            return draft.in_form(verse_form(named))
        scheme = from_scheme(re.sub("['’]", "", name), "verse", "rhyme")
        return draft.in_form(scheme.with_traits({"meter": str(DEFAULT_METER), "any_meter": True}))
