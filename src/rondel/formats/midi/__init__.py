"""MIDI files, and finding the written notes in playing. mido is slow to import, so it is loaded only for a file."""

from functools import partial

from rondel.files import MAX_PIECE, read_bytes
from rondel.formats.source import Input, Pending
from rondel.music.tune import Tune


def read(source: Input) -> Pending:
    from rondel.formats.midi.file import read_midi

    yield source.place(), partial(read_midi, read_bytes(source.path, MAX_PIECE), source.track)


def write(tune: Tune) -> bytes:
    from rondel.formats.midi.file import to_midi

    return to_midi(tune)
