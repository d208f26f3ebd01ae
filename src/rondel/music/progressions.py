"""Chords that are given for a tune, a bar at a time: their times, their key, and the phrases that they imply."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from rondel.errors import RondelError, require
from rondel.music.abc.reader import read_abc
from rondel.music.key import FOLK_MODES, MODES, Key, letter_name
from rondel.music.order import playing_order
from rondel.music.symbols import NO_CHORD, chord_pitches, parse_chord
from rondel.music.time import QUARTER, Time

Chords = tuple[tuple[int, str], ...]  # of one bar, each after its time

MAX_TEXT = 20_000
AGAIN = ("/", ".", "-", "%")  # the chord before goes on
_NUMERAL = re.compile(r"([b#]?)(VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i)(.*)")
_BAR_LINE = re.compile(r"((?::*\|[|\]]*:*|::)(?:\s*\[?[1-9]\.?(?=\s))?)")
_SECTION = re.compile(r"\[[A-Za-z][\w' ]*\]|(?im:^\s*(?:verse|chorus|bridge|intro|outro)[ \d]*:)")
_DEGREES = ("I", "II", "III", "IV", "V", "VI", "VII")


def split_bars(text: str) -> list[str]:
    """Each bar of "G | C D7 | %", with any repeat signs played out. With no bar lines, each chord is a bar."""
    require(len(text) <= MAX_TEXT, f"the chords may have at most {MAX_TEXT:,} characters")
    text = re.sub(r"(?<=[^\s|])\s*\n\s*(?=[^\s|])|;", "|", _SECTION.sub(" ", text.replace("\r", "\n")).strip())
    text = re.sub(r"\|\s*\n\s*\|", "|", text)
    text = re.sub(r"\([^()|]*\)", lambda inside: re.sub(r"[\s,]", "", inside[0]), text).replace(",", " ")
    text = re.sub(r"/(?=[/\s|]|$)", " / ", text)
    if "|" not in text:  # dashes then only part the chords
        text = "|".join(re.split(r"\s*(?:[-–—]+\s*(?=[A-GIViv]|[b#][IViv])|\s)\s*", text))
    bars: list[str] = []
    for words in _played(text):
        require(bool(bars) or words[0] not in AGAIN, f"the chords cannot begin with '{words[0]}'")
        words = bars[-1].split() if words == ["%"] else words
        if words[0] in AGAIN:
            words = [next(word for word in reversed(bars[-1].split()) if word not in AGAIN), *words[1:]]
        bars.append(" ".join(word[0].upper() + word[1:] if word[0] in "acdefg" else word for word in words))
    require(bool(bars), "give a chord or two for each bar, like 'G | C D7 | G'")
    return bars


def _played(text: str) -> list[list[str]]:
    """The words of each bar, in the order that its repeats and endings give. They are read as ABC's are."""
    cells, music = list[list[str]](), ""
    pieces = _BAR_LINE.split(re.sub(r"(:\|+)\s*\(?[x×](\d)\)?", lambda one: ":" * (int(one[2]) - 2) + one[1], text))
    for at, (cell, line) in enumerate(zip(pieces[::2], [*pieces[1::2], ""])):
        empty = bool(at and cell) and pieces[2 * at - 1] == line == "|"  # the chord before goes on
        if words := cell.split() or ["/"] * empty:
            music += f'"^{len(cells)}"C'
            cells.append(words)
        music += line.rstrip(".") + " "
    score = read_abc(["L:1/1", "K:C", music]) if cells else None
    return [cells[int(score.measures[at].texts[0])] for at in playing_order(score)] if score else []


def symbol_of(word: str, key: Key) -> str:
    """A chord's name, or its Roman numeral in that key. A small numeral is minor."""
    symbol = word[0].upper() + word[1:]
    if (applied := re.fullmatch(r"(.+)/([b#]?[IViv]+)", word)) and (goal := parse_chord(symbol_of(applied[2], key))):
        return symbol_of(applied[1], Key(goal.root))  # V7/V is the V7 of V's key
    if numeral := _NUMERAL.fullmatch(word):
        tonic = key.fifths + MODES[key.mode]
        own = tonic + 2 * _DEGREES.index(numeral[2].upper())
        root = (own - key.fifths + 1) % 7 + key.fifths - 1 if not numeral[1] else tonic + (own - tonic + 1) % 7 - 1
        blue = numeral[2] + numeral[3] in ("I7", "IV7") and key.mode in ("minor", "dorian")  # as a minor blues has them
        minor = (blue or numeral[2].islower()) and not numeral[3].startswith(("o", "°", "dim", "ø", "m"))
        symbol = letter_name(root + 7 * {"#": 1, "b": -1, "": 0}[numeral[1]]) + "m" * minor + numeral[3]
    if word.upper() in (NO_CHORD, "NC"):
        return NO_CHORD
    if not parse_chord(symbol):
        raise RondelError(f"{word[:20]!r} is not a chord. A chord is like G, Em, D7, F#m7b5, C/E or V7.")
    return symbol


def chords_in(bar: str, key: Key, time: Time) -> Chords:
    """The words of a bar share its beats, and the first has any that are left over."""
    words, pulse = bar.split(), time.beat if time.compound else min(time.beat, QUARTER)
    beats = time.length // pulse
    require(0 < len(words) <= beats, f"a bar of {time} has room for 1 to {beats} chords, and not for '{bar[:40]}'")
    starts = [0, *(beats - (len(words) - at) * (beats // len(words)) for at in range(1, len(words)))]
    chords = [(pulse * at, symbol_of(word, key)) for at, word in zip(starts, words) if word not in AGAIN]
    return tuple(next(run) for _, run in groupby(chords, lambda chord: chord[1]))


def key_of_chords(bars: Sequence[str]) -> Key | None:
    """Of numerals, only whether it is minor can be told. None if it is not."""
    words = (word for bar in bars for word in bar.split() if word not in AGAIN and not _NUMERAL.fullmatch(word))
    chords = [chord for word in words if (chord := parse_chord(symbol_of(word, Key())))]
    names = Counter(name for chord in chords for name in chord.names[:4])

    def fit(key: Key) -> float:
        tonic = key.fifths + MODES[key.mode]
        third = tonic + (-3 if MODES[key.mode] > 1 else 4)
        leading = {tonic + 5} if key.mode == "minor" else set()
        inside = sum(n for name, n in names.items() if -1 <= name - key.fifths <= 5 or name in leading) / names.total()
        home = [chord.root == tonic and (third in chord.names or len(chord.names) < 3) for chord in chords]
        led_to = any(chord.root == tonic + 1 and tonic + 5 in chord.names for chord in chords)
        usual = {"major": 0.25, "minor": 0.2}.get(key.mode, 0.0)
        return 4 * inside + 0.8 * home[0] + 0.8 * home[-1] + sum(home) / len(home) + 0.2 * led_to + usual

    if not chords:
        return Key(1, "minor") if any(re.search(r"(?<![\w/#])i(?![iv])", bar) for bar in bars) else None
    return max((Key(fifths, mode) for fifths in range(-7, 8) for mode in FOLK_MODES), key=fit)


def comes_home(bar: str, key: Key) -> bool:
    """Whether the bar ends on the tonic's chord."""
    last = next(word for word in reversed(bar.split()) if word not in AGAIN)
    return chord_pitches(symbol_of(last, key))[:1] in ([key.tonic], [])


def scheme_of_chords(bars: Sequence[str]) -> str:
    """Such as AA'B: phrases with the same chords are the same, and those that begin alike vary. Empty if none do."""
    for size in (8, 4):
        phrases, labels = [bars[at : at + size] for at in range(0, len(bars), size)], list[str]()
        for at, phrase in enumerate(phrases if len(bars) % size == 0 and len(phrases) <= 26 else ()):
            kin = [label for label, other in zip(labels, phrases) if other[: size // 2] == phrase[: size // 2]]
            new = kin[0] + "'" * len(set(kin)) if kin else chr(ord("A") + len({label[0] for label in labels}))
            labels.append(labels[first] if (first := phrases.index(phrase)) < at else new)
        if len({label[0] for label in labels}) < len(labels) and (size == 8 or len(bars) <= 16):
            return "".join(labels)
    return ""
