"""The tunes that may go into shipped weights: O'Neill's 1850 and Ryan's Mammoth (in music21), and Open Hymnal."""

import re
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import distribution
from pathlib import Path

from rondel.formats import pieces
from rondel.music.tune import Tune

# The first number of each section of O'Neill's, many of whose tunes do not name their kind.
SECTIONS = {1: "air", 701: "jig", 1116: "slip-jig", 1176: "reel", 1556: "hornpipe", 1781: "", 1801: "march"}
ALIKE = {
    "double jig": "jig",
    "clog": "hornpipe",
    "highland fling": "strathspey",
    "slipjig": "slip-jig",
    "slip jig": "slip-jig",
}


def book(name: str) -> list[Path]:
    return sorted(Path(str(distribution("music21").locate_file(f"music21/corpus/{name}"))).glob("*.abc"))


def tunes_in(path: Path) -> Iterator[Tune]:
    """Those that can be read."""
    return (piece for _, piece in pieces(path, skip=lambda error: None) if isinstance(piece, Tune))


def training_files(data: Path) -> list[Path]:
    hymns = sorted((data / "music" / "corpora" / "openhymnal").rglob("*.abc"))
    return [*book("oneills1850"), *book("ryansMammoth"), *hymns]


def opening(tune: Tune) -> tuple[int, ...]:
    """The first intervals, which a tune shares with its copies and near variants in any key."""
    pitches = [pitch for bar in tune.bars[:8] for pitch in bar.pitches][:9]
    return tuple(pitch - pitches[0] for pitch in pitches)


def held_out(tune: Tune, one_in: int = 10) -> bool:
    return zlib.crc32(repr(opening(tune)).encode()) % one_in == 0


def corpus(data: Path) -> Iterator[Tune]:
    """Each distinct tune once."""
    seen = set()
    for path in training_files(data):
        for tune in tunes_in(path):
            if (pitches := tuple(note.pitch for note in tune.notes)) not in seen and len(tune.bars) >= 8:
                seen.add(pitches)
                yield replace(tune, kind=_kind(tune, path), score=None)


def _kind(tune: Tune, path: Path) -> str:
    if numbered := re.match(r"\d{4}-", path.name):
        return list(SECTIONS.values())[bisect_right(list(SECTIONS), int(numbered[0][:4])) - 1]
    kind = "hymn" if "openhymnal" in path.parts else ALIKE.get(tune.kind, tune.kind)
    return {"6/8": "jig", "9/8": "slip-jig"}.get(str(tune.time), "") if kind == "jig" else kind
