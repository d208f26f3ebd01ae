"""What the melody network reads and predicts. A token is a note: a pitch against the tonic, and a duration.

Before each note the network is given a sum of embeddings: the last note, the place in the bar and the phrase,
the key, meter, pace and kind of tune, and what the linked bar does at this moment, with the relations wanted of it.
"""

from itertools import accumulate
from typing import NamedTuple

from rondel.music.key import MODES, Key
from rondel.music.kinds import LEARNED
from rondel.music.relations import RELATIONS
from rondel.music.rhythms import DURATIONS, STEP, TIMES
from rondel.music.time import Time
from rondel.music.tune import PACES, Bar, Note

LOWEST, PITCHES = -12, 37  # semitones from the tonic
TOKENS = PITCHES * len(DURATIONS)
STEPS = max(time.length for time in TIMES) // STEP

_SIZES = {
    "nothing": 1, "pitch": PITCHES + 1, "duration": len(DURATIONS) + 1, "place": len(TIMES) * STEPS,
    "bar": 8, "phrase": 4, "left": 5, "cadence": 3, "mode": 4, "tonic": 12, "pace": len(PACES), "centre": 12,
    "linked pitch": PITCHES + 1, "linked duration": 2 * len(DURATIONS) + 1, "distance": 18, "relation": len(RELATIONS),
    "kind": len(LEARNED),  # last, as a style's network need not have these
}  # fmt: skip
OFFSETS = dict(zip(_SIZES, accumulate(_SIZES.values(), initial=0)))
ROWS = sum(_SIZES.values())


class TuneSettings(NamedTuple):
    """`centre` is the pitch that the tune lies around."""

    key: Key
    time: Time
    pace: str
    centre: int
    kind: str = ""

    @property
    def tonic(self) -> int:
        """The pitch of the tonic at or below the centre."""
        return self.centre - (self.centre - self.key.tonic) % 12

    def pitch_index(self, pitch: int) -> int:
        return min(max(pitch - self.tonic - LOWEST, 0), PITCHES - 1)

    def token(self, note: Note) -> int:
        """The nearest one."""
        return self.pitch_index(note.pitch) * len(DURATIONS) + duration_index(note.length)

    def note(self, token: int, start: int) -> Note:
        pitch, duration = divmod(token, len(DURATIONS))
        return Note(self.tonic + LOWEST + pitch, start, DURATIONS[duration])


_EXACT = {length: at for at, length in enumerate(DURATIONS)}


def duration_index(length: int) -> int:
    return _EXACT[length] if length in _EXACT else min(_EXACT.items(), key=lambda item: abs(item[0] - length))[1]


def bar_rows(
    settings: TuneSettings, at: int, place: int, left: int, cadence: str, distance: int, relations: tuple[str, ...]
) -> list[int]:
    """The rows that hold for all of bar `at`, which is at `place` among eight and has `left` bars after it."""
    major = settings.key.mode in ("major", "lydian")
    values = {
        "bar": place,
        "phrase": min(at // 8, 3),
        "left": min(left, 4),
        "cadence": ("", "open", "closed").index(cadence),
        "mode": 0 if major else {"dorian": 2, "mixolydian": 3}.get(settings.key.mode, list(MODES).index("minor")),
        "tonic": settings.key.tonic,
        "pace": list(PACES).index(settings.pace),
        "centre": settings.centre - settings.tonic,
        "distance": min(distance, 17),
    }
    wanted = [(OFFSETS["relation"] + number) * (name in relations) for number, name in enumerate(RELATIONS)]
    kind = OFFSETS["kind"] + LEARNED.index(settings.kind) if settings.kind in LEARNED else 0
    return [*(OFFSETS[name] + value for name, value in values.items()), *wanted, kind]


def note_rows(settings: TuneSettings, last: int | None, start: int, linked: Bar | None) -> list[int]:
    """The rows for a note that starts at `start` in its bar, after the token `last`."""
    pitch, duration = (PITCHES, len(DURATIONS)) if last is None else divmod(last, len(DURATIONS))
    other = next((note for note in linked.notes if note.end > start), None) if linked else None
    held = len(DURATIONS) * (other.start != start) + duration_index(other.end - start) if other else 2 * len(DURATIONS)
    return [
        OFFSETS["pitch"] + pitch,
        OFFSETS["duration"] + duration,
        OFFSETS["place"] + TIMES.index(settings.time) * STEPS + min(start // STEP, STEPS - 1),
        OFFSETS["linked pitch"] + (settings.pitch_index(other.pitch) if other else PITCHES),
        OFFSETS["linked duration"] + held,
    ]
