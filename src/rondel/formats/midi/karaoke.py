"""Words in MIDI: lyric events, in which a space ends a word (RP-017), and the text events of a .kar file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from anyascii import anyascii

from rondel.files import decoded
from rondel.formats.midi.grid import nearest_tick


def as_event(syllable: str) -> str:
    return anyascii(syllable[:-1] if syllable.endswith("-") else syllable + " ")


def read_words(events: Sequence[tuple[float, Any]], name: str) -> tuple[dict[int, str], str]:
    """Each syllable by its start, with a hyphen if its word goes on; and the title, which is otherwise `name`."""
    texts, lyrics = ([(now, m.text) for now, m in events if m.type == kind] for kind in ("text", "lyrics"))
    if not lyrics and any(text.startswith("@K") for _, text in texts):
        name = next((text[2:] for _, text in texts if text.startswith("@T")), name)
        lyrics = [(now, text) for now, text in texts if not text.startswith("@")]
    found: dict[int, str] = defaultdict(str)
    last = 0
    for now, text in lyrics:
        plain = re.sub(r"[\s/\\]+", " ", _text(text))
        found[last] += " " * plain.startswith(" ")
        if plain.strip():
            found[last := nearest_tick(now)] += plain.lstrip()
    spaced = any(text.endswith(" ") for text in found.values() if text.strip())  # or else hyphens are all that show
    words = {
        at: text.strip() + "-" * (spaced and at != last and not text.endswith((" ", "-")))
        for at, text in found.items()
        if text.strip()
    }
    return words, _text(name).strip()


def _text(read: str) -> str:
    """mido reads Latin-1, and many files are in UTF-8."""
    return read if read.isascii() else decoded(read.encode("latin_1")) or read
