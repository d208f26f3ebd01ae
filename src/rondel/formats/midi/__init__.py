"""MIDI files, and finding the written notes in playing."""

from functools import partial

from rondel.errors import located
from rondel.files import MAX_PIECE, read_bytes
from rondel.formats.midi.events import Track, read_pieces
from rondel.formats.source import Input, Pending
from rondel.music.playing import melody_of
from rondel.music.score import Score
from rondel.music.tune import Tune


def read(source: Input) -> Pending:
    def tune(tracks: list[Track]) -> Tune:
        from rondel.formats.midi.reader import read_score

        return melody_of(read_score(tracks, source.track))

    data = read_bytes(source.path, MAX_PIECE)
    with located(source.place()):
        found = read_pieces(data)
    return ((source.place(f"piece {n}" * (len(found) > 1)), partial(tune, one)) for n, one in enumerate(found, 1))


def write(score: Score) -> bytes:
    from rondel.formats.midi.writer import to_midi  # mido is slow to import

    return to_midi(score)
