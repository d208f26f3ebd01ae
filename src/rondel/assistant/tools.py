"""The tools. Their docstrings and annotations are what an assistant reads."""

import re
from collections.abc import Callable
from threading import Lock
from typing import Annotated, Any, Literal

from anyio import from_thread
from mcp.server.mcpserver import Context
from pydantic import Field

import rondel
from rondel.errors import unknown
from rondel.files import StrPath
from rondel.form import Finding, Form
from rondel.form.file import from_dict, to_dict
from rondel.form.named import is_scheme, plain_name
from rondel.formats import as_text, one_piece
from rondel.languages import CODES
from rondel.music.harmony.domain import asks_for_part_writing
from rondel.music.phrases import from_phrases

Result = dict[str, Any]
Piece = Annotated[str, Field(description="A poem as plain text, with blank lines between stanzas; or a tune in ABC")]
Draft = Annotated[str | None, Field(description="A draft as text, with ___ for each line or run of words to write")]
Faulty = Annotated[str | None, Field(description="A piece as text, of which only what breaks the form is rewritten")]
Shape = Annotated[
    str | dict[str, Any] | None,
    Field(description="A name from `forms`, a scheme like 'ABAB CDCD', or the `form` that another tool gave"),
]
Meter = Annotated[str | None, Field(description="Like iambic-pentameter; several, with commas, take turns")]
Facts = Annotated[tuple[str, ...], Field(description="Facts for it to say, in order, each a short sentence")]
Voice = Literal["modern", "light", "warm", "classic"] | None
Language = Annotated[str | None, Field(description=f"{', '.join(CODES)}; by default, that of the text")]
Accent = Literal["american", "british"] | None
Ensemble = Literal["satb", "duet", "piano", "guitar"] | None
Key = Annotated[str | None, Field(description="Like G, Em or Ddor")]
Time = Annotated[str | None, Field(description="Like 3/4 or 6/8")]
HINTS = 24  # rhymes that come with a fault


class Tools:
    """The model is chosen when the server starts. It stays loaded, and serves one call at a time."""

    def __init__(self, model: StrPath | None, effort: str) -> None:
        self._model, self._effort, self._busy = model, effort, Lock()

    def check(
        self,
        text: Piece,
        form: Shape = None,
        meter: Meter = None,
        strict: bool = False,
        language: Language = None,
        accent: Accent = None,
    ) -> Result:
        """Say whether a poem or a tune keeps a form, and for each line or bar at fault, what to change.

        With no form, it is the one that the piece is aiming at. A scheme alone checks only rhymes, so give a meter too.
        `strict` allows none of the licences that poets take. A missed rhyme comes with words that would do.
        """
        _, piece = one_piece(text)
        report = rondel.check(piece, _form(form), meter=meter, strict=strict, language=language, accent=accent)
        lines = piece.lines if isinstance(piece, rondel.Poem) and len(piece.lines) == len(report.form) else []
        result: Result = report.to_dict() | {"about": report.form.about}
        faults = [
            row | _help(fault, lines, report.language, accent)
            for row, fault in zip(result.pop("faults"), report.faults)
        ]
        return {name: value for name, value in result.items() if name != "form"} | {"faults": faults}

    def analyze(self, text: Piece, language: Language = None, accent: Accent = None) -> Result:
        """Describe a poem or a tune as it is: its meter, stresses and rhymes, or its phrases; and its `form`."""
        analysis = rondel.analyze(text, language=language, accent=accent)
        return {"summary": analysis.summary} | analysis.to_dict()

    def rhymes(
        self, word: str, stress: str | None = None, near: bool = False, meaning: str | None = None, n: int = 40,
        language: Language = None, accent: Accent = None,
    ) -> Result:  # fmt: skip
        """List up to `n` perfect rhymes for a word, a name or a phrase, the most useful first, and as many `near` ones.

        `stress` has a digit a syllable, such as 010. `meaning` puts first those that have most to do with it.
        """
        found = rondel.rhymes(
            word, stress=stress, near=near, meaning=meaning, language=language, accent=accent, model=self._model
        )
        kinds = ([one._asdict() for one in found if one.kind == kind] for kind in ("perfect", "near"))
        return {"rhymes": [row for rows in kinds for row in rows[: max(n, 0)]]}

    def suggest(
        self, context: Context, text: Piece, line: int, word: int | None = None, form: Shape = None,
        meter: Meter = None, n: int | None = None, seed: int | None = None, language: Language = None,
        accent: Accent = None,
    ) -> Result:  # fmt: skip
        """Offer other lines for one line of a poem, or other words for one `word` of it. Each keeps the form.

        Both count from 1, and word -1 is the last.
        """
        with self._busy:
            found = rondel.suggest(
                text,
                line,
                word=word,
                form=_form(form),
                meter=meter,
                n=n,
                seed=seed,
                language=language,
                accent=accent,
                **self._writing(context),
            )
        return {"suggestions": [one._asdict() for one in found]}

    def forms(self, name: str | None = None) -> Result:
        """List the named forms or, given a name, show one line by line."""
        if isinstance(form := _form(name), Form):
            return {"name": form.name, "about": form.about, "text": str(form), "form": to_dict(form)}
        if name:
            raise unknown("form", name, rondel.forms())
        named = rondel.forms().values()
        return {"forms": [{"name": f.name, "domain": f.domain, "length": len(f), "about": f.about} for f in named]}

    def poem(
        self, context: Context, topic: str | None = None, say: Facts = (), form: Shape = None, meter: Meter = None,
        like: Piece | None = None, fill: Draft = None, revise: Faulty = None, include: tuple[str, ...] = (),
        avoid: tuple[str, ...] = (), voice: Voice = None, seed: int | None = None, language: Language = None,
        accent: Accent = None, acrostic: str | None = None, strict: bool = False,
    ) -> Result:  # fmt: skip
        """Write a poem that keeps a form, fill a draft's gaps, or mend a poem. It may take a minute.

        The form is certain, but the words come from a small model, so read them. `said` tells where each fact went,
        and `changes` what was mended. `like` is a poem whose form to take.
        """
        with self._busy:
            poem = rondel.poem(
                topic, say=say, form=_form(form), meter=meter, like=like, fill=fill, revise=revise, include=include,
                avoid=avoid, voice=voice, seed=seed, language=language, accent=accent, acrostic=acrostic, strict=strict,
                **self._writing(context),
            )  # fmt: skip
        return {"text": str(poem), **poem.to_dict()}

    def tune(
        self, form: Shape = None, key: Key = None, time: Time = None, bars: int | None = None, chords: bool = False,
        like: Piece | None = None, revise: Faulty = None, seed: int | None = None, over: str | None = None,
        vary: Piece | None = None, amount: float | None = None, title: str | None = None, tempo: int | None = None,
        instrument: str | None = None, arrange: Ensemble = None,
    ) -> Result:  # fmt: skip
        """Write a tune that keeps a form, or mend one, as ABC. A scheme such as AABA' has a letter for each phrase.

        `over` has chords to write for, like "G | C D7 | G". `vary` is a tune of which a share, `amount`, is changed.
        """
        tune = rondel.tune(
            form=_form(form), key=key, time=time, bars=bars, chords=chords, like=like, revise=revise, seed=seed,
            over=over, vary=vary, amount=amount, title=title, tempo=tempo, instrument=instrument, arrange=arrange,
        )  # fmt: skip
        return {"abc": as_text([tune])} | tune.to_dict()

    def song(
        self, context: Context, topic: str | None = None, say: Facts = (), form: Shape = None, meter: Meter = None,
        words: Piece | None = None, tune: Piece | None = None, key: Key = None, time: Time = None, voice: Voice = None,
        seed: int | None = None, language: Language = None, accent: Accent = None, arrange: Ensemble = None,
    ) -> Result:  # fmt: skip
        """Write a song as ABC with lyrics: set your `words` to a new tune, give your `tune` words, or write both."""
        with self._busy:
            song = rondel.song(
                topic, say=say, form=_form(form), meter=meter, words=words, tune=tune, key=key, time=time, voice=voice,
                seed=seed, language=language, accent=accent, arrange=arrange,
                **({} if words else self._writing(context)),
            )  # fmt: skip
        return {"abc": as_text([song]), "text": str(song.poem), **song.to_dict()}

    def _writing(self, context: Context) -> dict[str, Any]:
        return {"model": self._model, "effort": self._effort, "progress": _progress(context)}


def _form(given: str | dict[str, Any] | None) -> Form | str | None:
    """A scheme stays as it is, since it is never taken for a file."""
    if not isinstance(given, str):
        return None if given is None else from_dict(given)
    if asks_for_part_writing(given):
        return given
    if plain_name(given) in (named := rondel.forms()):
        return named[plain_name(given)]
    if not is_scheme(re.sub(r"(?<=[A-Za-z])'+", "", given), named):
        raise unknown("form", given, named, "Give a name from `forms`, or a scheme like 'ABAB CDCD'.")
    return from_phrases(given) if "'" in given else given


def _help(fault: Finding, lines: list[str], language: str, accent: Accent) -> Result:
    if not (fault.number and lines):
        return {}
    missed = fault.rule == "rhyme" and fault.link and "rhyme" in fault.link.must and isinstance(fault.link.to, int)
    rhymes = (
        rondel.rhymes(lines[int(fault.link.to)][-100:], language=language, accent=accent if language == "en" else None)[
            :HINTS
        ]
        if missed and fault.link
        else []
    )
    return {"line": lines[fault.number - 1]} | ({"end_it_on": [one.word for one in rhymes]} if rhymes else {})


def _progress(context: Context) -> Callable[[float], None]:
    """It also ends the work once the client has cancelled."""
    told = -1

    def tell(share: float) -> None:
        nonlocal told
        from_thread.check_cancelled()
        if (percent := round(100 * share)) > told:
            from_thread.run(context.report_progress, told := percent, 100)

    return tell
