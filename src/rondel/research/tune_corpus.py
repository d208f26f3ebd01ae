"""The tunes that may go into shipped weights: O'Neill's 1850 and Ryan's Mammoth (in music21), and Open Hymnal."""

import zlib
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from rondel.formats import pieces
from rondel.music.tune import Tune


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
                yield tune
