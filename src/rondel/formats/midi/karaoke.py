"""Words in MIDI: lyric events, in which a space ends a word (RP-017), and the text events of a .kar file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import dropwhile

from rondel.files import decoded, without_controls
from rondel.formats.midi.events import LYRIC, TEXT, Message
from rondel.music.symbols import parse_chord

CHARSETS = {b"{@JP}": "shift_jis", b"{@LATIN}": "cp1252"}  # as RP-026 names them


def as_bytes(text: str) -> bytes:
    """Latin-1 is what most programs expect, but it does not have every letter."""
    return text.encode("latin_1" if max(text, default="") <= "\xff" else "utf_8", "replace")


def as_event(syllable: str) -> bytes:
    return as_bytes(syllable[:-1] if syllable.endswith("-") else syllable + " ")


def text_of(data: bytes, charset: str = "") -> str:
    if data.isascii() or charset:
        return without_controls(data.decode(charset or "ascii", "replace"))
    return without_controls(decoded(data) or data.decode("latin_1"))


def read_words(events: Sequence[Message]) -> tuple[dict[float, str], str]:
    """Each syllable by its time, with a hyphen if its word goes on; and the title, if the words come with one."""
    charset = next(
        (name for one in events for tag, name in CHARSETS.items() if one.kind == LYRIC and tag in one.data.upper()), ""
    )
    texts, lyrics = (
        [(one.time, text_of(one.data, charset)) for one in events if one.kind == kind] for kind in (TEXT, LYRIC)
    )
    titles = [title for _, text in lyrics for title in re.findall(r"(?i)\{#title=([^}]*)", text)]
    lyrics = [(now, text) for now, text in lyrics if not (text.startswith("%") and parse_chord(text[1:]))]
    if len(texts) > 3 * len(lyrics) and any(text.startswith(("@K", "@L", "@T")) for _, text in texts):
        titles = [text[2:] for _, text in texts if text.startswith("@T")]
        lyrics = [(now, text) for now, text in dropwhile(lambda one: one[1][:1] != "@", texts) if text[:1] != "@"]
    found: dict[float, str] = defaultdict(str)
    last = 0.0
    for now, text in lyrics:
        plain = re.sub(r"[\s/\\]+", " ", re.sub(r"\{[@#][^}]*\}?|\\[rnt]", lambda tag: " " * (tag[0][0] == "\\"), text))
        found[last] += " " * plain.startswith(" ")
        if plain.strip():
            found[last := now] += plain.lstrip()
    spaced = any(text.endswith(" ") for text in found.values() if text.strip())  # or else hyphens are all that show
    words = {
        at: text.strip() + "-" * (spaced and at != last and not text.endswith((" ", "-")))
        for at, text in found.items()
        if text.strip()
    }
    return words, "".join(titles[:1]).strip()
