"""MusicXML 4.0, plain or compressed."""

from functools import partial

from rondel.files import read_bytes
from rondel.formats.musicxml.container import parsed
from rondel.formats.musicxml.reader import read_score
from rondel.formats.source import Input, Pending
from rondel.music.playing import melody_of
from rondel.music.tune import Tune


def read(source: Input) -> Pending:
    yield source.place(), partial(_tune, read_bytes(source.path), source)


def _tune(data: bytes, source: Input) -> Tune:
    return melody_of(read_score(parsed(data), source.track), source.gaps)
