"""A piece in the making: a form, a text for each of its slots, and which of those are locked."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator, model_validator

from rondel.errors import RondelError, require
from rondel.form import COPY, Domain, Form, Slot, validate
from rondel.form.file import from_dict, to_dict
from rondel.form.model import cut
from rondel.languages import Lexicons, language_of
from rondel.music.domain import MELODY
from rondel.music.phrases import MAX_BARS
from rondel.songs.setting import MAX_LINES as MAX_SUNG
from rondel.verse.domain import verse_domain
from rondel.verse.poem import GAP, Poem
from rondel.verse.writer.plan import MAX_LINES

Kind = Literal["poem", "tune", "song"]
Voice = Literal["modern", "light", "warm", "classic"]
MOST = {"poem": MAX_LINES, "tune": MAX_BARS, "song": MAX_SUNG}


def _form(value: Any) -> Form:
    require(isinstance(value, Form | dict), "a form must be a table")
    return value if isinstance(value, Form) else from_dict(value)


def _has_words(text: str) -> bool:
    return bool(language_of("en").split_words(text))


def split_bar(text: str) -> tuple[str, str]:
    """A bar's upbeat, with the bar line after it, and its own notes. Bar lines typed around it are dropped."""
    upbeat, line, notes = re.sub(r"^[\s|:]+|[\s:]*\|[\s|:\]]*$", "", text).rpartition("|")
    return upbeat + line, notes


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Draft(Strict):
    """A part is a line, or a bar of ABC. With no `form`, one is yet to be drawn from the prior.

    The `brief` has a fact on each row.
    `key`, `time` and `tempo` are a tune's, or those asked of a song's. A song's `score` is ABC, and `cuts` has the
    first note there of each line. A `borrowed` score is the user's own tune.
    """

    kind: Kind
    title: str = ""
    brief: str = ""
    form: Annotated[Form, PlainValidator(_form), PlainSerializer(to_dict)] | None = None
    parts: tuple[str, ...] = ()
    locked: frozenset[int] = frozenset()
    voice: Voice | None = None
    key: str | None = None
    time: str | None = None
    tempo: int | float = 0
    chords: bool = False
    score: str = ""
    cuts: tuple[int, ...] = ()
    borrowed: bool = False

    @model_validator(mode="after")
    def _whole(self) -> Self:
        require(len(self.slots) == len(self.parts) <= MOST[self.kind], "a draft needs a part for each slot")
        if self.form:
            validate(self.form, self.domain)
        return self

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def in_form(self, form: Form, parts: tuple[str, ...] = ()) -> Self:
        """With those parts, or with none written."""
        most = MOST[self.kind]
        require(len(form) <= most, f"the studio takes a {self.kind} of at most {most} {self.domain.part}s")
        return self.but(form=form, parts=parts or ("",) * len(form))

    @property
    def domain(self) -> Domain[Any]:
        return MELODY if self.kind == "tune" else verse_domain(Lexicons().of())

    @property
    def facts(self) -> list[str]:
        """Without the marks of a list."""
        return [re.sub(r"^(\d+[.)]|[-*•–]) +", "", row.strip()) for row in self.brief.splitlines() if _has_words(row)]

    @property
    def shaped(self) -> Form:
        if self.form is None:
            raise RondelError("nothing has been written yet")
        return self.form

    @property
    def slots(self) -> tuple[Slot, ...]:
        return self.form.slots if self.form else ()

    @property
    def gaps(self) -> frozenset[int]:
        """The parts that are still to be written, in whole or in part."""
        if self.kind == "tune":
            return frozenset(at for at, text in enumerate(self.parts) if not split_bar(text)[1].strip(" _"))
        return frozenset(at for at, text in enumerate(self.parts) if GAP.search(text) or not _has_words(text))

    @property
    def unwritten(self) -> frozenset[int]:
        """The gaps, less those such as "* * *" that the user has locked."""
        return frozenset(
            at for at in self.gaps if at not in self.locked or not self.parts[at].strip() or "__" in self.parts[at]
        )

    def copies(self, at: int) -> set[int]:
        """The parts that must be identical to this one, and itself."""
        same = self.shaped.classes([COPY])
        return {other for other, first in enumerate(same) if first == same[at]}

    def poem(self) -> Poem:
        """With a gap for each line that is empty."""
        lines = [text.strip() if _has_words(text) or GAP.search(text) else "___" for text in self.parts]
        labels = tuple(group.label for group in self.shaped.groups)
        return Poem(
            list(map(list, cut(lines, self.shaped.shape))), self.title, labels if any(labels) else (), self.form
        )
