"""A draft, or its form, as the file that the command would save."""

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import rondel
from rondel.api import poems, songs, tunes
from rondel.errors import RondelError, require
from rondel.form import to_dict, to_toml
from rondel.form.drawing import to_svg
from rondel.web.draft import Draft
from rondel.web.music import song_of, tune_of

MUSIC = ("abc", "musicxml", "mxl", "mid", "svg", "wav", "json")
PIECES = {"poem": ("txt", "svg", "json"), "tune": MUSIC, "song": (*MUSIC, "txt")}
FORMS: dict[str, Callable[[rondel.Form], str]] = {
    "form.toml": to_toml,
    "form.json": lambda form: json.dumps(to_dict(form)),
    "form.svg": to_svg,
}


def formats_of(draft: Draft) -> list[str]:
    """Those that the draft is ready for. Words can always be had as text, gaps and all."""
    ready = not draft.gaps and (draft.kind != "song" or bool(draft.score))
    return [*(name for name in PIECES[draft.kind] if ready or name == "txt"), *FORMS] if draft.form else []


def export(draft: Draft, name: str) -> bytes:
    require(name in formats_of(draft), f"this {draft.kind} cannot be saved as {name[:20]} yet")
    if name in FORMS:
        return FORMS[name](draft.shaped).encode()
    if name == "txt":
        return (f"# {draft.title}\n\n{draft.poem()}\n" if draft.title.strip() else f"{draft.poem()}\n").encode()
    if draft.kind == "poem" and name == "json":
        return poems.format_poems([draft.poem()], as_json=True).encode()
    with TemporaryDirectory() as folder:
        path = Path(folder, f"piece.{name}")
        if draft.kind == "poem":
            rondel.analyze(draft.poem(), output=path)
        elif draft.kind == "song":
            songs.save([song_of(draft)], path)
        elif tune := tune_of(draft):
            tunes.save([tune], path)
        else:
            raise RondelError("the tune has no notes")
        return path.read_bytes()
