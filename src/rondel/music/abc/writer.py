"""Write ABC 2.1."""

from fractions import Fraction

from rondel.music.abc.fields import escape
from rondel.music.key import Key
from rondel.music.notation import Sign, notate
from rondel.music.time import EIGHTH
from rondel.music.tune import Bar, Span, Tune


def to_abc(tune: Tune, number: int = 1) -> str:
    rows = [f"X:{number}", f"T:{escape(tune.title) or 'Untitled'}", f"M:{tune.time}", "L:1/8", f"Q:1/4={tune.speed}"]
    rows.append(f"K:{tune.key}")
    time, key, count = tune.time, tune.key, 0
    line, words, mid_word = "", [], False
    for span, signs in notate(tune):
        line += f"[M:{span.time}] " * (span.time != time) + f"[K:{span.key}] " * (span.key != key)
        time, key, count = span.time, span.key, count + span.bar
        last = span is tune.spans[-1]
        line += music(signs, key) + (" |]" if last else " || " if span.bar and count in tune.phrase_ends else " | ")
        for sign in (sign for sign in signs if sign.pitch is not None):
            words.append("_-"[mid_word] if sign.held else _syllable(sign.lyric))
            mid_word = sign.lyric.endswith("-") if sign.lyric else mid_word
        if last or (span.bar and tune.ends_system(count)):
            rows += [line.rstrip()] + [f"w: {' '.join(words)}"] * (set(words) - {"*"} != set())
            line, words = "", []
    return "\n".join(rows) + "\n"


def bar_to_abc(bar: Bar) -> str:
    """One bar, with the fields that it needs to be read alone."""
    ((_, signs),) = notate(Tune(bar.notes, (Span(0, bar.time.length, bar.time, bar.key),)))
    return f"[M:{bar.time}][L:1/8][K:{bar.key}] {music(signs, bar.key)}"


def _quoted(text: str) -> str:
    return '"' + escape(text, '"') + '"'


def _syllable(lyric: str) -> str:
    return escape(lyric.removesuffix("-"), "-_*|~").replace(" ", "~") + "-" * lyric.endswith("-") or "*"


def music(signs: list[Sign], key: Key) -> str:
    text = ""
    for sign in signs:
        text += " " * (not sign.beamed)
        if sign.tuplet_size:
            plain = (*sign.tuplet, sign.tuplet_size) == (3, 2, 3)
            text += "(3" if plain else f"({sign.tuplet[0]}:{sign.tuplet[1]}:{sign.tuplet_size}"
        text += _quoted("^" + sign.label) * bool(sign.label) + _quoted(sign.chord) * bool(sign.chord)
        text += "(" * sign.slur_opens
        if sign.pitch is None:
            text += "z"
        else:
            letter, alter, octave = key.spell(sign.pitch)
            text += ("^" * alter + "_" * -alter or "=") * sign.accidental
            text += letter + "," * (4 - octave) if octave < 5 else letter.lower() + "'" * (octave - 5)
        units = Fraction(sign.value, EIGHTH)
        text += str(units.numerator) * (units.numerator > 1)
        text += {1: "", 2: "/" if units.numerator == 1 else "/2"}.get(units.denominator, f"/{units.denominator}")
        text += "-" * sign.tied_on + ")" * sign.slur_closes
    return text.strip()
