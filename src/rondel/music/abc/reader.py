"""Read ABC 2.1, and the older habits of real collections."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from rondel.errors import RondelError, require
from rondel.music.abc.fields import (
    Fields,
    part_order,
    read_key,
    read_tempo,
    read_unit,
    sing,
    sung_pieces,
    unescape,
)
from rondel.music.key import NATURALS
from rondel.music.measures import MAX_MEASURES, MAX_REPEATS, TOO_LONG, Event, Measure, Voice, melody_of, play, unroll
from rondel.music.time import WHOLE, Time, parse_time
from rondel.music.tune import Tune

MAX_ROWS, MAX_TUNE, MAX_VOICES = 2_000_000, 500_000, 100

_LENGTH = r"\d{0,4}(?:/\d{0,4}){0,4}"
_NOTE = re.compile(rf"(\^\^|__|[_^=]?)([A-Ga-g])([,']*)({_LENGTH})(\s*\.?-(?!-))?")
_ENDING = r"\d{1,2}(?:[,-]\d{1,2})*"
_TOKEN = re.compile(
    rf"""(?P<note>(?:\^\^|__|[_^=])?[A-Ga-g][,']*{_LENGTH})
    |(?P<skip>[\s`)~.H-WYh-wy$*;#?@\\]+|\{{[^}}|]*\}}|![^!|\s]*!|![^!|]*[a-z]{{3}}[^!|]*!|\+[^+\s|\]]*\+|[!+])
    |(?P<field>\[[A-Za-z]:[^\]]*\])
    |(?P<bar>(?:\[\|\]|:*\[?\|[|\]]*(?::+(?![:|]))?|::+|:(?=\s*$))(?:\s*\[?{_ENDING}(?![\d/]))?|\[{_ENDING})
    |(?P<text>"(?:\\"(?=[^"]*")[aeiouyAEIOUY]|[^"])*"?)
    |(?P<rest>[zx]{_LENGTH})
    |(?P<rests>[ZX]\d{{0,3}})
    |(?P<chord>\[[^\[\]|]*\]{_LENGTH})
    |(?P<tuplet>\([2-9](?::\d{{0,2}}){{0,2}})
    |(?P<slur>\()
    |(?P<tie>-)
    |(?P<broken>>{{1,3}}|<{{1,3}})
    |(?P<overlay>&[^|]*?(?=:*\||$))
    |(?P<stray>.)""",
    re.VERBOSE,
)
_FIELD = re.compile(r"([A-Za-z]):(?!(?<=[A-Ga-gxzXZ]:)[|:])(.*)")
_COMMENT = re.compile(r"(\\.)|%.*")
_TYPESET_BLOCK = re.compile(r"(?m)^%%begin\w+(?:(?!^%%begin|^X:)[\s\S])*?^%%end\w+")
_TYPESET = str.maketrans("‘’“”♭♯", "''\"\"b#")
_SIGNS = {"^^": 2, "^": 1, "=": 0, "_": -1, "__": -2}


def split_tunes(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each tune's number, and its lines after the settings that the file's header gives to all."""
    require(max(map(text.count, "\r\n")) <= MAX_ROWS, f"an ABC file may have at most {MAX_ROWS:,} lines")
    text = text.replace("%%propagate-accidentals", "I:propagate-accidentals")
    given = _TYPESET_BLOCK.sub("%", text).splitlines()
    rows = _continued(_COMMENT.sub(r"\1", row).strip() for row in given if not row.lstrip().startswith("%"))
    starts = [at for at, row in enumerate(rows) if row.startswith("X:")]
    shared = [row for row in rows[: starts[0]] if row.startswith(("M:", "L:", "I:"))] if starts else []
    for start, end in zip(starts or [0], [*starts[1:], len(rows)]):
        yield rows[start].removeprefix("X:").strip() if starts else "1", shared + rows[start:end]


def _continued(rows: Iterable[str]) -> list[str]:
    """Each field on one row: `+:` goes on with the one before, as does a `w:` after one that ends in a backslash."""
    joined: list[list[str]] = []
    for row in rows:
        last = joined[-1] if joined else [""]
        if row.startswith("+:") or (row[:2] == last[0][:2] == "w:" and last[-1].endswith("\\")):
            last[-1:] = [last[-1].removesuffix("\\"), row[2:].strip()] if _FIELD.match(last[0]) else last[-1:]
        else:
            joined.append([row])
    return list(map(" ".join, joined))


def parse_abc(rows: list[str], track: str | int | None = None, gaps: bool = False) -> Tune:
    """With `gaps`, nothing between two bar lines, or `___`, is a bar of rest."""
    require(sum(map(len, rows)) <= MAX_TUNE, f"a tune may have at most {MAX_TUNE:,} characters of ABC")
    reader = _Reader()
    for at, row in enumerate(rows):
        if found := _FIELD.match(row):
            reader.field(found[1], found[2].strip())
        elif not row and reader.sounded and not _goes_on(rows[at + 1 :]):
            break
        elif row and (reader.keyed or "|" in row):
            reader.music((_with_rests(row) if gaps else row).translate(_TYPESET))
    if not reader.keyed:
        raise RondelError("it has no K: line to give its key, so it cannot be read as ABC")
    for state in reader.voices.values():
        state.bar_line("|")
    voice, said = melody_of([state.voice for state in reader.voices.values()], track)
    sections = [[m for m in voice.measures if m.part == name] for name in ["", *part_order(reader.order)]]
    if len(sections) == 1 or not all(sections[1:]):
        sections = [voice.measures]
    return play((measure for section in sections for measure in unroll(section)), reader.title, said, reader.tempo)


def _with_rests(row: str) -> str:
    row = re.sub(r"(^|[|:\]]|[|\[]\d)\s*_{3,}\s*(?=:*\||::|$)", r"\1 Z ", row)
    if "___" in row:
        raise RondelError("a gap stands for a whole bar, so no notes may share its bar")
    return re.sub(r"((?<![:|])\||\|:)\s+(?=:?\|)", r"\1 Z ", row)


def _goes_on(rows: list[str]) -> bool:
    """A blank line ends a tune, unless what follows is plainly more of it."""
    following = next(filter(None, rows), "")
    return following.count("|") >= 2 or following.startswith(("V:", "[V:", "w:"))


def _ticks(text: str, unit: int) -> int:
    count, *divisors = text.split("/")
    ticks = unit * int(count or 1)
    for divisor in divisors:
        ticks //= int(divisor or 2) or 1
    return ticks


@dataclass
class _VoiceState:
    voice: Voice
    fields: Fields
    part: str = ""
    events: list[Event] = field(default_factory=list)
    line: list[Event | None] = field(default_factory=list)  # the notes and bar lines that lyrics go under
    earlier: list[Event | None] = field(default_factory=list)  # and those before them that have no lyrics
    sung: bool = False
    accidentals: dict[str, int] = field(default_factory=dict)
    last: Event | None = None
    last_name: tuple[str, int] = ("", 0)
    chord: str = ""
    scale: Fraction | int = 1  # of the next note, after a broken rhythm
    tuplet: tuple[int, int, int] = (1, 1, 0)
    opens: bool = False
    endings: frozenset[int] = frozenset()

    def pitch(self, sign: str, letter: str, marks: str) -> int:
        step, octave = letter.upper(), 5 + letter.islower() + marks.count("'") - marks.count(",")
        held = self.last if self.last and self.last.tied and self.last_name == (step, octave) else None
        self.last_name = step, octave
        if not sign and held and held.pitch is not None:
            return held.pitch
        place = f"{step}{octave}" if self.fields.reach == "octave" else step
        alter = _SIGNS[sign] if sign else self.accidentals.get(place, self.fields.signature[step])
        if sign and self.fields.reach != "not":
            self.accidentals[place] = alter
        return 12 * octave + NATURALS[step] + alter + self.fields.shift

    def add(self, pitch: int | None, length: int) -> Event:
        notes, room, left = self.tuplet
        if left:
            length, self.tuplet = length * room // notes, (notes, room, left - 1)
        if self.scale != 1:
            length, self.scale = int(length * self.scale), 1
        self.last, self.chord = Event(pitch, length, chord=self.chord), ""
        self.events.append(self.last)
        if pitch is not None:
            self.line.append(self.last)
        return self.last

    def bar_line(self, text: str) -> None:
        measures = self.voice.measures
        sign, numbers = re.findall(r"(\D*)(.*)", text)[0]
        if self.events:
            time, key, free = self.fields.time, self.fields.key, self.fields.free
            measures.append(
                Measure(time, key, self.events, self.opens, endings=self.endings, part=self.part, free=free)
            )
            require(len(measures) <= 2 * MAX_MEASURES, TOO_LONG)
            self.events, self.opens = [], False
            self.line.append(None)
        self.accidentals = {}
        sign = re.sub(r"\s*\[?$", "", sign)
        ends, double = sign.startswith(":"), sign.strip(":") not in ("|", "", "[|]")
        if measures and ends:
            measures[-1].plays = 2 if "|" not in sign else len(sign) - len(sign.lstrip(":")) + 1
        if measures and double:
            measures[-1].closes = True
        self.opens |= sign.endswith(":") and sign != ":"
        if ends or self.opens or (double and 1 not in self.endings):
            self.endings = frozenset()
        if numbers:
            ranges = [list(map(int, item.split("-"))) for item in numbers.split(",")]
            self.endings = frozenset(n for r in ranges for n in range(r[0], min(r[-1], MAX_REPEATS) + 1))


class _Reader:
    def __init__(self) -> None:
        self.title = self.order = ""
        self.tempo = 0
        self.keyed = self.sounded = False
        self.voices: dict[str, _VoiceState] = {}
        self._header = Fields()
        self._declared: dict[str, str] = {}
        self._current: _VoiceState | None = None
        self._part = ""
        self._continued = False

    @property
    def state(self) -> _VoiceState:
        return self._current or self._switch(next(iter(self._declared), ""))

    def _switch(self, name: str) -> _VoiceState:
        if name not in self.voices:
            require(len(self.voices) < MAX_VOICES, f"a tune may have at most {MAX_VOICES} voices")
            fields = read_key(self._declared.get(name, ""), self._header, voice=True)
            self.voices[name] = _VoiceState(Voice(name), fields, self._part)
        self._current = self.voices[name]
        return self._current

    def field(self, name: str, value: str) -> None:
        if name == "T":
            self.title = self.title or unescape(value)
        elif name == "Q":
            self.tempo = self.tempo or read_tempo(value, self._header.unit or WHOLE // 8)
        elif name == "V" and value:
            voice, *rest = value.split(None, 1)
            self._declared.setdefault(voice, "".join(rest))
            if self.keyed:
                self._switch(voice)
        elif name in "PY" and not self.keyed:  # Y: is one collection's name for the order of parts
            self.order = value
        elif name == "P" and re.match(r"[A-Z]\b", value):
            self._part = value[0]
            for state in self.voices.values():
                state.bar_line("||" if self.order else "|")
                state.part = self._part
        elif name == "w" and self.keyed:
            state = self.state
            if len(sung_pieces(value.replace("|", " "))) > sum(map(bool, state.line)):  # since 2.1, for all of those
                state.line = state.earlier + state.line
            sing(state.line, value)
            state.earlier, state.sung = [], True
        elif name in "IKLM":
            self._set(name, value)

    def _set(self, name: str, value: str) -> None:
        early = not self.keyed or not self.voices
        fields = self._header if early else self.state.fields
        if name == "I":
            reach = re.match(r"propagate-accidentals\s+(\w+)", value)
            fields = fields._replace(reach=reach[1]) if reach else fields
        elif name == "L":
            fields = fields._replace(unit=read_unit(value))
        elif name == "M":
            free = value.lower() in ("", "none")
            fields = fields._replace(time=Time() if free else parse_time(value), free=free)
        else:
            fields = read_key(value.translate(_TYPESET), fields)
            short = fields.time.length < WHOLE * 3 // 4
            fields = fields._replace(unit=fields.unit or WHOLE // (16 if short else 8))
            self.keyed = True
        if early:
            self._header = fields
        else:
            self.state.fields = fields

    def music(self, row: str) -> None:
        if not self.keyed and not row.startswith("["):
            return
        begun: set[str] = set()
        for token in _TOKEN.finditer(row):
            kind, text = token.lastgroup, token[0]
            if kind in ("skip", "slur", "overlay", "stray"):
                continue
            if kind == "field":
                self.field(text[1], text[3:-1].strip())
                continue
            if not self.keyed:
                return
            state = self.state
            if state.voice.name not in begun:
                begun.add(state.voice.name)
                if state.sung or not self._continued:
                    state.earlier += state.line * (not state.sung)
                    state.line, state.sung = [], False
            self._read(state, kind or "", text)
        self._continued = row.endswith("\\")

    def _read(self, state: _VoiceState, kind: str, text: str) -> None:
        unit = state.fields.unit
        if kind == "note":
            sign, letter, marks, length, _ = _NOTE.findall(text)[0]
            state.add(state.pitch(sign, letter, marks), _ticks(length, unit))
            self.sounded = True
        elif kind == "bar":
            state.bar_line(text)
        elif kind == "text":
            if text.count('"') == 1 and "|" in text:
                raise RondelError(f"a quotation mark is never closed, at {text[:20]}")
            if re.match(r'"\(?[A-G](?![c-ln-rt-z]|a[^du])|"[A-G]dim', text):
                state.chord = state.chord or unescape(text.strip('" '))
        elif kind == "rest":
            state.add(None, _ticks(text[1:], unit))
        elif kind == "rests":
            for number in range(int(text[1:] or 1)):
                if number:
                    state.bar_line("|")
                state.add(None, state.fields.time.length)
        elif kind == "chord":
            inside, _, after = text.rpartition("]")
            if notes := _NOTE.findall(re.sub(r'"[^"]*"|![^!]*!|\{[^}]*\}', "", inside)):
                sounded = [(state.pitch(*note[:3]), state.last_name, bool(note[4])) for note in notes]
                pitch, state.last_name, tied = max(sounded)
                state.add(pitch, _ticks(after, _ticks(notes[0][3], unit))).tied = tied
                state.voice.chorded |= len(notes) > 1
                self.sounded = True
        elif kind == "tuplet":
            count, room, span = (*(int(n or 0) for n in text[1:].split(":")), 0, 0)[:3]
            usual = {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}.get(count, 3 if state.fields.time.compound else 2)
            state.tuplet = count, room or usual, span or count
        elif state.last and kind == "tie":
            state.last.tied = True
        elif state.last and kind == "broken":
            short = Fraction(1, 2 ** len(text))
            first, state.scale = (2 - short, short) if text[0] == ">" else (short, 2 - short)
            state.last.length = int(state.last.length * first)
