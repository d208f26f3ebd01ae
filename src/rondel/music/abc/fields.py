"""The values of ABC's fields: keys, lengths, tempos, the order of parts, and words."""

import html
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rondel.errors import RondelError
from rondel.files import printable
from rondel.music.key import Key, key_of
from rondel.music.measures import MAX_REPEATS, Event
from rondel.music.time import QUARTER, WHOLE, Time

ACCENTS = dict(zip("`'^~\"cuvH", "\u0300\u0301\u0302\u0303\u0308\u0327\u0306\u030c\u030b"))
LIGATURES = dict(zip(["ss", "ae", "AE", "oe", "OE", "aa", "AA", "/o", "/O", "dh", "DH", "th", "TH"], "ßæÆœŒåÅøØðÐþÞ"))
_ESCAPE = re.compile(
    rf"\\(?:(?P<code>u[0-9a-fA-F]{{4}}|U[0-9a-fA-F]{{8}})|(?P<sign>{'|'.join(LIGATURES)}|[%\\&-])"
    rf"|(?P<accented>[{''.join(ACCENTS)}][A-Za-z]))|&[A-Za-z]{{2,8}};"
)


class Fields(NamedTuple):
    """What holds for the notes that follow. `shift` is in semitones, and `unit` 0 until it is known."""

    time: Time = Time()
    free: bool = True
    unit: int = 0
    key: Key = Key()
    signature: Mapping[str, int] = Key().signature
    shift: int = 0
    reach: str = "pitch"  # of an accidental: every octave, its own "octave", or "not" even that


def read_key(value: str, fields: Fields, voice: bool = False) -> Fields:
    """Apply a K: field or, for a `voice`, only its clef and transposition."""
    rest = re.sub(r'\w+="[^"]*"', "", value)
    named = None if voice else re.match(r"([A-G])([#b]?)\s*([A-Za-z]*)(?![=\w])|([A-G])([#b]?)", rest)
    if rest[:2] in ("HP", "Hp") and not voice:  # the Highland pipes
        fields = fields._replace(key=Key(2, "mixolydian"), signature=Key(2).signature)
    elif named:
        letter, sign = named[1] or named[4], named[2] or named[5] or ""
        key = key_of(letter, sign, named[3] or "") or key_of(letter, sign, "") or Key()
        signature = dict(Key().signature if re.search(r"\bexp\b", rest) else key.signature)
        for accidental, step in re.findall(r"(?<![a-z])(\^\^|__|[_^=])([A-Ga-g])(?![a-z]{2})", rest):
            signature[step.upper()] = accidental.count("^") - accidental.count("_")
        fields = fields._replace(key=key, signature=signature)
    elif not voice and rest.lower().startswith("none"):
        fields = fields._replace(key=Key(), signature=Key().signature)
    elif not voice and rest and not re.match(r"clef|treble|bass|alto|tenor|perc|\w+=", rest):
        raise RondelError(f"its key, K:{value[:20]}, is not one that ABC knows")
    shifts = re.findall(r"\b(transpose|octave)=([+-]?\d{1,2})|(treble|bass|alto|tenor)\d?([+-]8)", rest)
    if shifts:
        semitones = (int(n) * (12 if name == "octave" else 1) if name else int(o) * 3 // 2 for name, n, _, o in shifts)
        fields = fields._replace(shift=sum(semitones))
    return fields


def read_unit(value: str) -> int:
    parts = re.match(r"([1-9]\d?)(?:\s*/\s*([1-9]\d{0,2}))?(?![\d/])", value)
    if not parts:
        raise RondelError(f"its note length, L:{value[:20]}, is not a fraction like 1/8")
    return WHOLE * int(parts[1]) // int(parts[2] or 1)


def read_tempo(value: str, unit: int) -> int:
    """Quarter notes a minute; 0 if the field is only words. An old one counts the tune's `unit`."""
    beat, _, count = re.sub(r'"[^"]*"', "", value).strip().rpartition("=")
    if not re.fullmatch(r"\s*\d{1,3}", count):
        return 0
    lengths = [WHOLE * int(a) / int(b) for a, b in re.findall(r"(\d{1,2})/([1-9]\d?)", beat)]
    units = re.fullmatch(r"[CL](\d)\s*", beat)
    return min(round((sum(lengths) or unit * (int(units[1]) if units else 1)) * int(count) / QUARTER), 1000)


def part_order(value: str) -> str:
    """ "A(BC)2" is ABCBC. Empty if the field is a remark."""
    order = re.sub(r"[.\s]", "", value)
    if not re.fullmatch(r"[A-Z()\d]+", order):
        return ""
    while found := re.search(r"\(([A-Z]*)\)(\d{0,3})|([A-Z])(\d{1,3})", order):
        order = (
            order[: found.start()]
            + (found[1] or found[3] or "") * int(found[2] or found[4] or 1)
            + order[found.end() :]
        )
        if len(order) > MAX_REPEATS:
            raise RondelError(f"its order of parts is longer than the limit of {MAX_REPEATS}")
    return order if order.isalpha() else ""


def sung_pieces(words: str) -> list[str]:
    return re.findall(r"(?:\\.|[^\s\-_*|\\])+-?|[-_*|]", words)


def sing(line: Sequence[Event | None], words: str) -> None:
    """Set a w: line under the notes of `line`, in which None is a bar line. A syllable keeps its hyphen."""
    syllables = [""] * len(line)
    at = 0
    for piece in sung_pieces(words):
        if piece == "|":
            at = next((place + 1 for place in range(at, len(line)) if line[place] is None), len(line))
            continue
        while at < len(line) and line[at] is None:
            at += 1
        if at < len(line) and piece not in "-_*":
            syllables[at] = unescape(re.sub(r"(?<!\\)~", " ", re.sub(r"^\d+\.~?", "", piece)))
        at += 1
    for event, syllable in zip(line, syllables):
        if event:
            event.lyrics += (syllable,)


def unescape(text: str) -> str:
    """Code points, accents such as \\'e, ligatures such as \\ss, and named entities."""

    def plain(found: re.Match[str]) -> str:
        if code := found["code"]:
            return chr(point) if (point := int(code[1:], 16)) < 0x110000 and not 0xD800 <= point < 0xE000 else "\ufffd"
        if accented := found["accented"]:
            return unicodedata.normalize("NFC", accented[1] + ACCENTS[accented[0]])
        return LIGATURES.get(found["sign"], found["sign"]) if found["sign"] else html.unescape(found[0])

    return _ESCAPE.sub(plain, text)


def escape(text: str, special: str = "") -> str:
    """Text that stays text in a field: on one line, and with nothing that starts a comment or is `special`."""
    plain = " ".join(printable(text).split())
    return re.sub(rf"[%\\{re.escape(special)}]|&(?=\w+;)", lambda found: f"\\u{ord(found[0]):04x}", plain)
