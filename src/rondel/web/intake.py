"""A draft from what the user starts with: a form's name, or a file's content. Neither is ever taken for a path."""

import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from pydantic import Field

import rondel
from rondel.api.poems import MAX_TOPIC
from rondel.api.reading import is_music, one_piece
from rondel.errors import RondelError, require
from rondel.files import read_text
from rondel.form import from_scheme
from rondel.melody.files import READABLE
from rondel.melody.key import parse_key
from rondel.melody.phrases import from_phrases, melody_form, through_composed
from rondel.melody.time import parse_time
from rondel.songs.composer import require_time
from rondel.verse.domain import verse_form
from rondel.verse.drafts import draft_form
from rondel.verse.layout import GAP
from rondel.verse.lexicon import load_lexicon
from rondel.verse.meter import DEFAULT_METER
from rondel.verse.reading import read_poem
from rondel.web.draft import MOST, Draft, Kind, Strict, Voice
from rondel.web.music import tune_of, unreadable, with_tune

Short = Annotated[str, Field(max_length=MAX_TOPIC)]


class Start(Strict):
    """`form` is a name or a scheme; with none, one is drawn."""

    kind: Kind
    title: Short = ""
    form: Short = ""
    voice: Voice | None = None
    key: Short = ""
    time: Short = ""

    def draft(self) -> Draft:
        key = str(parse_key(self.key)) if self.key.strip() else None
        time = parse_time(self.time) if self.time.strip() else None
        require_time(time if self.kind == "song" else None)
        draft = Draft(kind=self.kind, title=self.title.strip(), voice=self.voice, key=key, time=time and str(time))
        if not (name := self.form.strip()):
            return draft
        named = rondel.forms().get(name)
        require(bool(named or re.fullmatch("[A-Za-z][A-Za-z'’ ]*", name)), "a scheme is letters, like ABAB or AABA'")
        if self.kind == "tune":
            return draft.in_form(melody_form(named or from_phrases(name.replace("’", "'")), None, key, draft.time))
        scheme = re.sub("['’]", "", name)
        return draft.in_form(verse_form(named or verse_form(from_scheme(scheme, "verse", "rhyme"), str(DEFAULT_METER))))


def from_upload(name: str, content: bytes) -> Draft:
    """Of the file's `name`, only a known extension is used, to tell its format."""
    suffix = next((one for one in (*READABLE, ".toml", ".jsonl", ".json") if name.lower().endswith(one)), ".txt")
    with TemporaryDirectory() as folder:
        path = Path(folder, f"upload{suffix}")
        path.write_bytes(content)
        try:
            return _from_file(path)
        except RondelError as error:
            raise RondelError(str(error).replace(str(path), name or "the text")) from error


def _from_file(path: Path) -> Draft:
    if path.suffix == ".toml":
        form = rondel.forms(path)
        return Draft(kind="tune" if form.domain == "melody" else "poem").in_form(form)
    piece = one_piece(path, None)[1] if path.suffix != ".txt" or not _has_gaps(path) else read_poem(path, True)[1]
    if isinstance(piece, rondel.Tune):
        return from_tune(piece)
    require(len(piece.lines) <= MOST["poem"], f"the studio takes a poem of at most {MOST['poem']} lines")
    if any(map(GAP.search, piece.lines)):
        form = draft_form(piece, load_lexicon())
    else:
        form = (
            piece.form
            if piece.form and piece.form.shape == tuple(map(len, piece.stanzas))
            else rondel.analyze(piece).form
        )
    draft = Draft(kind="poem", title=piece.title[:MAX_TOPIC]).in_form(verse_form(form), tuple(piece.lines))
    return draft.but(locked=frozenset(range(len(form))) - draft.gaps) if draft.gaps else draft


def from_tune(tune: rondel.Tune) -> Draft:
    """Its form is found in the bars as the studio has them, each with any upbeat that ends it."""
    bare = replace(tune, form=through_composed(len(tune.bars)))
    draft = with_tune(Draft(kind="tune", title=tune.title[:MAX_TOPIC]), bare)
    if unreadable(draft) or not (held := tune_of(draft)):
        raise RondelError("too many of its bars do not add up for it to be edited bar by bar")
    return draft.in_form(rondel.analyze(held).form, draft.parts)


def _has_gaps(path: Path) -> bool:
    text = read_text(path)
    return not is_music(text.lstrip()) and bool(GAP.search(text))
