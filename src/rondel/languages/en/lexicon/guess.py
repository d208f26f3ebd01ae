"""Sound out a word that no dictionary has, with a small convolutional network over its letters."""

from functools import cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from rondel.languages.en.tables import DATA
from rondel.languages.threads import one_thread

WEIGHTS = DATA / "letter_to_sound.npz"
LETTERS = "_^$'abcdefghijklmnopqrstuvwxyz"  # padding, the word's two edges, then its characters
VOWELS = ("AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW")
CONSONANTS = (
    "B", "CH", "D", "DH", "F", "G", "HH", "JH", "K", "L", "M", "N", "NG", "P", "R", "S", "SH", "T", "TH",
    "V", "W", "Y", "Z", "ZH",
)  # fmt: skip
PHONES = ("", *CONSONANTS, *(vowel + stress for vowel in VOWELS for stress in "012"))
LAYERS = 5
WIDTH = 5


def letter_ids(word: str) -> list[int]:
    return [LETTERS.index(letter) for letter in f"^{word}$"]


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


def sound_out(word: str) -> tuple[str, ...]:
    """The likeliest phones for lower-case letters. They may lack a vowel or a main stress."""
    with one_thread():
        best = _scores(word).argmax(1)
    return tuple(PHONES[phone] for phone, _ in groupby(best.tolist()) if phone)


def _scores(word: str) -> NDArray[np.float32]:
    weights = _weights()
    hidden = weights["embedding"][letter_ids(word)]
    length, channels = hidden.shape
    padded = np.zeros((length + WIDTH - 1, channels), np.float32)
    windows = np.arange(length)[:, None] + np.arange(WIDTH)
    for layer in range(LAYERS):
        centred = hidden - hidden.mean(1, keepdims=True)
        padded[WIDTH // 2 : -(WIDTH // 2)] = centred / np.sqrt((centred**2).sum(1, keepdims=True) / channels + 1e-5)
        mixed = padded[windows].reshape(length, -1) @ weights[f"kernel{layer}"] + weights[f"bias{layer}"]
        hidden = hidden + np.maximum(mixed, 0)
    return np.asarray(hidden @ weights["head"]).reshape(-1, len(PHONES))
