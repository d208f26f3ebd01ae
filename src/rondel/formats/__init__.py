"""Read and write tunes, in the format that a file's name asks for."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from rondel.errors import RondelError, Skip, located, tried
from rondel.files import MAX_PIECE, StrPath, read_bytes, read_text, write_bytes
from rondel.formats.rows import from_row
from rondel.music.abc.reader import parse_abc, split_tunes
from rondel.music.abc.writer import to_abc
from rondel.music.tune import Tune

# A tune, ABC text (a string with a line break in it), or the path of a file.
TuneSource = Tune | StrPath

MIDI = (".mid", ".midi", ".kar")
SCORES = {".xml": "musicxml", ".musicxml": "musicxml", ".mxl": "musicxml", ".krn": "humdrum", ".kern": "humdrum"}
READABLE = (".abc", *MIDI, *SCORES)
COLLECTIONS = (".abc", ".json", ".jsonl")
WRITABLE = (".abc", ".mid", ".midi", ".musicxml", ".xml", ".mxl", ".svg", ".wav", ".json", ".jsonl")


def read_tunes(
    source: TuneSource,
    track: str | int | None = None,
    gaps: bool = False,
    skip: Skip | None = None,
    text: str = "",
) -> Iterator[tuple[str, Tune]]:
    """Each tune, after the words that place it in a message. `skip` is told of broken ones, which otherwise raise.

    `text` is the content of the file, if that has been read already.
    """
    if isinstance(source, Tune):
        yield "", source
        return
    for place, read in _readers(source, track, gaps, text):
        yield from tried(place, read, skip)


def _readers(source: StrPath, track: str | int | None, gaps: bool, text: str) -> list[tuple[str, Callable[[], Tune]]]:
    inline = isinstance(source, str) and "\n" in source
    suffix, name = ("", "the text") if inline else (Path(source).suffix.lower(), os.fspath(source))
    if suffix in MIDI:
        from rondel.formats.midi.file import read_midi

        return [(f"{name}: ", partial(read_midi, read_bytes(source, MAX_PIECE), track))]
    if suffix in SCORES:
        from rondel.formats.scores import read_score

        read_bytes(source)
        return [(f"{name}: ", partial(read_score, Path(source), SCORES[suffix], track))]
    text = str(source) if inline else text or read_text(source)
    if text.lstrip().startswith("{"):
        rows = enumerate(text.split("\n"), 1)
        return [(f"{name}, row {number}: ", partial(from_row, row)) for number, row in rows if row.strip()]
    with located(f"{name}: "):
        tunes = list(split_tunes(text))
    return [
        (f"{name}, tune {number}: " if len(tunes) > 1 else f"{name}: ", partial(parse_abc, rows, track, gaps))
        for number, rows in tunes
    ]


def require_writable(path: StrPath) -> None:
    if Path(path).suffix.lower() not in WRITABLE:
        raise RondelError(f"cannot tell a format from the name {path}; end it in one of {', '.join(WRITABLE)}")


def format_tunes(tunes: Sequence[Tune], as_json: bool) -> str:
    if as_json:
        return "".join(json.dumps(tune.to_dict()) + "\n" for tune in tunes)
    return "\n".join(to_abc(tune, number) for number, tune in enumerate(tunes, 1))


def save_tunes(tunes: Sequence[Tune], path: StrPath, colours: Callable[[Tune], Sequence[str | None]]) -> None:
    """ABC and JSON Lines hold any number of tunes. In other formats, several go to name-1, name-2 and so on."""
    require_writable(path)
    suffix = Path(path).suffix.lower()
    if suffix in COLLECTIONS:
        write_bytes(path, format_tunes(tunes, suffix != ".abc").encode())
        return
    from rondel.formats import musicxml, wav
    from rondel.formats import svg_score as engraving
    from rondel.formats.midi import file as midi

    formats: dict[str, Callable[[Tune], bytes]] = {
        ".mid": midi.to_midi,
        ".midi": midi.to_midi,
        ".mxl": musicxml.to_mxl,
        ".wav": wav.to_wav,
        ".svg": lambda tune: engraving.to_svg(tune, colours(tune)).encode(),
    }
    for tune, name in zip(tunes, output_paths(path, len(tunes))):
        write_bytes(name, formats[suffix](tune) if suffix in formats else musicxml.to_musicxml(tune).encode())


def output_paths(path: StrPath, count: int) -> list[Path]:
    target = Path(path)
    if count == 1 or target.suffix.lower() in COLLECTIONS:
        return [target]
    return [target.with_stem(f"{target.stem}-{number}") for number in range(1, count + 1)]
