"""Books of tunes in ABC."""

import re
from collections.abc import Sequence
from functools import partial

from rondel.errors import located
from rondel.files import without_controls
from rondel.formats.source import Input, Pending
from rondel.music.abc.reader import parse_abc, split_tunes
from rondel.music.abc.writer import to_abc
from rondel.music.tune import Tune


def looks_like(text: str) -> bool:
    return "K:" in text and all(re.search(rf"(?m)^[ \t]*{field}", text) for field in ("K: ?[A-G]", r"[XML]: ?[\dC]"))


def read(source: Input) -> Pending:
    def parse(rows: list[str]) -> Tune:
        return parse_abc(list(map(without_controls, rows)), source.track, source.gaps)

    text = source.text
    with located(source.place()):
        tunes = list(split_tunes(text))
    return ((source.place(f"tune {number}" * (len(tunes) > 1)), partial(parse, rows)) for number, rows in tunes)


def write(tunes: Sequence[Tune]) -> str:
    return "\n".join(to_abc(tune, number) for number, tune in enumerate(tunes, 1))
