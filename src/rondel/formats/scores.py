"""Read MusicXML and kern, through music21."""

import re
import warnings
import zipfile
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rondel.errors import RondelError, require
from rondel.files import MAX_BYTES, MAX_PIECE, read_bytes, read_text
from rondel.formats.musicxml import CHORDS
from rondel.formats.source import Input, Pending
from rondel.music.key import MODES, Key, hear_key
from rondel.music.measures import MAX_MEASURES, MAX_REPEATS, TOO_LONG, Event, Measure, Voice, melody_of, play, unroll
from rondel.music.time import QUARTER, Time
from rondel.music.tune import Tune

CONTAINER = "META-INF/container.xml"
MAX_NOTES = 100_000  # in all the parts


def read(kind: str, source: Input) -> Pending:
    read_bytes(source.path)  # refuses a file that is missing, empty or too large
    yield source.place(), partial(read_score, source.path, kind, source.track)


def read_score(path: Path, kind: str, track: str | int | None) -> Tune:
    """`kind` is "musicxml" or "humdrum"."""
    from music21 import converter, stream

    try:
        with warnings.catch_warnings(action="ignore"):
            # From data, not from a path, for which music21 would write and load pickles.
            score: Any = converter.parseData(_bounded(_content(path, kind)), format=kind)
            score = score.scores[0] if isinstance(score, stream.Opus) else score
            score = score.toSoundingPitch()
    except RondelError:
        raise
    except Exception as error:  # music21 passes on whatever its parsers raise
        name = "MusicXML" if kind == "musicxml" else "kern"
        raise RondelError(
            f"it cannot be read as {name}: {str(error).splitlines()[0][:120] if str(error) else ''}"
        ) from error
    parts = list(score.parts) or [score]
    voices = list(map(_voice, parts))
    voice, said = melody_of([found for found, _ in voices], track)
    measures = list(unroll(voice.measures))
    jumps = next(marks for found, marks in voices if found is voice)
    measures += _da_capo(voice.measures, jumps)
    title = (score.metadata.bestTitle if score.metadata else "") or ""
    marks = [mark.getQuarterBPM() for mark in score.recurse().getElementsByClass("MetronomeMark")]
    tune = play(iter(measures), title, said, round(next(filter(None, marks), 0)))
    if any(getattr(key, "mode", None) for key in score.recurse().getElementsByClass("KeySignature")):
        return tune
    sounds = [(note.pitch, note.length) for note in tune.notes]
    heard = {fifths: hear_key(sounds, fifths) for fifths in {span.key.fifths for span in tune.spans}}
    return replace(tune, spans=tuple(span._replace(key=heard[span.key.fifths]) for span in tune.spans))


def _bounded(content: str | bytes) -> str | bytes:
    """Counted roughly, before music21 spends minutes and gigabytes on it."""
    if isinstance(content, str):
        notes, bars = content.count("\n"), content.count("\n=")
    else:
        tags = content.replace(b"\0", b"")  # it may be in UTF-16
        notes, bars = (
            tags.count(b"</note>"),
            len(re.findall(rb"<measure[\s/>]", tags)) // max(tags.count(b"<score-part "), 1),
        )
    require(notes <= MAX_NOTES, f"a score may have at most {MAX_NOTES:,} notes")
    require(bars <= MAX_MEASURES, TOO_LONG)
    return content


def _content(path: Path, kind: str) -> str | bytes:
    if kind == "humdrum":
        return read_text(path, MAX_PIECE)
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        # The container file that should name the score is often not well-formed.
        names = [
            name for name in archive.namelist() if name.lower().endswith("xml") and not name.startswith("META-INF")
        ]
        container = (
            archive.open(CONTAINER).read(2**16).decode(errors="replace") if CONTAINER in archive.namelist() else ""
        )
        named = [name for name in re.findall(r"full-path=[\"']([^\"']+)", container) if name in names]
        name = named[0] if named else max(names, key=lambda name: archive.getinfo(name).file_size)
        if archive.getinfo(name).file_size > MAX_BYTES:
            raise RondelError(f"unpacked, it is larger than the limit of {MAX_BYTES >> 20} MB")
        with archive.open(name) as file:
            return file.read(MAX_BYTES)  # whatever size it claims


def _voice(part: Any) -> tuple[Voice, dict[str, int]]:
    """The part's top line, and the measure at which each mark such as "Fine" stands."""
    endings: dict[int, frozenset[int]] = {}
    written = list(part.getElementsByClass("Measure")) or list(part.makeMeasures().getElementsByClass("Measure"))
    places = {id(measure): at for at, measure in enumerate(written)}
    for bracket in part.getElementsByClass("RepeatBracket"):
        spanned = [places[id(measure)] for measure in bracket.getSpannedElements() if id(measure) in places]
        endings |= dict.fromkeys(
            range(min(spanned), max(spanned) + 1) if spanned else (), frozenset(bracket.numberRange)
        )
    voice = Voice((part.partName or "").strip())
    jumps: dict[str, int] = {}
    verses = min(max((word.number for note in part.recurse().notes for word in note.lyrics), default=0), MAX_REPEATS)
    time, key, free = Time(), Key(), True
    for at, source in enumerate(written):
        if signature := source.timeSignature:
            time, free = Time(signature.numerator, signature.denominator), False
        stated = source.getElementsByClass("Key").first() or source.keySignature
        if stated is not None and stated.sharps is not None:
            mode = {"ionian": "major", "aeolian": "minor"}.get(named := getattr(stated, "mode", ""), named)
            key = Key(stated.sharps, mode if mode in MODES else "major")
        measure = Measure(time, key, _events(source, voice, verses), endings=endings.get(at, frozenset()), free=free)
        for sign in source.getElementsByClass("Repeat"):
            if sign.direction == "end" and voice.measures and sign is source.leftBarline:
                voice.measures[-1].plays = 2
            elif sign.direction == "end":
                measure.plays = min(sign.times or 2, MAX_REPEATS)
            else:
                measure.opens = True
        jumps |= {type(mark).__name__: at for mark in source.getElementsByClass("RepeatExpression")}
        voice.measures.append(measure)
    return voice, jumps


def _events(measure: Any, voice: Voice, verses: int) -> list[Event]:
    """The notes of the measure's highest voice, with rests between them."""
    layers = [layer for layer in measure.voices if layer.notes] or [measure]
    voice.chorded |= len(layers) > 1

    def sounding(layer: Any) -> list[Any]:
        return [n for n in layer.notes if n.quarterLength and n.pitches and "Harmony" not in n.classes]

    def height(layer: Any) -> float:
        notes = sounding(layer)
        return sum(max(n.pitches).midi for n in notes) / len(notes) if notes else 0

    symbols: dict[int, str] = defaultdict(str)
    for symbol in measure.flatten().getElementsByClass("ChordSymbol"):
        symbols[round(symbol.offset * QUARTER)] = _symbol(symbol)
    events, now = [], 0
    divided = (
        len({word.number for note in measure.recurse().notes for word in note.lyrics}) > 1
    )  # or all verses share it
    for note in sounding(max(layers, key=height)):
        start, end = round(note.offset * QUARTER), round((note.offset + note.quarterLength) * QUARTER)
        if start < now:
            continue
        events += [Event(None, start - now, chord=symbols[now])] * (start > now)
        top = max(note.notes, key=lambda one: one.pitch.midi) if note.isChord else note
        voice.chorded |= note.isChord
        sung = {w.number: (w.text or "") + "-" * (w.syllabic in ("begin", "middle")) for w in note.lyrics}
        words = tuple(sung.get(number, "") for number in range(1, verses + 1)) if divided else tuple(sung.values())
        events.append(
            Event(top.pitch.midi, end - start, bool(top.tie and top.tie.type != "stop"), symbols[start], words)
        )
        now = end
    ends = (
        item.offset + item.quarterLength for item in measure.flatten().notesAndRests if "Harmony" not in item.classes
    )
    length = round(max(ends, default=0) * QUARTER)
    return events + [Event(None, length - now, chord=symbols[now])] * (length > now)


def _symbol(chord: Any) -> str:
    """As a lead sheet or ABC has it, where music21 has signs of its own."""
    figure = re.sub(r"(?<=[A-G])-", "b", chord.figure or "")
    kind = {"dominant-seventh": "dominant", "half-diminished-seventh": "half-diminished"}.get(
        chord.chordKind, chord.chordKind
    )
    if kind == "other":
        return str(figure + chord.chordKindStr)
    suffix = next((suffix for suffix, name in CHORDS.items() if name == kind), None)
    if suffix is None or chord.chordStepModifications:
        return figure
    return re.sub(r"^([A-G][#b]?)[^/]*", lambda found: found[1] + suffix, figure)


def _da_capo(measures: list[Measure], jumps: dict[str, int]) -> list[Measure]:
    """What is played again, without repeats, after a closing D.C. or D.S."""
    jump = next((name for name in jumps if name.startswith(("DaCapo", "DalSegno"))), None)
    if jump is None or jumps[jump] != len(measures) - 1:
        return []
    again = measures[jumps.get("Segno", 0) if jump.startswith("DalSegno") else 0 : jumps.get("Fine", len(measures)) + 1]
    return [measure for measure in again if 1 not in measure.endings]
