"""Books of tunes in ABC."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from rondel.errors import located
from rondel.files import read_bytes, without_controls
from rondel.formats.source import Input, Pending
from rondel.music.abc.book import split_tunes
from rondel.music.abc.reader import read_abc
from rondel.music.playing import melody_of
from rondel.music.tune import Tune


def looks_like(text: str) -> bool:
    return "K:" in text and all(
        re.search(rf"(?m)^[ \t]*{field}", text) for field in ("K: ?(?:[A-G^_=]|none|H[Pp])", r"[XML]: ?[\dC]")
    )


def read(source: Input) -> Pending:
    def parse(rows: list[str]) -> Tune:
        return melody_of(read_abc(list(map(without_controls, rows)), source.track, source.gaps), source.gaps)

    text = _in_own_charset(source)
    with located(source.place()):
        tunes = list(split_tunes(text))
    return ((source.place(f"tune {number}" * (len(tunes) > 1)), partial(parse, rows)) for number, rows in tunes)


def _in_own_charset(source: Input) -> str:
    """The one that the file names, unless it has since been saved as Unicode."""
    named = re.search(r"(?m)^(?:I:|%%)abc-charset +(iso-8859-\d+)", source.text)
    if named and isinstance(source.content, Path) and source.content.is_file():
        with suppress(LookupError, UnicodeError):
            if (data := read_bytes(source.content)) == source.text.encode("cp1252"):
                return data.decode(named[1])
    return source.text
