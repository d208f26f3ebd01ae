"""A draft from the content of a file, or from pasted text."""

from bisect import bisect_right
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rondel.api.analyze import analyze
from rondel.api.forms import forms
from rondel.api.poem import MAX_TOPIC
from rondel.errors import RondelError, require
from rondel.files import read_text
from rondel.form.model import cut
from rondel.formats import READABLE, abc, one_piece, pieces
from rondel.formats.table import BY_SUFFIX, TEXT
from rondel.languages import Lexicons
from rondel.languages.choice import require_english
from rondel.music.abc.writer import to_abc
from rondel.music.phrases import through_composed
from rondel.music.tune import Tune
from rondel.songs.lining import Lining
from rondel.songs.strains import sections
from rondel.verse.domain import require_words, verse_form
from rondel.verse.intent import intended_form
from rondel.verse.poem import GAP, Poem
from rondel.web.draft import MOST, Draft
from rondel.web.music import song_of, tune_of, unreadable, with_tune

SUFFIXES = (*(suffix for suffix in READABLE if suffix != ".gz"), ".toml")  # a .gz could unpack past the limit


def from_upload(name: str, content: bytes, number: int | None = None) -> Draft | list[str]:
    """Of a collection, the piece of that `number`, from 0; or with none, the titles. `name` only tells the format."""
    suffix = next((one for one in SUFFIXES if name.lower().endswith(one)), "")
    require(
        bool(suffix) or "." not in name, f"{name} is not a poem, a tune or a form: it must end in {', '.join(SUFFIXES)}"
    )
    with TemporaryDirectory() as folder:
        path = Path(folder, f"upload{suffix}")
        path.write_bytes(content)
        try:
            return _from_file(path, number)
        except RondelError as error:
            raise RondelError(str(error).replace(str(path), name or "the text")) from error


def _from_file(path: Path, number: int | None) -> Draft | list[str]:
    try:
        form = forms(path)
    except RondelError:
        if path.suffix == ".toml":
            raise
    else:
        return Draft(kind="tune" if form.domain == "melody" else "poem").in_form(form)
    if BY_SUFFIX.get(path.suffix, TEXT) is TEXT and GAP.search(text := read_text(path)) and not abc.looks_like(text):
        return _from_poem(one_piece(path, Poem, gaps=True)[1])
    errors: list[RondelError] = []
    found = [piece for _, piece in pieces(path, skip=errors.append)]
    if not found:
        raise errors[0]
    if number is None and len(found) > 1:
        return [piece.title or f"No. {at}" for at, piece in enumerate(found, 1)]
    require(0 <= (number or 0) < len(found), "there is no such piece")
    if isinstance(piece := found[number or 0], Poem):
        return _from_poem(piece)
    with suppress(RondelError):  # its lyrics may be partial, or not in English
        return _from_song(piece)
    return from_tune(piece)


def _from_poem(poem: Poem) -> Draft:
    require(len(poem.lines) <= MOST["poem"], f"the studio takes a poem of at most {MOST['poem']} lines")
    require_english(poem.lines, "the studio takes")
    require_words([line for stanza in poem.parts(Lexicons().of()) for line in stanza])
    own = poem.form if poem.form and poem.form.shape == tuple(map(len, poem.stanzas)) else None
    form = own or intended_form(poem, Lexicons().of())
    draft = Draft(kind="poem", title=poem.title[:MAX_TOPIC]).in_form(verse_form(form), tuple(poem.lines))
    return draft.but(locked=frozenset(range(len(form))) - draft.gaps) if draft.gaps else draft


def _from_song(tune: Tune) -> Draft:
    require(bool(tune.lyrics), "it has no lyrics")
    cuts = Lining(tune).free()
    starts, lines = [tune.notes[at].start for at in cuts], [""] * len(cuts)
    for start, text in tune.lyrics:
        lines[max(bisect_right(starts, start) - 1, 0)] += text[:-1] if text.endswith("-") else text + " "
    words = _from_poem(Poem(list(map(list, cut([line.strip() for line in lines], sections([len(lines)])))), tune.title))
    song = words.but(kind="song", score=to_abc(replace(tune, score=None)), cuts=tuple(cuts), borrowed=True).in_form(
        words.shaped, words.parts
    )
    song_of(song)
    return song


def from_tune(tune: Tune) -> Draft:
    """Its form is found in the bars as the studio has them, each with any upbeat that ends it."""
    bare = replace(tune, form=through_composed(len(tune.bars)))
    draft = with_tune(Draft(kind="tune", title=tune.title[:MAX_TOPIC]), bare)
    if unreadable(draft) or not (held := tune_of(draft)):
        raise RondelError(
            "some of its bars do not add up, so it cannot be edited bar by bar; `rondel analyze` names them"
        )
    return draft.in_form(analyze(held).form, draft.parts)
