"""The events of a standard MIDI file.

No library gives them all. mido drops the time of an event that it does not know, and refuses a whole file for one odd
key signature. symusic has no text events, which carry the words of karaoke files, nor the name of a piece.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rondel.errors import RondelError, require

NOTE_OFF, NOTE_ON, CONTROL, PROGRAM, BEND = 0x80, 0x90, 0xB0, 0xC0, 0xE0
TEXT, COPYRIGHT, NAME, INSTRUMENT, LYRIC, MARKER, END, TEMPO, TIME, KEY = 1, 2, 3, 4, 5, 6, 0x2F, 0x51, 0x58, 0x59
USUAL_BEAT = 0.5  # seconds, where no tempo is set


class Message(NamedTuple):
    """`time` is in quarter notes. `kind` is a status with no channel, or the type of a meta event."""

    time: float
    kind: int
    channel: int
    data: bytes


Track = list[Message]


def read_pieces(data: bytes) -> list[list[Track]]:
    """The tracks of each piece. Only a file of type 2 has several."""
    start = data.find(b"MThd", 0, 256)  # after any wrapper, such as RIFF's
    header, *chunks = list(_chunks(data[max(start, 0) :])) or [(b"", b"")]
    division = int.from_bytes(header[1][4:6])
    require(start >= 0 and division & 0x7FFF > 0, "it is not a MIDI file, or is a damaged one")
    try:
        tracks = [list(_messages(body)) for name, body in chunks if name == b"MTrk"]
    except IndexError as error:
        raise RondelError("it is not a MIDI file, or is a damaged one (it ends too soon)") from error
    require(bool(tracks), "it is not a MIDI file, or is a damaged one (it has no tracks)")
    cut = len(tracks) < int.from_bytes(header[1][2:4]) and not any(one.kind == END for one in tracks[-1][-1:])
    require(not cut, "it is not a MIDI file, or is a damaged one (it ends too soon)")
    pieces = [[track] for track in tracks] if header[1][:2] == b"\0\2" else [tracks]
    return [_in_quarters(piece, division) for piece in pieces]


def beat_of(message: Message) -> float:
    """The seconds in a quarter note, by a tempo event."""
    return int.from_bytes(message.data[:3]) / 1e6 or USUAL_BEAT


def _in_quarters(tracks: list[Track], division: int) -> list[Track]:
    ticks = float(division)
    if division & 0x8000:  # frames a second, and ticks a frame
        beat = next((beat_of(one) for track in tracks for one in track if one.kind == TEMPO), USUAL_BEAT)
        ticks = (256 - (division >> 8)) * max(division & 0xFF, 1) * beat
    return [[Message(one.time / ticks, *one[1:]) for one in track] for track in tracks]


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 0
    while at + 8 <= len(data):
        end = at + 8 + int.from_bytes(data[at + 4 : at + 8])
        yield data[at : at + 4], data[at + 8 : end]
        at = end


def _messages(data: bytes) -> Iterator[Message]:
    at = now = status = 0

    def quantity() -> int:
        nonlocal at
        value = 0
        for _ in range(4):
            value, at = value << 7 | data[at] & 0x7F, at + 1
            if data[at - 1] < 0x80:
                break
        return value

    while at < len(data):
        now += quantity()
        if data[at] >= 0xF0:
            kind, at = (data[at + 1] & 0x7F, at + 2) if data[at] == 0xFF else (data[at], at + 1)
            size, channel = quantity(), 0
        else:
            status, at = (data[at], at + 1) if data[at] & 0x80 else (status or NOTE_OFF, at)
            kind, channel, size = status & 0xF0, status & 0x0F, 1 if PROGRAM <= status < BEND else 2
        yield Message(
            now,
            kind,
            channel,
            data[at : at + size] if kind < NOTE_OFF else bytes(data[at + n] & 0x7F for n in range(size)),
        )
        at += size
        if kind == END:
            return
