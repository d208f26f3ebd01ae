"""Play a tune on a synthetic harp, in a small room."""

import io
import wave

import numpy as np
from numpy.typing import NDArray

from rondel.errors import RondelError
from rondel.music.time import QUARTER
from rondel.music.tune import Tune

RATE = 44100
RING = 0.35  # seconds for which a string sounds on under the next note
ROOM = 1.2
MAX_SECONDS = 1200


def to_wav(tune: Tune) -> bytes:
    tick = 60 / tune.speed / QUARTER
    seconds = tune.notes[-1].end * tick + RING + ROOM
    if seconds > MAX_SECONDS:
        raise RondelError(f"a sound file may last at most {MAX_SECONDS // 60} minutes")
    sound = np.zeros(round(seconds * RATE))
    downbeats = {span.start for span in tune.spans if span.bar}
    origin = min(downbeats, default=0)
    for note in tune.notes:
        on_beat = (note.start - origin) % tune.time.beat == 0
        pluck = _pluck(note.pitch, note.length * tick) * (1.0 if note.start in downbeats else 0.85 if on_beat else 0.7)
        start = round(note.start * tick * RATE)
        sound[start : start + len(pluck)] += pluck
    tail = np.arange(round(ROOM * RATE)) / RATE
    echo = np.convolve(np.random.default_rng(0).normal(size=len(tail)), np.hanning(24), "same") * np.exp(-6 * tail)
    size = 1 << len(sound).bit_length()
    sound += 0.2 * np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(echo / np.linalg.norm(echo), size))[: len(sound)]
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((sound * (0.8 * 32767 / np.abs(sound).max())).astype("<i2").tobytes())
    return content.getvalue()


def _pluck(pitch: int, seconds: float) -> NDArray[np.float64]:
    """Partials that die the faster the higher they are, with a soft attack and release against clicks."""
    frequency = 440 * 2 ** ((pitch - 69) / 12)
    time = np.arange(round((seconds + RING) * RATE)) / RATE
    partials = (n for n in range(1, 8) if n * frequency < RATE / 2)
    tone = sum(np.sin(2 * np.pi * n * frequency * time) * np.exp(-time * (0.6 + 1.3 * n)) / n**1.7 for n in partials)
    release = np.clip((seconds + RING - time) / RING, 0, 1) ** 3
    return np.asarray(tone * np.minimum(time / 0.004, 1) * release)
