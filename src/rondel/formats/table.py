"""Every format: its suffixes, how it is read, and what can be written in it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rondel.errors import RondelError
from rondel.form import Form, to_svg, to_toml
from rondel.formats import abc, marked_sheet, midi, musicxml, rows, scores, spreadsheet, svg_poem, svg_score, text, wav
from rondel.formats.marked_sheet import Sheet
from rondel.formats.source import Input, Pending
from rondel.music.tune import Tune
from rondel.songs.song import Song
from rondel.verse.analysis import Analysis
from rondel.verse.poem import Poem


class Format(NamedTuple):
    """`write` has a function for each type. It is given a list if one file holds `many` values, and otherwise one.

    A format that has none for a song writes the song's tune, or else its poem.
    """

    suffixes: tuple[str, ...]
    read: Callable[[Input], Pending] | None = None
    write: Mapping[type, Callable[[Any], str | bytes]] = {}
    many: bool = False

    def holds(self, kind: type) -> bool:
        return kind in self.write or (kind is Song and not self.write.keys().isdisjoint((Tune, Poem)))

    def encode(self, values: Sequence[Any]) -> bytes:
        """The content of one file."""
        if type(values[0]) not in self.write:
            values = [song.tune if Tune in self.write else song.poem for song in values]
        content = self.write[type(values[0])](values if self.many else values[0])
        return content.encode(errors="replace") if isinstance(content, str) else content


FORMATS = (
    TEXT := Format((".txt", ".text", ".md"), text.read, {Poem: text.write}, many=True),
    ABC := Format((".abc",), abc.read, {Tune: abc.write}, many=True),
    Format((".mid", ".midi"), midi.read, {Tune: midi.write}),
    Format((".kar",), midi.read),
    Format((".musicxml", ".xml"), partial(scores.read, "musicxml"), {Tune: musicxml.to_musicxml}),
    Format((".mxl",), partial(scores.read, "musicxml"), {Tune: musicxml.to_mxl}),
    Format((".krn", ".kern"), partial(scores.read, "humdrum")),
    TOML := Format((".toml",), write={Form: to_toml}),
    Format(
        (".svg",),
        write={
            Tune: svg_score.by_prototype,
            Song: lambda song: svg_score.to_svg(song.tune),
            Analysis: svg_poem.to_svg,
            Form: to_svg,
            Sheet: marked_sheet.to_svg,
        },
    ),
    Format((".pdf",), write={Sheet: marked_sheet.to_pdf}),
    Format((".wav",), write={Tune: wav.to_wav}),
    JSON := Format(
        (".jsonl", ".json", ".ndjson"), rows.read, dict.fromkeys((Poem, Tune, Song, Analysis, Form), rows.write), True
    ),
    Format((".csv", ".tsv"), spreadsheet.read),
    Format((".gz",), rows.read),
)
BY_SUFFIX = {suffix: one for one in FORMATS for suffix in one.suffixes}
READABLE = tuple(suffix for suffix, one in BY_SUFFIX.items() if one.read)
# For stdout, and for a name with no suffix.
USUAL: dict[type, Format] = {Poem: TEXT, Tune: ABC, Song: ABC, Form: TOML, Sheet: BY_SUFFIX[".svg"]}


def format_to_write(path: Path, *kinds: type) -> tuple[Format, type]:
    """The format that the name asks for, and the first of `kinds` that it holds. With no suffix, the last's usual."""
    if not (suffix := path.suffix.lower()):
        return USUAL[kinds[-1]], kinds[-1]
    for kind in kinds:
        if suffix in BY_SUFFIX and BY_SUFFIX[suffix].holds(kind):
            return BY_SUFFIX[suffix], kind
    known = ", ".join(one.suffixes[0] for one in FORMATS if any(map(one.holds, kinds)))
    raise RondelError(f"cannot write {path}: this cannot be saved as {suffix}; end the name in one of {known}")


def as_text(values: Sequence[Any], as_json: bool = False) -> str:
    """What the command prints."""
    return (JSON if as_json else USUAL[type(values[0])]).encode(values).decode()
