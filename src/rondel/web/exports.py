"""A draft, or its form, as the file that the command would save."""

from rondel.api.analyze import analyze
from rondel.errors import require
from rondel.formats.table import BY_SUFFIX
from rondel.web.draft import Draft
from rondel.web.music import song_of, tune_of

MUSIC = ("abc", "musicxml", "mxl", "mid", "pdf", "svg", "wav", "json")
PIECES = {"poem": ("txt", "svg", "json"), "tune": MUSIC, "song": (*MUSIC, "txt")}
FORMS = ("form.toml", "form.json", "form.svg")


def formats_of(draft: Draft) -> list[str]:
    """Those that the draft is ready for. Words can always be had as text, gaps and all."""
    ready = not draft.gaps and (draft.kind != "song" or bool(draft.score))
    return [*(name for name in PIECES[draft.kind] if ready or name == "txt"), *FORMS] if draft.form else []


def export(draft: Draft, name: str) -> bytes:
    require(name in formats_of(draft), f"this {draft.kind} cannot be saved as {name[:20]} yet")
    if name == "txt":
        return (f"# {draft.title}\n\n{draft.poem()}\n" if draft.title.strip() else f"{draft.poem()}\n").encode()
    if name in FORMS:
        value: object = draft.form
    elif draft.kind == "poem":
        value = analyze(draft.poem()) if name == "svg" else draft.poem()
    else:
        value = song_of(draft) if draft.kind == "song" else tune_of(draft)
    require(value is not None, "the tune has no notes")
    return BY_SUFFIX["." + name.rpartition(".")[2]].encode([value])
