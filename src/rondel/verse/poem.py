"""A poem, read or written."""

import re
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

from rondel.errors import RondelError
from rondel.form import MAX_SLOTS, Form, to_dict
from rondel.languages import Lexicon, Lexicons, Line

MAX_LINE = 1000  # characters
GAP = re.compile(r"_{2,}")  # in a draft, words that are still to be written


class Said(NamedTuple):
    """The numbers, from 1, of the lines that say a fact; none if it was lost."""

    fact: str
    lines: list[int]


class Change(NamedTuple):
    line: int
    was: str
    now: str


@dataclass(frozen=True)
class Poem:
    """`labels` name the stanzas ("Chorus") where the poem does. The rest is known of a poem that Rondel wrote:

    its `form` and `seed`, its `score` (higher is better, among poems from one call), `notes` on lines of the poet's own
    that break the form, where each fact was `said`, and the `changes` to a poem that was revised.
    """

    stanzas: list[list[str]]
    title: str = ""
    labels: tuple[str, ...] = ()
    form: Form | None = None
    seed: int | None = None
    score: float | None = None
    notes: tuple[str, ...] = ()
    # The text that the poem stands in, if it has one, and the row there of each line.
    page: str = field(default="", compare=False, repr=False)
    places: tuple[int, ...] = field(default=(), compare=False, repr=False)
    said: tuple[Said, ...] = ()
    changes: tuple[Change, ...] | None = None
    set_aside: tuple[str, ...] = field(default=(), compare=False)  # the words of its page that are not verse
    turned: tuple[str, ...] = field(default=(), compare=False)  # rows that were read as the end of the line above
    language: str = field(default="", compare=False)  # a code such as "es", where it is known

    def __post_init__(self) -> None:
        if not self.lines:
            raise RondelError("there are no lines of verse")
        if len(self.lines) > MAX_SLOTS:
            raise RondelError(f"a poem may have at most {MAX_SLOTS:,} lines, and this has {len(self.lines):,}")
        for number, line in enumerate(self.lines, 1):
            if len(line) > MAX_LINE:
                raise RondelError(f"line {number} is longer than {MAX_LINE:,} characters: is this prose?")

    @property
    def lines(self) -> list[str]:
        return [line for stanza in self.stanzas for line in stanza]

    def lexicon(self, lexicons: Lexicons, likely: str = "") -> Lexicon:
        return lexicons.of(self.lines, self.language, likely)

    def parts(self, lexicon: Lexicon) -> list[list[Line]]:
        return [[Line(text, lexicon) for text in stanza] for stanza in self.stanzas]

    def keys(self, lexicon: Lexicon) -> list[str]:
        """Its words, with no case or punctuation."""
        return [key for text in self.lines for key in Line(text, lexicon).keys]

    def __str__(self) -> str:
        return "\n\n".join("\n".join(stanza) for stanza in self.stanzas)

    def _repr_html_(self) -> str:
        stanzas = "".join(f"<p>{'<br>'.join(map(escape, stanza))}</p>" for stanza in self.stanzas)
        title = f"<h4>{escape(self.title)}</h4>" * bool(self.title)
        return f'<div class="tex2jax_ignore mathjax_ignore" style="font-family: Georgia, serif">{title}{stanzas}</div>'

    def to_dict(self) -> dict[str, Any]:
        form = to_dict(self.form) if self.form else None
        extra = {
            "title": self.title,
            "language": self.language,
            "labels": list(self.labels),
            "score": self.score,
            "notes": list(self.notes),
            "set_aside": list(self.set_aside),
            "said": [said._asdict() for said in self.said],
        }
        changes = {} if self.changes is None else {"changes": [change._asdict() for change in self.changes]}
        own = {"stanzas": self.stanzas, "form": form, "seed": self.seed}
        return own | {name: value for name, value in extra.items() if value} | changes
