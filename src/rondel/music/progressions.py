"""Chords that are given for a tune, a bar at a time: their times, their key, and the phrases that they imply."""

import re
from collections import Counter
from collections.abc import Sequence

from rondel.errors import RondelError, require
from rondel.music.key import FOLK_MODES, MODES, Key, letter_name
from rondel.music.symbols import NO_CHORD, chord_pitches, parse_chord
from rondel.music.time import QUARTER, Time

Chords = tuple[tuple[int, str], ...]  # of one bar, each after its time

MAX_TEXT = 20_000
AGAIN = ("/", ".", "-", "%")  # the chord before goes on
_NUMERAL = re.compile(r"([b#]?)(VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i)(.*)")
_DEGREES = ("I", "II", "III", "IV", "V", "VI", "VII")


def split_bars(text: str) -> list[str]:
    """Each bar of "G | C D7 | %", with any repeat signs played out. With no bar lines, each chord is a bar."""
    require(len(text) <= MAX_TEXT, f"the chords may have at most {MAX_TEXT:,} characters")
    text = re.sub(r"[\r\n;]+", "|", text.strip())
    text = text if "|" in text else "|".join(text.replace(",", " ").split())
    text = re.sub(
        r"(?:\|:|^|(?<=:\|))((?:(?!\|:|:\|).)*):\|", r"|\1|\1|", text.replace("::", ":||:").replace(":|:", ":||:")
    )
    bars: list[str] = []
    for words in filter(None, (cell.replace(",", " ").strip(" :]").split() for cell in text.split("|"))):
        require(bool(bars) or words[0] not in AGAIN, f"the chords cannot begin with '{words[0]}'")
        words = bars[-1].split() if words == ["%"] else words
        if words[0] in AGAIN:
            words[0] = next(word for word in reversed(bars[-1].split()) if word not in AGAIN)
        bars.append(" ".join(word[0].upper() + word[1:] if word[0] in "acdefg" else word for word in words))
    require(bool(bars), "give a chord or two for each bar, like 'G | C D7 | G'")
    return bars


def symbol_of(word: str, key: Key) -> str:
    """A chord's name, or its Roman numeral in that key. A small numeral is minor."""
    symbol = word[0].upper() + word[1:]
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
    return tuple((pulse * at, symbol_of(word, key)) for at, word in zip(starts, words) if word not in AGAIN)


def key_of_chords(bars: Sequence[str]) -> Key | None:
    """None if they are all numerals."""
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

    return max((Key(fifths, mode) for fifths in range(-7, 8) for mode in FOLK_MODES), key=fit) if chords else None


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
