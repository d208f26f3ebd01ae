"""What a song sheet has beside its words: chords, tablature, directions and times."""

import re
from collections.abc import Sequence

SKIPPED = "\0"  # a row that is as if it were not there: unlike a blank, it ends no stanza

_NOTE = r"[A-G][#b♯♭]?"
_COLOUR = (
    r"maj|Maj|MAJ|min|dim|aug|sus|alt|(?:add|no|omit)(?=[#b♯♭]?\d)|[mM°øΔ+]|[-#b♯♭/]?(?:1[13]|[2-79])(?!\d)|-(?![A-GN])"
)
CHORD = rf"(?>{_NOTE}(?:{_COLOUR}){{0,5}}(?:\((?:{_COLOUR}|,){{1,5}}\))?(?:/{_NOTE})?\*?|N\.?C\.?)"
_BETWEEN_CHORDS = re.compile(
    r"[\s|:]+|(?<!\S)(?:[-–/%.>~]+|\(?(?:[x×]\d\d?|\d\d?[x×])\)?|\([a-z]+(?: [a-z]+)?\))(?!\S)"
)
_CHORD = re.compile(rf"\(?{CHORD}(?:[-–]{CHORD})*\)?,?")
_TABLATURE = re.compile(r"(?:[A-Ga-g][#b]? ?)?[|:\[]?[-\d|hpbrxv/\\~*():. ]*-{3}[-\d|hpbrxv/\\~*():. ]*")
_SHAPE = re.compile(rf"{CHORD}\s*[:=-]?\s*[\[(]?[xX\d](?:[ -]?[xX\d]){{3,5}}[\])]?")
_DIRECTION = re.compile(
    rf"""no\ capo
    |capo(?:\ on)?[:\s]*(?:the\ )?(?:fret\ )?(?:\d+|[IVX]+|none|no|\w+\ fret)(?:\s*[,(|;].*)?
    |(?:original\ )?key(?:\ of|\s*[:=])?\s*(?-i:{_NOTE})\s*(?:m|maj|min|major|minor)?(?:\s*[(|].*)?
    |(?:standard|drop\ \w|open\ (?-i:[A-G]))\ tuning(?:\s*[(:].*)?|(?:tuning|strum(?:ming)?(?:\ pattern)?):(?-i:[^a-z]*)
    |(?:tempo|bpm|time(?:\ signature)?|met(?:er|re))\s*[:=]\s*(?:♩\s*=\s*)?[\d./]+(?:\ ?bpm)?|\d+\ bpm
    |ccli\b.*|[DU](?:[ -]*[DU]){{3,}}
    |\(?repeat(?:\ all)?\ (?:[x×]\ ?\d|\d\ ?[x×]|(?:and|to)\ fade)\)?""",
    re.IGNORECASE | re.VERBOSE,
)
# A line of verse could be one of these too.
_DOUBTFUL = re.compile(
    r"""(?:capo\b|key\ of\ |(?:tabbed|transcribed|arranged)\ by\ |(?:key|tuning|strum(?:ming)?(?:\ pattern)?|tempo|bpm
    |time(?:\ signature)?|chords(?:\ used)?|difficulty|(?:song)?writer(?:s|\(s\))?|composers?|artist|album|released
    |publisher|label|genre):).{0,120}(?<![,;:—])""",
    re.IGNORECASE | re.VERBOSE,
)
_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,:]\d{1,3})?"
_STAMP = re.compile(rf"^(?:\[{_TIME}(?: ?-+>? ?{_TIME})?\]\s*)+|<{_TIME}>")
_CUE = re.compile(rf"{_TIME} --> {_TIME}.*|WEBVTT\b.*")
_BARE_TIME = re.compile(rf"\(?{_TIME}\)?(?:\s+[-–]?\s*|$)")
_TAG = re.compile(r"\[(ti|ar|al|au|by|length|offset|re|ve|tool):\s*(.*)\]|\{\s*([a-z_]+)\s*(?::\s*(.*))?\}", re.I)
_SECTIONS = {"soc": "Chorus", "sov": "Verse", "sob": "Bridge", "chorus": "Chorus"}


def chords_in(row: str) -> list[str]:
    """None if it has anything else but bar lines and the like."""
    tokens = list(filter(None, _BETWEEN_CHORDS.split(row)))
    return tokens if len(row) < 200 and all(map(_CHORD.fullmatch, tokens)) else []


def is_song_sheet(rows: Sequence[str]) -> bool:
    """Only there is a row such as "A" or "Am" a chord."""
    found = [set(chords) for row in rows if (chords := chords_in(row))]
    plain = all(len(chord) == 1 for chords in found for chord in chords)
    return any(len(chords) > 1 for chords in found) or (len(set[str]().union(*found)) > 1 and not plain)


def directions(rows: Sequence[str], chorded: bool) -> set[int]:
    """The places of directions and credits. A row that could be verse is one only among its own kind."""
    patterns = _DIRECTION, _TABLATURE, _SHAPE
    sure = {at for at, row in enumerate(rows) if len(row) < 200 and any(one.fullmatch(row) for one in patterns)}
    doubtful = {at for at, row in enumerate(rows) if _DOUBTFUL.fullmatch(row)}
    others = {at for at, row in enumerate(rows) if row.strip(SKIPPED) and not (chorded and chords_in(row))}
    others -= sure | doubtful
    first, last = min(others, default=0), max(others, default=0)

    def apart(at: int) -> bool:
        beside = {at - 1, at + 1}
        return bool(beside & sure) or (not first < at < last and (chorded or others.isdisjoint(beside)))

    return sure | {at for at in doubtful if apart(at) or (others.isdisjoint({at - 1, at + 1}) and chorded)}


def without_times(rows: Sequence[str]) -> list[str]:
    """A time with no brackets is taken for the poem's own, unless most rows have one."""
    timed = 2 * sum(bool(_BARE_TIME.match(row.strip())) for row in rows) >= max(sum(map(bool, rows)), 4)
    subtitles = any(_CUE.fullmatch(row.strip()) for row in rows)
    kept = []
    for row, below in zip(map(str.strip, rows), [*rows[1:], ""]):
        if _CUE.fullmatch(row) or (row.isdecimal() and _CUE.fullmatch(below.strip())) or (subtitles and not row):
            row = SKIPPED
        elif timed and (time := _BARE_TIME.match(row)):
            row = row[time.end() :] or SKIPPED
        kept.append(_tagged(_STAMP.sub("", row).strip()))
    return kept


def _tagged(row: str) -> str:
    """What a tag of LRC or ChordPro comes to in plain text."""
    if not (tag := _TAG.fullmatch(row)):
        return row
    name, value = (tag[1] or tag[3]).lower(), tag[2] or tag[4] or ""
    if name in ("ti", "t", "title"):
        return f"Title: {value}"
    if name in _SECTIONS or name.startswith("start_of_"):
        return f"[{value or _SECTIONS.get(name) or name.removeprefix('start_of_').title()}]"
    if name in ("c", "ci", "comment"):
        return f"[{value}]"
    return "" if name.startswith(("eo", "end_of_")) else SKIPPED if tag[1] or tag[4] else row
