"""Write MusicXML 4.0, plain or compressed."""

import io
import re
import zipfile
from collections.abc import Sequence
from math import gcd
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rondel.files import printable
from rondel.music.key import Key
from rondel.music.notation import VALUES, Sign, notate
from rondel.music.time import QUARTER, WHOLE
from rondel.music.tune import Span, Tune

HEAD = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE score-partwise PUBLIC '
    '"-//Recordare//DTD MusicXML 4.0 Partwise//EN" "http://www.musicxml.org/dtds/partwise.dtd">\n'
)
TYPES = dict(
    zip(
        (2 * WHOLE >> n for n in range(9)),
        ("breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th"),
    )
)
ACCIDENTALS = {-2: "flat-flat", -1: "flat", 0: "natural", 1: "sharp", 2: "double-sharp"}
CHORDS = {
    "": "major", "m": "minor", "7": "dominant", "m7": "minor-seventh", "maj7": "major-seventh", "dim": "diminished",
    "dim7": "diminished-seventh", "m7b5": "half-diminished", "aug": "augmented", "aug7": "augmented-seventh",
    "6": "major-sixth", "m6": "minor-sixth", "9": "dominant-ninth", "m9": "minor-ninth", "maj9": "major-ninth",
    "11": "dominant-11th", "13": "dominant-13th", "sus2": "suspended-second", "sus4": "suspended-fourth", "5": "power",
}  # fmt: skip
ALIASES = {"min": "m", "min7": "m7", "maj": "", "M7": "maj7", "+": "aug", "sus": "sus4", "o": "dim", "o7": "dim7"}


def _add(parent: Element, tag: str, text: object = None, /, **attributes: str) -> Element:
    child = SubElement(parent, tag, attributes)
    child.text = None if text is None else printable(str(text))
    return child


def to_musicxml(tune: Tune, colours: Sequence[str | None] = ()) -> str:
    """`colours` has one for each bar, if it has any."""
    score = Element("score-partwise", version="4.0")
    _add(_add(score, "work"), "work-title", tune.title or "Untitled")
    _add(_add(_add(score, "part-list"), "score-part", id="P1"), "part-name", "")
    part = _add(score, "part", id="P1")
    measures = list(notate(tune))
    tick = gcd(QUARTER, *(sign.length for _, signs in measures for sign in signs))
    before: Span | None = None
    count, mid_word, lyric = 0, False, None
    for span, signs in measures:
        count += span.bar
        measure = _add(part, "measure", number=str(count), **{} if span.bar else {"implicit": "yes"})
        if before and before.bar and span.bar and tune.ends_system(count - 1):
            _add(measure, "print", **{"new-system": "yes"})
        if not before or (before.time, before.key) != (span.time, span.key):
            _attributes(measure, span, before, tune, QUARTER // tick)
        for at, sign in enumerate(signs):
            colour = colours[count - 1] if colours and span.bar else None
            note = _note(measure, sign, span.key, tick, colour)
            _beams(note, signs, at)
            _notations(note, sign)
            if sign.lyric:
                lyric, goes_on = _add(note, "lyric"), sign.lyric.endswith("-")
                _add(lyric, "syllabic", ("single", "begin", "end", "middle")[2 * mid_word + goes_on])
                _add(lyric, "text", sign.lyric.removesuffix("-"))
                mid_word = goes_on
            elif sign.held and not mid_word and lyric is not None and lyric.find("extend") is None:
                _add(lyric, "extend")
        if span is tune.spans[-1] or (span.bar and count in tune.phrase_ends):
            style = "light-heavy" if span is tune.spans[-1] else "light-light"
            _add(_add(measure, "barline", location="right"), "bar-style", style)
        before = span
    indent(score)
    return HEAD + tostring(score, encoding="unicode") + "\n"


def _attributes(measure: Element, span: Span, before: Span | None, tune: Tune, divisions: int) -> None:
    attributes = _add(measure, "attributes")
    if not before:
        _add(attributes, "divisions", divisions)
    if not before or before.key != span.key:
        key = _add(attributes, "key")
        _add(key, "fifths", span.key.fifths)
        _add(key, "mode", span.key.mode)
    if not before or before.time != span.time:
        time = _add(attributes, "time")
        _add(time, "beats", span.time.beats)
        _add(time, "beat-type", span.time.unit)
    if not before:
        low = sum(note.pitch < 57 for note in tune.notes) > len(tune.notes) / 2
        clef = _add(attributes, "clef")
        _add(clef, "sign", "F" if low else "G")
        _add(clef, "line", 4 if low else 2)
        _add(measure, "sound", tempo=str(tune.speed))


def _harmony(measure: Element, symbol: str) -> None:
    def pitch(tag: str, letter: str, sign: str) -> None:
        _add(part := _add(harmony, tag), f"{tag}-step", letter.upper())
        if sign:
            _add(part, f"{tag}-alter", 1 if sign == "#" else -1)

    if chord := re.match(r"([A-G])([#b]?)([^/]*)(?:/([A-Ga-g])([#b]?))?", symbol):
        harmony = _add(measure, "harmony")
        pitch("root", chord[1], chord[2])
        _add(harmony, "kind", CHORDS.get(ALIASES.get(chord[3], chord[3]), "other"), text=printable(chord[3]))
        if chord[4]:
            pitch("bass", chord[4], chord[5])


def _note(measure: Element, sign: Sign, key: Key, tick: int, colour: str | None) -> Element:
    if sign.label:
        _add(_add(_add(measure, "direction", placement="above"), "direction-type"), "rehearsal", sign.label)
    _harmony(measure, sign.chord)
    note = _add(measure, "note", **{"color": colour.upper()} if colour else {})
    alter = 0
    if sign.pitch is None:
        _add(note, "rest")
    else:
        letter, alter, octave = key.spell(sign.pitch)
        pitch = _add(note, "pitch")
        _add(pitch, "step", letter)
        if alter:
            _add(pitch, "alter", alter)
        _add(pitch, "octave", octave)
    _add(note, "duration", sign.length // tick)
    for kind in ["stop"] * sign.tied_from + ["start"] * sign.tied_on:
        _add(note, "tie", type=kind)
    if sign.value in VALUES:
        plain, dots = VALUES[sign.value]
        _add(note, "type", TYPES[plain])
        if dots:
            _add(note, "dot")
    if sign.accidental:
        _add(note, "accidental", ACCIDENTALS[alter])
    if sign.tuplet != (1, 1):
        change = _add(note, "time-modification")
        _add(change, "actual-notes", sign.tuplet[0])
        _add(change, "normal-notes", sign.tuplet[1])
    return note


def _beams(note: Element, signs: list[Sign], at: int) -> None:
    left = signs[at - 1] if signs[at].beamed else None
    right = signs[at + 1] if at + 1 < len(signs) and signs[at + 1].beamed else None
    for level in range(1, 6) if left or right else ():
        reach = QUARTER >> level - 1  # values shorter than this have the beam
        if signs[at].value < reach:
            joins = (bool(left and left.value < reach), bool(right and right.value < reach))
            hook = "backward hook" if left else "forward hook"
            kinds = {(True, True): "continue", (True, False): "end", (False, True): "begin"}
            _add(note, "beam", kinds.get(joins, hook), number=str(level))


def _notations(note: Element, sign: Sign) -> None:
    marks = [("tied", "stop")] * sign.tied_from + [("tied", "start")] * sign.tied_on
    marks += [("tuplet", "start")] * bool(sign.tuplet_size) + [("tuplet", "stop")] * sign.tuplet_ends
    marks += [("slur", "start")] * sign.slur_opens + [("slur", "stop")] * sign.slur_closes
    if marks:
        notations = _add(note, "notations")
        for tag, kind in marks:
            _add(notations, tag, type=kind)


def to_mxl(tune: Tune) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo("mimetype"), "application/vnd.recordare.musicxml")
        container = '<container><rootfiles><rootfile full-path="score.musicxml"/></rootfiles></container>'
        for name, text in {"META-INF/container.xml": container, "score.musicxml": to_musicxml(tune)}.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return content.getvalue()
